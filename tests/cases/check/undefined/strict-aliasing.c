// Tests `check`: an int is read after a float was written, on the line that says "here".
#include <stdio.h>

__attribute__((noinline)) int both(int *i, float *f) {
    *i = 1;
    *f = 0;
    return *i; // here
}

int main(void) {
    int x;
    printf("%d\n", both(&x, (float *)&x));
}
