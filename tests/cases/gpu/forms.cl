// Kernels with the forms that legalize-vulkan has to rewrite. Each takes three buffers and the number 5.
// Those whose names start with real_ work on floats.
#define KERNEL(name, T) kernel void name(global T *a, global T *b, global T *out, int n)
#define I ((int)get_global_id(0))

KERNEL(chosen_buffer, int) { global int *p = a[I] & 1 ? a + 3 : b + I; out[I] = p[1] + (p == a + 3); }
KERNEL(three_buffers, int) {
  global int *p;
  if (I % 3 == 0) p = a; else if (I % 3 == 1) p = b; else p = out;
  p[I] = n;
}
KERNEL(three_buffers_or_null, int) {
  global int *p = I % 4 == 0 ? 0 : I % 4 == 1 ? a : I % 4 == 2 ? b : out + 16;
  out[I] = p ? p[I] : n;
}
KERNEL(walking_pointer, int) {
  int sum = 0;
  for (global int *p = a + I, *end = p + (b[I] & 7); p < end; p++) sum += *p * (end - p);
  out[I] = sum;
}
KERNEL(bytes, uchar) { out[I + 1] = a[3 * I] + b[I]; ((global short *)out)[I + 33] = ((global int *)a)[I]; }
KERNEL(pixels, uchar4) { out[I] = a[I].wzyx + b[I]; }
KERNEL(real_triples, float3) { float3 v = a[I] * b[I].zxy; global float *f = (global float *)(out + I); f[0] = v.x; f[1] = v.y; f[2] = v.z; }
KERNEL(long_vectors, int8) { int8 v = a[I] * b[I]; out[I] = v.s76543210 + v[n] + (v > 9); }
typedef struct { int key; int parts[3]; long wide; int2 pair; } Cell;
KERNEL(structs, Cell) { Cell c = a[I]; c.parts[I % 3] += n; c.wide *= b[I].key; out[I] = c; }
typedef struct { int key; float weight; int2 pair; } Plain;
KERNEL(members, Plain) { out[I].key = a[I].pair.y; out[I].pair = b[I].pair + a[I + 1].key; }
constant short squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
kernel void tables(constant int *a, global int *b, global int *out, int n) {
  constant int *p = I & 1 ? a : (constant int *)squares;
  out[I] = squares[b[I] & 7] + p[I & 3];
}
void bump(int *p, int by) { p[1] += by; }
KERNEL(private_arrays, int) {
  int grid[5][6] = {0};
  for (int k = 0; k < n; k++) bump(&grid[k][a[I + k] & 3], b[k]);
  out[I] = grid[I % 5][2] + grid[0][0] + grid[3][I % 6];
}
KERNEL(bits, uint) {
  uint x = a[I] * 2654435761u, y = b[I], z;
  out[I] = __builtin_bswap32(x) + __builtin_rotateleft32(x, y) + __builtin_clz(y | 1) + __builtin_ctz(x | 256) +
           __builtin_popcountl(x * 0x10001001ul) + __builtin_elementwise_sub_sat(x, y << 24) +
           __builtin_elementwise_add_sat((int)x, (int)(y << 24)) + __builtin_mul_overflow(x, y & 3, &z) +
           (int)x % -7 + __builtin_bitreverse32(y);
}
KERNEL(closed_form, int) { int sum = 0; for (int k = 0; k < a[I]; k++) sum += k * k; out[I] = sum; }
KERNEL(real_maths, float) {
  float x = a[I], y = b[I];
  out[I] = round(x) + copysign(x, y) + pow(x / 8, (float)(I % 4)) + exp10(y / 16) + __builtin_ldexpf(x, I - 9) +
           __builtin_isunordered(x, y) + __builtin_isnormal(x);
}
KERNEL(real_library, float) {
  float x = a[I], y = b[I], unit = x / 32, big = fabs(x) + 1;
  float4 v = ((global float4 *)a)[I], w = ((global float4 *)b)[I];
  float all[] = {tan(unit), asin(unit) / 8, acos(unit) / 8, atan(x), sinh(unit), cosh(unit), tanh(unit), exp2(unit),
                 log(big), log2(big), log10(big), floor(x), ceil(x), trunc(x), rint(I - 7.5f), atan2(x, y + 0.01f),
                 fmod(x, 4.0f), fmin(x, y), rsqrt(big), mix(x, y, unit), step(x, y), smoothstep(0.0f, 9.0f, x),
                 length(v), distance(v, w), round(I - 7.5f), x < y || x > y};
  for (int k = 0; k < 26; k++) out[32 * I + k] = all[k];
}
KERNEL(narrow_and_wide, int4) {
  int4 v = a[I] - 70;
  char c = v.x; short s = v.y * 300; long l = v.z * 0x123456789L;
  int4 r = {c / 3 + (c >> 2) + (int)(float)c + (c < (char)v.w), s % 7 + (ushort)s / 9 + -(s > 0),
            l / 1000003 + (l >> 35) + (l > v.w), any(v) + 2 * all(v - 90) + 4 * clz(v.w)};
  r[v.x & 3] += b[I][v.y & 3];
  out[I] = r;
}
KERNEL(atomics, int) {
  atomic_min(out, a[I]); atomic_max((global uint *)out + 1, (uint)a[I]); atomic_sub(out + 2, b[I]); atomic_xor(out + 3, b[I]);
}
KERNEL(moves, int) {
  global int *row = out + 32 * I;
  __builtin_memcpy(row, a, 4 * (b[I] & 7));
  __builtin_memmove(row + (a[I] & 3), row + 2, 40);
  __builtin_memset((global char *)row + 81, n, b[I] & 15);
}
