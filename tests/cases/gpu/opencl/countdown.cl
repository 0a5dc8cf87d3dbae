// A loop for which strength reduction invents an i31.
kernel void k(global int *out, global float *in) {
  int at = get_global_id(0);
  while (at >= 0 && in[at] > 0) at--;
  out[get_global_id(0)] = at;
}
