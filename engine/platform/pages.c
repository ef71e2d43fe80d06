#include "pages.h"

#include "windows_api.h"

#include <stdbool.h>
#include <stdint.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif

enum { LARGE_PAGE = 2 << 20, SMALL_PAGE = 64 << 10 }; // No system's small pages are larger.

typedef struct range {
    void *start;
    size_t bytes;
} range;

static range whole_pages(void *block, size_t bytes, size_t page) {
    const size_t skipped = (page - (uintptr_t)block % page) % page;
    if (bytes < skipped + page)
        return (range){block, 0};
    return (range){(char *)block + skipped, (bytes - skipped) / page * page};
}

// Only Linux takes advice on the size of pages.
static void advise_size(void *block, size_t bytes, bool large) {
#ifdef MADV_HUGEPAGE
    const range pages = whole_pages(block, bytes, LARGE_PAGE);
    if (pages.bytes)
        (void)madvise(pages.start, pages.bytes, large ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)block, (void)bytes, (void)large;
#endif
}

void gwi_advise_large_pages(void *block, size_t bytes) {
    advise_size(block, bytes, true);
}

void gwi_advise_small_pages(void *block, size_t bytes) {
    advise_size(block, bytes, false);
}

void gwi_discard_pages(void *block, size_t bytes) {
    const range pages = whole_pages(block, bytes, SMALL_PAGE);
    if (!pages.bytes)
        return;
#ifdef _WIN32
    // Unlocking pages that are not locked takes them out of the working set.
    if (VirtualAlloc(pages.start, pages.bytes, MEM_RESET, PAGE_READWRITE))
        (void)VirtualUnlock(pages.start, pages.bytes);
#else
    (void)madvise(pages.start, pages.bytes, MADV_DONTNEED);
#endif
}
