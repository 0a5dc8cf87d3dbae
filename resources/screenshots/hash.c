// Change anything: the rest follows.
#include <stdint.h>

static uint32_t mix(uint32_t h,
                    uint32_t word) {
    return (h ^ word) * 16777619;
}

uint32_t hash(const uint32_t *words,
              long count) {
    uint32_t h = 2166136261;
    for (long i = 0; i < count; ++i)
        h = mix(h, words[i]);
    return h;
}
