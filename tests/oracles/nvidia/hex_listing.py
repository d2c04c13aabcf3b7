"""Finds the encodings and control fields in a listing, without gpuasm's help."""

import json
import re
import subprocess
from collections.abc import Iterator
from typing import Any, NamedTuple

ADDRESSED = re.compile(r"\s*/\*([0-9a-f]{4,})\*/\s+(.*?)\s*;")
WORD = re.compile(r"(?<=/\* 0x)[0-9a-f]{16}(?= \*/)")
FIELD_MASK = (1 << 17) - 1


class Instruction(NamedTuple):
    """Lines count from 0."""

    line: int
    address: int
    text: str
    field_line: int
    shift: int


def word(line: str) -> int:
    found = WORD.search(line)
    assert found, line
    return int(found[0], 16)


def instructions(lines: list[str], sm: int) -> Iterator[Instruction]:
    shared = 0
    for number, line in enumerate(lines):
        if found := ADDRESSED.match(line):
            address = int(found[1], 16)
            place = (number + 1, 41) if sm >= 70 else (shared, 21 * (address // 8 % 4 - 1))
            yield Instruction(number, address, found[2], *place)
        elif WORD.search(line):
            shared = number


def field(lines: list[str], instruction: Instruction) -> int:
    return word(lines[instruction.field_line]) >> instruction.shift & FIELD_MASK


def set_field(lines: list[str], instruction: Instruction, value: int) -> None:
    line = lines[instruction.field_line]
    changed = word(line) ^ (field(lines, instruction) ^ value) << instruction.shift
    lines[instruction.field_line] = WORD.sub(f"{changed:016x}", line)


def gpuasm(text: str, *arguments: str) -> str:
    done = subprocess.run(["gpuasm", *arguments, "-"], input=text, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return done.stdout


def alarms(text: str) -> list[dict[str, Any]]:
    diagnostics = json.loads(gpuasm(text, "check", "--format", "json"))["files"][0]["diagnostics"]
    return [found for found in diagnostics if found["severity"] in ("error", "warning")]
