// Both kernels pass set 0, binding 0 of one type, so the helper can fetch it.
void bump(global float *p) { p[get_global_id(0)] += 1; }
kernel void a(global float *x) { bump(x); }
kernel void b(global float *y) { bump(y); }
