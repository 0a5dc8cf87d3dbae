// Tests `check` on a well-defined program of 100 lines with arguments and standard input. It is also the
// benchmark's program. It prints the commonest words of its input.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Entry {
    char *word;
    unsigned count;
    struct Entry *next;
};

enum { bucketCount = 64, longestWord = 31 };

static struct Entry *buckets[bucketCount];
static size_t entryCount;

static unsigned hashOf(const char *word) {
    unsigned hash = 2166136261u;
    for (; *word; ++word)
        hash = (hash ^ (unsigned char)*word) * 16777619u;
    return hash;
}

static void add(const char *word) {
    struct Entry **place = &buckets[hashOf(word) % bucketCount];
    for (; *place; place = &(*place)->next)
        if (strcmp((*place)->word, word) == 0) {
            ++(*place)->count;
            return;
        }
    struct Entry *entry = malloc(sizeof *entry);
    entry->word = malloc(strlen(word) + 1);
    strcpy(entry->word, word);
    entry->count = 1;
    entry->next = NULL;
    *place = entry;
    ++entryCount;
}

static void readWords(FILE *file) {
    char word[longestWord + 1];
    size_t length = 0;
    for (int c = 0; c != EOF;) {
        c = fgetc(file);
        if (c != EOF && isalpha(c)) {
            if (length < longestWord)
                word[length++] = (char)tolower(c);
        } else if (length > 0) {
            word[length] = 0;
            add(word);
            length = 0;
        }
    }
}

static int byCount(const void *first, const void *second) {
    const struct Entry *a = *(struct Entry *const *)first;
    const struct Entry *b = *(struct Entry *const *)second;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return strcmp(a->word, b->word);
}

static struct Entry **sorted(void) {
    struct Entry **all = calloc(entryCount + 1, sizeof *all);
    size_t count = 0;
    for (int i = 0; i < bucketCount; ++i)
        for (struct Entry *entry = buckets[i]; entry; entry = entry->next)
            all[count++] = entry;
    qsort(all, count, sizeof *all, byCount);
    return all;
}

int main(int argc, char **argv) {
    const int shown = argc > 1 ? atoi(argv[1]) : 3;
    FILE *file = argc > 2 ? fopen(argv[2], "r") : stdin;
    if (!file) {
        perror(argv[2]);
        return 1;
    }
    readWords(file);
    struct Entry **all = sorted();
    double total = 0;
    for (size_t i = 0; i < entryCount; ++i)
        total += all[i]->count;
    for (int i = 0; i < shown && all[i]; ++i)
        printf("%-12s %u %.2f\n", all[i]->word, all[i]->count, all[i]->count / total);
    for (size_t i = 0; i < entryCount; ++i) {
        free(all[i]->word);
        free(all[i]);
    }
    free(all);
#ifdef OVERFLOWS
    const int largest = 2147483646 + argc;
    printf("%d\n", largest + 1 > largest);
#endif
    return 0;
}
