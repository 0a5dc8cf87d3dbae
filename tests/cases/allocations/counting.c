#include "counting.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { capacity = 256, largestReal = 1 << 24 };

struct Counts counts;
static void *blocks[capacity];
static struct {
    unsigned char *start;
    long bytes;
} buffers[capacity];
static unsigned state;

void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    _Exit(1);
}

void reset(int failAt) {
    CHECK(counts.live == 0);
    counts = (struct Counts){.failAt = failAt};
    memset(buffers, 0, sizeof buffers);
}

static void **find(void *block) {
    for (int i = 0; i < capacity; ++i)
        if (blocks[i] == block)
            return &blocks[i];
    return NULL;
}

void *irscope_malloc(size_t size) {
    counts.lastSize = size;
    if (++counts.mallocs == counts.failAt)
        return NULL;
    ++counts.live;
    // Nothing touches the huge ones.
    return *find(NULL) = malloc(size > largestReal ? 1 : size);
}

void irscope_free(void *block) {
    CHECK(block && find(block));
    *find(block) = NULL;
    ++counts.frees;
    --counts.live;
    free(block);
}

void irscope_allocation_error(const char *name, int code) {
    ++counts.errors;
    counts.name = name;
    counts.code = code;
}

void begin(int id, void *buffer, long bytes) {
    unsigned char *start = buffer;
    CHECK(id < capacity && !buffers[id].start);
    for (int i = 0; i < capacity; ++i)
        CHECK(!buffers[i].start || start + bytes <= buffers[i].start ||
              buffers[i].start + buffers[i].bytes <= start);
    buffers[id].start = memset(start, id, bytes);
    buffers[id].bytes = bytes;
}

void end(int id) {
    const unsigned char *start = buffers[id].start;
    CHECK(!start || (start[0] == id && memcmp(start, start + 1, buffers[id].bytes - 1) == 0));
    buffers[id].start = NULL;
}

void touch(void *buffer, long bytes) {
    memset(buffer, 1, bytes);
}

int onStack(const void *buffer) {
    const char *frame = __builtin_frame_address(0);
    return frame < (const char *)buffer && (const char *)buffer < frame + (1 << 20);
}

int roll(int limit) {
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

void seed(unsigned value) {
    state = value;
}
