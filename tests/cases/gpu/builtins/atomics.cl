// Four invocations use the atomics of OpenCL 1.2 and 2.0 on the same words.
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *out, global const int *in) {
    global atomic_int *words = (global atomic_int *)out;
    for (int seen = 0, old; (old = atomic_cmpxchg(out, seen, seen + *in)) != seen;)
        seen = old;
    atomic_fetch_add_explicit(words + 1, 1, memory_order_relaxed, memory_scope_work_group);
    int expected = 0;
    if (atomic_compare_exchange_strong(words + 2, &expected, 1) == false)
        atomic_fetch_add(words + 3, expected);
    atomic_store_explicit(words + 4, *in, memory_order_release);
    if (!atomic_flag_test_and_set((global atomic_flag *)out + 5))
        atomic_xchg((global float *)out + 6, (float)*in);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_fetch_max(words + 7, atomic_load_explicit(words + 4, memory_order_acquire));
}
