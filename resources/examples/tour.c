// Each function shows off a few passes. Choose one, then press Down to walk through its steps.

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

// The inliner brings clamp in, licm hoists gain * gain, and loop-vectorize does four samples at a time.
void amplify(int *restrict samples, int count, int gain) {
    for (int i = 0; i < count; i++)
        samples[i] = clamp(samples[i] * (gain * gain), -32768, 32767);
}

// indvars finds the closed form, and loop-deletion takes the loop away.
int triangle(int n) {
    int sum = 0;
    for (int i = 1; i <= n; i++)
        sum += i;
    return sum;
}

// tailcallelim turns the recursion into a loop.
unsigned gcd(unsigned a, unsigned b) {
    return b == 0 ? a : gcd(b, a % b);
}

// The last simplifycfg turns the switch into a table.
int days_in(int month) {
    switch (month) {
    case 2:
        return 28;
    case 4:
    case 6:
    case 9:
    case 11:
        return 30;
    default:
        return 31;
    }
}
