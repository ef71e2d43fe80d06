// Updates of a field after small random edits, each beside a fresh build that it must equal. Every
// edit is taken back by the next, so the last field is also compared with the reference.
#ifndef BENCH_CLIFFS_UPDATES_H
#define BENCH_CLIFFS_UPDATES_H

#include "bench/cliffs/works.h"

// The field has floats and directions. It sets `over_plain`: the mean time over a fresh build's.
void time_updates(const task *job, row *line);

#endif
