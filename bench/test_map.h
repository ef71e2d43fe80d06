// A test map is a map to benchmark on, with its queries and the reference search's copy of it.
#ifndef BENCH_TEST_MAP_H
#define BENCH_TEST_MAP_H

#include "bench/plan.h"
#include "bench/queries.h"
#include "bench/report/row.h"
#include "common/messages.h"

typedef struct test_map {
    char *source;         // For gw_grid_load().
    const char *scenario; // Null: the query joins the map's own ends.
    row_text name;        // The kind of a generated map, else the file's name.
    double seed;          // NaN unless it is one of a kind's sizes.
    gw_grid *grid;
    reference_map reference;
    query_set queries;
    problem why; // Empty unless it failed to load.
} test_map;

typedef struct test_map_list {
    test_map *items;
    size_t count;
} test_map_list;

// What a suite searches unless the plan says otherwise. Zero ends both lists.
typedef struct usual_maps {
    const char *kinds[5];
    int64_t sizes[8];
} usual_maps;

typedef enum query_choice {
    // The map's own ends, with no reference cost: the suite verifies the answer by other means.
    OWN_ENDS_UNSOLVED,
    OWN_ENDS,
    AS_PLANNED // Random queries, if the plan gives their number.
} query_choice;

void add_generated(test_map_list *list, const char *kind, int64_t size, int64_t seed);
test_map_list list_maps(const plan *asked, const usual_maps *usual);
test_map_list list_scenarios(const plan *asked);

// Loads the maps, and gives each its queries. Returns an exit code.
int load_test_maps(test_map_list *list, const plan *asked, query_choice choice, size_t threads);
void free_test_maps(test_map_list *list);

// The seed of random queries on a map that has no seed of its own.
uint64_t first_seed(const plan *asked);

#endif
