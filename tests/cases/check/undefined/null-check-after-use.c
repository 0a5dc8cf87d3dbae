// Tests `check`: a pointer is used before it is checked, on the line that says "here".
#include <stdio.h>

__attribute__((noinline)) int length(int *p) {
    int first = *p; // here
    if (!p)
        return -1;
    return 1;
}

int main(int argc, char **argv) { printf("%d\n", length(argc > 5 ? &argc : 0)); }
