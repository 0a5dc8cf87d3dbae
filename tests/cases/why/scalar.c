// Tests a loop that stays scalar for two reasons, loads that a store clobbers, and calls that are not inlined.
struct img { unsigned char *px; int n; };
void brighten(struct img *m, unsigned char d) {
  for (int i = 0; i < m->n; i++)
    m->px[i] += d;
}

void shift(int *a) {
  for (int i = 0; i < 1000; i++)
    a[i + 2] = a[i] * a[i + 1];
}

void note(int);
#define FOUR(n) note(n); note(n + 1); note(n + 2); note(n + 3);
static void report(int n, int all) {
  if (all) { FOUR(n) FOUR(2 * n) FOUR(3 * n) FOUR(4 * n) }
  note(n);
}
void brief(int n) { report(n, 0); }
void full(int n) {
  report(n, 1);
}
void either(int n, int all) { report(n, all); }
