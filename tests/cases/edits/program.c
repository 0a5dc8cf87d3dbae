// Prints a checksum. It has nested loops, loops to unswitch and unroll, recursion, an indirect call and inlining.
int printf(const char *, ...);

struct Cell {
    unsigned weight;
    struct Cell *next;
};

static unsigned calls;
volatile unsigned seed = 7;

static unsigned mix(unsigned a, unsigned b) {
    return (a ^ 1000003) * 31 + b;
}

static unsigned odd(unsigned n);

static unsigned even(unsigned n) {
    ++calls;
    return n == 0 ? 1 : mix(odd(n - 1), n);
}

static unsigned odd(unsigned n) {
    return n == 0 ? 2 : even(n - 1) * 3;
}

unsigned walk(const struct Cell *cell, unsigned (*combine)(unsigned, unsigned)) {
    unsigned sum = 0;
    for (; cell; cell = cell->next)
        sum = combine(sum, cell->weight);
    return sum;
}

unsigned grid(unsigned *restrict out, const unsigned *restrict in, unsigned n, int flip) {
    unsigned sum = 0;
    for (unsigned i = 0; i < n; ++i)
        for (unsigned j = 0; j < 3; ++j) {
            out[i] = flip ? in[i] + j : in[j] ^ 1000003;
            sum += out[i];
        }
    return sum;
}

int main(void) {
    unsigned in[8];
    unsigned out[8];
    for (unsigned i = 0; i < 8; ++i)
        in[i] = mix(i, seed);
    struct Cell last = {seed, 0};
    struct Cell first = {in[3], &last};
    const unsigned a = grid(out, in, seed, 0);
    const unsigned b = grid(in, out, seed, 1);
    const unsigned c = even(seed);
    printf("%u %u %u %u %u\n", a, b, c, walk(&first, mix), calls);
    return 0;
}
