// Tests how many iterations of the source a loop does. The comment on each function gives that for its main loop at -O2.
void tick(void);
void stride(long n) { for (long i = 0; i < n; i += 4) tick(); }                                  // 1
float down(float *a, long n) { float s = 0; for (long i = n - 1; i >= 0; i--) s += a[i]; return s; } // 8
float evens(float *a) { float s = 0; for (int i = 0; i < 2000; i += 2) s += a[i]; return s; }    // 8
float back(float *a) { float s = 0; for (int i = 999; i >= 0; i--) s += a[i]; return s; }        // 8
void ints(int *restrict a) { for (int i = 0; i < 1000; i++) a[i] += 3; }                         // 16
void shorts(short *restrict a) { for (int i = 0; i < 960; i++) a[i] += 3; }                      // 48
struct P { int x, y; };
void fields(struct P *p, int n) { for (int i = 0; i < n; i++) { p[i].x++; tick(); p[i].y++; } }  // 1
