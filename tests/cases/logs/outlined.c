// At -Oz for AArch64, the machine outliner takes the stores out of f and g.
volatile int a, b, c, d;
int f(int x) { a = 1; b = 2; c = 3; d = 4; return x + 1; }
int g(int x) { a = 1; b = 2; c = 3; d = 4; return x * 5; }
int h(int x) { a = 1; b = 2; c = 3; d = 4; return x ^ 9; }
