// Templates, exceptions, virtual calls, atomics, vectors, a switch table and a computed goto, in few lines.
struct Shape {
    virtual ~Shape() {}
    virtual float area() const = 0;
};

struct Square : Shape {
    explicit Square(float side) : side(side) {}
    float area() const override { return side * side; }
    float side;
};

void report(const char *what, float value);
static int calls;
static const char *const names[] = {"small", "middling", "large"};

template <class T>
static T sum(const T *values, int count, int unused) {
    T total = 0;
    for (int i = 0; i < count; ++i)
        total += values[i];
    return total;
}

__attribute__((noinline)) static int first(const int *values, int unused) {
    return *values * 3;
}

int total(const int *values, int count) {
    __atomic_fetch_add(&calls, 1, __ATOMIC_SEQ_CST);
    return sum(values, count, 7) + first(values, count) + first(values + 1, count);
}

float measure(float side, int size) {
    Square square(side);
    const Shape &shape = square;
    try {
        report(names[size], shape.area());
    } catch (int code) {
        return code;
    }
    return 0;
}

int weight(int kind) {
    switch (kind) {
    case 0: return 5;
    case 1: return 11;
    case 2: return 2;
    case 3: return 40;
    default: return -1;
    }
}

int interpret(const unsigned char *code) {
    static void *const targets[] = {&&add, &&twice, &&stop};
    int value = 0;
    goto *targets[*code++];
add:
    ++value;
    goto *targets[*code++];
twice:
    value *= 2;
    goto *targets[*code++];
stop:
    return value;
}
