"""LLVM's TableGen records for AMDGPU: lookup, chips, predicates and schedule classes."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Chips = frozenset[str]

# Chips of one family are adjacent, so that sets of chips print as ranges.
CHIPS = """801 802 803 805 810 900 902 904 906 909 90c 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034
1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251""".split()


def names(references: list[Record]) -> list[str]:
    return [reference["def"] for reference in references]


class Records:
    def __init__(self, dump: Path) -> None:
        with dump.open() as file:
            self.by_name: dict[str, Any] = json.load(file)
        processors = {record["Name"]: record for record in self.all("ProcessorModel")}
        self.processors = {chip: processors[f"gfx{chip}"] for chip in CHIPS}
        self.pseudos: dict[str, Record] = {}
        for record in self.all("Instruction"):
            if record["isPseudo"] and record.get("PseudoInstr"):
                self.pseudos.setdefault(record["PseudoInstr"], record)

    def __getitem__(self, name: str) -> Record:
        record: Record = self.by_name[name]
        return record

    def all(self, kind: str) -> list[Record]:
        return [self[name] for name in self.by_name["!instanceof"][kind]]

    def pseudo(self, real: Record) -> Record | None:
        return self.pseudos.get(real.get("PseudoInstr", ""))

    def implied(self, features: list[str]) -> set[str]:
        return set(features).union(*(self.implied(names(self[feature]["Implies"])) for feature in features))

    @cache
    def configurations(self, chip: str) -> list[set[str]]:
        """The feature sets that one chip can be assembled with: either wave size, either 16-bit register syntax."""
        base = self.implied(names(self.processors[chip]["Features"])) - {"FeatureRealTrue16Insts"}
        sizes = {"FeatureWavefrontSize32", "FeatureWavefrontSize64"}
        syntaxes = [set(), {"FeatureRealTrue16Insts"}] if "FeatureTrue16BitInsts" in base else [set()]
        return [base | {size} | syntax for size in (base & sizes or sizes) for syntax in syntaxes]

    def holds(self, condition: Record, features: set[str]) -> bool:
        if condition["kind"] == "def":
            return condition["def"] in features
        results = [self.holds(argument, features) for argument, _ in condition["args"]]
        return {"all_of": all(results), "any_of": any(results), "not": not any(results)}[condition["operator"]["def"]]

    @cache
    def satisfying(self, predicates: tuple[str, ...]) -> Chips:
        conditions = [self[name]["AssemblerCondDag"] for name in predicates if self[name]["AssemblerMatcherPredicate"]]
        return frozenset(
            chip
            for chip in CHIPS
            if any(all(self.holds(c, features) for c in conditions) for features in self.configurations(chip))
        )

    def chips(self, *records: Record) -> Chips:
        return self.satisfying(tuple(name for record in records for name in names(record["Predicates"])))

    @cache
    def overrides(self, chip: str) -> list[tuple[re.Pattern[str], str]]:
        model = self.processors[chip]["SchedModel"]["def"]
        return [
            (re.compile(rule["Instrs"]["args"][0][0]), names(rule["OperandReadWrites"])[0])
            for rule in self.all("InstRW")
            if rule["SchedModel"]["def"] == model and rule["Instrs"]["operator"]["def"] == "instregex"
        ]

    def schedule_class(self, real: Record, chip: str) -> str:
        name = (self.pseudo(real) or real)["!name"]
        matches = [write for pattern, write in self.overrides(chip) if pattern.match(name)]
        return matches[-1] if matches else names(real["SchedRW"])[0]
