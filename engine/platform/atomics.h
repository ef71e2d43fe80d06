// Atomics are C17's own.
#ifndef GWI_PLATFORM_ATOMICS_H
#define GWI_PLATFORM_ATOMICS_H

#include <stdatomic.h>

// For a value that threads share, but that orders no other memory.
#define gwi_load_relaxed(object) atomic_load_explicit(object, memory_order_relaxed)
#define gwi_store_relaxed(object, value) atomic_store_explicit(object, value, memory_order_relaxed)

#endif
