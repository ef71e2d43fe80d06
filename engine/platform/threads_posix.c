#define _GNU_SOURCE // NOLINT: for sched_getaffinity().
#include "threads.h"

#include "compiler.h"

#include <sched.h>
#include <unistd.h>

static GWI_THREAD_LOCAL unsigned locks_held;

bool gwi_has_threads(void) {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    return false;
#else
    return true;
#endif
}

size_t gwi_processor_count(void) {
#if defined(CPU_COUNT) && !defined(__EMSCRIPTEN__)
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
#else
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
#endif
}

bool gwi_thread_start(gwi_thread *thread, void *(*run)(void *argument), void *argument) {
    return pthread_create(thread, NULL, run, argument) == 0;
}

void gwi_thread_join(gwi_thread thread) {
    pthread_join(thread, NULL);
}

void gwi_thread_yield(void) {
    sched_yield();
}

void gwi_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    pthread_atfork(before, in_parent, in_child);
}

void gwi_mutex_init(gwi_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void gwi_mutex_destroy(gwi_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void gwi_lock(gwi_mutex *mutex) {
    pthread_mutex_lock(mutex);
    locks_held++;
}

bool gwi_try_lock(gwi_mutex *mutex) {
    const bool taken = pthread_mutex_trylock(mutex) == 0;
    locks_held += taken;
    return taken;
}

void gwi_unlock(gwi_mutex *mutex) {
    locks_held--;
    pthread_mutex_unlock(mutex);
}

bool gwi_holds_a_lock(void) {
    return locks_held > 0;
}

void gwi_condition_init(gwi_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void gwi_condition_destroy(gwi_condition *condition) {
    pthread_cond_destroy(condition);
}

void gwi_wait(gwi_condition *condition, gwi_mutex *held) {
    pthread_cond_wait(condition, held);
}

void gwi_wake_one(gwi_condition *condition) {
    pthread_cond_signal(condition);
}

void gwi_wake_all(gwi_condition *condition) {
    pthread_cond_broadcast(condition);
}
