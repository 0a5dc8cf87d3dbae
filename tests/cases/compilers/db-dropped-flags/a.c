// By its database this is for AArch64, `size` gives 5 and `mode` gives 1.
struct S { char c; int i; };
int size(void) { return sizeof(struct S); }
int mode(void) {
#ifdef FAST
    return 1;
#else
    return 0;
#endif
}
