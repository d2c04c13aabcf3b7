.ifndef REGISTERS_INC
.equiv REGISTERS_INC, 1

.next_vgpr = 2
.macro .allocate name:req, count=1
  .next_vgpr = alignto(.next_vgpr, 2)
  \name = .next_vgpr
  .next_vgpr = .next_vgpr + \count
.endm

// Defines a macro for each width.
.irp bits, 32, 64, 128
  .macro lds_load_\bits dst, modifiers:vararg
    .if .amdgcn.gfx_generation_number >= 11
      ds_load_b\bits v[\dst:\dst + \bits / 32 - 1], v0 \modifiers
    .else
      ds_read_b\bits v[\dst:\dst + \bits / 32 - 1], v0 \modifiers
    .endif
  .endm
.endr

.include "registers.inc"
.endif
