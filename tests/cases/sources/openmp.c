// Parallel regions, one of them without effect, and calls to the OpenMP runtime that can be merged.
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_in_parallel(void);

static int square(int x) {
    return x * x;
}

int sum(const int *values, int count) {
    int total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < count; ++i)
        total += square(values[i]);
    return total;
}

void idle(void) {
#pragma omp parallel
    square(3);
}

int share(int count) {
    return omp_in_parallel() ? count / omp_get_num_threads() + count % omp_get_num_threads() : omp_get_thread_num();
}
