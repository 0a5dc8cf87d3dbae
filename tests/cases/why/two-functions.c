// Tests comparing two functions of one file. The first two differ from the input on, and the third is the first.
int up_signed(const int *v, int n) { int s = 0; for (int i = 0; i <= n; i++) s += v[i]; return s; }
int up_unsigned(const int *v, unsigned n) { int s = 0; for (unsigned i = 0; i <= n; i++) s += v[i]; return s; }
int twin(const int *v, int n) { int s = 0; for (int i = 0; i <= n; i++) s += v[i]; return s; }
