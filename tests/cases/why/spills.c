// Tests spills: a, b and c live across a call, which clobbers every floating-point register on x86-64.
void tick(void);
double keep(const double *p) {
  double a = p[0] * p[1], b = p[2] * p[3], c = p[4] * p[5];
  for (int i = 0; i < (int)p[6]; i++) { tick(); a += b; b += c; }
  return a * b * c;
}
