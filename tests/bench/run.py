#!/usr/bin/env python3
"""Measures gpuasm beside llvm-mc-22 and llvm-mca-22, and prints Markdown tables. Needs GNU time."""

import argparse
import functools
import json
import re
import subprocess
from pathlib import Path

import requests
from dialects import llvm_mc
from inputs import CASES, Case
from measure import LARGE, Usage, measure, table

SIZES = [100, 10_000, 100_000, 1_000_000]
COMMANDS = ["check --hints", "fix", "fix --tighten", "fix --resync", "fix --serial", "report", "report --format html"]


class Bench:
    def __init__(self, binary: Path, folder: Path, sizes: list[int]) -> None:
        self.binary, self.folder, self.sizes = binary, folder, sizes
        self.check = functools.cache(self.measure_check)
        self.assembler = functools.cache(self.measure_assembler)

    def file(self, case: Case, size: int) -> Path:
        return case.file(self.binary, self.folder, size)

    def instructions(self, case: Case, size: int) -> int:
        """Also makes sure that what is timed is a whole analysis, with findings only where they were put."""
        command = [str(self.binary), "check", "--format", "json", str(self.file(case, size))]
        [report] = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["files"]
        alarms = [it for it in report["diagnostics"] if it["severity"] in ("error", "warning")]
        if report["unanalysed"] or bool(alarms) != (case.form == "faults"):
            raise SystemExit(f"{command[-1]} is not analysed as expected: {alarms[:1]}")
        return int(report["instructions"])

    def measure_check(self, case: Case, size: int) -> Usage:
        return measure([self.binary, "check", "--format", "json", self.file(case, size)])

    def measure_assembler(self, case: Case, size: int) -> Usage:
        return measure([*llvm_mc(case.target), "-filetype=null", self.file(case, size)])

    def check_row(self, case: Case) -> list[object]:
        row: list[object] = [case]
        for size in self.sizes:
            ours, theirs = self.check(case, size), self.assembler(case.baseline, size)
            scale = self.instructions(case, size) / self.instructions(case.baseline, size)
            row.append(f"{ours.seconds * 1000:.0f} ms, {scale * theirs.seconds / ours.seconds:.1f}x")
        smaller, larger = (self.check(case, size) for size in (self.sizes * 2)[-2:])
        row.append(f"{larger.seconds / smaller.seconds:.1f}x, {larger.mebibytes / smaller.mebibytes:.1f}x")
        ours, theirs = self.check(case, LARGE), self.assembler(case.baseline, LARGE)
        return [*row, f"{ours.mebibytes:.0f} MiB, {ours.mebibytes / theirs.mebibytes:.0%}"]

    def command_row(self, case: Case) -> list[object]:
        row: list[object] = [case]
        for command in COMMANDS:
            arguments = [self.binary, *command.split(), "--target", case.target, "-"]
            small, large = (measure(arguments, self.file(case, size)).seconds for size in (LARGE // 10, LARGE))
            row.append(f"{large / self.check(case, LARGE).seconds:.1f}x ({large / small:.0f})")
        return row

    def report_row(self, size: int) -> list[object]:
        case = Case("amd", "block")
        simulator = ["llvm-mca-22", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={case.target}", "-iterations=1"]
        ours, theirs = (measure([*it, self.file(case, size)]) for it in ([str(self.binary), "report"], simulator))
        return [size, *(f"{it.seconds * 1000:.0f} ms" for it in (ours, theirs)), f"{theirs.seconds / ours.seconds:.1f}x"]


def compare_files(binary: Path, files: list[Path]) -> None:
    """The first file is AMD assembly, on which llvm-mc sets the pace for all."""
    check = [str(binary), "check", "--format", "json"]
    reports = [json.loads(subprocess.check_output([*check, file]))["files"][0] for file in files]
    assembler = measure([*llvm_mc(reports[0]["target"]), "-filetype=null", files[0]])
    pace = assembler.seconds / reports[0]["instructions"]

    def row(file: Path, instructions: int) -> list[object]:
        seconds = measure([*check, file]).seconds
        return [file.name, f"{instructions:,}", f"{seconds * 1000:.0f} ms", f"{pace * instructions / seconds:.1f}x"]

    rows = (row(file, report["instructions"]) for file, report in zip(files, reports))
    table(f"llvm-mc takes {assembler.seconds * 1000:.0f} ms on the first", ["File", "Instructions", "`check`", "Speed"], rows)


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
