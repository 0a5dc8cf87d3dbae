/// A library that, on being loaded, commits the fault that FAULT names, for a sanitizer to find.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void commit(void) {
    volatile int *volatile number = malloc(sizeof(int));
    *number = INT_MAX;
    if (strcmp(getenv("FAULT"), "heap-buffer-overflow") == 0)
        number[1] = 0;
    else
        *number += 1;
}
