// A course is a map to search, as the reference knows it, with its queries.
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
    OWN_ENDS_UNSOLVED, // The suite has another way to judge the answer.
    OWN_ENDS,
    AS_PLANNED // Random queries, if the plan gives their number.
} query_choice;

void add_generated(test_map_list *list, const char *kind, int64_t size, int64_t seed);
test_map_list list_maps(const plan *asked, const usual_maps *usual);
test_map_list list_scenarios(const plan *asked);

// Loads the maps, and gives each its queries. Returns an exit code.
int load_test_maps(test_map_list *list, const plan *asked, query_choice choice, size_t threads);
void free_test_maps(test_map_list *list);

// For random queries.
uint64_t first_seed(const plan *asked);

#endif
