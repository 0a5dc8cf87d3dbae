// Landing pads and inline assembly. It needs no headers, so any target will do.

extern "C" {

int risky(int value);
void release(int *resource);

struct Guard {
    int resource;
    [[gnu::always_inline]] ~Guard() { release(&resource); }
};

int guarded(int value) {
    Guard guard{value};
    try {
        return risky(value) + risky(guard.resource);
    } catch (...) {
        return -1;
    }
}

int fenced(int value) {
    asm volatile("nop\n1:\n\tnop" : "+r"(value));
    return value > 0 ? risky(value) : 0;
}
}
