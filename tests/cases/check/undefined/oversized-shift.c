// Tests `check`: a shift is by 32 bits, on the line that says "here".
#include <stdio.h>

static unsigned mask(int bits) {
    return (1u << bits) - 1; // here
}

int main(void) { printf("%x\n", mask(32)); }
