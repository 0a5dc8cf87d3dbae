/* Runs a kernel that was compiled for the processor: host GROUPS_X GROUPS_Y GROUPS_Z LOCAL_X BUFFER...
   Workgroups run in turn, with a thread for each invocation. The buffers are files, changed in place. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void invoke(void **buffers);

static void *buffers[16];
static unsigned groups[3], group[3], size;
static _Thread_local unsigned lane;
static pthread_barrier_t meeting;

#define BUILTIN __attribute__((overloadable))
BUILTIN size_t get_local_size(unsigned d) { return d ? 1 : size; }
BUILTIN size_t get_local_id(unsigned d) { return d ? 0 : lane; }
BUILTIN size_t get_group_id(unsigned d) { return group[d]; }
BUILTIN size_t get_global_size(unsigned d) { return groups[d] * get_local_size(d); }
BUILTIN size_t get_global_id(unsigned d) { return group[d] * get_local_size(d) + get_local_id(d); }
BUILTIN void barrier(unsigned flags) { pthread_barrier_wait(&meeting); }

static void *start(void *index) {
    lane = (size_t)index;
    invoke(buffers);
    return 0;
}

int main(int argc, char **argv) {
    for (int d = 0; d < 3; d++)
        groups[d] = atoi(argv[1 + d]);
    size = atoi(argv[4]);
    for (int i = 5; i < argc; i++) {
        int file = open(argv[i], O_RDWR);
        buffers[i - 5] = mmap(0, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    pthread_barrier_init(&meeting, 0, size);
    pthread_t threads[size];
    for (group[2] = 0; group[2] < groups[2]; group[2]++)
        for (group[1] = 0; group[1] < groups[1]; group[1]++)
            for (group[0] = 0; group[0] < groups[0]; group[0]++) {
                for (size_t i = 1; i < size; i++)
                    pthread_create(&threads[i], 0, start, (void *)i);
                start(0);
                for (size_t i = 1; i < size; i++)
                    pthread_join(threads[i], 0);
            }
}
