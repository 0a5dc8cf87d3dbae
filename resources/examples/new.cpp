// Edit me. The result follows.
template <class T>
T square(T value) {
    return value * value;
}

int norm(const int (&values)[3]) {
    int total = 0;
    for (int value : values)
        total += square(value);
    return total;
}
