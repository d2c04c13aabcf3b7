"""Compiles instructions.txt with ptxas, and holds gpuasm to what ptxas and nvdisasm say. All three must be on PATH."""

import argparse
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import kernels
import life_ranges
import mutants
import operands
import patching
from hex_listing import alarms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="every generation, at -O3 and -O1; otherwise two at -O3")
    parser.add_argument("cubins", nargs="*", type=Path, help="use these instead; each name holds its chip, as sm_86")
    arguments = parser.parse_args()
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    reader, failures = operands.reader(), []
    with tempfile.TemporaryDirectory() as folder:
        targets, levels = (kernels.TARGETS, ["-O3", "-O1"]) if arguments.all else (["sm_61", "sm_90a"], ["-O3"])
        compiled = (kernels.compile_for(target, Path(folder), (level,)) for target in targets for level in levels)
        for cubin in arguments.cubins or compiled:
            sm = int(re.findall(r"sm_(\d+)", cubin.name)[-1])
            text = life_ranges.listing(cubin)
            failures += [f"{cubin.name}:{found['line']}: {found['message']}" for found in alarms(text)]
            failures += operands.differences(text, reader, tallies["operands"])
            failures += mutants.misses(text, sm, tallies["faults"])
            for mode in ["--serial", "--resync"]:
                failures += patching.differences(cubin, Path(folder), sm, mode, tallies["patched instructions"])
    print(*failures, *(f"{name}: {dict(tally)}" for name, tally in tallies.items()), sep="\n")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
