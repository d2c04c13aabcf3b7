// Compiled, never run: the input of the estimate and rewrite oracles when they are given no corpus.

#define ID __builtin_amdgcn_workitem_id_x()

typedef float float4 __attribute__((ext_vector_type(4)));

static void sync(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void tiled(global const float4 *a, global const float4 *b, global float4 *out, int tiles) {
  local float4 tile[64];
  float4 sum = 0;
  for (int t = 0; t < tiles; t++) {
    tile[ID] = a[t * 64 + ID];
    sync();
#pragma unroll
    for (int k = 0; k < 8; k++) sum += tile[(ID + k) & 63] * b[t * 8 + k];
    sync();
  }
  out[ID] = sum;
}

kernel void softplus(global float *values, float scale) {
#pragma unroll
  for (int k = 0; k < 6; k++) {
    float x = values[k * 64 + ID] * scale;
    values[k * 64 + ID] = __builtin_amdgcn_logf(1 + __builtin_amdgcn_exp2f(x)) / (x + scale);
  }
}

kernel void chase(global const int *next, global int *out, int limit) {
  int at = ID, hash = 0;
  while (at < limit) {
    at = next[at];
    for (int k = 0; k < 6; k++) hash = (hash ^ at) * 16777619 + (hash >> 7);
    if (hash & 1) out[at] = hash;
  }
}
