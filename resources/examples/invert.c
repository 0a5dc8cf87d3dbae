// Pipeline: wrap-kernels<kernel=invert>, with the target vulkan
//
// One pixel in, one pixel out. The pass adds the entry point that finds the pixel, and puts `left` in a buffer.

typedef unsigned char uchar4 __attribute__((ext_vector_type(4)));

int left;

uchar4 invert(uchar4 pixel, int x) {
    if (x >= left)
        pixel.rgb = 255 - pixel.rgb;
    return pixel;
}
