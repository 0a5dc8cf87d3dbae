// Functions with buffers, and what each must do. The program runs the case that its argument names.
#include "counting.h"

#include <stdint.h>
#include <string.h>

#define SUBJECT static __attribute__((noinline))

SUBJECT int aroundTheLimit(void) {
    char *small = IRSCOPE_ALLOCATE(char, "small", 128, 128);
    begin(1, small, 16384);
    CHECK(onStack(small) && (uintptr_t)small % 16 == 0 && counts.mallocs == 0);
    char *large = IRSCOPE_ALLOCATE(char, "large", 16385);
    begin(2, large, 16385);
    CHECK(!onStack(large) && counts.mallocs == 1 && counts.lastSize == 16385 + 3);
    char *registers = IRSCOPE_ALLOCATE_IN(IRSCOPE_REGISTER, char, "registers", 50000);
    begin(3, registers, 50000);
    double *scalar = IRSCOPE_ALLOCATE_IN(IRSCOPE_HEAP, double, "scalar");
    begin(4, scalar, 8);
    CHECK(onStack(registers) && onStack(scalar) && counts.mallocs == 1);
    IRSCOPE_FREE(large);
    CHECK(counts.frees == 1);
    return 0;
}

static void limit(void) {
    CHECK(aroundTheLimit() == 0);
}

SUBJECT int padded(int n) {
    double *heap = IRSCOPE_ALLOCATE(double, "heap", n);
    CHECK(counts.lastSize == 8 * n + 24ULL);
    touch(heap, 8 * n + 24);
    void *vectors = irscope_allocate_marker("vectors", IRSCOPE_HEAP, 16, 4, 1, n);
    CHECK(counts.lastSize == 16 * n + 12ULL);
    touch(vectors, 16 * n + 12);
    short *pseudo = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, short, "pseudo", n);
    touch(pseudo, 2 * n + 6);
    CHECK(onStack(pseudo) == (2 * n + 6 <= 16384));
    CHECK(onStack(pseudo) || counts.lastSize == 2 * n + 6ULL);
    return 0;
}

static void padding(void) {
    CHECK(padded(0) == 0 && padded(5) == 0 && padded(8189) == 0 && padded(8190) == 0);
}

SUBJECT int sized(int stack, uint64_t element, int a, int64_t b, int64_t c) {
    touch(IRSCOPE_ALLOCATE_IN(IRSCOPE_HEAP, char, "earlier", 10), 10);
    if (stack)
        touch(irscope_allocate_marker("sized", IRSCOPE_STACK, element, 1, 1, a, b, c), 1);
    else
        touch(irscope_allocate_marker("sized", IRSCOPE_AUTO, element, 1, 1, a, b, c), 1);
    return 0;
}

static void sizesUpTo(uint64_t most) {
    static const int64_t values[] = {
        INT64_MIN,       -1,        0,        1, 2, 3, 65536, INT32_MAX, 1LL << 31, 1LL << 32,
        (1LL << 32) + 1, 1LL << 62, INT64_MAX};
    enum { count = sizeof values / sizeof *values };
    for (int i = 0; i < 2 * count * count * count * count; ++i) {
        const uint64_t element = values[i / 2 % count];
        const int64_t extents[] = {(int)values[i / 2 / count % count], values[i / 2 / count / count % count],
                                   values[i / 2 / count / count / count]};
        unsigned _BitInt(256) bytes = element;
        for (int k = 0; k < 3; ++k)
            bytes *= extents[k] < 0 ? 0 : extents[k];
        reset(0);
        const int result = sized(i % 2, element, extents[0], extents[1], extents[2]);
        if (bytes > most)
            CHECK(result == -5 && counts.errors == 1 && counts.code == -5 && !strcmp(counts.name, "sized") &&
                  counts.mallocs == 1);
        else
            CHECK(result == 0 &&
                  (i % 2 && bytes + 3 <= 16384 ? counts.mallocs == 1 : counts.lastSize == bytes + 3));
    }
}

static void sizes(void) {
    sizesUpTo(INT32_MAX);
}

