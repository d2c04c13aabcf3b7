//! The language server, through the real binary.

mod actions;
mod client;
mod diagnostics;
mod features;
mod project;
mod robustness;

/// Two loads, and a use of the second where only the first is waited for.
const KERNEL: &str = "\
; gpuasm: target=gfx942
kernel:
\tglobal_load_dwordx2 v[4:5], v0, s[0:1]
\tglobal_load_dword v6, v0, s[0:1] offset:8
\ts_waitcnt vmcnt(1)
\tv_add_f32 v7, v4, v5
\tv_mul_f32 v8, v6, v7
\ts_endpgm
";

const MACROS: &str = "\
; gpuasm: target=gfx90a
.set acc, 32
.macro load dst, bytes=0
\tglobal_load_dword v[\\dst], v0, s[0:1] offset:\\bytes
.endm
kernel:
\tload acc+4, 16
.if 0
\ts_nop 3
.endif
again:
\ts_waitcnt vmcnt(0)
\tv_add_f32 v1, v[acc+4], v1 ; acc
\ts_cbranch_scc1 again
\ts_endpgm
";
