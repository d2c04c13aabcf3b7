"""Compares the report's `ss` and `sy` stalls with the `sstall` and `systall` that Mesa prints under each listing."""

import re
import sys

from corpus import Gpuasm, arguments, samples

FOOTER = re.compile(rb"prog [\d/]+: (\d+) sstall, \d+ \(ss\), (\d+) systall")


def main() -> int:
    args = arguments(__doc__)
    equal = compared = 0
    for sample in samples(args):
        if theirs := [(int(ss), int(sy)) for ss, sy in FOOTER.findall(sample.text)]:
            kernels = Gpuasm(args.gpuasm, sample).json(sample.text, "report", "--summary")["kernels"]
            ours = [(kernel["stalls"].get("ss", 0), kernel["stalls"].get("sy", 0)) for kernel in kernels]
            compared += 1
            equal += ours == theirs
            if ours != theirs:
                print(f"FAIL {sample.name}: {ours}, but Mesa has {theirs}")
    print(f"{equal} of {compared} listings have Mesa's figures")
    return 0 if equal == compared > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
