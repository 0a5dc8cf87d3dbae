// Tests `check`: a constant is written, on the line that says "here".
#include <stdio.h>

static const int limit = 1;

int main(void) {
    int *p = (int *)&limit;
    *p = 2; // here
    printf("%d\n", *p);
}
