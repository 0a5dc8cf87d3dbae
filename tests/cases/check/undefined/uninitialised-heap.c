// Tests `check`: memory from malloc is read before it is set, on the line that says "here".
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *cells = malloc(4 * sizeof *cells);
    int sum = 0;
    for (int i = 0; i < 3; ++i)
        cells[i] = i;
    for (int i = 0; i < 4; ++i)
        sum += cells[i]; // here
    printf("%d\n", sum);
}
