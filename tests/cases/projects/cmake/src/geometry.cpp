#include <geometry.h>

int geometry::dot(const int *a, const int *b, int count) {
    int sum = 0;
    for (int i = 0; i < count; ++i)
        sum += a[i] * b[i];
    return sum;
}
