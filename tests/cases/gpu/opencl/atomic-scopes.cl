// OpenCL C 2.0: the atomic is seq_cst at device scope, and the barrier waits for its workgroup.
kernel void k(global atomic_int *a, global int *o) {
    o[0] = atomic_fetch_add(a, 1);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    atomic_inc(o + 1);
}
