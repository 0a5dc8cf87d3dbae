// Pipeline: function(sroa),lower-allocations
//
// Evens out an image's contrast, blurs it and finds its edges. The code only says from where to where it needs
// each buffer; the pass finds the place. Try lower-allocations<stack-limit=512>, or move an IRSCOPE_FREE.

#include <irscope/allocations.h>

typedef unsigned char byte;

void to_grey(byte *grey, const byte *rgb, int pixels);
void count_levels(int *histogram, const byte *grey, int pixels);
void make_curve(byte *curve, const int *histogram, int pixels);
void apply_curve(byte *grey, const byte *curve, int pixels);
void make_gaussian(float *weights, int side, float *sum);
void blur_row(float *row, const byte *grey, const float *weights, float sum, int width, int height, int y);
void store_row(byte *blurred, const float *row, int width);
void edge_row(short *slopes, const byte *blurred, int width, int height, int y);
void thin_row(byte *edges, const short *slopes, int width);

int find_edges(byte *edges, const byte *rgb, int width, int height) {
    // As large as the image, whatever that is: the heap.
    byte *grey = IRSCOPE_ALLOCATE(byte, "grey", width, height);
    to_grey(grey, rgb, width * height);

    // Small, and live together: two stack slots.
    int *histogram = IRSCOPE_ALLOCATE(int, "histogram", 256);
    count_levels(histogram, grey, width * height);
    byte *curve = IRSCOPE_ALLOCATE(byte, "curve", 256);
    make_curve(curve, histogram, width * height);
    IRSCOPE_FREE(histogram);
    apply_curve(grey, curve, width * height);
    IRSCOPE_FREE(curve);

    // The weights are too large for the curve's slot, and get the histogram's. A scalar needs no slot.
    float *weights = IRSCOPE_ALLOCATE(float, "weights", 9, 9);
    float *sum = IRSCOPE_ALLOCATE(float, "sum");
    make_gaussian(weights, 9, sum);

    // Rows ask for the stack but vary in size: a pseudostack slot, which all turns of both loops share.
    byte *blurred = IRSCOPE_ALLOCATE(byte, "blurred", width, height);
    for (int y = 0; y < height; ++y) {
        float *row = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, float, "row", width);
        blur_row(row, grey, weights, *sum, width, height, y);
        store_row(blurred + y * width, row, width);
        IRSCOPE_FREE(row);
    }
    IRSCOPE_FREE(sum);
    IRSCOPE_FREE(weights);
    IRSCOPE_FREE(grey);

    for (int y = 0; y < height; ++y) {
        short *slopes = IRSCOPE_ALLOCATE_IN(IRSCOPE_STACK, short, "slopes", width, 2);
        edge_row(slopes, blurred, width, height, y);
        thin_row(edges + y * width, slopes, width);
        IRSCOPE_FREE(slopes);
    }
    IRSCOPE_FREE(blurred);
    return 0;
}
