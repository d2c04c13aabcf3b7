#!/usr/bin/env python3
"""Compiles random shaders with Mesa's ACO for each AMD generation, and fails if gpuasm raises an alarm on one.

It needs no GPU: Debian's mesa-vulkan-drivers, libvulkan-dev and glslang-tools are enough.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from shaders import Shader

# The driver aborts on a few shaders, and takes the rest of their batch with them.
BATCH = 10
FAMILIES = {
    "gfx803": "polaris10",
    "gfx900": "vega10",
    "gfx1010": "navi10",
    "gfx1030": "navi21",
    "gfx1100": "navi31",
    "gfx1200": "gfx1200",
}


def pipeline(folder: Path, seed: int) -> str:
    """An argument for pipelines.c."""
    rng, modules = random.Random(seed), []
    for stage in ["vert", "frag"] if seed % 3 == 0 else ["comp"]:
        source = folder / f"{seed}.{stage}"
        source.write_text(Shader(rng, stage).text())
        modules.append(f"{source}.spv")
        subprocess.run(
            ["glslangValidator", "--quiet", "--target-env", "vulkan1.2", source, "-o", modules[-1]], check=True
        )
    return ",".join(modules)


def dump(creator: Path, pipelines: list[str], target: str, lanes: int, path: Path) -> None:
    sizes = "cswave32,pswave32,gewave32" if lanes == 32 else ""
    settings = {"RADV_FORCE_FAMILY": FAMILIES[target], "RADV_DEBUG": "shaders,nocache", "RADV_PERFTEST": sizes}
    with path.open("wb") as output:
        for start in range(0, len(pipelines), BATCH):
            command = [str(creator), *pipelines[start : start + BATCH]]
            done = subprocess.run(command, env=os.environ | settings, stderr=subprocess.PIPE, check=False)
            if done.returncode == 0:
                output.write(done.stderr)
            else:
                print(f"{path.name}: the driver failed on pipelines from {start}: {done.stderr[-100:]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pipelines", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the dumps")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, dumps = Path(name), []
        creator = folder / "pipelines"
        subprocess.run(["cc", Path(__file__).with_name("pipelines.c"), "-lvulkan", "-o", creator], check=True)
        pipelines = [pipeline(folder, seed) for seed in range(args.seed, args.seed + args.pipelines)]
        for target in args.targets:
            for lanes in [64, 32] if target.startswith("gfx1") else [64]:
                dumps.append((args.keep or folder) / f"{args.seed}-w{lanes}.{target}.s")
                dump(creator, pipelines, target, lanes, dumps[-1])
        output = subprocess.run(["gpuasm", "check", "--format", "json", *dumps], stdout=subprocess.PIPE, check=False)
    files = json.loads(output.stdout)["files"]
    alarms = [
        f"{file['path']}:{found['line']}: {found['code']}: {found['message']}"
        for file in files
        for found in file["diagnostics"]
        # Mesa's disassembler cannot print some instructions, and a warning on those is right.
        if found["severity"] in ("error", "warning") and found["code"] != "unanalysed"
    ]
    instructions, unanalysed = (sum(file[figure] for file in files) for figure in ("instructions", "unanalysed"))
    print(*alarms, f"{instructions} instructions, {unanalysed} unanalysed, {len(alarms)} alarms", sep="\n")
    sys.exit(bool(alarms) or not instructions)


if __name__ == "__main__":
    main()
