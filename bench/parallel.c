#include "bench/parallel.h"

#include "bench/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct shared_loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
} shared_loop;

static void *take_indexes(void *argument) {
    shared_loop *loop = argument;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, index);
    return NULL;
}

void run_in_parallel(size_t threads, size_t count, void (*work)(void *context, size_t index),
                     void *context) {
    shared_loop loop = {.count = count, .work = work, .context = context};
    pthread_t *others = allocate(threads, sizeof *others);
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&others[started], NULL, take_indexes, &loop) == 0)
        started++;
    take_indexes(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
    free(others);
}
