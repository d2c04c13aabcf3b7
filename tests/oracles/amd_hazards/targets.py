"""The chips and modes that are compared."""

from dataclasses import dataclass

CHIPS = ["803", "900", "906", "908", "90a", "942", "950", "1010", "1030", "1100", "1151", "1201", "1250"]


@dataclass(frozen=True)
class Target:
    chip: str
    mode: str = ""

    @property
    def name(self) -> str:
        return f"gfx{self.chip}" + (f" {self.mode}" if self.mode else "")

    @property
    def lanes(self) -> int:
        return 64 if self.mode == "wave64" or self.within("803-950") else 32

    def within(self, chips: str) -> bool:
        """`chips` is one chip or a range, and may end in `/32` for that many lanes."""
        chips, _, lanes = chips.partition("/")
        first, _, last = chips.partition("-")
        inside = CHIPS.index(first) <= CHIPS.index(self.chip) <= CHIPS.index(last or first)
        return inside and (not lanes or int(lanes) == self.lanes)

    @property
    def llc_flags(self) -> list[str]:
        by_mode = {
            "": ["-mattr=-xnack"] if self.within("900-1010") else [],
            "wave64": ["-mattr=+wavefrontsize64"],
            "xnack": ["-mattr=+xnack"],
            "expert": ["-amdgpu-expert-scheduling-mode"],
        }
        return ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu=gfx{self.chip}", *by_mode[self.mode]]

    @property
    def gpuasm_name(self) -> str:
        return f"gfx{self.chip}" + {"wave64": ":wavefrontsize64", "xnack": ":xnack+"}.get(self.mode, "")


TARGETS = [
    *(Target(chip) for chip in CHIPS),
    Target("90a", "xnack"),
    Target("1100", "wave64"),
    Target("1201", "wave64"),
    Target("1201", "expert"),
    Target("1250", "expert"),
]
