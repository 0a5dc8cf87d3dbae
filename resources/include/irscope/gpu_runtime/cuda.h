/* The part of <irscope/gpu_runtime.h> that is for CUDA. Most of it is in clang's own headers. */
#pragma once

#define __CUDACC__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define CUDA_VERSION 12000

// clang-format off: each of these headers needs those before it.
#include <__clang_cuda_math_forward_declares.h>
#include <cmath>
#include <cstdlib>
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
// clang-format on

/* These functions of the device library are single instructions. */
#define IRSCOPE_LIBRARY_ extern "C" __device__ __forceinline__
#define IRSCOPE_MATHS_(name, parameters, ...)                                                                \
    namespace irscope_double_ {                                                                              \
    using T = double;                                                                                        \
    IRSCOPE_LIBRARY_ T __nv_##name parameters {                                                              \
        return __builtin_##name(__VA_ARGS__);                                                                \
    }                                                                                                        \
    }                                                                                                        \
    namespace irscope_float_ {                                                                               \
    using T = float;                                                                                         \
    IRSCOPE_LIBRARY_ T __nv_##name##f parameters {                                                           \
        return __builtin_##name##f(__VA_ARGS__);                                                             \
    }                                                                                                        \
    }
IRSCOPE_MATHS_(fabs, (T x), x)
IRSCOPE_MATHS_(sqrt, (T x), x)
IRSCOPE_MATHS_(floor, (T x), x)
IRSCOPE_MATHS_(ceil, (T x), x)
IRSCOPE_MATHS_(trunc, (T x), x)
IRSCOPE_MATHS_(rint, (T x), x)
IRSCOPE_MATHS_(fmin, (T x, T y), x, y)
IRSCOPE_MATHS_(fmax, (T x, T y), x, y)
IRSCOPE_MATHS_(copysign, (T x, T y), x, y)
IRSCOPE_MATHS_(fma, (T x, T y, T z), x, y, z)
IRSCOPE_LIBRARY_ int __nv_min(int a, int b) {
    return a < b ? a : b;
}
IRSCOPE_LIBRARY_ int __nv_max(int a, int b) {
    return a < b ? b : a;
}
IRSCOPE_LIBRARY_ int __nv_abs(int x) {
    return __builtin_abs(x);
}
IRSCOPE_LIBRARY_ int __nv_popc(unsigned x) {
    return __builtin_popcount(x);
}
IRSCOPE_LIBRARY_ int __nv_clz(int x) {
    return __builtin_clzg(unsigned(x), 32);
}
IRSCOPE_LIBRARY_ int __nv_float_as_int(float x) {
    return __builtin_bit_cast(int, x);
}
IRSCOPE_LIBRARY_ float __nv_int_as_float(int x) {
    return __builtin_bit_cast(float, x);
}
IRSCOPE_LIBRARY_ float __nv_rsqrtf(float x) {
    return __nvvm_rsqrt_approx_f(x);
}

#define IRSCOPE_MIN_MAX_(type)                                                                               \
    IRSCOPE_DEVICE_ type min(type a, type b) {                                                               \
        return __builtin_elementwise_min(a, b);                                                              \
    }                                                                                                        \
    IRSCOPE_DEVICE_ type max(type a, type b) {                                                               \
        return __builtin_elementwise_max(a, b);                                                              \
    }
IRSCOPE_MIN_MAX_(unsigned)
IRSCOPE_MIN_MAX_(long)
IRSCOPE_MIN_MAX_(unsigned long)
IRSCOPE_MIN_MAX_(long long)
IRSCOPE_MIN_MAX_(unsigned long long)
IRSCOPE_MIN_MAX_(float)
IRSCOPE_MIN_MAX_(double)

/* `last` is the last lane that a value may come from, in a whole warp. */
#define IRSCOPE_SHUFFLE_(name, mode, last, type, suffix)                                                     \
    IRSCOPE_DEVICE_ type name(unsigned mask, type value, int lane, int width = warpSize) {                   \
        return __nvvm_shfl_sync_##mode##_##suffix(mask, value, lane, (warpSize - width) << 8 | (last));      \
    }
#define IRSCOPE_SHUFFLES_(type, suffix)                                                                      \
    IRSCOPE_SHUFFLE_(__shfl_sync, idx, 31, type, suffix)                                                     \
    IRSCOPE_SHUFFLE_(__shfl_up_sync, up, 0, type, suffix)                                                    \
    IRSCOPE_SHUFFLE_(__shfl_down_sync, down, 31, type, suffix)                                               \
    IRSCOPE_SHUFFLE_(__shfl_xor_sync, bfly, 31, type, suffix)
IRSCOPE_SHUFFLES_(int, i32)
IRSCOPE_SHUFFLES_(unsigned, i32)
IRSCOPE_SHUFFLES_(float, f32)

IRSCOPE_DEVICE_ unsigned atomicInc(unsigned *address, unsigned limit) {
    return __uAtomicInc(address, limit);
}
IRSCOPE_DEVICE_ unsigned atomicDec(unsigned *address, unsigned limit) {
    return __uAtomicDec(address, limit);
}
IRSCOPE_DEVICE_ void __syncwarp(unsigned mask = ~0U) {
    __nvvm_bar_warp_sync(mask);
}
IRSCOPE_DEVICE_ unsigned __ballot_sync(unsigned mask, int vote) {
    return __nvvm_vote_ballot_sync(mask, vote);
}
IRSCOPE_DEVICE_ int __any_sync(unsigned mask, int vote) {
    return __nvvm_vote_any_sync(mask, vote);
}
IRSCOPE_DEVICE_ int __all_sync(unsigned mask, int vote) {
    return __nvvm_vote_all_sync(mask, vote);
}
