"""The inputs of the estimate and rewrite oracles, and the way they run gpuasm."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CHIPS = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
Json = dict[str, Any]


class Failure(Exception):
    pass


@dataclass
class Sample:
    name: str
    text: bytes
    producer: str
    target: str
    names_its_target: bool


def run(command: list[str], text: bytes, allowed: tuple[int, ...] = (0,), seconds: int = 300) -> bytes:
    done = subprocess.run(command, input=text, capture_output=True, timeout=seconds)
    if done.returncode not in allowed:
        raise Failure(f"{' '.join(command)} exited {done.returncode}: {done.stderr[:300]!r}")
    return done.stdout


@dataclass
class Gpuasm:
    binary: str
    sample: Sample

    def run(self, text: bytes, *args: str) -> bytes:
        target = [] if self.sample.names_its_target else ["--target", self.sample.target]
        return run([self.binary, *args, *target, "-"], text, allowed=(0, 1))

    def json(self, text: bytes, *args: str) -> Json:
        file: Json = json.loads(self.run(text, *args, "--format", "json"))["files"][0]
        return file


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", nargs="*", type=Path, help="folders with a clean.jsonl [default: the project's own]")
    parser.add_argument("--gpuasm", default="gpuasm", help="the binary [default: from PATH]")
    parser.add_argument("--files", default="", metavar="REGEX", help="only the files whose paths match")
    return parser.parse_args()


def samples(args: argparse.Namespace) -> list[Sample]:
    found = [it for folder in args.corpus for it in listed(folder)] if args.corpus else own(args.gpuasm)
    return [sample for sample in found if re.search(args.files, sample.name)]


def listed(folder: Path) -> list[Sample]:
    rows = [json.loads(line) for line in (folder / "clean.jsonl").read_text().splitlines()]
    return [
        Sample(it["file"], (folder / it["file"]).read_bytes(), it["producer"], it["target"], it["target_in_file"])
        for it in rows
    ]


def own(binary: str) -> list[Sample]:
    """kernels.cl as clang compiles it, and the examples with their faults fixed."""
    clang = "clang-22 -x cl -cl-std=CL2.0 -cl-no-stdinc --target=amdgcn-amd-amdhsa -nogpulib -O3 -S -o - -".split()
    clang += ["-mllvm", "-amdgpu-internalize-symbols"]
    source = (HERE / "kernels.cl").read_bytes()
    found = [Sample(f"kernels.{it}.s", run([*clang, f"-mcpu={it}"], source), "clang-22", it, True) for it in CHIPS]
    for file in json.loads(run([binary, "check", "--format=json", str(HERE / "../../examples")], b"", (0, 1)))["files"]:
        path = Path(file["path"])
        fixed = run([binary, "fix", "--target", file["target"], "-I", str(path.parent), "-"], path.read_bytes())
        found.append(Sample(f"{path.parent.name}/{path.name}", fixed, "example", file["target"], False))
    return found
