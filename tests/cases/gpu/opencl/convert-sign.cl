// A conversion that keeps the width.
kernel void k(global uint *out, global int *in) { out[0] = convert_uint(in[0]); }
