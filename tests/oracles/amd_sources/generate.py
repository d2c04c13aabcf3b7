#!/usr/bin/env python3
"""Writes random macro-heavy sources that llvm-mc assembles, with waits missing and numeric branch offsets.

    generate.py SEED [STATEMENTS]
"""

import random
import sys

TARGETS = ["gfx803", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
OPERATORS = "+ - * & | ^ ! && || == != <> < <= > >=".split()
NUMBERS = ["0", "1", "2", "3", "7", "64", "65", "010", "0b101", "0x1F", "0XfF", "'a'", "';'", "12U", "1000"]
SYMBOLS = ["base", "step", "a0", ".count", "s1"]
PREDEFINED = [f".amdgcn.{name}" for name in ("gfx_generation_number", "gfx_generation_stepping")]

PROLOGUE = r"""
.set base, 4
step = 2
.equ a0, 8
.count = 0
.set s1, later + 1
later = 2
.macro load dst:req, offset=0
  .if .amdgcn.gfx_generation_number >= 11
    ds_load_b64 v[\dst:\dst+1], v0 offset:\offset
  .else
    ds_read_b64 v[\dst:\dst+1], v0 offset:\offset
  .endif
.endm
.macro each op, first, rest:vararg
  .ifnb \first
    \op \first
    each \op, \rest
  .endif
.endm
.macro clear n
  v_mov_b32 v\n, 0
.endm
.macro say text
  \text
.endm
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.macros: list[tuple[str, list[str]]] = []
        self.parameters: list[str] = []
        self.in_macro = False
        self.names = 0

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def expression(self, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.3:
            return self.pick(*NUMBERS, *SYMBOLS, *PREDEFINED, *[f"\\{name}" for name in self.parameters * 6])
        left, right, blank = self.expression(depth - 1), self.expression(depth - 1), self.pick("", " ")
        binary = f"{left}{blank}{self.pick(*OPERATORS)} {right}"
        by_constant = f"{left}{blank}{self.pick('/', '<<', '>>')}{blank}{self.pick('1', '3')}"
        unary = f"{self.pick('-', '~', '!', '+')}({left})"
        return self.pick(binary, binary, f"({binary})", by_constant, f"({left} % 5)", unary, f"max({left}+0, 3)"
                         if not left[0].isalpha() else unary)

    def vgpr(self) -> str:
        return self.pick(f"v[({self.expression()})&15]", f"v{self.random.randrange(16)}")

    def instruction(self) -> str:
        return self.pick(
            f"{self.pick('v_mov_b32', 'V_MOV_B32')} {self.vgpr()}, ({self.expression()})&0xff",
            f"v_add_f32 {self.vgpr()}, {self.pick('1.0', '0.3', 's2', self.vgpr())}, {self.vgpr()}",
            f"v_mul_f32 {self.vgpr()}, /* , */ -{self.vgpr()}, s[({self.expression()})&7]",
            f"s_add_u32 s[({self.expression()})&7], s9, ({self.expression()})&0xffff",
            f"s_nop ({self.expression()})&3",
            f"s_waitcnt lgkmcnt(({self.expression()})&3)",
            f"load ({self.expression()})&14{self.pick('', ', 16', ' 8', ', offset=24', ',')}",
            f"each clear, {self.pick('1', '2, 3', '4 5,6')}",
            f'say "s_mov_b32 s0, 77 {self.pick("", "; why")}"',
        )

    def condition(self) -> str:
        word = self.pick("a", "b", *[f"\\{name}" for name in self.parameters if name.startswith("i")])
        return self.pick(
            f".{self.pick('if', 'IF', 'ifeq', 'ifne', 'ifgt', 'ifge', 'iflt', 'ifle')} {self.expression()}",
            f".{self.pick('ifdef', 'ifndef', 'ifnotdef')} {self.pick('base', 'nothing', 'main', *PREDEFINED)}",
            f".{self.pick('ifb', 'ifnb')} {self.pick('', word)}",
            f".{self.pick('ifc', 'ifnc')} {word} , {self.pick('a', '1')}",
            f'.{self.pick("ifeqs", "ifnes")} "{word}", "a"',
        )

    def call(self) -> list[str]:
        name, parameters = self.random.choice(self.macros)
        given = parameters[: self.random.randint(0, len(parameters))]
        style = self.pick("commas", "blanks", "keywords")
        if style == "keywords":
            return [f"{name} " + ", ".join(f"{it}=({self.expression(1)})" for it in reversed(given))]
        if style == "blanks":
            return [f"{name} " + " ".join(f"({self.expression(1)})" for _ in given)]
        return [f"{name} " + ", ".join(f"{self.pick('1 + ', '2*', '')}({self.expression(1)})" for _ in given)]

    def with_parameters(self, names: list[str], depth: int) -> list[str]:
        self.parameters += names
        body = self.statements(self.random.randint(1, 4), depth)
        del self.parameters[len(self.parameters) - len(names) :]
        return body

    def definition(self) -> list[str]:
        name = self.name(self.pick("m", ".m", "v_m"))
        parameters = [self.name("p") for _ in range(self.random.randint(0, 3))]
        self.in_macro = True
        body = self.with_parameters(parameters, 2)
        self.in_macro = False
        self.macros.append((name, parameters))
        declared = self.pick(", ", " ").join(f"{it}={self.pick('1', '5')}" for it in parameters)
        return [f".macro {name}{self.pick(' ', ', ')}{declared}", *body, self.pick(".endm", ".endmacro")]

    def statement(self, depth: int) -> list[str]:
        def inner() -> list[str]:
            return self.statements(self.random.randint(1, 3), depth - 1)

        kind = self.random.randrange(22 if depth else 11)
        index = self.name("i")
        match kind:
            case 8 | 9:
                symbol, value = self.pick("base", "step", "a0", ".count"), f"({self.expression()})&63"
                value += self.pick("", "", " + .amdgcn.next_free_vgpr")
                return [self.pick(f".set {symbol}, {value}", f"{symbol} = {value}", f".EQU {symbol},{value}")]
            case 10:
                return [self.pick("# .endif", "// .endm", "/* .if\n.endr */", "s_mov_b32 s0, /*\n*/ 100")]
            case 11 | 12:
                arms = [[f".elseif {self.expression()}", *inner()], [".else", *inner()]]
                return [self.condition(), *inner(), *sum(arms[self.random.randint(0, 2) :], []), ".endif"]
            case 13:
                return [f".rept ({self.expression()})&3", *inner(), r"s_mov_b32 s1, 63+\+", ".endr"]
            case 14:
                values = self.pick(f".irp {index}, 1, 2 3", f".irp {index},", f".irpc {index}, 714")
                return [values, *self.with_parameters([index], depth - 1), ".endr"]
            case 15:
                return ["1:", "s_cbranch_scc1 2f", self.instruction(), "s_cbranch_scc0 1b", "2: s_mov_b32 s0, 0"]
            case 16 if self.in_macro:
                return [f".if {self.expression()}", ".exitm", ".endif", r"s_mov_b32 s2, \@"]
            case 17 if not self.in_macro and not self.parameters:
                use = ["v_add_f32 v5, 0x12345, v2", "v_mov_b32 v6, v3"]
                return ["s_cbranch_scc0 5", "load 2", *use, "v_mov_b32 v7, v2", "s_cbranch_scc1 -5"]
            case 18 if not self.in_macro and not self.parameters:
                body = "v_mov_b32 v\\number, text&0"
                call = f"alternate %(({self.expression(1)})&7), <1 !> 2 + 6>"
                return [".altmacro", ".macro alternate number, text", body, ".endm", call, ".purgem alternate", ".noaltmacro"]
            case 19 | 20 | 21 if self.macros:
                again = self.call()
                # Calls that come again are copied, unless a symbol that they read has changed.
                return self.random.choice([again, [".rept 3", *again, ".endr"], [*again * 3, "step = step ^ 1", *again]])
        return [self.instruction() + self.pick("", "", " ; a, b", " // c", " /* d */")]

    def statements(self, count: int, depth: int) -> list[str]:
        return [line for _ in range(count) for line in self.statement(depth)]


def generate(seed: int, statements: int = 40) -> str:
    generator = Generator(seed)
    definitions = [line for _ in range(8) for line in generator.definition()]
    return "\n".join([PROLOGUE, *definitions, ".text", "main:", *generator.statements(statements, 3), "s_endpgm", ""])


if __name__ == "__main__":
    print(generate(*map(int, sys.argv[1:])), end="")
