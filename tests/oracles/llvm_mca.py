#!/usr/bin/env python3
"""Compares the estimate with llvm-mca-22 on the straight-line code in clang's output, and prints a table.

Each stretch of at least 20 instructions without a label or branch runs once, from an idle machine, and ends with a
wait for everything. Both count until that wait has issued. It fails if the median is 5% off, in all
or on a chip before gfx11; llvm-mca ignores the waits of later ones.
"""

import json
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

from corpus import Gpuasm, Sample, arguments, run, samples

MIN_INSTRUCTIONS = 20
# From one file, so that an unrolled loop does not outvote the rest.
MAX_STRETCHES = 20
MAX_MEDIAN_ERROR = 0.05
ENDS_STRETCH = re.compile(r"s_(c?branch|endpgm|setpc|swappc|set_pc|swap_pc|add_pc|call|code_end|trap)")
# A relocation's symbol is not defined in a stretch, and makes no difference to its time.
SYMBOL = re.compile(r"[\w.$]+@\w+(@\w+)?([+-]\d+)?")


def generation(target: str) -> int:
    return int(target[3:-2])


def stretches(gpuasm: Gpuasm) -> list[list[str]]:
    found: list[list[str]] = []
    for kernel in gpuasm.json(gpuasm.sample.text, "report")["kernels"]:
        found.append([])
        for row in kernel["listing"]:
            if "label" in row or ENDS_STRETCH.match(row["text"]):
                found.append([])
            if not ENDS_STRETCH.match(row["text"]):
                found[-1].append(SYMBOL.sub("0", row["text"]))
    return [stretch for stretch in found if len(stretch) >= MIN_INSTRUCTIONS]


def final_wait(target: str) -> list[str]:
    if generation(target) >= 12:
        return ["s_wait_loadcnt_dscnt 0", "s_wait_storecnt 0", "s_wait_kmcnt 0"]
    return ["s_waitcnt vmcnt(0) lgkmcnt(0)"] + ["s_waitcnt_vscnt null, 0"] * (generation(target) >= 10)


def compare(binary: str, sample: Sample) -> list[tuple[int, int]]:
    """Our cycles and llvm-mca's for each stretch."""
    lines = []
    for index, stretch in enumerate(stretches(Gpuasm(binary, sample))[:MAX_STRETCHES]):
        lines += [f".type k{index},@function", f"k{index}:", "; LLVM-MCA-BEGIN", *stretch, *final_wait(sample.target)]
        # A comment straight after an instruction may be read twice.
        lines += [".text", "; LLVM-MCA-END", "s_endpgm"]
    if not lines:
        return []
    text = "\n".join([*lines, ""]).encode()
    ours = Gpuasm(binary, replace(sample, names_its_target=False)).json(text, "report", "--summary")["kernels"]
    flags = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={sample.target}", "-iterations=1", "-all-views=0"]
    flags += ["-timeline", "-timeline-max-cycles=0"]
    try:
        theirs = json.loads(run(["llvm-mca-22", *flags, "-json"], text, seconds=10))["CodeRegions"]
    except subprocess.TimeoutExpired:
        print(f"left out, as llvm-mca does not finish on it: {sample.name}", file=sys.stderr)
        return []
    # Before gfx10, LLVM's unit of time is the four cycles between one wave's instructions.
    unit = 4 if generation(sample.target) < 10 else 1
    # Its total would include the 2,000 cycles that it gives a barrier, for which no instruction waits.
    ends = [region["TimelineView"]["TimelineInfo"][-1]["CycleIssued"] + 1 for region in theirs]
    return [(kernel["cycles"] - unit, unit * end) for kernel, end in zip(ours, ends, strict=True)]


def main() -> int:
    args = arguments(__doc__)
    chips: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for sample in samples(args):
        if sample.producer.startswith("clang") and not re.search("-(w64|g|O0|forcezero|stubs)\\.", sample.name):
            chips[sample.target] += compare(args.gpuasm, sample)
    print("| Chip | Stretches | Median ratio | Within 10% | Within 25% |\n| --- | --- | --- | --- | --- |")
    rows = [(chip, chips[chip]) for chip in sorted(chips, key=lambda chip: (len(chip), chip))]
    passed = bool(rows)
    for chip, pairs in [*rows, ("all", [pair for _, pairs in rows for pair in pairs])]:
        ratios = [ours / theirs for ours, theirs in pairs]
        median = statistics.median(ratios)
        within = [f"{sum(abs(ratio - 1) <= most for ratio in ratios) / len(ratios):.0%}" for most in (0.1, 0.25)]
        print(f"| {chip} | {len(ratios)} | {median:.2f} | {' | '.join(within)} |")
        passed &= abs(median - 1) <= MAX_MEDIAN_ERROR or (chip != "all" and generation(chip) > 10)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
