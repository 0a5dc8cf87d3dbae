// Tests a loop that is vectorised once its call is inlined: its costs, its ablation and its machine IR.
static int twice(int x) { return x + x; }
int total(const int *v, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += twice(v[i]);
  return s;
}
