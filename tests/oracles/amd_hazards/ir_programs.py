"""Random kernels in LLVM IR, which go through the whole of llc: arithmetic, lane operations, matrix instructions,
LDS and global memory, under divergent branches and in loops."""

import random

from targets import Target

LLC_FLAGS = ["-O2"]

# Each computes {r}, a float, from the floats {x} and {y}, their bits {i} and {j}, and the uniform integer {u}.
OPERATIONS = [
    ("803-1250", "{r} = fadd float {x}, {y}"),
    ("803-1250", "{r} = fdiv float {x}, {y}"),
    ("803-1250", "{r} = call float @llvm.amdgcn.rcp.f32(float {x})"),
    ("803-1250", "{r} = call float @llvm.sqrt.f32(float {x})"),
    ("803-1250", "{r} = call float @llvm.exp2.f32(float {x})"),
    ("803-1250", "{r}c = fcmp olt float {x}, {y}; {r} = select i1 {r}c, float {x}, float 2.0"),
    ("803-1250", "{r}i = udiv i32 {i}, {u}; {r} = uitofp i32 {r}i to float"),
    ("803-1250", "{r}a = fpext float {x} to double; {r}b = fdiv double 3.0, {r}a; {r} = fptrunc double {r}b to float"),
    ("803-1250", "{r}a = fptrunc float {x} to half; {r}b = fmul half {r}a, {r}a; {r} = fpext half {r}b to float"),
    ("803-1250", "{r} = call float @llvm.amdgcn.readfirstlane.f32(float {x})"),
    ("803-1250", "{r} = call float @llvm.amdgcn.readlane.f32(float {x}, i32 {j})"),
    ("803-1250", "{r} = call float @llvm.amdgcn.update.dpp.f32(float {y}, float {x}, i32 273, i32 15, i32 15, i1 0)"),
    ("803-1250", "{r}p = getelementptr float, ptr addrspace(1) %in, i32 {i}; {r} = load float, ptr addrspace(1) {r}p"),
    ("803-1250", "{r}p = getelementptr float, ptr addrspace(1) %in, i32 {u}; {r} = load float, ptr addrspace(1) {r}p"),
    ("803-1250", "{r}p = getelementptr float, ptr addrspace(3) %lds, i32 {i}; "
                 "{r} = atomicrmw xchg ptr addrspace(3) {r}p, float {y} monotonic"),
    ("803-1250", "{r}p = getelementptr float, ptr addrspace(1) %out, i32 {i}; "
                 "store <4 x float> {x:4 x float}, ptr addrspace(1) {r}p; {r} = fmul float {x}, 3.0"),
    ("906-950", "{r}i = call i32 @llvm.amdgcn.sdot4(i32 {i}, i32 {j}, i32 {i}, i1 0); {r} = sitofp i32 {r}i to float"),
    ("1010-1250", "{r} = call float @llvm.amdgcn.permlanex16.f32(float {y}, float {x}, i32 {u}, i32 0, i1 0, i1 0)"),
]  # fmt: skip

# The intrinsic, the types of its inputs and of its accumulator, and its arguments.
MFMA = "{a}, {b}, {c}, i32 0, i32 0, i32 0"
MATRIX = [
    ("908-950", "mfma.f32.4x4x4f16", "4 x half", "4 x float", MFMA),
    ("908-950", "mfma.f32.16x16x16f16", "4 x half", "4 x float", MFMA),
    ("908-950", "mfma.f32.32x32x8f16", "4 x half", "16 x float", MFMA),
    ("950", "mfma.f32.16x16x32.f16", "8 x half", "4 x float", MFMA),
    ("1100-1151/32", "wmma.f32.16x16x16.f16.v8f32.v16f16", "16 x half", "8 x float", "{a}, {b}, {c}"),
    ("1201/32", "wmma.f32.16x16x16.f16.v8f32.v8f16", "8 x half", "8 x float", "{a}, {b}, {c}"),
    ("1250", "wmma.f32.16x16x32.f16.v8f32.v16f16", "16 x half", "8 x float",
     "i1 0, {a}, i1 0, {b}, i16 0, {c}, i1 0, i1 0"),
]  # fmt: skip


