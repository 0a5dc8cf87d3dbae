// Tests `check`: a signed addition overflows, on the line that says "here".
#include <limits.h>
#include <stdio.h>

int grows(int x) {
    return x + 1 > x; // here
}

int main(void) { printf("%d\n", grows(INT_MAX)); }
