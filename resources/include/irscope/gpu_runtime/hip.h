/* The part of <irscope/gpu_runtime.h> that is for HIP. The maths is in clang's own headers. */
#pragma once

#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...)                                          \
    kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
#define warpSize int(__builtin_amdgcn_wavefrontsize())

#include <__clang_hip_runtime_wrapper.h>

#define IRSCOPE_POSITION_(name, read)                                                                        \
    struct __hip_builtin_##name##_t {                                                                        \
        __declspec(property(get = getX)) unsigned x;                                                         \
        __declspec(property(get = getY)) unsigned y;                                                         \
        __declspec(property(get = getZ)) unsigned z;                                                         \
        IRSCOPE_DEVICE_ unsigned getX() { return read(x); }                                                  \
        IRSCOPE_DEVICE_ unsigned getY() { return read(y); }                                                  \
        IRSCOPE_DEVICE_ unsigned getZ() { return read(z); }                                                  \
    };                                                                                                       \
    extern const __device__ __attribute__((weak)) __hip_builtin_##name##_t name;
#define IRSCOPE_THREAD_(axis) __builtin_amdgcn_workitem_id_##axis()
#define IRSCOPE_BLOCK_(axis) __builtin_amdgcn_workgroup_id_##axis()
#define IRSCOPE_THREADS_(axis) __builtin_amdgcn_workgroup_size_##axis()
#define IRSCOPE_BLOCKS_(axis) (__builtin_amdgcn_grid_size_##axis() / IRSCOPE_THREADS_(axis))
IRSCOPE_POSITION_(threadIdx, IRSCOPE_THREAD_)
IRSCOPE_POSITION_(blockIdx, IRSCOPE_BLOCK_)
IRSCOPE_POSITION_(blockDim, IRSCOPE_THREADS_)
IRSCOPE_POSITION_(gridDim, IRSCOPE_BLOCKS_)

IRSCOPE_DEVICE_ void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
IRSCOPE_DEVICE_ void __threadfence_block() {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
IRSCOPE_DEVICE_ void __threadfence() {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}
IRSCOPE_DEVICE_ unsigned atomicInc(unsigned *address, unsigned limit) {
    return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}
IRSCOPE_DEVICE_ unsigned atomicDec(unsigned *address, unsigned limit) {
    return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}
IRSCOPE_DEVICE_ int __lane_id() {
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
IRSCOPE_DEVICE_ unsigned long long __ballot(int vote) {
    return __builtin_amdgcn_ballot_w64(vote);
}

/* `lane` counts within the group of `width` lanes. A lane outside that group gives the caller's own value. */
template <class T>
IRSCOPE_DEVICE_ T irscope_shuffle_(T value, int lane, int width) {
    const int from = lane < 0 || lane >= width ? __lane_id() : (__lane_id() & -width) + lane;
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_bpermute(4 * from, __builtin_bit_cast(int, value)));
}
#define IRSCOPE_SHUFFLE_(name, lane)                                                                         \
    template <class T>                                                                                       \
    IRSCOPE_DEVICE_ T name(T value, int by, int width = warpSize) {                                          \
        const int own = __lane_id() & (width - 1);                                                           \
        return irscope_shuffle_(value, lane, width);                                                         \
    }
IRSCOPE_SHUFFLE_(__shfl, (by & (width - 1)))
IRSCOPE_SHUFFLE_(__shfl_up, own - by)
IRSCOPE_SHUFFLE_(__shfl_down, own + by)
IRSCOPE_SHUFFLE_(__shfl_xor, own ^ by)
