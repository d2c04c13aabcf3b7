"""Random machine code on a few registers, so that nearly every instruction meets a hazard.

It enters llc just before waits are inserted. It computes nothing, and is never run.
"""

import random
import re
from pathlib import Path

from targets import Target

LLC_FLAGS = ["-x", "mir", "-start-before=si-insert-waitcnts"]
POOLS = {"v": 16, "a": 16, "s": 12}
# llc's search visits a block once, even if a shorter path to it turns up later, and then pads too little. Loop
# bodies and the arms of branches are made longer than any hazard, so that it never has two paths to choose from.
FILLER = ["$vgpr40 = V_MOV_B32_e32 0, implicit $exec"] * 20


def templates(target: Target) -> tuple[list[str], list[int]]:
    lines = Path(__file__).with_name("instructions.txt").read_text().splitlines()
    rows = [line.split(" | ") for line in lines if line and not line.startswith("#")]
    rows = [row for row in rows if target.within(row[0])]
    return [row[2].replace("@", "implicit $") for row in rows], [int(row[1]) for row in rows]


def register(rng: random.Random, file: str, width: int) -> str:
    alignment = min(width, 4) if file == "s" else 2 if 1 < width <= 4 else width
    first = rng.randrange(0, max(POOLS[file] - width, width if 4 < width < 32 and file != "s" else 0) + 1, alignment)
    return "$" + "_".join(f"{file}gpr{first + index}" for index in range(width))


def instruction(rng: random.Random, target: Target, template: str) -> str:
    half = "_lo" if target.lanes == 32 else ""
    fixed = {"wave": str(target.lanes), "vcc": f"$vcc{half}", "exec": f"$exec{half}"}

    def fill(match: re.Match[str]) -> str:
        word = rng.choice(match[1].split("|"))
        if word == "m":
            return rng.choice([fixed["vcc"], register(rng, "s", target.lanes // 32)])
        if parts := re.fullmatch(r"([vas])(\d*)(=\w)?", word):
            chosen = register(rng, parts[1], int(parts[2] or 1))
            return fixed.setdefault(parts[3], chosen) if parts[3] else chosen
        return fixed.get(word, word)

    return re.sub(r"\{(.*?)\}", fill, template)


def body(rng: random.Random, target: Target, choices: list[str], weights: list[int]) -> list[str]:
    # A function that leaves most instructions out keeps hazards armed for longer.
    weights = [weight * rng.choice([0, 0, 1, 4]) + 0.01 for weight in weights]

    def run() -> list[str]:
        return [instruction(rng, target, it) for it in rng.choices(choices, weights, k=rng.randint(4, 24))]

    lines, block = [], 0
    for _ in range(2):
        skips, loops = rng.choice([(True, False), (False, True), (False, False)])
        lines += [f"bb.{block}:", *run(), *[f"S_CBRANCH_SCC0 %bb.{block + 2}, implicit $scc"] * skips]
        lines += [f"bb.{block + 1}:", *run(), *FILLER * (skips or loops), *run()]
        lines += [f"S_CBRANCH_SCC1 %bb.{block + 1}, implicit $scc"] * loops
        block += 2
    return [*lines, f"bb.{block}:", *run(), "S_ENDPGM 0"]


def module(rng: random.Random, target: Target, functions: int) -> str:
    choices, weights = templates(target)
    text = "--- |\n" + "".join(f"  define amdgpu_kernel void @f{n}() {{ ret void }}\n" for n in range(functions))
    for n in range(functions):
        lines = body(rng, target, choices, weights)
        text += f"...\n---\nname: f{n}\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n"
        text += "".join(f"  {line}\n" if line.startswith("bb.") else f"    {line}\n" for line in lines)
    return text + "...\n"
