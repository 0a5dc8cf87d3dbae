// Tests `check`: a loop ends only by overflow, on the line that says "here".
#include <stdio.h>

int main(void) {
    int bits = 0;
    for (int i = 1; i > 0 && bits < 100; i += i) // here
        ++bits;
    printf("%d\n", bits);
}
