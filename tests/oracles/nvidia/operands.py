"""Compares the registers that gpuasm thinks each instruction reads and writes with `nvdisasm -plr`."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import life_ranges
from life_ranges import Use

REPOSITORY = Path(__file__).resolve().parents[3]


def reader() -> Path:
    build = ["cargo", "build", "--quiet", "--workspace", "--example", "sass_accesses"]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    return REPOSITORY / "target/debug/examples/sass_accesses"


def known_difference(theirs: Use, reads: set[str], writes: set[str]) -> str | None:
    """Where nvdisasm's chart is known not to mean the instruction's own operands."""
    opcode = re.sub(r"^@\S+ ", "", theirs.text).split()[0].split(".")[0]
    if opcode in ("CAL", "CALL", "JCAL"):
        return "a call is charted with all that it clobbers"
    if opcode == "LDGSTS" and reads == theirs.reads and theirs.writes <= reads:
        return "LDGSTS's source predicate is charted as written"
    # The text's channel mask asks for four results, and ptxas goes on to use all four.
    missing = writes - theirs.writes
    is_texture = opcode in ("TEX", "TLD", "TLD4", "TXD") and len(writes - {f"P{n}" for n in range(7)}) == 4
    if is_texture and len(missing) == 1 and theirs.writes <= writes and reads - missing == theirs.reads - missing:
        return "a texture's fourth result is not charted"
    return None


def differences(text: str, program: Path, tally: Counter[str]) -> Iterator[str]:
    output = subprocess.run([program], input=text, capture_output=True, text=True, check=True).stdout
    ours = {int(row.split()[0]): row.split(" ", 1)[1].split("|") for row in output.splitlines()}
    for theirs in life_ranges.uses(text):
        reads, writes = (set(names.split()) - {"CC"} for names in ours[theirs.line])
        if reads == theirs.reads and writes == theirs.writes:
            tally["agree"] += 1
        elif reason := known_difference(theirs, reads, writes):
            tally[reason] += 1
        else:
            tally["DIFFER"] += 1
            changes = [
                f"{verb} {sign}{' '.join(sorted(names))}"
                for verb, mine, other in [("reads", reads, theirs.reads), ("writes", writes, theirs.writes)]
                for sign, names in [("+", mine - other), ("-", other - mine)]
                if names
            ]
            yield f"{theirs.text}: {', '.join(changes)}"
