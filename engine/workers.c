#include "workers.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct loop {
    gwi_work work;
    void *context;
    size_t items;
    atomic_size_t next_item;
    // The workers' lock guards the rest.
    size_t helpers;
    bool seated[GWI_MOST_THREADS]; // The worker numbers in use. The caller has 0.
    gw_status status;
    char message[GWI_MESSAGE_SIZE];
    struct loop *next;
} loop;

struct gwi_workers {
    pthread_mutex_t lock;
    pthread_cond_t work_came, helper_left;
    gwi_errand *first, *last;
    atomic_bool errands_wait;
    loop *loops;
    bool stopping;
    size_t count, started;
    pthread_t threads[];
};

// A helper leaves as soon as an errand waits, so that a long batch does not hold up a short job.
static void run_items(gwi_workers *workers, loop *shared, size_t seat) {
    while (seat == 0 || !atomic_load(&workers->errands_wait)) {
        const size_t item = atomic_fetch_add(&shared->next_item, 1);
        if (item >= shared->items)
            return;
        const gw_status status = shared->work(shared->context, item, seat);
        if (status == GW_OK)
            continue;
        atomic_store(&shared->next_item, shared->items);
        pthread_mutex_lock(&workers->lock);
        if (shared->status == GW_OK) {
            shared->status = status;
            (void)snprintf(shared->message, sizeof shared->message, "%s", gw_error_message());
        }
        pthread_mutex_unlock(&workers->lock);
    }
}

// These two are entered and left with the lock held. They return false if there was nothing to do.

static bool run_errand(gwi_workers *workers) {
    gwi_errand *errand = workers->first;
    if (!errand)
        return false;
    workers->first = errand->next;
    atomic_store(&workers->errands_wait, workers->first != NULL);
    pthread_mutex_unlock(&workers->lock);
    errand->run(errand);
    pthread_mutex_lock(&workers->lock);
    return true;
}

static bool help_loop(gwi_workers *workers) {
    loop *shared = workers->loops;
    while (shared && (shared->helpers + 1 >= workers->count ||
                      atomic_load(&shared->next_item) >= shared->items))
        shared = shared->next;
    if (!shared)
        return false;
    size_t seat = 1;
    while (shared->seated[seat])
        seat++;
    shared->seated[seat] = true;
    shared->helpers++;
    pthread_mutex_unlock(&workers->lock);
    run_items(workers, shared, seat);
    pthread_mutex_lock(&workers->lock);
    shared->seated[seat] = false;
    if (--shared->helpers == 0)
        pthread_cond_broadcast(&workers->helper_left);
    return true;
}

static void *serve(void *argument) {
    gwi_workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping || workers->first)
        if (!run_errand(workers) && !help_loop(workers))
            pthread_cond_wait(&workers->work_came, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

gw_status gwi_workers_start(gwi_heap *heap, size_t count, gwi_workers **result) {
    gwi_workers *workers = gwi_alloc_zeroed(heap, 1, sizeof *workers + count * sizeof(pthread_t));
    *result = workers;
    if (!workers)
        return GW_OUT_OF_MEMORY;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->work_came, NULL);
    pthread_cond_init(&workers->helper_left, NULL);
    workers->count = count;
    for (; workers->started < count; workers->started++)
        if (pthread_create(&workers->threads[workers->started], NULL, serve, workers) != 0)
            return gwi_fail(GW_OUT_OF_MEMORY, "the system refused thread %zu of %zu",
                            workers->started + 1, count);
    return GW_OK;
}

void gwi_workers_stop(gwi_workers *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->work_came);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->started; i++)
        pthread_join(workers->threads[i], NULL);
}

void gwi_workers_free(gwi_workers *workers) {
    if (!workers)
        return;
    pthread_cond_destroy(&workers->helper_left);
    pthread_cond_destroy(&workers->work_came);
    pthread_mutex_destroy(&workers->lock);
    gwi_free(workers);
}

bool gwi_workers_queue(gwi_workers *workers, gwi_errand *errand) {
    errand->next = NULL;
    pthread_mutex_lock(&workers->lock);
    const bool open = !workers->stopping;
    if (open) {
        *(workers->first ? &workers->last->next : &workers->first) = errand;
        workers->last = errand;
        atomic_store(&workers->errands_wait, true);
    }
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->work_came);
    return open;
}

gw_status gwi_workers_loop(gwi_workers *workers, size_t items, gwi_work work, void *context) {
    if (items <= 1)
        return items ? work(context, 0, 0) : GW_OK;
    loop shared = {.work = work, .context = context, .items = items};
    pthread_mutex_lock(&workers->lock);
    shared.next = workers->loops;
    workers->loops = &shared;
    pthread_mutex_unlock(&workers->lock);
    if (workers->count > 1)
        pthread_cond_broadcast(&workers->work_came);

    run_items(workers, &shared, 0);

    pthread_mutex_lock(&workers->lock);
    while (shared.helpers)
        pthread_cond_wait(&workers->helper_left, &workers->lock);
    loop **link = &workers->loops;
    while (*link != &shared)
        link = &(*link)->next;
    *link = shared.next;
    pthread_mutex_unlock(&workers->lock);
    return shared.status == GW_OK ? GW_OK : gwi_fail(shared.status, "%s", shared.message);
}
