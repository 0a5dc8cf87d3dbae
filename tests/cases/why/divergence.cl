// Tests uniformity: `own` differs between work-items, `shared` does not, and `merged` does through its branch.
kernel void scale(global int *out, int n) {
  int own = get_global_id(0) * 3;
  int shared = get_group_id(0) ^ n;
  int merged = n;
  for (int i = 0; i < own; i++) merged = merged * 5 + shared;
  out[own] = merged;
}
