// Edit me. The result follows.
int sum(const int *values) {
    int total = 0;
    for (int i = 0; i < 4; ++i)
        total += values[i] * 3;
    return total;
}
