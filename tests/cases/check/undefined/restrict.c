// Tests `check`: two restrict pointers are the same, on the line that says "here".
#include <stdio.h>

__attribute__((noinline)) int both(int *restrict a, int *restrict b) {
    *a = 1;
    *b = 2; // here
    return *a;
}

int main(void) {
    int x;
    printf("%d\n", both(&x, &x));
}
