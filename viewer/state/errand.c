#include "errand.h"

#include <time.h>

static void *serve(void *argument) {
    errand *runner = argument;
    pthread_mutex_lock(&runner->mutex);
    while (runner->work || !runner->closing) {
        if (!runner->work) {
            pthread_cond_wait(&runner->changed, &runner->mutex);
            continue;
        }
        pthread_mutex_unlock(&runner->mutex);
        runner->work(runner->context);
        pthread_mutex_lock(&runner->mutex);
        runner->work = NULL;
        pthread_cond_broadcast(&runner->changed);
    }
    pthread_mutex_unlock(&runner->mutex);
    return NULL;
}

bool errand_open(errand *runner) {
    *runner = (errand){.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    return pthread_create(&runner->thread, NULL, serve, runner) == 0;
}

void errand_start(errand *runner, void (*work)(void *context), void *context) {
    pthread_mutex_lock(&runner->mutex);
    runner->work = work;
    runner->context = context;
    pthread_cond_broadcast(&runner->changed);
    pthread_mutex_unlock(&runner->mutex);
}

bool errand_wait(errand *runner, int ms) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    const long long nanoseconds = deadline.tv_nsec + ms * 1000000LL;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&runner->mutex);
    int timed_out = 0;
    while (runner->work && !timed_out)
        timed_out = pthread_cond_timedwait(&runner->changed, &runner->mutex, &deadline);
    const bool returned = !runner->work;
    pthread_mutex_unlock(&runner->mutex);
    return returned;
}

void errand_close(errand *runner) {
    pthread_mutex_lock(&runner->mutex);
    runner->closing = true;
    pthread_cond_broadcast(&runner->changed);
    pthread_mutex_unlock(&runner->mutex);
    pthread_join(runner->thread, NULL);
}
