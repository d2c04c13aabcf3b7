"""Random GLSL with loads of every kind on all sides of divergent and uniform control flow."""

import random

PRELUDE = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(buffer_reference) buffer Pointer { vec4 v[]; };
layout(binding = 0) buffer Data { vec4 v[]; } data[8];
layout(binding = 1) uniform Uniforms { ivec4 n; Pointer p; vec4 c[64]; } u;
layout(binding = 2) uniform sampler2D tex[8];
layout(binding = 3, rgba32f) uniform image2D img;
layout(binding = 4) buffer Other { uint count[64]; float16_t h[]; };
layout(binding = 5) uniform sampler2DMS multi;
"""

# In a template, {a} is a variable to assign, {x} and {y} are variables, {i} is an index and {c} a component.
LOADS = [
    "data[0].v[{i}]",
    "data[1].v[{i}]",
    "vec4(data[2].v[{i}].x, {x}.yzw)",
    "data[nonuniformEXT({i} & 7)].v[id]",
    "u.c[{i} & 63]",
    "u.p.v[{i}]",
    "textureLod(tex[0], {x}.xy, 0)",
    "textureLod(tex[nonuniformEXT({i} & 7)], {x}.xy, {y}.x)",
    "textureGather(tex[1], {x}.zw)",
    "texelFetch(multi, ivec2({i}, id), 1)",
    "imageLoad(img, ivec2({i}, id))",
    "vec4(f16vec2(float16_t(h[{i}]), float16_t(h[id])) * f16vec2({x}.xy), {y}.zw)",
    "vec4(atomicAdd(count[{i} & 63], 1), {x}.yzw)",
]
ARITHMETIC = ["{x} * {y} + 1", "{x}.yzwx", "vec4(0)", "exp2({x})", "max({x}, {y})", "vec4(subgroupAdd({x}.x), {y}.yzw)"]
STATEMENTS = [
    "data[3].v[{i}] = {x};",
    "imageStore(img, ivec2({i}, id), {x});",
    "{a}.{c} = subgroupShuffle({x}.x, {i});",
    "{a}.{c} += stack[{i} & 127]; stack[id & 127] = {x}.x;",
]
BY_STAGE = {
    "comp": ["{a} = tile[{i} & 255];", "{a}.{c} = tile[id & 255].x;", "tile[{i} & 255] = {x};"],
    "frag": ["{a} = texture(tex[2], {x}.xy);", "{a} += dFdx({x});", "{a} *= second;", "if ({x}.{c} < 0) discard;"],
    "vert": ["{a} *= position;"],
}
CONDITIONS = ["{x}.{c} > 0.5", "(id & {n}) != 0", "u.n.{c} > {n}", "{x}.x > 0 && {y}.y < 1", "subgroupElect()"]
FRAMES = {
    "comp": (
        "layout(local_size_x = {size}) in; shared vec4 tile[256];",
        "int id = int(gl_GlobalInvocationID.x); vec4 seed = vec4(id);",
        "data[4].v[id] = r0 + r1 * r2; data[5].v[id] = r3 + r4;",
    ),
    "vert": (
        "layout(location = 0) in vec4 position; layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;",
        "int id = gl_VertexIndex; vec4 seed = position;",
        "gl_Position = r0 + r1; first = r2; second = r3 * r4;",
    ),
    "frag": (
        "layout(location = 0) in vec4 first; layout(location = 1) in vec4 second; layout(location = 0) out vec4 colour[2];",
        "int id = int(gl_FragCoord.x); vec4 seed = first;",
        "colour[0] = r0 + r1 * r2; colour[1] = r3 + r4;",
    ),
}


class Shader:
    def __init__(self, rng: random.Random, stage: str) -> None:
        self.rng, self.stage = rng, stage

    def fill(self, templates: list[str]) -> str:
        choose = self.rng.choice
        a, x, y, z = (f"r{self.rng.randrange(5)}" for _ in range(4))
        n, c = self.rng.randrange(1, 9), choose("xyzw")
        index = choose([f"(id + {n})", f"int({z}.{c})", f"u.n.{c}"])
        return choose(templates).format(a=a, x=x, y=y, i=index, c=c, n=n)

    def statement(self, depth: int, in_loop: bool) -> str:
        kind = self.rng.random()
        if kind < 0.22 and depth < 3:
            other = f" else {self.block(depth + 1, in_loop)}" if self.rng.random() < 0.6 else ""
            return f"if ({self.fill(CONDITIONS)}) {self.block(depth + 1, in_loop)}{other}"
        if kind < 0.32 and depth < 3:
            limit = self.fill(["u.n.{c}", "(id & 15)", "int({x}.{c})"])
            return f"for (int k = 0; k < {limit}; k++) {self.block(depth + 1, True)}"
        if kind < 0.42 and in_loop:
            leave = self.rng.choice(["break", "continue"])
            return f"if ({self.fill(CONDITIONS)}) {{ {self.statement(3, False)} {leave}; }}"
        if kind < 0.42 and depth == 0 and self.stage == "comp":
            return "barrier();"
        if kind < 0.82:
            return self.fill(["{a} = ", "{a} = ", "{a} += "]) + self.fill(LOADS if kind < 0.72 else ARITHMETIC) + ";"
        return self.fill(STATEMENTS if kind < 0.88 else BY_STAGE[self.stage])

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.rng.randint(1, 3) if depth else self.rng.randint(5, 10)
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(count)) + "\n}"

    def text(self) -> str:
        interface, start, end = FRAMES[self.stage]
        variables = "".join(f"vec4 r{n} = seed + {n}; " for n in range(5))
        body = f"{start} {variables}float stack[128];\n{self.block(0, False)}\n{end}"
        return f"{PRELUDE}{interface.format(size=self.rng.choice([64, 256]))}\nvoid main() {{\n{body}\n}}\n"
