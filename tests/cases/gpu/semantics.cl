// Kernels whose results depend on OpenCL's rules for rounding, layout, aliasing and memory order, and on sizes that
// the host sets. The tests run them on lavapipe, and the GPU benchmark on a real device.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void kahan(global const float *x, global float *out, int n) {
#pragma OPENCL FP_CONTRACT OFF
  float sum = 0, lost = 0;
  for (int i = 0; i < n; i++) {
    float y = x[i] - lost, t = sum + y;
    lost = (t - sum) - y;
    sum = t;
  }
  out[0] = sum;
}

// With x = infinity and -0: NaN, NaN, +0 and true.
kernel void special(global const float *x, global float *out) {
  out[0] = x[0] - x[0];
  out[1] = x[0] * 0.0f;
  out[2] = x[1] + 0.0f;
  out[3] = out[0] != out[0];
}

typedef struct { long key; int value; } Pair;
kernel void wide(global Pair *pairs, int n, ulong seed) {
  pairs[get_global_id(0)].key = seed;
  pairs[get_global_id(0)].value = n;
}

kernel void narrow(global float *out, uchar flag, short count, float gain, global int *unused, int ignored) {
  out[0] = flag + count * gain;
}

kernel void bytes(global const uchar *in, global uchar *out) { out[get_global_id(0)] = 255 - in[get_global_id(0)]; }

// Each invocation reads what another wrote to the buffer.
kernel void exchange(global int *shared, global int *out) {
  size_t i = get_global_id(0), last = (get_group_id(0) + 1) * get_local_size(0) - 1;
  int before = shared[last - get_local_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  shared[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = shared[last - get_local_id(0)] + before;
}

// The host may pass one buffer twice.
kernel void aliased(global const int *in, global int *out) {
  int before = in[0];
  out[0] = before + 1;
  out[1] = in[0];
}

kernel void separate(global const int *restrict in, global int *restrict out) { out[0] = in[0]; }

// Reverses each workgroup through two arrays whose length the host sets. Vulkan has no float8.
kernel void reverse(global int *v, local short *low, local float8 *high) {
  size_t me = get_local_id(0), other = get_local_size(0) - 1 - me;
  low[me] = v[get_global_id(0)] & 255;
  high[me] = v[get_global_id(0)] >> 8;
  barrier(CLK_LOCAL_MEM_FENCE);
  v[get_global_id(0)] = low[other] + ((int)high[other].s7 << 8);
}

// Adds 1 to a float by compare-and-swap, and 2^32 to a long.
kernel void count(volatile global float *sum, global long *total) {
  volatile global int *bits = (volatile global int *)sum;
  int seen = *bits, old;
  do {
    old = seen;
    seen = atomic_cmpxchg(bits, old, as_int(as_float(old) + 1));
  } while (seen != old);
  atom_add(total, 1L << 32);
}

kernel void maths(global const float *x, global float *out) {
  out[0] = normalize((float3)(x[0])).x;
  out[1] = atan2(x[0], x[0]);
  out[2] = fmod(x[1], x[2]);
  out[3] = fmod(x[3], x[4]);
  out[4] = length((float2)(x[5], x[6]));
  out[5] = pow(x[0], x[7]);
}
