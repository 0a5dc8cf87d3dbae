// A program whose object differs in each configuration that the tests compile it in. It exits with 0.
#include "kernels.h"

double sin(double);
int calls;

static int twice(int x) { return x + x; }

void scale(int *restrict a, const int *restrict b, int n) {
    for (int i = 0; i < n; i++)
        a[i] = b[i] * FACTOR;
}

double wave(double *restrict a, const double *restrict b, int n) {
    for (int i = 0; i < n; i++)
        a[i] = sin(b[i]);
    return a[0] / 3;
}

__attribute__((noinline)) int pick(int x) {
    calls++;
    return x > 9 ? twice(x) : x ^ 5;
}

int main(int argc, char **argv) {
    volatile char buffer[32] = {0};
    buffer[argc] = 1;
    return pick(argc + 2 * buffer[1]) != 6;
}
