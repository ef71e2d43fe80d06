// Compares answers with those of the reference search. A fault is written into the row, which any
// thread may do.
#ifndef BENCH_VERIFIER_H
#define BENCH_VERIFIER_H

#include "bench/queries.h"
#include "bench/report/row.h"

typedef struct verifier {
    const reference_map *map;
    query_set *queries;
    row *line;
    size_t threads;
    bool smoothed; // Single paths are walked by their lines, and may cost less than the grid's.
} verifier;

// Marks the row as failed, with the library's message, unless the status is GW_OK.
bool succeeded(row *line, gw_status status);

// Marks the row as wrong. Its note names the first fault.
void add_mismatch(row *line, gw_pair pair, const char *fault);

// With `walk`, paths are checked step by step; otherwise only outcomes and costs are. Where the
// right cost is not known, the first legal path sets it, and later answers must agree.
void verify_path(const verifier *checker, size_t index, const gw_path *path, bool walk);
void verify_batch(const verifier *checker, const gw_batch *batch, bool walk);

// In the arrays that the field has, every cost must be the reference flood's, and every direction
// an optimal step.
void verify_field(const verifier *checker, const gw_field *field, const uint64_t *units);

// Proves the first query's cost optimal where a reference search would take minutes. If no step
// lowers a field by more than it costs, no path is cheaper than the field says, whoever built it.
void verify_by_lower_bound(const verifier *checker, const gw_field *field);

#endif
