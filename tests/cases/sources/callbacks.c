// Calls through several levels, and a function that only debug information names once it is inlined.
// callbacks.prof is a sample profile for it.
int printf(const char *, ...);

int scale(int x) {
    if (x > 100)
        printf("large\n");
    return x * 3;
}

static inline __attribute__((always_inline)) int relay(int x) {
    return scale(x) + 1;
}

static int twice(int x) {
    return scale(x) * 2;
}

static int apply(int (*action)(int), int x) {
    return action(x);
}

static int limit = 7;

int run(int count) {
    int total = 0;
    for (int i = 0; i < count; ++i)
        total += relay(i) + apply(twice, i);
    return total > limit ? total : scale(total);
}

int (*choose(int which))(int) {
    return which ? run : scale;
}

int once(int x) {
    return scale(x) - run(2);
}
