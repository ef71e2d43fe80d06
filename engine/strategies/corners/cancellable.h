// Filling and growing large arrays, in builds that must notice a cancel within about a millisecond.
#ifndef GWI_CORNERS_CANCELLABLE_H
#define GWI_CORNERS_CANCELLABLE_H

#include "engine/search/strategy.h"

// As memset().
gw_status gwi_cancellable_fill(const gwi_setup *setup, void *block, int byte, size_t bytes);

// As gwi_reserve(), for a block of which only `used` bytes matter. A failure leaves it as it was.
gw_status gwi_cancellable_reserve(const gwi_setup *setup, void **block, size_t used, size_t wanted);

#endif
