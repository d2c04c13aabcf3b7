=== gfx942: an undefined symbol is reported once, through the symbols that use it
.set tile, BASE + 4
v_mov_b32 v[tile], 0 ; expect: undefined-symbol -D BASE=VALUE
v_mov_b32 v[tile + 1], 0
v_mov_b32 v[BASE], 0
=== gfx942: a condition that cannot be told hides neither waits nor labels
ds_read_b32 v5, v0
.if FAST ; expect: undefined-symbol FAST
  .set sum, 1
  s_waitcnt lgkmcnt(0)
done:
.else
  .error "slow"
.endif
v_mov_b32 v[sum], v5
s_cbranch_scc0 done
=== gfx942: a missing include is the only error, and the rest is still checked
.include "nowhere.inc" ; expect: missing-include -I
.allocate sum
wait_for_all
v_mov_b32 v[sum], 0
ds_read_b32 v5, v0
v_mov_b32 v1, v5 ; expect: missing-wait
=== gfx942: `.error` and `.end`
.if .amdgcn.gfx_generation_number != 10
  .error "needs RDNA" ; expect: invalid-syntax needs RDNA
  .end
.endif
never read (
=== gfx942: bad calls
.macro two a:req, b
.endm
two ; expect: invalid-syntax needs a value for `a`
two 1, 2, 3 ; expect: invalid-syntax too many arguments
two c=1 ; expect: invalid-syntax no parameter `c`
=== gfx942: stray and unknown directives
.endif ; expect: invalid-syntax no `.if`
.endm ; expect: invalid-syntax no `.macro`
.endr ; expect: invalid-syntax no `.rept`
.sett a, 1 ; expect: invalid-syntax unknown directive
.set a, 1 + ; expect: invalid-syntax expression
v_mov_b32 v[a], 0
=== gfx942: a label in a macro that is called twice
.macro spin
again: s_cbranch_scc0 again
.endm
spin
spin ; expect: invalid-syntax already defined
=== gfx942: a body that never ends
.macro open ; expect: invalid-syntax add `.endm`
s_nop 0
=== gfx942: a comment that never ends
s_nop 0 /* expect: invalid-syntax never ends
=== gfx942: a circular definition
.set a, b
.set b, a
v_mov_b32 v[a], 0 ; expect: invalid-syntax circular
=== gfx942: a huge repetition
.rept 4000000000 ; expect: limit MiB
  s_nop 0
.endr
=== gfx942: an include cycle
.include "include/cycle.inc" ; expect: limit include itself
=== gfx942: an argument that doubles
.macro grow text
  grow \text\text
.endm
grow x ; expect: limit bytes
=== gfx942: a fault in a body is reported on the first call
.macro clear n
  v_mov_b32 v\n
.endm
clear 1 ; expect: invalid-syntax also in 2 later expansions
clear 2
clear 3
=== gfx942: a producer in an included file is named there
.include "include/load.inc"
v_mov_b32 v1, v4 ; expect: missing-wait line 2 of include/load.inc
=== gfx942: the trips of a repetition share a finding, and one fix
.rept 3
  ds_read_b32 v4, v0
  v_mov_b32 v1, v4 ; expect: missing-wait
.endr
--- fixed
.rept 3
  ds_read_b32 v4, v0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v1, v4
.endr
