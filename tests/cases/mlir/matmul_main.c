// Calls the function of matmul.mlir, and prints the product.
#include <stdint.h>
#include <stdio.h>

struct Matrix {
    float *allocated, *aligned;
    int64_t offset, sizes[2], strides[2];
};

void _mlir_ciface_matmul(struct Matrix *, struct Matrix *, struct Matrix *);

int main(void) {
    float a[] = {1, 2, 3, 4, 5, 6}, b[] = {7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18};
    float c[] = {9, 9, 9, 9, 9, 9, 9, 9};
    _mlir_ciface_matmul(&(struct Matrix){a, a, 0, {2, 3}, {3, 1}}, &(struct Matrix){b, b, 0, {3, 4}, {4, 1}},
                        &(struct Matrix){c, c, 0, {2, 4}, {4, 1}});
    for (int i = 0; i < 8; ++i)
        printf("%g ", c[i]);
}
