// Extents of the kinds that C++ can cast to an integer. Each must compile, be evaluated once and keep its
// value.
#include "counting.h"

enum class Small { Five = 5 };
enum class Large : unsigned long long { Five = 5, Huge = 1ULL << 63 };
struct Explicit {
    explicit operator __INT64_TYPE__() const { return 5; }
};
struct Implicit {
    unsigned long long value;
    operator unsigned long long() const { return value; }
};

template <class T>
__attribute__((noinline)) int allocate(T extent) {
    return !IRSCOPE_ALLOCATE_IN(IRSCOPE_HEAP, char, "varying", extent);
}

template <class T>
bool isFive(T extent) {
    reset(0);
    return allocate(extent) == 0 && counts.lastSize == 5 + 3;
}

int main() {
    CHECK(isFive(Small::Five) && isFive(Large::Five) && isFive(Explicit()) && isFive(Implicit{5}));
    CHECK(isFive(5) && isFive(5UL) && isFive(5.5) && isFive((__int128_t)5) && isFive((__uint128_t)5));
    CHECK(allocate(Large::Huge) == -5 && allocate(Implicit{~0ULL}) == -5 && allocate(~0ULL) == -5);
    CHECK(allocate(((__int128_t)1 << 64) + 1) == -5 && allocate(~(__uint128_t)0) == -5);
    CHECK(allocate(-1) == 0 && allocate(5 - ((__int128_t)1 << 64)) == 0 && counts.lastSize == 3);

    // The register placement takes only constants.
    unsigned long long variable = 2;
    CHECK(onStack(IRSCOPE_ALLOCATE_IN(IRSCOPE_REGISTER, char, "constant", Small::Five, Large::Five,
                                      sizeof(int), (__int128_t)2, variable)));

    struct {
        unsigned bits : 3;
    } field = {5};
    int calls = 0;
    IRSCOPE_ALLOCATE(char, "lambda", field.bits, [&] { return ++calls; }());
    CHECK(calls == 1 && counts.lastSize == 5 + 3);
}
