// A header that is gone when the saved document of kernels.c is opened.
#define FACTOR 3
