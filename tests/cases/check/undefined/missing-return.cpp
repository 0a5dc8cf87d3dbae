// Tests `check`: a function ends without a result, on the line that says "here".
#include <cstdio>

__attribute__((noinline)) int sign(int x) {
    if (x > 0) // here
        return 1;
}

int main(int argc, char **) { std::printf("%d\n", sign(-argc)); }
