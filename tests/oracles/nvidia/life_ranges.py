"""Reads the registers that each instruction reads and writes from `nvdisasm -plr`."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FILES = {"GPR": "R", "PRED": "P", "UGPR": "UR", "UPRED": "UP"}
INSTRUCTION = re.compile(r"\s*/\*([0-9a-f]+)\*/\s+(.*?)\s*;")
SECOND_WORD = re.compile(r"\s*/\* 0x")


class Use(NamedTuple):
    line: int
    text: str
    reads: frozenset[str]
    writes: frozenset[str]


def listing(cubin: Path) -> str:
    command = ["nvdisasm", "-c", "-hex", "-novliw", "-plr", "-lrm", "narrow", str(cubin)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def columns(header: list[str]) -> dict[int, str]:
    """The register of each column. Under the files' names, a number is written downwards."""
    registers = {}
    for cell in re.finditer(r"[^|]+", header[0]):
        if prefix := FILES.get(cell[0].strip()):
            for column in range(*cell.span()):
                digits = "".join(row[column] for row in header[1:]).strip()
                if digits.isdigit():
                    registers[column] = f"{prefix}{int(digits)}"
    return registers


def uses(text: str) -> Iterator[Use]:
    header: list[str] = []
    registers: dict[int, str] = {}
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        code, _, chart = line.rpartition("// ")
        if found := INSTRUCTION.match(code):
            # From sm_70 on, the marks stand beside the second word of the encoding.
            if SECOND_WORD.match(lines[number]) and int(found[1], 16) % 16 == 0:
                chart = lines[number].rpartition("// ")[2]
            reads = frozenset(name for at, name in registers.items() if chart[at] in "vx")
            writes = frozenset(name for at, name in registers.items() if chart[at] in "^x")
            yield Use(number, found[2], reads, writes)
        elif header and chart.startswith("+"):
            registers, header = columns(header), []
        elif header or "GPR" in chart:
            header.append(chart)
