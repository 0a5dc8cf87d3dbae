// early-cse folds the overflow in grows, after which main returns 1. By then inferattrs has added attributes to
// the lifetime intrinsics, and LLVM's reader resets those.
#include <stdio.h>
static int noise(int x) { int s = 0; for (int i = 0; i < x; i++) s ^= i * 7; return s; }
__attribute__((noinline)) int grows(int x) { return x + 1 > x; }
int main(int argc, char **argv) { printf("%d\n", noise(argc)); return grows(2147483646 + argc); }
