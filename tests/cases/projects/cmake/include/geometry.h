namespace geometry {
int dot(const int *a, const int *b, int count);
}
extern "C" int checksum(int value);
