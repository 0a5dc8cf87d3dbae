// Vulkan's own instructions are undefined or overflow for each of these.
// x is 0, 1, 0.1, 1e10, 3, 3e20, 4e20, NaN.
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global float *o, global const float *x) {
    o[0] = normalize((float3)(x[0])).x;
    o[1] = atan2(x[0], x[0]);
    o[2] = fmod(x[1], x[2]);
    o[3] = fmod(x[3], x[4]);
    o[4] = length((float2)(x[5], x[6]));
    o[5] = pow(x[0], x[7]);
}
