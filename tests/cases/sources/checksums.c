// Checks two checksums against their known values, and exits with 0 if both are right.
#include <stdio.h>
#include <string.h>

static unsigned adler32(const unsigned char *bytes, size_t count) {
    unsigned low = 1, high = 0;
    for (size_t i = 0; i < count; ++i) {
        low = (low + bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

static unsigned crc32(const unsigned char *bytes, size_t count) {
    unsigned crc = 0xFFFFFFFF;
    for (size_t i = 0; i < count; ++i) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; ++bit)
            crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
    }
    return ~crc;
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "123456789";
    const unsigned adler = adler32((const unsigned char *)text, strlen(text));
    const unsigned crc = crc32((const unsigned char *)text, strlen(text));
    printf("%08x %08x\n", adler, crc);
    return adler != 0x091E01DE || crc != 0xCBF43926;
}
