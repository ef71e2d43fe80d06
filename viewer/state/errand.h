// One call at a time on a background thread, so that the window never waits for slow work.
// Whatever the call touches belongs to it from errand_start() until errand_wait() returns true.
#ifndef VIEWER_ERRAND_H
#define VIEWER_ERRAND_H

#include <pthread.h>
#include <stdbool.h>

typedef struct errand {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    void (*work)(void *context); // Null once the call has returned.
    void *context;
    bool closing;
} errand;

bool errand_open(errand *runner);
void errand_start(errand *runner, void (*work)(void *context), void *context);

// Whether the call has returned, after waiting at most `ms` for it.
bool errand_wait(errand *runner, int ms);

// Waits for any call to return.
void errand_close(errand *runner);

#endif
