"""Seeded programs of any size and shape for each vendor, with no synchronisation: `gpuasm fix` adds it."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

KERNEL_INSTRUCTIONS = 500
REGISTERS = 160
FIELD = re.compile(r"<(\w+)>")


@dataclass(frozen=True)
class Vendor:
    target: str
    suffix: str
    # Templates and their weights. <d> is a new register and <s> a recent one; <d4> and <s4> are aligned runs of four.
    mix: dict[str, int]
    register: Callable[[int, int], str]
    kernel: str
    # A comparison, and a branch on it.
    branch: tuple[str, str]
    end: str
    # A load and its use, with nothing between them.
    fault: str
    prefix: str = "\t"


AMD = Vendor(
    target="gfx1100",
    suffix="s",
    mix={
        "v_fma_f32 <d>, <s>, <s>, <s>": 14,
        "v_fma_f32 <d>, -<s>, <s>, 1.0": 3,
        "v_add_f32_e32 <d>, <s>, <s>": 10,
        "v_mul_f32_e32 <d>, <hex>, <s>": 8,
        "v_fmac_f32_e32 <d>, s<n>, <s>": 8,
        "v_add_nc_u32_e32 <d>, <n>, <s>": 6,
        "v_and_b32_e32 <d>, 0xff, <s>": 4,
        "v_lshl_or_b32 <d>, <s>, 8, <s>": 3,
        "v_add_co_u32 <d>, vcc_lo, <hex>, <s>": 3,
        "v_add_co_ci_u32_e64 <d>, null, 0, <s>, vcc_lo": 3,
        "v_cmp_lt_f32_e32 vcc_lo, <s>, <s>": 3,
        "v_cndmask_b32_e32 <d>, <s>, <s>, vcc_lo": 3,
        "v_rcp_f32_e32 <d>, <s>": 1,
        "s_add_i32 s<n>, s<n>, <hex>": 4,
        "s_cmp_lt_i32 s<n>, <n>": 2,
        "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)": 8,
        "global_load_b32 <d>, <s>, s[60:61] offset:<offset>": 3,
        "global_load_b128 <d4>, <s>, s[60:61]": 1,
        "global_store_b32 <s>, <s>, s[62:63] offset:<offset>": 2,
        "ds_load_b128 <d4>, <s> offset:<offset>": 2,
        "scratch_store_b32 off, <s>, off offset:<offset> ; 4-byte Folded Spill": 2,
        "s_load_b32 s<n>, s[60:61], 0x10": 1,
    },
    register=lambda first, count: f"v{first}" if count == 1 else f"v[{first}:{first + count - 1}]",
    kernel="\t.globl {0}\n\t.type {0},@function\n{0}:",
    branch=("s_cmp_lt_i32 s<n>, <n>", "s_cbranch_scc1 {0}"),
    end="s_endpgm",
    fault="\tglobal_load_b32 v200, v0, s[60:61]\n\tv_mov_b32_e32 v201, v200",
)

NVIDIA = Vendor(
    target="sm_86",
    suffix="cuasm",
    mix={
        "FFMA <d>, <s>, <s>, <s> ;": 20,
        "FFMA <d>, -<s>, c[0x0][0x178], <s> ;": 4,
        "FADD <d>, <s>, <s> ;": 8,
        "FMUL <d>, <s>, 0.5 ;": 8,
        "IADD3 <d>, <s>, <hex>, RZ ;": 10,
        "IMAD <d>, <s>, <s>, <s> ;": 8,
        "IMAD.MOV.U32 <d>, RZ, RZ, <s> ;": 4,
        "LOP3.LUT <d>, <s>, 0xff, RZ, 0xc0, !PT ;": 8,
        "SHF.R.S32.HI <d>, RZ, 0x1f, <s> ;": 4,
        "ISETP.GE.AND P1, PT, <s>, <s>, PT ;": 3,
        "@P1 MOV <d>, <s> ;": 3,
        "MUFU.RCP <d>, <s> ;": 2,
        "LDG.E <d>, [R220.64+<hex_offset>] ;": 4,
        "LDS.128 <d4>, [<s>+<hex_offset>] ;": 2,
        "STG.E [R220.64+<hex_offset>], <s> ;": 2,
    },
    register=lambda first, _: f"R{first}",
    kernel='\t.section .text.{0},"ax",@progbits\n{0}:\n.text.{0}:',
    branch=("ISETP.GE.AND P0, PT, <s>, RZ, PT ;", "@P0 BRA `({0}) ;"),
    end="EXIT ;",
    fault="[B------:R-:W5:-:S02] LDS R200, [RZ] ;\n[B------:R-:W-:-:S05] MOV R201, R200 ;",
    prefix="[B------:R-:W-:-:S01] ",
)

ADRENO = Vendor(
    target="a660",
    suffix="ir3",
    mix={
        "mad.f32 <d>, <s>, <s>, <s>": 16,
        "mad.f32 <d>, c<n>.y, <s>, c<n>.z": 4,
        "add.f <d>, <s>, (neg)<s>": 12,
        "mul.f <d>, <s>, c<n>.x": 12,
        "add.u <d>, <s>, <n>": 8,
        "and.b <d>, <s>, 63": 6,
        "mov.u32u32 <d>, <s>": 6,
        "cov.u32f32 <d>, <s>": 3,
        "floor.f <d>, <s>": 3,
        "sel.b32 <d>, <s>, <s>, <s>": 3,
        "rcp <d>, <s>": 2,
        "ldg.u32 <d>, g[r46.x+<n>], 1": 3,
        "ldl.u32 <d4>, l[<s>], 4": 1,
        "stg.u32 g[r46.x+<n>], <s>, 1": 2,
    },
    register=lambda first, _: f"r{first // 4}.{'xyzw'[first % 4]}",
    kernel="Native code for unnamed CL shader {0}:",
    branch=("cmps.s.ge p0.x, <s>, <n>", "bany p0.x, #{0}"),
    end="end",
    fault="rcp r45.x, r45.y\nmov.u32u32 r45.z, r45.x",
    prefix="",
)

VENDORS = {"amd": AMD, "nvidia": NVIDIA, "adreno": ADRENO}


class Writer:
    def __init__(self, vendor: Vendor) -> None:
        self.vendor = vendor
        self.random = random.Random(1)
        self.newest = 0
        self.labels = 0

    def field(self, match: re.Match[str]) -> str:
        match match[1]:
            case "d" | "d4" as name:
                count = int(name[1:] or 1)
                first = (self.newest + count) // count * count % REGISTERS
                self.newest = first + count - 1
                return self.vendor.register(first, count)
            case "s":
                return self.vendor.register((self.newest - self.random.randint(4, 40)) % REGISTERS, 1)
            case "hex":
                return hex(self.random.getrandbits(24))
            case "offset":
                return str(16 * self.random.randrange(1, 128))
            case "hex_offset":
                return hex(16 * self.random.randrange(1, 128))
        return str(self.random.randrange(8, 50))

    def block(self, instructions: int) -> Iterator[str]:
        for template in self.random.choices(list(self.vendor.mix), list(self.vendor.mix.values()), k=instructions):
            yield self.vendor.prefix + FIELD.sub(self.field, template)

    def block_and_branch(self, label: str) -> Iterator[str]:
        compare, branch = self.vendor.branch
        yield self.vendor.prefix + FIELD.sub(self.field, compare)
        yield from self.block(5)
        yield self.vendor.prefix + branch.format(label)

    def nest(self, depth: int) -> Iterator[str]:
        """A loop round a skippable block and the next loop: 20 instructions and three blocks a level."""
        top, skip, self.labels = f"l{self.labels}", f"l{self.labels + 1}", self.labels + 2
        yield f"{top}:"
        yield from self.block_and_branch(skip)
        yield from self.block(6)
        yield f"{skip}:"
        yield from self.nest(depth - 1) if depth > 1 else ()
        yield from self.block_and_branch(top)

    def loops(self, instructions: int) -> Iterator[str]:
        for _ in range(max(instructions // 80, 1)):
            yield from self.nest(4)

    def kernel(self, name: str, body: Iterator[str]) -> Iterator[str]:
        yield self.vendor.kernel.format(name)
        yield from body
        yield self.vendor.prefix + self.vendor.end

    def kernels(self, instructions: int) -> Iterator[str]:
        for index in range(max(instructions // KERNEL_INSTRUCTIONS, 1)):
            yield from self.kernel(f"kernel{index}", self.loops(min(instructions, KERNEL_INSTRUCTIONS)))


def bare(vendor: Vendor, shape: str, instructions: int) -> str:
    writer = Writer(vendor)
    shapes = {
        "block": writer.kernel("kernel", writer.block(instructions)),
        "loops": writer.kernel("kernel", writer.loops(instructions)),
        "kernels": writer.kernels(instructions),
    }
    return "\n".join(shapes[shape]) + "\n"


def with_faults(vendor: Vendor, correct: str) -> str:
    """One missing wait in every 30 lines."""
    lines = correct.splitlines()
    return "".join(f"{vendor.fault}\n" * (index % 30 == 29) + line + "\n" for index, line in enumerate(lines))


def macros(instructions: int) -> str:
    """A hand-written style of AMD kernel: named registers, and macros that call macros in repetitions."""
    head = """\
.set v_acc, 0
.set v_a, 64
.set v_b, 96
.set v_address, 128
.macro fma_row acc, a, b
  .set column, 0
  .rept 8
    v_fmac_f32 v[\\acc + column], v[\\a], v[\\b + column]
    .set column, column + 1
  .endr
.endm
.macro tile buffer, offset=0
  ds_load_b128 v[v_a + 4 * \\buffer : v_a + 4 * \\buffer + 3], v[v_address] offset:\\offset
  .if \\buffer == 0
    ds_load_b128 v[v_b : v_b + 3], v[v_address + 1] offset:\\offset
  .else
    ds_load_b128 v[v_b + 4 : v_b + 7], v[v_address + 1] offset:\\offset + 16
  .endif
  s_waitcnt lgkmcnt(0)
  .irp row, 0, 1, 2, 3
    fma_row v_acc + 8 * \\row, v_a + 4 * \\buffer + \\row, v_b
  .endr
.endm
kernel:
"""
    steps = range(max(instructions // 36, 1))
    calls = (f"  tile {it % 2}, offset={it % 64 * 16}\n  v_add_nc_u32 v128, 4, v128\n" for it in steps)
    return head + "".join(calls) + "  s_endpgm\n"
