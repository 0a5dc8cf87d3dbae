#include <geometry.h>

int main(int argc, char **) { return checksum(geometry::dot(&argc, &argc, 1)); }
