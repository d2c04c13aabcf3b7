"""Breaks ptxas's output in ways that nvdisasm's chart alone shows to be faults, and sees whether gpuasm notices."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import life_ranges
from hex_listing import Instruction, alarms, field, instructions, set_field

NO_BARRIER = 7
# Faults this many instructions apart are tried in one run.
SPACING = 40
BREAKS_RUN = re.compile(r"(@\S+ )?(BRA|BRX|JM|EXIT|RET|CAL|SYNC\b|BRK|CONT|DEPBAR|WARPGROUP|BAR)")


class Mutant(NamedTuple):
    kind: str
    position: int
    changed: Instruction
    field: int
    consumer: Instruction


def candidates(text: str, sm: int) -> Iterator[Mutant]:
    lines = text.splitlines()
    code = list(instructions(lines, sm))
    chart = {use.line - 1: use for use in life_ranges.uses(text)}
    for position, producer in enumerate(code):
        bits, written = field(lines, producer), chart[producer.line].writes
        barrier = bits >> 5 & 7
        if producer.text.startswith("@") or BREAKS_RUN.match(producer.text) or "GMMA" in producer.text:
            continue
        # A later operation on the same scoreboard may finish after this one, and so cover it.
        is_shared = False
        for distance, consumer in enumerate(code[position + 1 : position + SPACING // 2]):
            theirs = field(lines, consumer)
            waits, depends = theirs >> 11, bool(written & chart[consumer.line].reads)
            if "CAL" in consumer.text:
                break
            if depends and barrier != NO_BARRIER and waits == 1 << barrier:
                yield Mutant("wait cleared", position, consumer, theirs & ~(63 << 11), consumer)
                if not is_shared:
                    yield Mutant("barrier dropped", position, producer, bits | NO_BARRIER << 5, consumer)
            elif depends and barrier == NO_BARRIER and distance == 0 and not waits and bits & 15 > 1:
                yield Mutant("stall shortened", position, producer, bits & ~15 | 1, consumer)
            is_shared |= theirs >> 5 & 7 == barrier
            if depends or waits or BREAKS_RUN.match(consumer.text) or chart[consumer.line].writes & written:
                break


def misses(text: str, sm: int, tally: Counter[str]) -> Iterator[str]:
    runs: list[list[Mutant]] = []
    for mutant in candidates(text, sm):
        run = next((run for run in runs if mutant.position - run[-1].position >= SPACING), None)
        if run is None:
            runs.append([mutant])
        else:
            run.append(mutant)
    for run in runs:
        lines = text.splitlines()
        for mutant in run:
            set_field(lines, mutant.changed, mutant.field)
        flagged = {found["line"] - 1 for found in alarms("\n".join(lines))}
        for mutant in run:
            tally["caught" if mutant.consumer.line in flagged else "MISSED"] += 1
            if mutant.consumer.line not in flagged:
                yield f"sm_{sm}: {mutant.kind}: {mutant.changed.text} -> {mutant.consumer.text}"
