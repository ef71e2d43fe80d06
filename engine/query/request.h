// A request is one public call being answered: its checked query, its layer, the strategy that
// serves it and its report.
#ifndef GWI_QUERY_REQUEST_H
#define GWI_QUERY_REQUEST_H

#include "engine/map/snapshot.h"
#include "engine/search/strategy.h"

typedef enum gwi_request_kind {
    GWI_ABOUT_MAP, // The ends are unused.
    GWI_FOR_PATH,
    GWI_FOR_BATCH,
    GWI_FOR_FIELD
} gwi_request_kind;

enum { GWI_NAME_SIZE = 256 };

// A report that holds its own strings.
typedef struct gwi_kept_report {
    gw_report report;
    char strategy[GWI_NAME_SIZE], device[GWI_NAME_SIZE], fallback[GWI_NAME_SIZE];
} gwi_kept_report;

// What "auto" expects of the strategy that it has chosen.
typedef struct gwi_choice {
    _Atomic float *error; // Null if the time will teach nothing.
    double price;
} gwi_choice;

typedef struct gwi_request {
    gwi_request_kind kind;
    gw_query query;            // With the defaults filled in, and goals of its own if it has any.
    const gwi_strategy *named; // Null for "auto".
    gwi_snapshot *snapshot;    // Held until the request is opened.
    gwi_setup setup;
    gwi_choice choice;
    gw_report report;
    double busy_since;
    bool without_index;           // An index has failed, so "auto" keeps to the other strategies.
    char fallback[GWI_NAME_SIZE]; // Once this is set, "auto" keeps to the CPU.
} gwi_request;

// Checks the query and holds the map's snapshot, quickly. Close the request even after a failure.
gw_status gwi_request_make(gwi_request *request, gwi_request_kind kind, gw_map *map,
                           const gw_query *query);

// Trades the snapshot for its layer, and checks that a named strategy can serve. Starts the clock.
gw_status gwi_request_open(gwi_request *request);

// Both of those.
gw_status gwi_request_begin(gwi_request *request, gwi_request_kind kind, gw_map *map,
                            const gw_query *query);
void gwi_request_close(gwi_request *request);

static inline bool gwi_request_has(const gwi_request *request, uint64_t flags) {
    return (request->query.flags & flags) != 0;
}

// The query's one goal, or its several.
const gw_point *gwi_request_goals(const gwi_request *request, size_t *count);

// Whether the strategy can serve this request on this engine.
gw_status gwi_request_fits(const gwi_request *request, const gwi_strategy *strategy);

// Whether "auto" should choose again, since the GPU or an index has failed.
bool gwi_request_falls_back(gwi_request *request, gw_status status);

// Adds the time since busy_since to the report, and copies the report out.
void gwi_request_report(gwi_request *request, gwi_kept_report *kept);
void gwi_keep_report(gwi_kept_report *kept, const gw_report *report);

gw_status gwi_check_point(const gwi_weights *map, const char *what, gw_point point);
gw_status gwi_check_pairs(const gw_pair *pairs, size_t count);

#endif
