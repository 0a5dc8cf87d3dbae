// Tests the comparison of compilers. Each function has one pass that two versions of clang differ in.
int table[256];

// clang 14 unrolls the vector loop, and 22 does not.
int sum(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}

// clang 22 vectorises a loop with an early exit, and 19 does not.
int find(int wanted) {
    for (int i = 0; i < 256; i++)
        if (table[i] == wanted)
            return i;
    return -1;
}

// In clang 22, loop-idiom makes this a call of strlen.
unsigned long length(const char *text) {
    unsigned long count = 0;
    while (text[count])
        count++;
    return count;
}

// Only the spelling differs.
int increment(int *value) {
    return *value + 1;
}
