#include "worker.h"

#include <assert.h>
#include <time.h>

static void *serve(void *argument) {
    worker *background = argument;
    pthread_mutex_lock(&background->mutex);
    while (background->work || !background->closing) {
        if (!background->work) {
            pthread_cond_wait(&background->changed, &background->mutex);
            continue;
        }
        pthread_mutex_unlock(&background->mutex);
        background->work(background->context);
        pthread_mutex_lock(&background->mutex);
        background->work = NULL;
        pthread_cond_broadcast(&background->changed);
    }
    pthread_mutex_unlock(&background->mutex);
    return NULL;
}

void worker_open(worker *background) {
    *background = (worker){.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    background->has_thread = pthread_create(&background->thread, NULL, serve, background) == 0;
}

void worker_start(worker *background, void (*work)(void *context), void *context) {
    pthread_mutex_lock(&background->mutex);
    // The worker runs one function at a time, and has no queue.
    assert(!background->work);
    background->work = work;
    background->context = context;
    pthread_cond_broadcast(&background->changed);
    pthread_mutex_unlock(&background->mutex);
}

bool worker_wait(worker *background, int ms) {
    if (!background->has_thread) {
        if (background->work)
            background->work(background->context);
        background->work = NULL;
        return true;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    const long long nanoseconds = deadline.tv_nsec + ms * 1000000LL;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&background->mutex);
    int timed_out = 0;
    while (background->work && !timed_out)
        timed_out = pthread_cond_timedwait(&background->changed, &background->mutex, &deadline);
    const bool returned = !background->work;
    pthread_mutex_unlock(&background->mutex);
    return returned;
}

void worker_close(worker *background) {
    if (!background->has_thread)
        return;
    pthread_mutex_lock(&background->mutex);
    background->closing = true;
    pthread_cond_broadcast(&background->changed);
    pthread_mutex_unlock(&background->mutex);
    pthread_join(background->thread, NULL);
}
