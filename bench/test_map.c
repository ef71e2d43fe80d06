#include "bench/test_map.h"

#include "bench/memory.h"
#include "bench/parallel.h"
#include "common/ends.h"
#include "common/progress.h"
#include "common/system.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { QUERIES_WITHOUT_ENDS = 16 };

uint64_t first_seed(const plan *asked) {
    return asked->seeds.count ? (uint64_t)asked->seeds.items[0] : 0;
}

static test_map *add_test_map(test_map_list *list, const char *source, const char *name) {
    list->items = grow_array(list->items, list->count, sizeof *list->items);
    test_map *added = &list->items[list->count++];
    *added = (test_map){.source = must_have(strdup(source)), .seed = NAN};
    set_text(added->name, "%s", base_name(name));
    return added;
}

void add_generated(test_map_list *list, const char *kind, int64_t size, int64_t seed) {
    row_text source;
    set_text(source, "%s:%" PRId64 ":%" PRId64, kind, size, seed);
    add_test_map(list, source, kind)->seed = (double)seed;
}

static void add_kind(test_map_list *list, const plan *asked, const char *kind,
                     const int64_t *usual) {
    const number_list *sizes = &asked->sizes;
    for (size_t seed = 0; seed == 0 || seed < asked->seeds.count; seed++)
        for (size_t i = 0; sizes->count ? i < sizes->count : usual[i] != 0; i++)
            add_generated(list, kind, sizes->count ? sizes->items[i] : usual[i],
                          asked->seeds.count ? asked->seeds.items[seed] : 0);
}

test_map_list list_maps(const plan *asked, const usual_maps *usual) {
    test_map_list list = {0};
    for (size_t i = 0; asked->kinds.count + asked->own_maps.count == 0 && usual->kinds[i]; i++)
        add_kind(&list, asked, usual->kinds[i], usual->sizes);
    for (size_t i = 0; i < asked->kinds.count; i++)
        add_kind(&list, asked, asked->kinds.items[i], usual->sizes);
    for (size_t i = 0; i < asked->own_maps.count; i++)
        add_test_map(&list, asked->own_maps.items[i], asked->own_maps.items[i]);
    return list;
}

// The map of x.map.scen is x.map, and so is that of x.scen; else it is the one map that was given.
static void add_scenario(test_map_list *list, const plan *asked, const char *file) {
    const char *dot = strrchr(base_name(file), '.');
    const int stem = (int)(dot ? (size_t)(dot - file) : strlen(file));
    char map[PATH_MAX];
    snprintf(map, sizeof map, "%.*s", stem, file);
    if (!file[stem] || access(map, F_OK) != 0)
        snprintf(map, sizeof map, "%.*s.map", stem, file);
    const bool beside = access(map, F_OK) == 0;
    const char *source = !beside && asked->own_maps.count == 1 ? asked->own_maps.items[0] : map;
    test_map *added = add_test_map(list, source, source);
    added->scenario = file;
    if (access(file, F_OK) != 0)
        set_problem(&added->why, "cannot open %s: there is no such file", file);
    else if (!beside && source == map)
        set_problem(&added->why, "%s has no map beside it: name its map with --map", file);
}

test_map_list list_scenarios(const plan *asked) {
    test_map_list list = {0};
    for (size_t i = 0; i < asked->scenarios.count; i++)
        add_scenario(&list, asked, asked->scenarios.items[i]);
    return list;
}

static bool worked(test_map *input, gw_status status) {
    return status == GW_OK || set_problem(&input->why, "%s", gw_error_message());
}

static void read_scenario(test_map *input, const gw_query *rules) {
    // A scenario lists the costs for the default rules.
    const bool listed = rules->moves == GW_MOVES_NO_CORNERS && rules->agent_size <= 1;
    const reference_map *map = &input->reference;
    gw_scenario *scenario;
    if (!worked(input, gw_scenario_open(NULL, input->scenario, map->width, map->height, &scenario)))
        return;
    gw_pair pair;
    double cost;
    uint64_t line;
    size_t count;
    while (worked(input, gw_scenario_read(scenario, &pair, &cost, &line, 1, &count)) && count) {
        if (!reference_contains(map, pair.start) || !reference_contains(map, pair.goal)) {
            set_problem(&input->why, "%s:%" PRIu64 ": the query is outside the map",
                        input->scenario, line);
            break;
        }
        append_query(&input->queries, pair, listed ? cost : (double)NAN);
        input->queries.listed |= listed && !isnan(cost);
    }
    if (!*input->why.text && input->queries.count == 0)
        set_problem(&input->why, "%s has no queries", input->scenario);
    gw_scenario_free(scenario);
}

typedef struct loading {
    test_map_list *list;
    const plan *asked;
    query_choice choice;
} loading;

static query_set choose_queries(const loading *job, const test_map *input) {
    const size_t planned = job->choice == AS_PLANNED ? job->asked->queries : 0;
    gw_query ends = gw_default_query();
    if (!planned && choose_ends(NULL, input->grid, &ends, &(problem){0}))
        return single_query(ends.start, ends.goal);
    const size_t count = job->choice == AS_PLANNED ? QUERIES_WITHOUT_ENDS : 1;
    return random_queries(&input->reference, planned ? planned : count,
                          isnan(input->seed) ? first_seed(job->asked) : (uint64_t)input->seed);
}

static void load_test_map(void *context, size_t index) {
    const loading *job = context;
    const settings *shared = &job->asked->shared;
    // The largest maps are last in the list. Starting with them keeps the threads evenly loaded.
    test_map *input = &job->list->items[job->list->count - 1 - index];
    if (*input->why.text ||
        !worked(input, gw_grid_load(NULL, input->source, &shared->load, &input->grid)))
        return;
    const gw_grid *grid = input->grid;
    input->reference = reference_map_make(grid->weights, grid->width, grid->height,
                                          shared->query.moves, shared->query.agent_size);
    if (input->scenario)
        read_scenario(input, &shared->query);
    else
        input->queries = choose_queries(job, input);
    if (job->choice != OWN_ENDS_UNSOLVED)
        solve_queries(&input->reference, &input->queries, 1, 1);
}

int load_test_maps(test_map_list *list, const plan *asked, query_choice choice, size_t threads) {
    show_progress(-1, "loading maps, and finding the right answers");
    // Each map's first query is solved with the maps in parallel. Any further ones are solved
    // below, with the queries in parallel.
    run_in_parallel(threads, list->count, load_test_map, &(loading){list, asked, choice});
    for (size_t i = 0; i < list->count; i++) {
        test_map *input = &list->items[i];
        if (*input->why.text)
            return fail(EXIT_BAD_INPUT, "%s", input->why.text);
        if (choice != OWN_ENDS_UNSOLVED)
            solve_queries(&input->reference, &input->queries, SIZE_MAX, threads);
    }
    return EXIT_OK;
}

void free_test_maps(test_map_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].source);
        gw_grid_free(list->items[i].grid);
        reference_map_free(&list->items[i].reference);
        free_queries(&list->items[i].queries);
    }
    free(list->items);
    *list = (test_map_list){0};
}
