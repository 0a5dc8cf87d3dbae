// Tests `check`: passes change how these functions behave only in ways that LLVM IR allows.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Padded { char tag; int value; };
struct Large { char tag; long values[5]; };
struct Node { struct Node *next; int value; };

int counter;
static int calls;
extern int table[];
int other(const struct Padded *);

struct Padded padding(int x) { struct Padded p; p.tag = 1; p.value = x; return p; }
struct Large returned_in_memory(long x) { struct Large l; l.tag = 2; for (int i = 0; i < 5; ++i) l.values[i] = x; return l; }
long passed_in_memory(struct Large l) { l.values[1] = 3; return l.values[0] ^ l.values[1]; }
float nan_payload(float x) { return -(x * 1.0f) * -1.0f; }
int removed_allocation(int x) { int *p = malloc(sizeof *p); if (!p) return -1; *p = x; x = *p; free(p); return x; }
int *kept_allocation(unsigned char n) { int *p = malloc(n * sizeof *p + 4); memset(p, 0, n * sizeof *p + 4); p[0] = n; return p; }
unsigned must_progress(unsigned x) { while (x != 0) x -= 2; return x; }
void printing(const char *s, int c) { printf("start\n"); printf("%s\n", s); printf("%c", c); fprintf(stderr, "end"); printf("%d", c); }
void vectorised(unsigned *a, const unsigned *b, unsigned char n) { for (int i = 0; i < n; ++i) a[i] += b[i]; }
void restricted(unsigned *restrict a, unsigned *restrict b) { *a = 1; *b = 2; *a += 1; }
int typed(int *a, float *b) { *a = 1; *b = 2; return *a; }
unsigned globals(unsigned x) { counter ^= x; return ++calls ^ table[x & 7]; }
unsigned list(const struct Node *n) { unsigned sum = 0; for (; n; n = n->next) sum += n->value; return sum; }
int passes_a_local(int x) { struct Padded p = {1, x}; return other(&p); }
const char *names(int i) { switch (i) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; default: return 0; } }
int compares(const char *s) { return strcmp(s, "ab") == 0 || strlen(s) == 0; }
double square_root(double x) { return sqrt(x * x); }
unsigned __int128 wide(unsigned __int128 x, long double y) { return x * 3 / 7 + (y > 1); }
int calls_back(int (*f)(int), int x) { return f(x) == f(x); }
typedef unsigned Vector __attribute__((vector_size(16)));
Vector vector(Vector a, Vector b) { return __builtin_shufflevector(a, b, 0, 5, 2, 7) * 4; }
