// Pages of memory.
#ifndef GWI_PLATFORM_PAGES_H
#define GWI_PLATFORM_PAGES_H

#include <stddef.h>

// Asks for large pages under a block. A search's frontier spans more rows than the TLB has entries.
void gwi_advise_large_pages(void *block, size_t bytes);

// Asks for small ones, whatever the system would use.
void gwi_advise_small_pages(void *block, size_t bytes);

// Gives the system back the memory behind a range, whose contents are lost.
void gwi_discard_pages(void *block, size_t bytes);

#endif
