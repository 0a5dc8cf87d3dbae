// Tests `check`: a double is too large for an int, on the line that says "here".
#include <stdio.h>

static int rounded(double x) {
    return (int)(x + 0.5); // here
}

int main(void) { printf("%d\n", rounded(1e20)); }
