// Atomics that the back end would leave as imported functions.
kernel void k(global int *v) { atom_inc(v); atom_min(v + 1, (int)get_global_id(0)); }