class Kernel:
    def __init__(self, rng: random.Random, target: Target) -> None:
        self.rng, self.lines, self.count, self.block = rng, [], 0, "%entry"
        self.operations = [text for chips, text in OPERATIONS if target.within(chips)]
        self.matrix = [row[1:] for row in MATRIX if target.within(row[0])]

    def name(self) -> str:
        self.count += 1
        return f"%t{self.count}."

    def emit(self, text: str) -> str:
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def start(self, block: str) -> None:
        self.block = block
        self.lines.append(f"{block[1:]}:")

    def vector(self, value: str, kind: str) -> str:
        count, element = kind.split(" x ")
        value = value if element == "float" else self.emit(f"fptrunc float {value} to {element}")
        first = self.emit(f"insertelement <{kind}> poison, {element} {value}, i32 0")
        return self.emit(f"shufflevector <{kind}> {first}, <{kind}> poison, <{count} x i32> zeroinitializer")

    def operation(self, x: str, y: str) -> str:
        if self.matrix and self.rng.random() < 0.15:
            intrinsic, inputs, total, arguments = self.rng.choice(self.matrix)
            a, b = (f"<{inputs}> {self.vector(value, inputs)}" for value in (x, y))
            result = self.vector(y, total)
            for _ in range(self.rng.randint(1, 2)):
                filled = arguments.format(a=a, b=b, c=f"<{total}> {result}")
                result = self.emit(f"call <{total}> @llvm.amdgcn.{intrinsic}({filled})")
            return self.emit(f"extractelement <{total}> {result}, i32 {self.rng.randrange(4)}")
        text = self.rng.choice(self.operations).replace("{x:4 x float}", self.vector(x, "4 x float"))
        i, j = (self.emit(f"bitcast float {value} to i32") for value in (x, y))
        u, result = self.emit(f"call i32 @llvm.amdgcn.readfirstlane.i32(i32 {j})"), self.name()
        self.lines += text.format(r=result, x=x, y=y, i=i, j=j, u=u).split("; ")
        return result

    def run(self, values: list[str], depth: int) -> str:
        values = list(values)
        for _ in range(self.rng.randint(3, 9)):
            nests = depth < 2 and self.rng.random() < 0.15
            values.append(self.region(values, depth + 1) if nests else self.operation(values[-1], self.pick(values)))
        return values[-1]

    def pick(self, values: list[str]) -> str:
        return self.rng.choice(values[-4:])

    def region(self, values: list[str], depth: int) -> str:
        before, inside, after = self.block, self.name(), self.name()
        if self.rng.random() < 0.5:
            condition = self.emit(f"fcmp ogt float {self.pick(values)}, 1.0")
            self.lines.append(f"br i1 {condition}, label {inside}, label {after}")
            self.start(inside)
            result, last = self.run(values, depth), self.block
            self.lines.append(f"br label {after}")
            self.start(after)
            return self.emit(f"phi float [{values[-1]}, {before}], [{result}, {last}]")
        self.lines.append(f"br label {inside}")
        self.start(inside)
        carried, phi = self.name(), len(self.lines)
        result = self.run([*values, carried], depth)
        self.lines.insert(phi, f"{carried} = phi float [{values[-1]}, {before}], [{result}, {self.block}]")
        condition = self.emit(f"fcmp olt float {result}, 1.0")
        self.lines.append(f"br i1 {condition}, label {inside}, label {after}")
        self.start(after)
        return result


def module(rng: random.Random, target: Target, functions: int) -> str:
    text = ""
    for n in range(functions):
        kernel = Kernel(rng, target)
        lane = kernel.emit("call i32 @llvm.amdgcn.workitem.id.x()")
        result = kernel.run(["%scale", kernel.emit(f"uitofp i32 {lane} to float")], 0)
        parameters = "ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, ptr addrspace(3) %lds, float %scale"
        lines = ["entry:", *kernel.lines, f"store float {result}, ptr addrspace(1) %out", "ret void"]
        text += f"define amdgpu_kernel void @f{n}({parameters}) {{\n" + "\n".join(lines) + "\n}\n"
    return text
