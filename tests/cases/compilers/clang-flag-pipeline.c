// A loop whose code depends on flags that change clang's pipeline: -fno-vectorize, sanitizers, profiles and ThinLTO.
void scale(int *restrict a, const int *restrict b, int n) { for (int i = 0; i < n; i++) a[i] = b[i] * 3; }
