"""Rewrites a generated program as the other tools print it. Encodings are made up, but for the control bits."""

import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

CONTROL = re.compile(r"\[B(.{6}):R(.):W(.):(.):S(\d+)\] *(.*)")


def llvm_mc(target: str) -> list[str]:
    return ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}"]


def objdump(source: Path) -> str:
    code_object = source.with_suffix(".o")
    subprocess.run([*llvm_mc("gfx1100"), "-filetype=obj", "-o", code_object, source], check=True)
    return subprocess.check_output(["llvm-objdump-22", "-d", code_object], text=True)


def controlled(source: Path) -> Iterator[tuple[str, re.Match[str] | None]]:
    return ((line, CONTROL.search(line)) for line in source.read_text().splitlines())


def wait_mask(control: re.Match[str]) -> int:
    return sum(1 << bit for bit, mark in enumerate(control[1]) if mark != "-")


def nvdisasm(source: Path) -> str:
    lines, address = ["\t.target\tsm_86"], 0
    for line, control in controlled(source):
        if not control:
            lines.append(line)
            address = 0 if ".section" in line else address
            continue
        read, write = (int(control[field].replace("-", "7")) for field in (2, 3))
        bits = int(control[5]) | (control[4] != "Y") << 4 | write << 5 | read << 8 | wait_mask(control) << 11
        lines.append(f"{'':8}/*{address:04x}*/{'':19}{control[6]:62}/* 0x{address * 0x9E3779B1:016x} */")
        lines.append(f"{'':97}/* 0x{bits << 41:016x} */")
        address += 16
    return "\n".join(lines) + "\n"


def turingas(source: Path) -> str:
    lines = ["Function:kernel"]
    for line, control in controlled(source):
        if control:
            waits = f"{wait_mask(control):02}" if wait_mask(control) else "--"
            text = re.sub(r"`\((\w+)\)", r"\1", control[6])
            lines.append(f"{waits}:{control[2]}:{control[3]}:{control[4]}:{int(control[5]):x}\t{text}")
        elif line.startswith("l"):
            lines.append(line)
    return "\n".join(lines) + "\n"


def decoder(source: Path) -> str:
    lines = source.read_text().splitlines()[1:]
    return "".join(f":2:{at:04}:{at:04}[{at:08x}x_{at * 977:08x}x] {line}\n" for at, line in enumerate(lines))


def log(source: Path) -> str:
    return "".join(f"MESA: info: {line}\n" for line in source.read_text().splitlines())


DIALECTS: dict[str, dict[str, Callable[[Path], str]]] = {
    "amd": {"objdump": objdump},
    "nvidia": {"nvdisasm": nvdisasm, "turingas": turingas},
    "adreno": {"decoder": decoder, "log": log},
}
