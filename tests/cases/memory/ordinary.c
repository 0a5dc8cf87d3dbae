/* Buffers as plain C has them. */
#include <stdlib.h>
#include <string.h>

void use(void *);
void mark(void);

struct pair {
    int count;
    char text[100];
};

int frame(int n) {
    int scalar = n + 1;
    struct pair both;
    both.count = n;
    both.text[0] = 0;
    {
        char first[100];
        use(first);
    }
    {
        char second[200];
        use(second);
    }
    return scalar + both.count;
}

void arrays(int n) {
    char outer[n];
    use(outer);
    if (n > 1) {
        char inner[n];
        use(inner);
    }
    if (n > 2)
        mark();
}

void *heap(int n) {
    void *aligned;
    char *p = malloc(64);
    char *kept = p;
    if (!p)
        return 0;
    p = calloc(8, 4);
    if (n > 1)
        free(p);
    else
        free(p);
    if (n > 2)
        kept = realloc(kept, n);
    else
        free(kept), kept = 0;
    posix_memalign(&aligned, 64, 128);
    free(aligned);
    return kept;
}
