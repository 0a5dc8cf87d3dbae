/// A counting allocator in place of the weak one, and a record of the live buffers that finds any overlap.
#pragma once

#include <irscope/allocations.h>

#ifdef __cplusplus
extern "C" {
#endif

struct Counts {
    int mallocs, frees, live, errors, code;
    int failAt; ///< The call of the allocator that gives null, from 1.
    unsigned long long lastSize;
    const char *name;
};
extern struct Counts counts;

/// Checks that nothing has leaked, and starts anew.
void reset(int failAt);

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
void fail(const char *file, int line, const char *what);

/// Fills a buffer, which must overlap no other that has begun and not ended.
void begin(int id, void *buffer, long bytes);
/// Checks that the bytes are still there. Does nothing if the buffer has ended.
void end(int id);
/// Writes every byte.
void touch(void *buffer, long bytes);
int onStack(const void *buffer);
/// A seeded number below the limit.
int roll(int limit);
void seed(unsigned value);

#ifdef __cplusplus
}
#endif
