"""An instruction's operands, in the order in which its text gives them."""

import re

from records import Record, Records, names

ROLES = {
    "vdst": "vdst vdst1 dst",
    "sdst": "sdst",
    "src0": "src0 vsrc",
    "src1": "src1 vsrc1",
    "src2": "src2 vsrc2 srcTiedDef",
    "src3": "src3",
    "old": "old vdst_in sdst_in vdata_in",
    "vaddr": "vaddr addr vaddr0 vaddr1 vaddr2 vaddr3",
    "saddr": "saddr sbase",
    "soffset": "soffset offset",
    "data": "vdata sdata data0",
    "data1": "data1",
    "rsrc": "srsrc rsrc",
    "sampler": "ssamp samp",
    "scale": "scale_src0 scale_src1",
    "index": "idx",
    "imm": "imm simm16 attr tgt",
}
ROLE_OF = {name: role for role, group in ROLES.items() for name in group.split()}
IMPLICIT = {"EXEC": "exec", "VCC": "vcc", "M0": "m0", "SCC": "scc"}


def arguments(record: Record, field: str) -> dict[str, str]:
    return {name: kind["def"] for kind, name in record[field]["args"]}


def tokens(syntax: str, record: Record) -> list[str]:
    """The positional operands of an operand string: `$name`, or a word that stands for itself."""
    syntax = re.sub(r"\[\$vaddr0[^]]*]", "$vaddr", syntax.replace("$format ", ""))
    syntax = re.sub(r"^\$tgt ", "$tgt, ", syntax.strip())
    found = [re.match(r"\s*(\$\w+|vcc_lo|vcc|off\b|m0)?", part)[1] for part in syntax.split(",")]  # type: ignore[index]
    found = [token.replace("_modifiers", "") for token in found if token]
    is_offset = record["SMRD"]  # Elsewhere `$offset` is the `offset:N` modifier.
    named = [token for token in found if token[0] != "$" or role_of(token[1:]) is not None]
    return [token for token in named if token != "$offset" or is_offset]


def role_of(name: str) -> str | None:
    return ROLE_OF.get(name.rstrip("XY"))


def register_class(records: Records, kind: Record) -> Record | None:
    if "RegClass" in kind:
        return records[kind["RegClass"]["def"]]
    return kind if "SIRegisterClassLike" in kind["!superclasses"] else None


def accepted(records: Records, kind: Record) -> tuple[str, str]:
    """What an operand type takes (v, a, s: registers; i: a constant; l: a label), and its width."""
    operand_type = kind.get("OperandType", "")
    registers = register_class(records, kind)
    if registers is None:
        return ("l" if operand_type == "OPERAND_PCREL" else "i"), "*"
    files = "".join(letter for letter in "vas" if registers[f"Has{letter.upper()}GPR"])
    constant = "i" if re.match("OPERAND_REG_(IMM|INLINE)", operand_type) else ""
    if re.match("SReg_1(_|$)", registers["!name"]):
        return files + constant, "mask"
    sized = re.search(r"_(\d+)", registers["!name"])
    bits = int(sized[1]) if sized else registers["Size"]
    half = bits == 16 or "16" in operand_type
    number = "" if not (half and constant) else "b" if "BF16" in operand_type else "f" if "FP16" in operand_type else "i"
    packed = "p" if re.search("V2(FP|INT)32", operand_type) else ""
    return files + constant, f"{max(bits // 32, 1)}{number}{packed}"


def ties(record: Record) -> dict[str, str]:
    """Each tied input, and the output that it shares a register with."""
    outputs = arguments(record, "OutOperandList")
    pairs = re.findall(r"\$(\w+) = \$(\w+)", record["Constraints"])
    return dict((b, a) if a in outputs else (a, b) for a, b in pairs)


def describe(records: Records, record: Record, syntax: str) -> tuple[list[str], list[str]]:
    """The written operands as `role:direction:accepted:width`, and the implicit ones."""
    outputs, inputs = arguments(record, "OutOperandList"), arguments(record, "InOperandList")
    image = record["MIMG"] or record["VIMAGE"] and not record["!name"].startswith("TENSOR") or record["VSAMPLE"]
    buffer = record["MUBUF"] or record["MTBUF"]
    reads = {IMPLICIT[name] for name in names(record["Uses"]) if name in IMPLICIT}
    writes = {IMPLICIT[name] for name in names(record["Defs"]) if name in IMPLICIT}
    tied = ties(record)
    written = tokens(syntax, record)
    slots: list[str] = []
    for position, token in enumerate(written):
        name = token[1:]
        if token.startswith("vcc"):
            is_result = position == 0 or written[position - 1] == "$vdst"
            (writes if is_result else reads).discard("vcc")
            slots.append("sdst:w:c:mask" if is_result else "src2:r:c:mask")
        elif token == "m0":
            reads.discard("m0")
            slots.append("src0:r:s:1")
        elif buffer and token in ("off", "$vaddr"):
            slots.append("vaddr:r:vo:*")
        elif token == "off":
            slots.append("imm:r:o:*")
        elif image and name.startswith("vaddr"):
            slots.append("vaddr:r:v:*")
        else:
            name = "vdst" if name == "dst" and name not in outputs else name
            takes, width = accepted(records, records[outputs.get(name) or inputs[name]])
            role = role_of(name)
            direction = "w" if name in outputs else "rw" if name in tied else "r"
            if position and any(result == name and f"${source}" not in written for source, result in tied.items()):
                direction = "rw"
            if name in ("vdst", "sdst") and "movrel" in record["AsmString"]:
                direction = "w"
            if record["EXP"] and name != "tgt":
                takes += "o"
            if image or buffer and role == "data" and "format" in record["AsmString"]:
                width = "*"  # It follows from modifiers, and disassemblers print it too narrow.
            slots.append(f"{role}:{direction}:{takes}:{width}")
    implicit = [f"r:{name}" for name in sorted(reads)] + [f"w:{name}" for name in sorted(writes)]
    for source, result in tied.items():
        if f"${source}" not in written and written[:1] == [f"${result}"]:
            implicit.append(f"tied:{'data' if buffer and source == 'vdata_in' else role_of(source)}")
    return slots, implicit
