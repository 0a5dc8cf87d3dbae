// Type here: the result follows as you type.
template <class T>
T square(T value) {
    return value * value;
}

int sumOfSquares(const int (&values)[3]) {
    int total = 0;
    for (const int value : values)
        total += square(value);
    return total;
}
