// Queries, with the costs that their answers must have.
#ifndef BENCH_QUERIES_H
#define BENCH_QUERIES_H

#include <reference.h>

typedef struct query_set {
    gw_pair *pairs;
    double *costs; // Infinite for no path. NaN until it is known.
    size_t count;
    bool listed; // The costs come from a scenario, which rounds them.
} query_set;

query_set single_query(gw_point start, gw_point goal);

// Random pairs of cells in the map's largest region, or at least a large one. No pair comes twice,
// nor any goal, while the region has enough cells.
query_set random_queries(const reference_map *map, size_t count, uint64_t seed);

// `count` of the queries, evenly spread and ending with the last; or all of them, repeated.
query_set spread_queries(const query_set *source, size_t count);

void append_query(query_set *set, gw_pair pair, double cost);
void free_queries(query_set *set);

// Has the reference search find the unknown costs among the first `count`.
void solve_queries(const reference_map *map, query_set *set, size_t count, size_t threads);

// The same for the `count` that spread_queries() would take.
void solve_spread_queries(const reference_map *map, query_set *set, size_t count, size_t threads);

#endif
