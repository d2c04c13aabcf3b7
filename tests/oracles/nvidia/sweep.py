"""Checks the SASS in NVIDIA's libraries, which must give no alarm. cuobjdump and gpuasm must be on PATH."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def sweep(library: Path, oldest: int, every: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cuobjdump", "-xelf", "all", library.resolve()], cwd=folder, capture_output=True, check=True)
        chips = {cubin: int(re.findall(r"sm_(\d+)", cubin.name)[-1]) for cubin in Path(folder).iterdir()}
        cubins = sorted((cubin for cubin in chips if chips[cubin] >= oldest), key=lambda it: (chips[it], it))[::every]
        instructions = unanalysed = alarms = 0
        for cubin in cubins:
            dump = subprocess.run(["cuobjdump", "-sass", cubin], capture_output=True, check=True).stdout
            done = subprocess.run(
                ["gpuasm", "check", "--format", "json", "-"], input=dump, capture_output=True, check=False
            )
            [report] = json.loads(done.stdout)["files"]
            instructions += report["instructions"]
            unanalysed += report["unanalysed"]
            for found in report["diagnostics"]:
                if found["severity"] in ("error", "warning"):
                    alarms += 1
                    print(f"{cubin.name}:{found['line']}: {found['message']}")
    print(
        f"{library.name}: {len(cubins)} cubins, {instructions} instructions, {unanalysed} unanalysed, {alarms} alarms"
    )
    return instructions > 0 and unanalysed + alarms == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", type=Path)
    parser.add_argument("--oldest", type=int, default=50, help="leave out chips before this one: 70 for sm_70")
    parser.add_argument("--every", type=int, default=1, help="take every Nth cubin, in order of chip and name")
    arguments = parser.parse_args()
    results = [sweep(library, arguments.oldest, arguments.every) for library in arguments.libraries]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
