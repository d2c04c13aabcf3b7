"""Sorts the places where gpuasm and llc differ into the kinds that docs/amd-hazards.md explains."""

import re

from targets import Target

MATRIX = re.compile(r"v_(mfma|smfmac|wmma|swmmac)")
VMEM = re.compile(r"buffer_|flat_|global_|image_")
PADDING = re.compile(r"s_nop|v_nop|s_wait|s_delay_alu|s_clause|\.LBB")
# Further than any matrix hazard reaches, in lines.
NEAR = 30


def registers(text: str) -> set[str]:
    found = set(re.findall(r"\b[vas]\d+\b", text))
    for file, first, last in re.findall(r"\b([vas])\[(\d+):(\d+)\]", text):
        found |= {f"{file}{number}" for number in range(int(first), int(last) + 1)}
    return found


def result(line: str) -> set[str]:
    return registers(line.partition(",")[0])


def shape(line: str) -> str:
    return re.sub(r"v\[.*\]|v\d+", "", line)


def explain_finding(function: list[str], first: int, second: int, message: str) -> str | None:
    """Why llc left out a cure that its own rules ask for."""
    row = message.rpartition("(")[2].rstrip(")")
    near = range(max(first - NEAR, 0), second)
    joins = first > second or any(function[at].startswith((".LBB", "s_cbranch")) for at in near)
    near = range(len(function)) if joins else near
    others = [function[at] for at in near if at != first and MATRIX.match(function[at])]
    if row.startswith("mfma-") and " 19 wait states" in message:
        return "it looks back 19 wait states, and gfx950 can need 20"
    if row.startswith("mfma-") and any(result(line) & registers(function[second]) for line in others):
        return "it looks at one MFMA for each operand, over all paths"
    if row.startswith("wmma-coexec") and any(shape(line) != shape(function[first]) for line in others):
        return "it looks at one kind of WMMA"
    if row == "accvgpr-read-memory" and function[second].endswith(" lds"):
        return "it checks LDS DMA only for M0"
    if row == "sgpr-salu-write" and joins and message.startswith("vcc"):
        return "it drops a scalar write of VCC where it joins a vector write"
    return None


def is_before_later_cure_in_loop(function: list[str], index: int) -> bool:
    labels = {line[:-1] for line in function[:index] if line.endswith(":")}
    ends = [at for at in range(index, len(function)) if function[at].split()[-1] in labels]
    return bool(ends) and any(line.split()[0] == function[index].split()[0] for line in function[index + 1 : ends[-1]])


def overwritten_by_salu(before: list[str], second: str) -> bool:
    written = (result(line) for line in before if line.startswith("s_"))
    return any(registers(second) & it for it in written)


def explain_miss(target: Target, function: list[str], index: int) -> str | None:
    """Goes by the text around the cure, so it is a guide and no proof."""
    cure = function[index]
    second = next((line for line in function[index:] if not PADDING.match(line)), "")
    before = [line for line in function[:index] if not PADDING.match(line)]

    def follows(pattern: str, within: int) -> bool:
        return any(re.match(pattern, line) for line in before[-within:])

    if cure.startswith("s_nop"):
        if "_dpp" in second and follows("v_|.*(load|read)", 2):
            return "a DPP operand that is not the first source, or that a load wrote"
        if VMEM.match(second) and follows("v_cmpx", 5):
            return "vector memory after v_cmpx"
        if second.endswith(" lds") and follows("s_.* m0,", 1):
            return "a buffer load into LDS after M0"
        if target.within("942-950") and re.match("v_(cndmask|addc|subb)", second) and follows("v_.*(vcc|s\\[)", 2):
            return "a lane mask or carry-in after its vector write"
        if target.mode == "xnack" and VMEM.match(second) and follows(VMEM.pattern, 1):
            return "a store in a clause"
        if second.startswith("v_accvgpr_write") and follows(re.escape(second.partition(",")[0] + ","), 3):
            return "v_accvgpr_write twice to one register"
        if overwritten_by_salu(before[-5:], second) or follows("v_cmpx", 4) and follows("s_.*exec", 3):
            return "a scalar register that a scalar instruction has written since"
        if target.within("942-950") and follows("v_pk_", 1):
            return "a packed result taken for a partial one"
    if target.chip == "1010" and "sa_sdst" in cure:
        return "EXEC read by a memory instruction or a branch, then v_cmpx"
    if target.name == "gfx1100 wave64" and re.search("sa_sdst|va_sdst|va_vcc", cure):
        return "a rewritten lane mask that is not read, or that ACO holds safe"
    if "va_vdst" in cure and target.chip == "1100" and re.search("_dpp|v_writelane|v_permlane", second):
        return "the kept part of a result taken for a source"
    if "va_vdst" in cure and target.within("1100-1151") and follows("lds_param_load.*wait_vdst:0", 16):
        return "a parameter load's own wait has cured it"
    if "vm_vsrc" in cure and any(re.match(r"s_wait.*(vm|lgkm|load|store|ds)cnt", line) for line in function[:index]):
        return "a counter wait has shown the sources read"
    if target.mode == "expert" and "va_vdst" in cure:
        return "expert mode: a full counter, a later write or the load's own field covers it"
    if target.chip == "1201" and re.search("sa_sdst|va_sdst|va_vcc", cure):
        return "gfx12 SGPRs: a wait that ACO holds to be implied, or a write that has expired"
    if cure.startswith("s_nop") and target.within("942-950") and second.endswith(" lds"):
        return "LDS DMA taken for a VALU instruction"
    if is_before_later_cure_in_loop(function, index):
        return "a cure in a loop that a later one makes spare"
    joins = any(line.startswith(".LBB") for line in function[max(index - NEAR, 0) : index])
    if cure.startswith("s_nop") and (joins or target.chip == "908") and sum(map(bool, map(MATRIX.match, function))) > 1:
        return "padding for a slower MFMA than the one that wrote the register"
    return None
