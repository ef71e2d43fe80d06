#include "clock.h"

#include <time.h>

double gwi_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void gwi_sleep_ms(double ms) {
    const time_t seconds = (time_t)(ms / 1e3);
    const struct timespec span = {seconds, (long)((ms - (double)seconds * 1e3) * 1e6)};
    nanosleep(&span, NULL);
}
