// Tests `check`: a division is by zero, on the line that says "here".
#include <stdio.h>

static int ratio(int x) {
    return x / x; // here
}

int main(int argc, char **argv) { printf("%d\n", ratio(argc - 1)); }
