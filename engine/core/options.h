// Reads the structs that callers fill, which start with their size.
#ifndef GWI_CORE_OPTIONS_H
#define GWI_CORE_OPTIONS_H

#include "gridwave/gridwave.h"

// Copies the caller's size-prefixed options, which may be null or from another release, into ours.
// Fields that the caller lacks are zero; fields that we lack must be.
gw_status gwi_read_options(void *ours, size_t our_size, const void *theirs, const char *type);

#endif
