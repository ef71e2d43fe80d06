// A track is a course as the engine holds it, and the timed calls that the suites share.
#ifndef BENCH_TRACK_H
#define BENCH_TRACK_H

#include "bench/judge.h"
#include "bench/timing.h"

typedef struct preparation {
    const gw_strategy_info *strategy;
    double ms, index_bytes;
} preparation;

typedef struct track {
    bench *run;
    course *route;
    gw_map *map;
    double upload_ms;
    preparation *prepared; // One for each strategy that has been.
    size_t prepared_count;
} track;

// One strategy's row on a track.
typedef struct attempt {
    track *place;
    gw_query query;
    row line;
} attempt;

// Creates each course's map in turn, and calls `work` with it. Returns an exit code.
int visit_tracks(bench *run, course *routes, size_t count, void (*work)(track *place));

// Loads the maps, visits them and frees them.
int visit_maps(bench *run, course_list list, query_choice choice, void (*work)(track *place));

// Returns false, and says so, if the strategy does not serve this map.
bool begin_attempt(attempt *go, track *place, const gw_strategy_info *strategy,
                   const char *measure);

// Builds the strategy's index, the first time, and notes its time and size. False if that fails.
bool prepare_attempt(attempt *go, const gw_strategy_info *strategy);

judge make_judge(attempt *go, query_set *queries);

typedef enum first_call {
    FIRST_STEPPED, // So that it can be stopped at the limit.
    FIRST_PLAIN
} first_call;

// Times gw_find_path() on this thread: the row gets the mean over the queries.
void time_paths(attempt *go, query_set *queries, first_call first);

// Times gw_find_paths(): the row gets the time of the whole batch.
void time_batch(attempt *go, query_set *queries);

// Answers the queries in one batch with waypoints, and checks them.
void check_batch(attempt *go, query_set *queries);

// The strategies that are built for speed, and not for the comparison of waves.
static inline bool is_tuned(const gw_strategy_info *strategy) {
    return !strategy->uses_waves || same_text(strategy->name, AUTOMATIC);
}

#endif
