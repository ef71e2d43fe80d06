// A request is one public call being answered: its checked query, its layer, the strategy that
// serves it and its report.
#ifndef GWI_QUERY_REQUEST_H
#define GWI_QUERY_REQUEST_H

#include "engine/map/layer_cache.h"
#include "engine/search/strategy.h"

typedef enum gwi_request_kind {
    GWI_ABOUT_MAP, // The ends are unused in this and the next.
    GWI_FOR_PREPARING,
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
    gw_query query; // With the defaults filled in, and its own copies of the lists that it uses.
    void *lists;    // Those copies, and the cost table of `rules`.
    const gwi_strategy *named; // Null for "auto".
    gwi_layer_kind rules;
    gwi_snapshot snapshot;
    gwi_layer_pool *layers;
    bool opened, has_starting_costs;
    bool single_use; // Its map will serve no other request.
    double base;     // What a field's cheapest goal starts at. Its search counts from there.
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

// Gets the layer ready, and checks that a named strategy can serve. It starts the clock, and may be
// paused.
gw_status gwi_request_open(gwi_request *request);

// Both of those.
gw_status gwi_request_begin(gwi_request *request, gwi_request_kind kind, gw_map *map,
                            const gw_query *query);
void gwi_request_close(gwi_request *request);

static inline bool gwi_request_has(const gwi_request *request, uint64_t flags) {
    return (request->query.flags & flags) != 0;
}

// Another layer of the request's map, to be made ready and released. A path's start is not occupied
// on it, and nor are an outward field's goals.
gw_status gwi_request_take_layer(const gwi_request *request, const gwi_layer_kind *rules,
                                 gwi_layer **layer);

// Whether the strategy can serve this request on this engine.
gw_status gwi_request_fits(const gwi_request *request, const gwi_strategy *strategy);

// Whether its named strategy may fail that test, as far as can be told before the layer is ready.
// Only an index that proves too large is missed.
bool gwi_request_may_be_refused(const gwi_request *request);

// Whether "auto" should choose again, since the GPU or an index has failed.
bool gwi_request_falls_back(gwi_request *request, gw_status status);

// Adds the time since busy_since to the report, and copies the report out.
void gwi_request_report(gwi_request *request, gwi_kept_report *kept);
void gwi_keep_report(gwi_kept_report *kept, const gw_report *report);

#endif
