// Runs one function at a time on a background thread, so that the window never waits for slow work.
// Whatever the function touches belongs to it from worker_start() until worker_wait() returns true.
// Where there are no threads, as in a page, worker_wait() runs the function itself.
#ifndef VIEWER_WORKER_H
#define VIEWER_WORKER_H

#include <pthread.h>
#include <stdbool.h>

typedef struct worker {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    void (*work)(void *context); // Null once the call has returned.
    void *context;
    bool has_thread, closing;
} worker;

void worker_open(worker *background);
void worker_start(worker *background, void (*work)(void *context), void *context);

// Whether the call has returned, after waiting at most `ms` for it.
bool worker_wait(worker *background, int ms);

// Waits for any call to return.
void worker_close(worker *background);

#endif
