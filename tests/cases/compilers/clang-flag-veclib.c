// With -fveclib=libmvec -fno-math-errno, clang calls _ZGVbN2v_sin.
double sin(double);
void wave(double *restrict a, const double *restrict b, int n) { for (int i = 0; i < n; i++) a[i] = sin(b[i]); }
