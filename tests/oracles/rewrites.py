#!/usr/bin/env python3
"""Runs `fix --tighten`, `--resync` and `--serial` on correct code.

Each result must check as clean as its input, come through a second run unchanged and, if LLVM 22 wrote the input, still
assemble. `--tighten` must not raise the estimate of any kernel or loop. Summed for each vendor, `--resync` must be
within 5% of the cycles that the compiler's own synchronisation gives.
"""

import difflib
import os
import re
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from corpus import Failure, Gpuasm, Json, Sample, arguments, run, samples

MODES = ["tighten", "resync", "serial"]
MAX_RESYNC_RATIO = 1.05
ASSEMBLED = re.compile("clang|llc")


@dataclass
class Result:
    isa: str = ""
    cycles: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def alarms(file: Json) -> list[Json]:
    return [it for it in file["diagnostics"] if it["severity"] in ("error", "warning")]


def estimates(report: Json) -> list[tuple[str, int]]:
    return [
        (f"{kernel['name']}, line {part['line']}", part["cycles"])
        for kernel in report["kernels"]
        for part in [kernel, *kernel["loops"]]
    ]


def total(report: Json) -> int:
    return sum(kernel["cycles"] for kernel in report["kernels"])


def assemble(sample: Sample, text: bytes) -> None:
    """The target's features and the wave size come from the text, as they do for gpuasm."""
    declared = re.search(rb'\.amdgcn_target "amdgcn-amd-(\w+)--\w+([^"]*)"', text)
    features = [f"{it[-1]}{it[:-1]}" for it in declared[2].decode().split(":")[1:]] if declared else []
    if re.search(rb"\.amdhsa_wavefront_size32 0", text) or "-w64" in sample.name:
        features.append("+wavefrontsize64")
    triple = f"amdgcn-amd-{declared[1].decode()}" if declared else "amdgcn-mesa-mesa3d"
    flags = [f"-triple={triple}", f"-mcpu={sample.target.split(':')[0]}", f"-mattr={','.join(features)}"]
    run(["llvm-mc-22", *flags, "-filetype=obj", "-o", os.devnull], text)


def rewrite(gpuasm: Gpuasm, mode: str, standing: Counter[str], before: Json) -> int:
    """Returns the cycles of the result. `standing` counts the input's own warnings by rule."""
    sample = gpuasm.sample
    text = gpuasm.run(sample.text, "fix", f"--{mode}")
    left = alarms(gpuasm.json(text, "check"))
    if new := Counter(it["code"] for it in left) - standing:
        first = next(it for it in left if it["code"] in new)
        raise Failure(f"line {first['line']} of the result: {first['message']}")
    if (again := gpuasm.run(text, "fix", f"--{mode}")) != text:
        diff = difflib.unified_diff(text.decode().splitlines(), again.decode().splitlines(), n=0, lineterm="")
        raise Failure("a second run changes it: " + " | ".join(" ".join(it.split()) for it in list(diff)[2:6]))
    if ASSEMBLED.match(sample.producer):
        assemble(sample, text)
    after = gpuasm.json(text, "report", "--summary")
    if mode == "tighten":
        for (place, old), (_, now) in zip(estimates(before), estimates(after), strict=True):
            if now > old:
                raise Failure(f"{place} goes from {old} to {now} cycles")
    return total(after)


def judge(gpuasm: Gpuasm) -> Result:
    sample = gpuasm.sample
    before = gpuasm.json(sample.text, "report", "--summary")
    standing = alarms(gpuasm.json(sample.text, "check"))
    if errors := [it for it in standing if it["severity"] == "error"]:
        return Result(before["isa"], failures=[f"{sample.name}: line {errors[0]['line']}: {errors[0]['message']}"])
    result = Result(before["isa"])
    for mode in MODES:
        try:
            result.cycles[mode] = rewrite(gpuasm, mode, Counter(it["code"] for it in standing), before)
            result.cycles[f"before {mode}"] = total(before)
        except Failure as failure:
            result.failures.append(f"{sample.name} --{mode}: {failure}")
    return result


def main() -> int:
    args = arguments(__doc__)
    vendors: dict[str, list[Result]] = defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for result in pool.map(judge, [Gpuasm(args.gpuasm, sample) for sample in samples(args)]):
            vendors[result.isa].append(result)
            for failure in result.failures:
                print(f"FAIL {failure}", flush=True)
    passed = bool(vendors)
    for isa, results in vendors.items():
        cycles = sum((result.cycles for result in results), Counter[str]())
        ratios = {mode: cycles[mode] / max(cycles[f"before {mode}"], 1) for mode in MODES}
        good = sum(not result.failures for result in results)
        figures = ", ".join(f"--{mode} {ratio:.1%}" for mode, ratio in ratios.items())
        print(f"{isa}: {good} of {len(results)} files pass; cycles against the input's: {figures}")
        passed &= good == len(results) and ratios["resync"] <= MAX_RESYNC_RATIO
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
