// Encodes a picture as PNG, decodes it again, and writes both to standard output.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { width = 61, height = 47, bytes = width * height * 3 };

static void paint(unsigned char *pixels) {
    for (int i = 0; i < bytes; ++i)
        pixels[i] = i % 3 * (i / 3 % width) + i * i / 4099;
}

// Unlike the decoder, the encoder makes no indirect calls, so this function cannot be recursive.
static unsigned char *encode(int *size) {
    unsigned char *pixels = malloc(bytes);
    paint(pixels);
    unsigned char *png = stbi_write_png_to_mem(pixels, 0, width, height, 3, size);
    free(pixels);
    return png;
}

int main(void) {
    int size, x, y, channels;
    unsigned char *pixels = malloc(bytes);
    paint(pixels);
    unsigned char *png = encode(&size);
    unsigned char *decoded = stbi_load_from_memory(png, size, &x, &y, &channels, 3);
    const int same = decoded && x == width && y == height && !memcmp(decoded, pixels, bytes);
    free(pixels);
    // A cut file takes the paths that clean up after an error.
    if (!same || stbi_load_from_memory(png, size / 2, &x, &y, &channels, 3))
        return 1;
    fwrite(png, 1, size, stdout);
    fwrite(decoded, 1, bytes, stdout);
    free(png);
    free(decoded);
    return 0;
}
