// The OpenCL builtins that the tests use, for the processor.
#define BUILTIN __attribute__((overloadable))
#define FROM_C(name) BUILTIN float name(float x) { return __builtin_##name##f(x); }
FROM_C(cos) FROM_C(sin) FROM_C(exp) FROM_C(fabs) FROM_C(sqrt) FROM_C(round) FROM_C(exp10)
BUILTIN float pow(float x, float y) { return __builtin_powf(x, y); }
BUILTIN float copysign(float x, float y) { return __builtin_copysignf(x, y); }
BUILTIN float fmax(float x, float y) { return x > y ? x : y; }
BUILTIN uint min(uint x, uint y) { return x < y ? x : y; }
BUILTIN int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
BUILTIN float clamp(float x, float low, float high) { return x < low ? low : x > high ? high : x; }
BUILTIN float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
BUILTIN float4 normalize(float4 a) { return a / sqrt(dot(a, a)); }
BUILTIN uint atomic_add(volatile global uint *p, uint x) { return __sync_fetch_and_add(p, x); }
FROM_C(tan) FROM_C(asin) FROM_C(acos) FROM_C(atan) FROM_C(sinh) FROM_C(cosh) FROM_C(tanh) FROM_C(exp2)
FROM_C(log) FROM_C(log2) FROM_C(log10) FROM_C(floor) FROM_C(ceil) FROM_C(trunc) FROM_C(rint)
BUILTIN float atan2(float y, float x) { return __builtin_atan2f(y, x); }
BUILTIN float fmod(float x, float y) { return __builtin_fmodf(x, y); }
BUILTIN float fmin(float x, float y) { return x < y ? x : y; }
BUILTIN float rsqrt(float x) { return 1 / sqrt(x); }
BUILTIN float mix(float x, float y, float t) { return x + (y - x) * t; }
BUILTIN float step(float edge, float x) { return x >= edge; }
BUILTIN float smoothstep(float low, float high, float x) {
  float t = clamp((x - low) / (high - low), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}
BUILTIN float length(float4 a) { return sqrt(dot(a, a)); }
BUILTIN float distance(float4 a, float4 b) { return length(a - b); }
BUILTIN int any(int4 a) { return (a.x | a.y | a.z | a.w) < 0; }
BUILTIN int all(int4 a) { return (a.x & a.y & a.z & a.w) < 0; }
BUILTIN int clz(int x) { return x ? __builtin_clz(x) : 32; }
BUILTIN int atomic_min(volatile global int *p, int x) { return __sync_fetch_and_min(p, x); }
BUILTIN uint atomic_max(volatile global uint *p, uint x) { return __sync_fetch_and_umax(p, x); }
BUILTIN int atomic_sub(volatile global int *p, int x) { return __sync_fetch_and_sub(p, x); }
BUILTIN int atomic_xor(volatile global int *p, int x) { return __sync_fetch_and_xor(p, x); }
