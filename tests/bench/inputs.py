"""The benchmark's files, written on first use."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import programs
from dialects import DIALECTS

SHAPES = ["block", "loops", "kernels", "faults"]


@dataclass(frozen=True)
class Case:
    vendor: str
    # A shape, `macros`, or a dialect that `loops` is rewritten in.
    form: str

    @property
    def target(self) -> str:
        return programs.VENDORS[self.vendor].target

    @property
    def baseline(self) -> "Case":
        """The AMD code that llvm-mc assembles for comparison."""
        return Case("amd", self.form if self.form in [*SHAPES, "macros"] else "loops")

    def __str__(self) -> str:
        return f"{self.vendor} {self.form}"

    def file(self, binary: Path, folder: Path, size: int) -> Path:
        vendor = programs.VENDORS[self.vendor]
        path = folder / f"{self.form}-{size}.{self.target}.{vendor.suffix}"
        if path.exists():
            return path
        if self.form == "macros":
            text = programs.macros(size)
        elif self.form == "faults":
            text = programs.with_faults(vendor, Case(self.vendor, "block").file(binary, folder, size).read_text())
        elif self.form in SHAPES:
            bare = programs.bare(vendor, self.form, size)
            # Plain `fix` leaves the delays that only Mesa's count asks for, and each of those is an info.
            mode = ["--resync"] if self.vendor == "adreno" else []
            fix = [str(binary), "fix", *mode, "--target", self.target, "-"]
            text = subprocess.run(fix, input=bare, text=True, capture_output=True, check=True).stdout
        else:
            text = DIALECTS[self.vendor][self.form](Case(self.vendor, "loops").file(binary, folder, size))
        path.write_text(text)
        return path


CASES = [
    Case(vendor, form)
    for vendor in programs.VENDORS
    for form in [*SHAPES, *(["macros"] if vendor == "amd" else []), *DIALECTS[vendor]]
]
