// Tests `check`: an index is one too large, on the line that says "here".
#include <stdio.h>

static int table[4] = {1, 2, 3, 4};

int has(int value) {
    for (int i = 0; i <= 4; ++i)
        if (table[i] == value) // here
            return 1;
    return 0;
}

int main(void) { printf("%d\n", has(99)); }
