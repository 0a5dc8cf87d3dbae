// Work for the passes that move, merge and copy blocks. It needs no headers, so any target will do.

void report(int code);
int weigh(int *values, int count);
extern int total;

// block-placement moves the unlikely call out of the loop.
int checked_sum(const int *values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        if (__builtin_expect(values[i] < 0, 0))
            report(i);
        sum += values[i];
    }
    return sum;
}

// A jump table, whose cases end alike for branch-folder.
int dispatch(int kind, int value) {
    switch (kind) {
    case 0:
        report(value);
        return value + 1;
    case 1:
        total = value * 3;
        report(7);
        report(8);
        break;
    case 2:
        total += value;
        report(9);
        report(8);
        break;
    case 3:
        return value ^ total;
    case 4:
        report(value - 4);
        break;
    }
    return total;
}

// A stack frame and a constant pool.
float scaled(int seed, float factor) {
    int values[8];
    for (int i = 0; i < 8; i++)
        values[i] = seed * i;
    return (float)weigh(values, 8) * factor + 1.7f;
}

// tailduplication copies the return into both arms.
int pick(int *slot, int which) {
    int result;
    if (which > 3) {
        result = slot[1] / which;
        slot[2] = which;
    } else {
        result = slot[3] * which;
        slot[4] = 1;
        slot[7] = result;
    }
    return result;
}
