=== gfx803 gfx900 gfx1030 gfx1100 gfx1200: an export reads its sources late
exp mrt0 v0, v1, v2, v3
exp mrt1 v4, v5, v6, v7
v_mov_b32 v8, v0
v_mov_b32 v0, 0 ; expect: missing-wait v0 is overwritten while the export on line 1 may still be reading it; needs expcnt(1)

=== gfx900 gfx1030: and EXEC
exp mrt0 v0, v1, v2, v3
s_mov_b64 exec, -1 ; expect: missing-wait needs expcnt(0)

=== gfx900 gfx1030: exports of different kinds finish in any order
exp pos0 v0, v1, v2, v3
exp param0 v4, v5, v6, v7
s_waitcnt expcnt(1)
v_mov_b32 v0, 0 ; expect: missing-wait needs expcnt(0)

=== gfx1100 gfx1150: wait_exp is a wait, and the fix changes it
lds_param_load v2, attr0.x
lds_param_load v3, attr0.y
v_interp_p10_f32 v4, v2, v0, v2 wait_exp:1
v_interp_p10_f32 v5, v3, v0, v3 wait_exp:7 ; expect: missing-wait parameter load on line 2
--- fixed
lds_param_load v2, attr0.x
lds_param_load v3, attr0.y
v_interp_p10_f32 v4, v2, v0, v2 wait_exp:1
v_interp_p10_f32 v5, v3, v0, v3 wait_exp:0

=== gfx1200: gfx12
ds_param_load v2, attr0.x
v_mov_b32 v4, v2 ; expect: missing-wait needs expcnt(0)
