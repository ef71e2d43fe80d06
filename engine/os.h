// The library's POSIX-only calls, threads aside. They need nothing else of the library.
#ifndef GWI_OS_H
#define GWI_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// Milliseconds on a monotonic clock.
double gwi_now_ms(void);

// The processors that this process may run on.
size_t gwi_processor_count(void);

// Asks for large pages under a block. A search's frontier spans more rows than the TLB has entries.
void gwi_advise_large_pages(void *block, size_t bytes);

// Writes a file whole or not at all: `write` fills a new file, which then takes the old one's place
// and permissions. A device or a pipe is written directly. `write` need not check its stream, and
// returns false for a failure of its own. Returns 0, or an errno: ECANCELED for such a failure.
int gwi_replace_file(const char *path, bool (*write)(FILE *stream, void *context), void *context);

#ifdef __cplusplus
}
#endif

#endif
