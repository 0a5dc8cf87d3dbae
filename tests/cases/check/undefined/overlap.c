// Tests `check`: memcpy's regions overlap, on the line that says "here".
#include <stdio.h>
#include <string.h>

int main(void) {
    char text[32] = "abcdefghijklmnopqrstuvwxyz";
    memcpy(text + 1, text, 20); // here
    puts(text);
}
