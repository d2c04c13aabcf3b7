"""Compiles the statements of instructions.txt, one kernel each, with the ptxas on PATH."""

import re
import subprocess
from pathlib import Path

TARGETS = ["sm_52", "sm_61", "sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90a", "sm_100a", "sm_120a"]
TYPES = {"p": "pred", "h": "b16", "r": "b32", "f": "f32", "l": "b64", "d": "f64", "u": "b32", "U": "b64"}
PLACEHOLDER = re.compile(r"([<>])([phrflduU])(\d?)")


def kernel(name: str, statements: str) -> str:
    declarations: list[str] = []
    loads: list[str] = []
    stores: list[str] = []

    def register(direction: str, kind: str) -> str:
        reg, offset = f"v{len(declarations)}", 8 * len(declarations)
        declarations.append(f".reg .{TYPES[kind]} {reg};")
        if kind in "uU":
            loads.append(f"ld.param.{TYPES[kind]} {reg}, [uniform+{offset}];")
        elif kind == "p" and direction == "<":
            loads.append(f"ld.global.b32 t, [data+{offset}]; setp.ne.b32 {reg}, t, 0;")
        elif kind == "p":
            stores.append(f"selp.b32 t, 5, 9, {reg}; st.global.b32 [data+{offset}], t;")
        elif direction == "<":
            loads.append(f"ld.global.{TYPES[kind]} {reg}, [data+{offset}];")
        else:
            stores.append(f"st.global.{TYPES[kind]} [data+{offset}], {reg};")
        return reg

    body = PLACEHOLDER.sub(lambda m: ", ".join(register(m[1], m[2]) for _ in range(int(m[3] or 1))), statements)
    return "\n".join(
        [
            f".visible .entry {name}(.param .u64 base, .param .align 8 .b8 uniform[512]) {{",
            ".reg .b32 t; .reg .b64 data;",
            *declarations,
            "ld.param.u64 data, [base]; mov.u32 t, %tid.x; mad.wide.u32 data, t, 512, data;",
            *loads,
            body + ";",
            *stores,
            "ret; }",
        ]
    )


def compile_for(target: str, folder: Path, flags: tuple[str, ...] = ()) -> Path:
    sm = int(re.sub(r"\D", "", target))
    module = [".version 8.8", f".target {target}", ".address_size 64"]
    for number, line in enumerate(Path(__file__).with_name("instructions.txt").read_text().splitlines(), 1):
        if found := re.match(r"(\d+)(?:-(\d+))? (.*)", line):
            if int(found[1]) <= sm <= int(found[2] or sm):
                module.append(kernel(f"line_{number}", found[3]))
    source = folder / f"instructions{''.join(flags)}.{target}.ptx"
    source.write_text("\n".join(module))
    cubin = source.with_suffix(".cubin")
    command = ["ptxas", "-w", *flags, f"-arch={target}", str(source), "-o", str(cubin)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return cubin
