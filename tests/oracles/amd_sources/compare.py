#!/usr/bin/env python3
"""Compares how gpuasm and llvm-mc read AMD sources.

    compare.py [--generated N]                 the sources beside this script, and N generated ones
    compare.py FILE TARGET [NAME=VALUE]...     any other source

`gpuasm` on PATH must be in a folder built by `cargo test`, which has the `expand` example.
Both must get the same instructions, registers,
immediates, sizes and branch targets, and after `gpuasm fix` the source must assemble to the same instructions but
for waits and nops, with every branch reaching the same one.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from pathlib import Path

from generate import TARGETS, generate


class Mismatch(Exception):
    pass


@dataclass
class Instruction:
    size: int
    is_sync: bool
    target: int
    mnemonic: str
    registers: str
    immediate: str
    text: str


def run(*command: object, allowed: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace")
    if done.returncode not in allowed:
        raise Mismatch(f"{command[0]} failed: {done.stderr[:600]}")
    return done.stdout


def skeleton(code: list[Instruction]) -> list[tuple[str, int]]:
    """Without waits and padding, and with branch targets counted that way."""
    work = [not it.is_sync and it.mnemonic != "s_code_end" for it in code]
    index = [0, *accumulate(work)]
    return [(it.registers, index[it.target] if it.target >= 0 else -1) for it, kept in zip(code, work) if kept]


def expect_equal(what: str, ours: Sequence[object], theirs: Sequence[object], texts: list[str]) -> None:
    for index, (one, other) in enumerate(zip_longest(ours, theirs)):
        if one != other:
            text = texts[index] if index < len(texts) else ""
            raise Mismatch(f"{what} differ at instruction {index} `{text}`: {one}, but llvm-mc has {other}")


@dataclass
class Comparison:
    build: Path
    scratch: Path
    target: str
    defines: list[str]

    def read(self, path: Path) -> list[Instruction]:
        output = run(self.build / "examples/expand", path, self.target, *self.defines)
        rows = (line.split("\t", 6) for line in output.splitlines())
        return [Instruction(int(size), sync == "true", int(to), *rest) for size, sync, to, *rest in rows]

    def chip_flags(self) -> list[str]:
        """From a target such as `gfx1030:xnack-:wavefrontsize64+`."""
        chip, *features = self.target.split(":")
        return [f"--mcpu={chip}", *[f"--mattr={feature[-1]}{feature[:-1]}" for feature in features]]

    def assemble(self, path: Path, *options: object) -> str:
        flags = [*self.chip_flags(), *[f"--defsym={it}" for it in self.defines], "-I", path.parent]
        return run("llvm-mc-22", "--triple=amdgcn-amd-amdhsa", *flags, path, *options)

    def assembled(self, path: Path) -> list[Instruction]:
        binary, listing = self.scratch / "code.o", self.scratch / "listing.s"
        self.assemble(path, "-filetype=obj", "-o", binary)
        listing.write_text(run("llvm-objdump-22", "-d", *self.chip_flags(), binary))
        return self.read(listing)

    def compare_reading(self, path: Path) -> list[Instruction]:
        ours, flat = self.read(path), self.scratch / "flat.s"
        flat.write_text(self.assemble(path, "-show-encoding"))
        sizes = [bytes.count(",") + 1 for bytes in re.findall(r"; encoding: \[(.*)\]", flat.read_text())]
        known = [it for it in ours if it.mnemonic != "unknown"]
        texts = [it.text for it in known]
        expect_equal("sizes", [it.size for it in known], sizes, texts)
        theirs = [it for it in self.read(flat) if it.mnemonic != "unknown"]
        expect_equal("registers", [it.registers for it in known], [it.registers for it in theirs], texts)
        # llvm-mc prints a float as its bits.
        pairs = [(one, other) for one, other in zip(known, theirs) if not re.search(r"\d\.\d", one.text)]
        immediates = [[it.immediate for it in side] for side in zip(*pairs)]
        expect_equal("immediates", immediates[0], immediates[1], [one.text for one, _ in pairs])
        return ours

    def compare_fixed(self, path: Path, ours: list[Instruction]) -> bool:
        """Returns whether there was anything to fix."""
        theirs, texts = skeleton(self.assembled(path)), [it.text for it in ours if not it.is_sync]
        expect_equal("branches", skeleton(ours), theirs, texts)
        fixed = Path(shutil.copytree(path.parent, self.scratch / "fixed")) / path.name
        options = [fixed, "--target", self.target, *[f"-D{it}" for it in self.defines]]
        run(self.build / "gpuasm", "fix", *options, allowed=(0, 1))
        expect_equal("branches after `fix`", skeleton(self.assembled(fixed)), theirs, texts)
        report = json.loads(run(self.build / "gpuasm", "check", "--format=json", *options, allowed=(0, 1)))
        for finding in report["files"][0]["diagnostics"]:
            if finding["severity"] == "error":
                raise Mismatch(f"`fix` left line {finding['line']}: {finding['message']}")
        return fixed.read_bytes() != path.read_bytes()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", nargs="*")
    parser.add_argument("--generated", type=int, default=35)
    parser.add_argument("--no-fix", action="store_true", help="compare only the reading")
    arguments = parser.parse_args()
    build = Path(shutil.which("gpuasm") or sys.exit("gpuasm is not on PATH")).parent

    with tempfile.TemporaryDirectory() as folder:
        if arguments.source:
            jobs = [(Path(arguments.source[0]), arguments.source[1], arguments.source[2:])]
        else:
            jobs = [(path, target, []) for path in sorted(Path(__file__).parent.glob("written/*.s")) for target in TARGETS]
            for seed in range(arguments.generated):
                path = Path(tempfile.mkdtemp(dir=folder)) / f"seed-{seed}.s"
                path.write_text(generate(seed))
                jobs.append((path, TARGETS[seed % len(TARGETS)], []))
        failures = instructions = fixed = 0
        for path, target, defines in jobs:
            with tempfile.TemporaryDirectory() as scratch:
                comparison = Comparison(build, Path(scratch), target, defines)
                try:
                    ours = comparison.compare_reading(path)
                    instructions += len(ours)
                    fixed += not arguments.no_fix and comparison.compare_fixed(path, ours)
                except Mismatch as mismatch:
                    failures += 1
                    print(f"{path.name} for {target}: {mismatch}")
    print(f"{len(jobs)} sources, {instructions} instructions, {fixed} fixed, {failures} mismatches")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