static void largeSizes(void) {
    sizesUpTo(INT64_MAX);
}

SUBJECT int unsignedExtent(size_t n) {
    return !IRSCOPE_ALLOCATE(char, "unsigned", n);
}

SUBJECT int wideExtent(__int128_t n) {
    return !IRSCOPE_ALLOCATE(char, "wide", n);
}

SUBJECT int constantInAVariable(void) {
    size_t n = 100;
    return onStack(IRSCOPE_ALLOCATE_IN(IRSCOPE_REGISTER, char, "constant", n));
}

static void hugeExtents(void) {
    CHECK(unsignedExtent(1ULL << 63) == -5 && unsignedExtent(SIZE_MAX) == -5);
    CHECK(wideExtent(((__int128_t)1 << 64) + 1) == -5 && counts.mallocs == 0);
    CHECK(wideExtent(5 - ((__int128_t)1 << 64)) == 0 && counts.lastSize == 3);
    CHECK(unsignedExtent(5) == 0 && counts.lastSize == 5 + 3 && constantInAVariable());
}

typedef float Vector __attribute__((vector_size(32), aligned(32)));
typedef struct {
    _Alignas(4096) char bytes[4096];
} Page;
typedef int Spaced __attribute__((aligned(32)));

/// The volatile copy keeps the optimiser from answering with the alignment that it assumes.
#define CHECK_ALIGNED(type, placement, ...)                                                                  \
    do {                                                                                                     \
        void *buffer = IRSCOPE_ALLOCATE_IN(placement, type, #type __VA_OPT__(, ) __VA_ARGS__);               \
        volatile uintptr_t address = (uintptr_t)buffer;                                                      \
        CHECK(address % __alignof__(type) == 0);                                                             \
        touch(buffer, sizeof(type) __VA_OPT__(*(__VA_ARGS__)));                                              \
        IRSCOPE_FREE(buffer);                                                                                \
    } while (0)
#define IN_EVERY_PLACEMENT(type)                                                                             \
    SUBJECT int aligned##type(int n) {                                                                       \
        CHECK_ALIGNED(type, IRSCOPE_AUTO);                                                                   \
        CHECK_ALIGNED(type, IRSCOPE_AUTO, 2);                                                                \
        CHECK_ALIGNED(type, IRSCOPE_HEAP, n);                                                                \
        CHECK_ALIGNED(char, IRSCOPE_STACK, 4 * n * sizeof(type)); /* Its memory is used again. */            \
        CHECK_ALIGNED(type, IRSCOPE_STACK, n);                                                               \
        return 0;                                                                                            \
    }
IN_EVERY_PLACEMENT(Vector)
IN_EVERY_PLACEMENT(Page)
IN_EVERY_PLACEMENT(Spaced)

static void alignment(void) {
    for (int n = 1; n < 3000; n = 2 * n + 1)
        CHECK(alignedVector(n) == 0 && alignedPage(1 + n % 7) == 0 && alignedSpaced(n) == 0);
    reset(1);
    CHECK(alignedPage(1) == -11);
}

SUBJECT int conditional(int wanted, unsigned n) {
    int *heap = IRSCOPE_ALLOCATE_IF(wanted, IRSCOPE_HEAP, int, "heap", n);
    int *pseudo = IRSCOPE_ALLOCATE_IF(wanted, IRSCOPE_STACK, int, "pseudo", n);
    int *never = IRSCOPE_ALLOCATE_IF(0, IRSCOPE_HEAP, int, "never", 7);
    CHECK(!never && (wanted ? heap && pseudo : !heap && !pseudo));
    IRSCOPE_FREE(heap);
    IRSCOPE_FREE(never);
    return 0;
}

static void condition(void) {
    CHECK(conditional(0, 10000) == 0 && conditional(0, UINT32_MAX) == 0);
    CHECK(counts.mallocs == 0 && counts.frees == 0 && counts.errors == 0);
    CHECK(conditional(256, 10000) == 0 && counts.mallocs == 2);
    CHECK(conditional(1, UINT32_MAX) == -5);
    reset(1);
    CHECK(sized(0, 1, 1, 1, 1) == -11);
    reset(2);
    CHECK(conditional(1, 10000) == -11);
}

