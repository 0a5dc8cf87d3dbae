// Vulkan can run only the first kernel.
kernel void plain(global float *v) { v[get_global_id(0)] *= 2; }
kernel void talkative(global int *v) { printf("%d", v[0]); }
