// Long work that must stop on time is a series of passes over numbered items, a few at a step.
#ifndef GWI_CORNERS_PASSES_H
#define GWI_CORNERS_PASSES_H

#include "engine/core/base.h"

// It starts as zeros.
typedef struct gwi_progress {
    int pass;
    size_t next; // The first item of the pass that is yet to be taken.
} gwi_progress;

typedef struct gwi_span {
    size_t first, end;
} gwi_span;

// Takes the next few of a pass's `count` items. With the last of them it moves on to the next pass.
static inline gwi_span gwi_take_items(gwi_progress *progress, size_t count, size_t most) {
    const gwi_span span = {progress->next, progress->next + GWI_MIN(most, count - progress->next)};
    progress->pass += span.end == count;
    progress->next = span.end == count ? 0 : span.end;
    return span;
}

#endif
