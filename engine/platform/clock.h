// The clock.
#ifndef GWI_PLATFORM_CLOCK_H
#define GWI_PLATFORM_CLOCK_H

#include "compiler.h"

GWI_BEGIN_C

// Milliseconds on a monotonic clock.
double gwi_now_ms(void);

// It may sleep for longer, or end early if a signal comes.
void gwi_sleep_ms(double ms);

GWI_END_C

#endif
