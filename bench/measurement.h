// The steps of a measurement that the suites share: creating the engine's map, preparing a
// strategy's index, and timing paths, batches and fields.
#ifndef BENCH_MEASUREMENT_H
#define BENCH_MEASUREMENT_H

#include "bench/timing.h"
#include "bench/verifier.h"

typedef struct preparation {
    const gw_strategy_info *strategy;
    double ms, index_bytes;
} preparation;

typedef struct engine_map {
    bench *run;
    gw_engine *engine;
    test_map *input;
    gw_map *map;
    double upload_ms;
    // There is one for each strategy whose index has been built.
    preparation *prepared;
    size_t prepared_count;
    bool seen_by_auto; // So it may have landmarks that nobody asked for.
    // A copy that "auto" never sees. It is null until one is needed.
    struct engine_map *without_landmarks;
} engine_map;

// One strategy being measured on one map, and the row that receives the results.
typedef struct measurement {
    engine_map *target;
    gw_query query;
    row line;
} measurement;

// Creates the test map on an engine. It must be closed either way.
gw_status open_engine_map(engine_map *target, bench *run, gw_engine *engine, test_map *input);
void close_engine_map(engine_map *target);

// Creates an engine map from each test map in turn, and calls `work` with it. Returns an exit code.
int visit_engine_maps(bench *run, test_map *inputs, size_t count, void (*work)(engine_map *target));

// Loads the maps, visits them and frees them.
int visit_maps(bench *run, test_map_list list, query_choice choice,
               void (*work)(engine_map *target));

// Returns false, and says so, if the strategy does not serve this map.
bool begin_measurement(measurement *current, engine_map *target, const gw_strategy_info *strategy,
                       const char *measure);

// Labels the regions and builds the strategy's corner index, the first time, and notes the time and
// size. It builds no landmarks. False if it fails.
bool prepare_measurement(measurement *current, const gw_strategy_info *strategy);

// The same with landmarks, which stay on the map for every later row.
bool prepare_with_landmarks(measurement *current, const gw_strategy_info *strategy);

verifier make_verifier(measurement *current, query_set *queries);

typedef enum first_call {
    // The first run advances in steps, so that it can be stopped at the time limit.
    FIRST_STEPPED,
    FIRST_PLAIN
} first_call;

// Times gw_find_path() on this thread: the row gets the mean over the queries.
void time_paths(measurement *current, query_set *queries, first_call first);

// Times gw_find_paths(): the row gets the time of the whole batch.
void time_batch(measurement *current, query_set *queries);

// Answers the queries once, singly or as a batch, walks every path, and returns the milliseconds.
double time_once(measurement *current, query_set *queries, bool as_batch);

// The same singly on a new map, which is made as `like` was. The time includes making it, but not
// destroying it.
double time_on_new_map(const engine_map *like, const gw_query *query, query_set *queries,
                       row *line);

// Times gw_build_field() to the map's goal. `units` is the reference's field.
void time_field(measurement *current, const uint64_t *units);

// Answers the queries in one batch with waypoints, and checks them.
void check_batch(measurement *current, query_set *queries);

// The strategies that are built for speed, and not for the comparison of waves.
static inline bool is_tuned(const gw_strategy_info *strategy) {
    return !strategy->uses_waves || same_text(strategy->name, AUTOMATIC);
}

static inline bool uses_landmarks(const gw_strategy_info *strategy) {
    return strategy->uses_index && strategy->builds_fields && !same_text(strategy->name, AUTOMATIC);
}

static inline bool searches_corners(const gw_strategy_info *strategy) {
    return strategy->uses_index && !strategy->builds_fields;
}

#endif
