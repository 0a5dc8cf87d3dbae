// Tests `check`: memory is read after it is freed, on the line that says "here".
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *p = malloc(sizeof *p);
    *p = 42;
    free(p);
    printf("%d\n", *p); // here
}
