#include "pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { LARGE_PAGE = 2 << 20, SMALL_PAGE = 64 << 10 }; // No system's small pages are larger.

// Gives the advice for the whole pages within a block.
static void advise(void *block, size_t bytes, size_t page, int advice) {
    const size_t skipped = -(uintptr_t)block % page;
    if (bytes >= skipped + page)
        (void)madvise((char *)block + skipped, (bytes - skipped) / page * page, advice);
}

void gwi_advise_large_pages(void *block, size_t bytes) {
    advise(block, bytes, LARGE_PAGE, MADV_HUGEPAGE);
}

void gwi_advise_small_pages(void *block, size_t bytes) {
    advise(block, bytes, LARGE_PAGE, MADV_NOHUGEPAGE);
}

void gwi_discard_pages(void *block, size_t bytes) {
    advise(block, bytes, SMALL_PAGE, MADV_DONTNEED);
}