SUBJECT int empty(int n) {
    IRSCOPE_FREE(IRSCOPE_ALLOCATE(int, "variable", n));
    IRSCOPE_FREE(IRSCOPE_ALLOCATE_IN(IRSCOPE_HEAP, int, "constant", -3));
    return 0;
}

static void nullForNothing(void) {
    for (int n = 1; n <= 2; ++n) {
        reset(n);
        CHECK(empty(0) == 0 && counts.errors == 0 && counts.frees == 1);
    }
}

static int otherFrees;
static void otherFree(void *block) {
    ++otherFrees;
    irscope_free(block);
}
static void (*volatile deleter)(void *) = otherFree;

SUBJECT int everyKind(int n) {
    float *first = IRSCOPE_ALLOCATE(float, "first", n);
    char *adopted = IRSCOPE_ADOPT("adopted", (char *)irscope_malloc(5), deleter);
    IRSCOPE_ADOPT_IF(n < 0, "absent", (char *)0, otherFree);
    for (int i = 1; i <= 3; ++i) {
        char *row = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, char, "row", n, i, 100);
        char *turn = IRSCOPE_ALLOCATE(char, "turn", i);
        touch(row, n * i * 100);
        touch(turn, i);
        if (i == 2)
            IRSCOPE_FREE(first);
        IRSCOPE_FREE(turn);
        IRSCOPE_FREE(row);
    }
    touch(IRSCOPE_ALLOCATE(char, "last", n), n);
    touch(adopted, 5);
    return 0;
}

static void failures(void) {
    static const char *const names[] = {"first", "adopted", "turn", "row", "turn", "row", "turn", "last"};
    for (int n = 1; n <= 8; ++n) {
        reset(n);
        otherFrees = 0;
        CHECK(everyKind(100) == -11 && counts.errors == 1 && counts.code == -11);
        CHECK(!strcmp(counts.name, names[n - 1]) && counts.frees == n - 1 && otherFrees == (n > 2));
    }
    reset(9);
    CHECK(everyKind(100) == 0 && counts.frees == 8);
}

SUBJECT int growing(int turns, int turnsPerByte) {
    uintptr_t lowest = UINTPTR_MAX, highest = 0;
    for (int i = 0; i < turns; ++i) {
        char *row = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, char, "row", 1 + i / turnsPerByte);
        row[i / turnsPerByte] = 1;
        CHECK(counts.live <= 1);
        if (onStack(row)) {
            lowest = (uintptr_t)row < lowest ? (uintptr_t)row : lowest;
            highest = (uintptr_t)row > highest ? (uintptr_t)row : highest;
        }
        IRSCOPE_FREE(row);
    }
    // Each of the 178 steps is rounded up, and gets red zones from AddressSanitizer.
    CHECK(highest > lowest && highest - lowest < 16384 + 178 * 128);
    return 0;
}

static void pseudostack(void) {
    // The sizes 4 to 180 take 16,284 bytes. All the others, up to 10,003, take one heap block each.
    CHECK(growing(1000000, 100) == 0 && counts.mallocs == 10000 - 177);
}

SUBJECT int besideArrays(int n) {
    for (int i = 0; i < 4; ++i) {
        char array[n * (i + 1)];
        begin(1, array, sizeof array);
        char *row = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, char, "row", n);
        begin(2, row, n);
        end(1);
        end(2);
        IRSCOPE_FREE(row);
    }
    return 0;
}

static void variableLengthArrays(void) {
    CHECK(besideArrays(200) == 0);
}

int main(int count, char **arguments) {
#define CASE(name)                                                                                           \
    if (count == 2 && !strcmp(arguments[1], #name))                                                          \
    return name(), reset(0), 0
    CASE(limit);
    CASE(padding);
    CASE(sizes);
    CASE(largeSizes);
    CASE(hugeExtents);
    CASE(alignment);
    CASE(condition);
    CASE(nullForNothing);
    CASE(failures);
    CASE(pseudostack);
    CASE(variableLengthArrays);
    return 2;
}
