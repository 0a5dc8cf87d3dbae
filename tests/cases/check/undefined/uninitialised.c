// Tests `check`: a variable is read before it is set, on the line that says "here".
#include <stdio.h>

int main(int argc, char **argv) {
    int x;
    if (argc > 5)
        x = 3;
    if (x == 3) // here
        puts("three");
    else
        puts("something else");
}
