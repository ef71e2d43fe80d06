// Threads, mutexes and condition variables.
#ifndef GWI_PLATFORM_THREADS_H
#define GWI_PLATFORM_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
typedef struct gwi_thread {
    uintptr_t handle;
    void *(*run)(void *argument);
    void *argument;
} gwi_thread;

// These stand for an SRWLOCK and a CONDITION_VARIABLE, which keeps windows.h out of this header.
typedef struct gwi_mutex {
    void *state;
} gwi_mutex;
typedef struct gwi_condition {
    void *state;
} gwi_condition;

#define GWI_MUTEX_INITIALISER {NULL}
#define GWI_CONDITION_INITIALISER {NULL}
#else
#include <pthread.h>

typedef pthread_t gwi_thread;
typedef pthread_mutex_t gwi_mutex;
typedef pthread_cond_t gwi_condition;

#define GWI_MUTEX_INITIALISER PTHREAD_MUTEX_INITIALIZER
#define GWI_CONDITION_INITIALISER PTHREAD_COND_INITIALIZER
#endif

// False in WebAssembly that was built without them.
bool gwi_has_threads(void);

// The processors that this process may run on.
size_t gwi_processor_count(void);

// False if the system refuses. `thread` must stay where it is until it has been joined.
bool gwi_thread_start(gwi_thread *thread, void *(*run)(void *argument), void *argument);
void gwi_thread_join(gwi_thread thread);
void gwi_thread_yield(void);

// Has these called round every fork of the process, where the system has forks.
void gwi_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

void gwi_mutex_init(gwi_mutex *mutex);
void gwi_mutex_destroy(gwi_mutex *mutex);
void gwi_lock(gwi_mutex *mutex);
bool gwi_try_lock(gwi_mutex *mutex); // False if another thread holds it.
void gwi_unlock(gwi_mutex *mutex);
bool gwi_holds_a_lock(void); // Whether this thread does.

void gwi_condition_init(gwi_condition *condition);
void gwi_condition_destroy(gwi_condition *condition);
// It may also return when nobody has woken it.
void gwi_wait(gwi_condition *condition, gwi_mutex *held);
void gwi_wake_one(gwi_condition *condition);
void gwi_wake_all(gwi_condition *condition);

#endif
