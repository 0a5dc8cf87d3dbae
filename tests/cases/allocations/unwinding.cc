// Exceptions that pass through functions with buffers, from each call in turn.
#include "counting.h"

namespace {

int callsLeft;
int destroyed;

struct Local {
    ~Local() { ++destroyed; }
};

[[gnu::noinline]] void mayThrow() {
    if (--callsLeft == 0)
        throw 7;
}

[[gnu::noinline]] void withoutHandlers(int n) {
    mayThrow();
    char *heap = IRSCOPE_ALLOCATE(char, "heap", n);
    mayThrow();
    char *pseudo = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, char, "pseudo", n);
    IRSCOPE_ADOPT("adopted", irscope_malloc(1), irscope_free);
    mayThrow();
    IRSCOPE_FREE(heap);
    IRSCOPE_FREE(pseudo);
    mayThrow();
}

[[gnu::noinline]] void withDestructor(int n) {
    IRSCOPE_ALLOCATE(char, "before", n);
    mayThrow();
    const Local local;
    IRSCOPE_ALLOCATE(char, "after", n);
    mayThrow();
}

[[gnu::noinline]] void catchingSomethingElse(int n) {
    IRSCOPE_ALLOCATE(char, "heap", n);
    try {
        mayThrow();
    } catch (float) {
        CHECK(false);
    }
}

[[gnu::noinline]] void catchingAndThrowingOn(int n) {
    char *heap = IRSCOPE_ALLOCATE(char, "heap", n);
    try {
        mayThrow();
    } catch (int) {
        CHECK(counts.live == 1);
        touch(heap, n);
        throw;
    }
    IRSCOPE_FREE(heap);
}

} // namespace

int main() {
    int caught = 0;
    void (*const subjects[])(int) = {withoutHandlers, withDestructor, catchingSomethingElse,
                                     catchingAndThrowingOn};
    for (const auto subject : subjects) {
        for (int call = 1; call <= 5; ++call) {
            callsLeft = call;
            try {
                subject(20000);
            } catch (int) {
                ++caught;
            }
            reset(0);
        }
    }
    CHECK(caught == 4 + 2 + 1 + 1 && destroyed == 4);
}
