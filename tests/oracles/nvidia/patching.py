"""Patches the words of a rewritten listing into its cubin. nvdisasm must then print the rewritten instructions."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hex_listing import ADDRESSED, WORD, gpuasm, instructions, word

# An instruction that `fix` adds has no address, and so no place in the cubin.
INSERTED = re.compile(r"^ +(NOP|WARPGROUP\S+ gsb0, \w+) ;.*\n.*\n", re.MULTILINE)


def listing(cubin: Path) -> str:
    command = ["nvdisasm", "-c", "-hex", "-novliw", str(cubin)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def sections(text: str) -> list[bytes]:
    parts = (part.splitlines() for part in text.split(".section\t")[1:])
    return [b"".join(word(line).to_bytes(8, "little") for line in part if WORD.search(line)) for part in parts]


def differences(cubin: Path, folder: Path, sm: int, mode: str, tally: Counter[str]) -> Iterator[str]:
    before = listing(cubin)
    after = INSERTED.sub("", gpuasm(before, "fix", mode))
    image = cubin.read_bytes()
    for old, new in zip(sections(before), sections(after), strict=True):
        image = image.replace(old, new)
    patched = folder / "patched.cubin"
    patched.write_bytes(image)
    theirs = [found[2] for line in listing(patched).splitlines() if (found := ADDRESSED.match(line))]
    for ours, text in zip(instructions(after.splitlines(), sm), theirs, strict=True):
        is_same = ours.text.split() == text.split()
        tally["same" if is_same else "CHANGED"] += 1
        if not is_same:
            yield f"sm_{sm} {mode}: {ours.text} became {text}"
