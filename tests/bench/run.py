#!/usr/bin/env python3
"""Measures gpuasm beside llvm-mc-22 and llvm-mca-22, and prints Markdown tables. Needs GNU time."""

import argparse
import json
import re
import subprocess
from pathlib import Path

import requests
from dialects import llvm_mc
from inputs import CASES, Case
from measure import LARGE, Command, peak_mebibytes, seconds, side_by_side, table

SIZES = [100, 10_000, 30_000, 100_000, 1_000_000]
COMMANDS = ["check --hints", "fix", "fix --tighten", "fix --resync", "fix --serial", "report", "report --format html"]


class Bench:
    def __init__(self, binary: Path, folder: Path, sizes: list[int]) -> None:
        self.binary, self.folder, self.sizes = binary, folder, sizes

    def file(self, case: Case, size: int) -> Path:
        return case.file(self.binary, self.folder, size)

    def check(self, case: Case, size: int) -> Command:
        return [self.binary, "check", "--format", "json", self.file(case, size)]

    def assembler(self, case: Case, size: int) -> Command:
        return [*llvm_mc(case.baseline.target), "-filetype=null", self.file(case.baseline, size)]

    def instructions(self, case: Case, size: int) -> int:
        """Also makes sure that what is timed is a whole analysis, with findings only where they were put."""
        [report] = json.loads(subprocess.run(self.check(case, size), capture_output=True, check=False).stdout)["files"]
        alarms = [it for it in report["diagnostics"] if it["severity"] in ("error", "warning")]
        if report["unanalysed"] or bool(alarms) != (case.form == "faults"):
            raise SystemExit(f"{self.file(case, size)} is not analysed as expected: {alarms[:1]}")
        return int(report["instructions"])

    def check_row(self, case: Case) -> list[object]:
        row: list[object] = [case]
        for size in self.sizes:
            ours, theirs = seconds(self.check(case, size), self.assembler(case, size))
            scale = self.instructions(case, size) / self.instructions(case.baseline, size)
            row.append(f"{ours * 1000:.0f} ms, {scale * theirs / ours:.1f}x")
        last_step = [self.check(case, size) for size in (self.sizes * 2)[-2:]]
        growths = seconds(*last_step), map(peak_mebibytes, last_step)
        row.append(", ".join(f"{larger / smaller:.1f}x" for smaller, larger in growths))
        ours, theirs = peak_mebibytes(self.check(case, LARGE)), peak_mebibytes(self.assembler(case, LARGE))
        return [*row, f"{ours:.0f} MiB, {ours / theirs:.0%}"]

    def command_row(self, case: Case) -> list[object]:
        row: list[object] = [case]
        for command in COMMANDS:
            runs = (command, LARGE // 10), (command, LARGE), ("check --format json", LARGE)
            small, large, check = side_by_side(
                *(([self.binary, *it.split(), "--target", case.target, "-"], self.file(case, size)) for it, size in runs)
            )
            row.append(f"{large / check:.1f}x ({large / small:.0f})")
        return row

    def report_row(self, size: int) -> list[object]:
        case = Case("amd", "block")
        simulator = ["llvm-mca-22", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={case.target}", "-iterations=1"]
        ours, theirs = seconds([self.binary, "report", self.file(case, size)], [*simulator, self.file(case, size)])
        return [f"{size:,}", *(f"{it * 1000:.0f} ms" for it in (ours, theirs)), f"{theirs / ours:.1f}x"]


def compare_files(binary: Path, files: list[Path]) -> None:
    """The first file is AMD assembly, on which llvm-mc sets the pace for all."""
    checks: list[Command] = [[binary, "check", "--format", "json", file] for file in files]
    reports = [json.loads(subprocess.check_output(check))["files"][0] for check in checks]
    assembler, *times = seconds([*llvm_mc(reports[0]["target"]), "-filetype=null", files[0]], *checks)
    counts = [report["instructions"] for report in reports]
    rows = (
        [file.name, f"{count:,}", f"{time * 1000:.0f} ms", f"{assembler / counts[0] * count / time:.1f}x"]
        for file, count, time in zip(files, counts, times)
    )
    table(f"llvm-mc takes {assembler * 1000:.0f} ms on the first", ["File", "Instructions", "`check`", "Speed"], rows)


def main() -> None:
    parts = ["check", "commands", "report", "server"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--folder", type=Path, default=Path("target/bench"), help="where generated inputs are kept")
    parser.add_argument("--cases", default="", help="a pattern such as 'amd|loops'")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    parser.add_argument("--files", type=Path, nargs="+", help="correct files of your own too; AMD assembly first")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(args.binary.resolve(), args.folder, args.sizes)
    cases = [case for case in CASES if re.search(args.cases, str(case))]

    if args.files:
        compare_files(bench.binary, args.files)
    if "check" in args.parts:
        header = ["Input", *(f"{size:,}" for size in args.sizes), "Last step: time, memory", f"Memory at {LARGE:,}"]
        table("`check`: CPU time, and speed per instruction over llvm-mc's", header, map(bench.check_row, cases))
    if "commands" in args.parts:
        title = f"CPU time over `check`'s at {LARGE:,} instructions (and over its own at a tenth of that)"
        table(title, ["Input", *(f"`{it}`" for it in COMMANDS)], map(bench.command_row, cases))
    if "report" in args.parts:
        rows = map(bench.report_row, [size for size in args.sizes if size <= LARGE])
        table("`report` beside llvm-mca, on one block", ["Instructions", "gpuasm", "llvm-mca", "Speed"], rows)
    if "server" in args.parts:
        requests.report(bench.binary, args.folder, [case for case in cases if case.form in ("block", "loops", "faults", "macros")])


if __name__ == "__main__":
    main()
