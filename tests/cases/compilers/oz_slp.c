// clang runs slp-vectorizer at -Oz, and opt's default<Oz> does not.
void add4(float *restrict a, const float *restrict b) { a[0] += b[0]; a[1] += b[1]; a[2] += b[2]; a[3] += b[3]; }
