// All that gridwave.h takes from MSVC's C library, which this machine does not have.
#include <stddef.h>

void *memset(void *bytes, int value, size_t count);
