/* Stands in for the headers of the CUDA and HIP SDKs, so that clang compiles device code without them.
 *
 * It has the keywords, thread positions, vector types, barriers, atomics, shuffles and maths, and declares
 * the host's commonest calls. A maths function that is no instruction stays a call into the SDK's device
 * library.
 */
#ifndef IRSCOPE_GPU_RUNTIME_H
#define IRSCOPE_GPU_RUNTIME_H
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline __attribute__((always_inline))
#define IRSCOPE_DEVICE_ static __device__ __forceinline__

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

/* A vector of two or four elements is aligned to its size, up to 16 bytes. */
#define IRSCOPE_VECTORS_(name, type)                                                                         \
    struct name##1 {                                                                                         \
        type x;                                                                                              \
    };                                                                                                       \
    struct __align__(2 * sizeof(type)) name##2 {                                                             \
        type x, y;                                                                                           \
    };                                                                                                       \
    struct name##3 {                                                                                         \
        type x, y, z;                                                                                        \
    };                                                                                                       \
    struct __align__(sizeof(type) < 4 ? 4 * sizeof(type) : 16) name##4 {                                     \
        type x, y, z, w;                                                                                     \
    };                                                                                                       \
    __host__ IRSCOPE_DEVICE_ name##1 make_##name##1(type x) {                                                \
        return {x};                                                                                          \
    }                                                                                                        \
    __host__ IRSCOPE_DEVICE_ name##2 make_##name##2(type x, type y) {                                        \
        return {x, y};                                                                                       \
    }                                                                                                        \
    __host__ IRSCOPE_DEVICE_ name##3 make_##name##3(type x, type y, type z) {                                \
        return {x, y, z};                                                                                    \
    }                                                                                                        \
    __host__ IRSCOPE_DEVICE_ name##4 make_##name##4(type x, type y, type z, type w) {                        \
        return {x, y, z, w};                                                                                 \
    }
IRSCOPE_VECTORS_(char, signed char)
IRSCOPE_VECTORS_(uchar, unsigned char)
IRSCOPE_VECTORS_(short, short)
IRSCOPE_VECTORS_(ushort, unsigned short)
IRSCOPE_VECTORS_(int, int)
IRSCOPE_VECTORS_(uint, unsigned)
IRSCOPE_VECTORS_(long, long)
IRSCOPE_VECTORS_(ulong, unsigned long)
IRSCOPE_VECTORS_(longlong, long long)
IRSCOPE_VECTORS_(ulonglong, unsigned long long)
IRSCOPE_VECTORS_(float, float)
IRSCOPE_VECTORS_(double, double)

struct dim3 {
    unsigned x, y, z;
    __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

#ifdef __HIP__
#include <irscope/gpu_runtime/hip.h>
#else
#include <irscope/gpu_runtime/cuda.h>
#endif

#define IRSCOPE_ATOMIC_(name, operation, type)                                                               \
    IRSCOPE_DEVICE_ type atomic##name(type *address, type value) {                                           \
        return __scoped_atomic_fetch_##operation(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);   \
    }
#define IRSCOPE_EXCHANGE_(type)                                                                              \
    IRSCOPE_DEVICE_ type atomicExch(type *address, type value) {                                             \
        __scoped_atomic_exchange(address, &value, &value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);          \
        return value;                                                                                        \
    }
#define IRSCOPE_INTEGER_ATOMICS_(type)                                                                       \
    IRSCOPE_ATOMIC_(Add, add, type)                                                                          \
    IRSCOPE_ATOMIC_(Sub, sub, type)                                                                          \
    IRSCOPE_ATOMIC_(Min, min, type)                                                                          \
    IRSCOPE_ATOMIC_(Max, max, type)                                                                          \
    IRSCOPE_ATOMIC_(And, and, type)                                                                          \
    IRSCOPE_ATOMIC_(Or, or, type)                                                                            \
    IRSCOPE_ATOMIC_(Xor, xor, type)                                                                          \
    IRSCOPE_EXCHANGE_(type)                                                                                  \
    IRSCOPE_DEVICE_ type atomicCAS(type *address, type expected, type value) {                               \
        __scoped_atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,               \
                                           __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);                         \
        return expected;                                                                                     \
    }
IRSCOPE_INTEGER_ATOMICS_(int)
IRSCOPE_INTEGER_ATOMICS_(unsigned)
IRSCOPE_INTEGER_ATOMICS_(unsigned long long)
IRSCOPE_ATOMIC_(Add, add, float)
IRSCOPE_ATOMIC_(Add, add, double)
IRSCOPE_EXCHANGE_(float)

#define IRSCOPE_HOST_CALLS_(api)                                                                             \
    enum api##Error_t{api##Success};                                                                         \
    enum api##MemcpyKind{api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost,            \
                         api##MemcpyDeviceToDevice, api##MemcpyDefault};                                     \
    typedef struct api##Stream *api##Stream_t;                                                               \
    template <class T>                                                                                       \
    api##Error_t api##Malloc(T **, size_t);                                                                  \
    template <class T>                                                                                       \
    api##Error_t api##MallocManaged(T **, size_t);                                                           \
    template <class T>                                                                                       \
    api##Error_t api##MemcpyToSymbol(const T &, const void *, size_t);                                       \
    extern "C" {                                                                                             \
    api##Error_t api##Free(void *);                                                                          \
    api##Error_t api##Memcpy(void *, const void *, size_t, api##MemcpyKind);                                 \
    api##Error_t api##Memset(void *, int, size_t);                                                           \
    api##Error_t api##DeviceSynchronize();                                                                   \
    api##Error_t api##GetLastError();                                                                        \
    const char *api##GetErrorString(api##Error_t);                                                           \
    api##Error_t api##ConfigureCall(dim3, dim3, size_t = 0, api##Stream_t = nullptr);                        \
    api##Error_t __##api##PushCallConfiguration(dim3, dim3, size_t = 0, api##Stream_t = nullptr);            \
    api##Error_t api##LaunchKernel(const void *, dim3, dim3, void **, size_t, api##Stream_t);                \
    }
#ifdef __HIP__
IRSCOPE_HOST_CALLS_(hip)
#else
IRSCOPE_HOST_CALLS_(cuda)
#endif

extern "C" __device__ int printf(const char *, ...);

#endif
