// With link-parts.c, a program that exits with 0. Only link-time optimisation vectorises its loop.
int mix(int x);
int values[256];

int main(int argc, char **argv) {
    int sum = 0;
    for (int i = 0; i < 256; i++)
        values[i] = argc;
#pragma nounroll // Else slp-vectorizer would vectorise it too.
    for (int i = 0; i < 100 * argc; i++)
        sum += mix(values[i]);
    return sum != 400;
}
