// The function that link-main.c calls in its loop.
int mix(int x) { return x ^ 5; }
