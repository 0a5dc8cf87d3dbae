// A loop and a call, which default<O2> takes through more than a hundred dumps in a folder.
static int twice(int x) { return x + x; }
int total(const int *v, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += twice(v[i]);
  return s;
}
