// Tests `check`. Each function is the one that a wrong rewrite of the same name, from
// tests/support/wrong_rewrites.cpp, breaks. With -DPROGRAM, main calls them with arguments that show it.
#define KEPT __attribute__((noinline))

void notify(int);

KEPT int wrong_nsw(int x) { return (int)((unsigned)x + 1) / 3; }
KEPT int division_to_shift(int x) { return x / 8; }
KEPT void dropped_store(int *p, int x) { p[2] = x; }
KEPT int hoisted_load(int *p, int *q) { *p = 7; return *q; }
KEPT int off_by_one(int x, int y) { return x < 123456 ? y : ~y; }
KEPT unsigned swapped_operands(unsigned x, unsigned y) { return x - y; }
KEPT long lost_sign(int x) { return x; }
KEPT double negative_zero(double x) { return x + 0.0; }
KEPT unsigned remainder_to_mask(unsigned x) { return x % 6; }
KEPT int dropped_call(int x) { if (x == 4711) notify(x); return x; }

#ifdef PROGRAM
#include <stdio.h>

KEPT void notify(int x) { printf("notified %d\n", x); }

int main(void) {
    volatile int largest = 2147483647, minus = -5, edge = 123455, special = 4711;
    volatile double zero = -0.0;
    int cells[4] = {0};
    dropped_store(cells, edge);
    printf("%d %d %d\n", wrong_nsw(largest), division_to_shift(minus), cells[2]);
    printf("%d %d %u\n", hoisted_load(cells, cells), off_by_one(edge, minus), swapped_operands(edge, special));
    printf("%ld %g %u %d\n", lost_sign(minus), negative_zero(zero), remainder_to_mask(special + 1), dropped_call(special));
}
#endif
