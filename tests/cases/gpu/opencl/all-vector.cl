// all() of a vector, which the back end takes for booleans.
kernel void k(global int *out, global float4 *in) { out[0] = all(isfinite(in[0].xyz)); }
