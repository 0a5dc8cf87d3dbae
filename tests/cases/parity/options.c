/* Something for each kind of LLVM option to act on: inlining, aliasing, library calls, loops and optnone. */
double sin(double);
unsigned long strlen(const char *);
int counter;
static char word[] = "four";

static int twice(int x) { return x + x; }

int total(const int *v, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += twice(v[i]);
  return s;
}

int reload(int *restrict a, int *restrict b) {
  *a = 1;
  *b = 2;
  return *a + counter + (int)strlen(word);
}

void waves(double *restrict out, const double *restrict in) {
  for (int i = 0; i < 1024; i++)
    out[i] = sin(in[i]);
}

__attribute__((optnone, noinline)) int untouched(int x) { return x * 1; }
