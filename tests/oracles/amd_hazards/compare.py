"""Compares gpuasm's pipeline hazards with llc's, on random programs.

llc's output must raise no hazard. Then each cure that llc put in is deleted in turn, and each longer `s_nop`
shortened by one, and gpuasm should find a hazard. docs/amd-hazards.md explains the differences.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import ir_programs
import machine_programs
from differences import explain_finding, explain_miss
from targets import TARGETS, Target

CODES = ("wait-states", "pipeline-hazard")
CURE = re.compile(r"s_nop|v_nop|s_waitcnt_depctr|s_wait_alu|s_waitcnt_vscnt|s_mov_b32 null|v_mov_b32_e32 (v\d+), \1$")


@dataclass
class Mutant:
    function: list[str]
    index: int
    replacement: list[str]

    def lines(self) -> list[str]:
        return [*self.function[: self.index], *self.replacement, *self.function[self.index + 1 :]]


def compile_functions(llc: str, flags: list[str], module: str) -> list[list[str]]:
    done = subprocess.run([llc, *flags, "-o", "-"], input=module, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{llc} {' '.join(flags)} failed:\n{done.stderr[-1500:]}")
    bodies = re.findall(r"^f\d+:.*?\n(.*?)^\t\.section", done.stdout, re.DOTALL | re.MULTILINE)
    stripped = ([line.partition(";")[0].strip() for line in body.splitlines()] for body in bodies)
    return [[line for line in body if line and (line[0] != "." or line.startswith(".LBB"))] for body in stripped]


def hazards(gpuasm: str, target: Target, functions: list[list[str]]) -> list[list[tuple[int, int, str]]]:
    """Each function's findings: the indices of the two instructions, and the message."""
    lines, owners = [], []
    for number, function in enumerate(functions):
        lines += [f".type f{number},@function", f"f{number}:"]
        lines += [line.replace(".LBB", f".L{number}_") for line in function]
        owners += [(number, index) for index in range(-2, len(function))]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "functions.s")
        path.write_text("\n".join(lines) + "\n")
        command = [gpuasm, "check", "--format", "json", "--target", target.gpuasm_name, path]
        [report] = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)["files"]
    found = [[] for _ in functions]
    for finding in report["diagnostics"]:
        if finding["code"] in ("unanalysed", "invalid-syntax", "limit"):
            sys.exit(f"{target.name}: {lines[finding['line'] - 1]}: {finding['message']}")
        if finding["code"] in CODES:
            number, index = owners[finding["line"] - 1]
            found[number].append((owners[finding["related"][0]["line"] - 1][1], index, finding["message"]))
    return found


def mutants(function: list[str]) -> list[Mutant]:
    deleted = [Mutant(function, index, []) for index, line in enumerate(function) if CURE.match(line)]
    longer = [(it.index, re.fullmatch(r"s_nop ([1-9]\d*)", function[it.index])) for it in deleted]
    return deleted + [Mutant(function, index, [f"s_nop {int(nop[1]) - 1}"]) for index, nop in longer if nop]


def show(title: str, function: list[str], index: int) -> None:
    print(title)
    for at in range(max(index - 8, 0), min(index + 4, len(function))):
        print("  >" if at == index else "   ", function[at])


def compare(args: argparse.Namespace, target: Target, generator, totals: Counter, kinds: Counter) -> None:
    rng = random.Random(f"{args.seed} {target.name} {generator.__name__}")
    module = generator.module(rng, target, args.functions)
    functions = compile_functions(args.llc, [*target.llc_flags, *generator.LLC_FLAGS], module)
    totals["instructions"] += sum(not line.endswith(":") for function in functions for line in function)
    clean = []
    for function, found in zip(functions, hazards(args.gpuasm, target, functions), strict=True):
        for first, second, message in found:
            if kind := explain_finding(function, first, second, message):
                kinds[f"llc's fault: {kind}"] += 1
            else:
                totals["false alarms"] += 1
                show(f"FALSE ALARM {target.name}: {message}", function, second)
        clean += [] if found else [function]
    changed = [mutant for function in clean[: args.mutated] for mutant in mutants(function)]
    for mutant, found in zip(changed, hazards(args.gpuasm, target, [it.lines() for it in changed]), strict=True):
        change = "shortened" if mutant.replacement else "deleted"
        totals[change] += 1
        if not found:
            kind = explain_miss(target, mutant.function, mutant.index)
            totals[f"{change} and missed"] += 1
            kinds[f"missed: {kind or 'unexplained'}"] += 1
            if args.verbose and not kind:
                show(f"MISS {target.name}, {change}", mutant.function, mutant.index)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpuasm", default="gpuasm")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--functions", type=int, default=6, help="for each target and generator")
    parser.add_argument("--mutated", type=int, default=2, help="how many of those have their cures changed")
    parser.add_argument("--targets", default="", help="only targets whose name matches this regex")
    parser.add_argument("--generators", default="", help="only ir or machine")
    parser.add_argument("--seed", default="0")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the misses that have no explanation")
    args = parser.parse_args()

    alarms = 0
    for generator in (it for it in (ir_programs, machine_programs) if it.__name__.startswith(args.generators)):
        totals, kinds = Counter({"false alarms": 0}), Counter()
        for target in (it for it in TARGETS if re.search(args.targets, it.name)):
            compare(args, target, generator, totals, kinds)
        print(f"{generator.__name__}: " + "; ".join(f"{name} {count}" for name, count in totals.items()))
        for kind, count in sorted(kinds.items()):
            print(f"{count:7} {kind}")
        alarms += totals["false alarms"]
    sys.exit(1 if alarms else 0)


if __name__ == "__main__":
    main()
