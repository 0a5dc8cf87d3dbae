// Tests `check`: a variable is read after its function has returned, on the line that says "here".
#include <stdio.h>

static void keep(int **place) {
    int local = 7;
    *place = &local;
}

int main(void) {
    int *p;
    keep(&p);
    printf("%d\n", *p); // here
}
