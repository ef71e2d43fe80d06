#include "clock.h"

#include "windows_api.h"

#ifdef _WIN32
double gwi_now_ms(void) {
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return (double)ticks.QuadPart * 1e3 / (double)each_second.QuadPart;
}

// Windows counts whole milliseconds, and does not sleep at all for 0.
void gwi_sleep_ms(double ms) {
    Sleep((DWORD)ms + 1);
}
#else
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
#endif
