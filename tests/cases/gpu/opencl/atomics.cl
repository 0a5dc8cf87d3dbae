// OpenCL C 1.2's atomics, with results that do not depend on the order of the work-items.
kernel void k(global int *v, global uint *u) {
    int i = get_global_id(0);
    atomic_add(v, i); atomic_sub(v + 1, i); atomic_inc(v + 2); atomic_dec(v + 3);
    atomic_min(v + 4, -90 * i); atomic_max(v + 5, 90 * i); atomic_min(u, -i); atomic_max(u + 1, -i);
    atomic_and(v + 6, ~i); atomic_or(v + 7, i); atomic_xor(v + 8, i * i);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    v[100 + i] = atomic_cmpxchg(v + 20 + i, i & 1 ? v[20 + i] : 999, i);
    v[200 + i] = as_int(atomic_xchg((global float *)u + 20 + i, 0.5f * i));
    barrier(CLK_GLOBAL_MEM_FENCE);
    v[300 + i] = any((int3)(i - 3, 1, 2)) + 2 * all((short2)(i - 5, -1)) + 4 * any((char)i);
    u[100 + i] = convert_uint_sat(i - 8) + convert_uchar_sat(i * 40) + (uint)(convert_ulong(-i) >> 40);
}
