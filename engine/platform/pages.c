#include "pages.h"

#include <stdint.h>
#include <sys/mman.h>

void gwi_advise_large_pages(void *block, size_t bytes) {
    const size_t page = (size_t)2 << 20;
    const size_t skipped = -(uintptr_t)block % page;
    if (bytes >= skipped + page)
        (void)madvise((char *)block + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
}
