// A request is one public call being answered: its checked query, its layer, the strategy that
// serves it and its report.
#ifndef GWI_QUERY_REQUEST_H
#define GWI_QUERY_REQUEST_H

#include "engine/auto/auto.h"
#include "engine/map/layer_pool.h"

typedef enum gwi_request_kind {
    GWI_ABOUT_MAP, // The ends are unused in this and the next two.
    GWI_FOR_PREPARING,
    GWI_ABOUT_STRATEGY,
    GWI_FOR_PATH,
    GWI_FOR_BATCH,
    GWI_FOR_FIELD
} gwi_request_kind;

// A report that holds its own strings.
typedef struct gwi_kept_report {
    gw_report report;
    char strategy[GWI_NAME_SIZE], device[GWI_NAME_SIZE], fallback[GWI_NAME_SIZE];
} gwi_kept_report;

typedef struct gwi_request {
    gwi_request_kind kind;
    gw_query query; // With only the options that its kind uses, and its own copies of their lists.
    void *lists;    // Those copies, and the cost table of `rules`.
    gwi_layer_kind rules;
    gwi_snapshot snapshot;
    gwi_layer_pool *layers;
    bool opened;
    bool borrows, borrows_layer; // It is part of another request, which holds these for it.
    bool single_use;             // Its map will serve no other request.
    // If this is not 0, its layer may be an excerpt that reaches so many cells beyond its ends.
    int32_t margin;
    double base; // What a field's cheapest goal starts at. Its search counts from there.
    gwi_setup setup;
    gwi_choice choice;
    gw_report report;
    double busy_since;
} gwi_request;

// Checks the query and holds the map's snapshot, quickly. Close the request even after a failure.
gw_status gwi_request_make(gwi_request *request, gwi_request_kind kind, gw_map *map,
                           const gw_query *query);

// The same for a stack of plain weights, of which `outline` gives the engine, the size and the
// kind. Such a request is never opened.
gw_status gwi_request_make_without_map(gwi_request *request, gwi_request_kind kind,
                                       const gwi_weights *outline, const gw_query *query);

// Gets the layer ready, and checks that a named strategy can serve. It starts the clock, and may be
// paused.
gw_status gwi_request_open(gwi_request *request);

// The same, but the layer may be an excerpt if the request is for a path between near ends, or for
// a field with a low limit. A path that is found there must then be proved.
gw_status gwi_request_open_near(gwi_request *request);

// Whether its layer holds every way that costs no more than that, which may be GWI_NO_COST.
bool gwi_request_is_proved(const gwi_request *request, uint64_t cost);

// Opens it again with more ground, if it does not.
gw_status gwi_request_widen(gwi_request *request, uint64_t cost);

// Makes a request, and opens it in that way.
gw_status gwi_request_begin(gwi_request *request, gwi_request_kind kind, gw_map *map,
                            const gw_query *query);
void gwi_request_close(gwi_request *request);

// A request for one row or item of an open one, which must outlive it. It starts with the other's
// query and layer, and with a blank report.
gwi_request gwi_request_part(const gwi_request *whole, gwi_request_kind kind);

// Gives such a part a layer of its own, once its ends or its occupied cells have been changed. The
// part must then be closed, even after a failure.
gw_status gwi_request_reopen(gwi_request *part);

// In units, the cost under which an open request's answer must be found again on a zoomed layer, as
// rules/units.h has it. It is 0 for nearly all maps.
uint64_t gwi_request_blur(const gwi_request *request);

// A part for that, with a cost limit of at most so many times the blur, up to 2. It does not
// smooth, since a line may graze a cell whose weight has been lowered. Open it, and close it.
gwi_request gwi_request_zoom(const gwi_request *whole, double blurs);

// Moves a part's work so far, and any reason for falling back, into the whole's report.
void gwi_request_count_part(gwi_request *whole, gwi_request *part);

static inline bool gwi_request_has(const gwi_request *request, uint64_t flags) {
    return (request->query.flags & flags) != 0;
}

// Whether an option moves the ends of its paths, or smooths them.
static inline bool gwi_request_changes_paths(const gwi_request *request) {
    return request->query.within > 0 ||
           gwi_request_has(request,
                           GW_ALLOW_PARTIAL | GW_SMOOTH | GW_MOVE_BLOCKED_START | GW_WALK_OUT);
}

// Another layer of the request's map, to be made ready and released. A path's start is not occupied
// on it, and nor are an outward field's goals.
gw_status gwi_request_take_layer(const gwi_request *request, const gwi_layer_kind *rules,
                                 gwi_layer **layer);

// Whether its named strategy may refuse it, as far as can be told before the layer is ready. Only
// an index that proves too large is missed.
bool gwi_request_may_be_refused(const gwi_request *request);

// Whether "auto" should choose again, since the GPU or an index has failed.
static inline bool gwi_request_falls_back(gwi_request *request, gw_status status) {
    return gwi_falls_back(&request->choice, &request->setup, &request->report, status);
}

// Adds the time since busy_since to the report, and copies the report out.
void gwi_request_report(gwi_request *request, gwi_kept_report *kept);
void gwi_keep_report(gwi_kept_report *kept, const gw_report *report);

// ---- Asking again

// What a request was asked, and of which snapshot. It starts as zeros.
typedef struct gwi_kept_request {
    gw_query query;
    void *lists;
    gwi_layer_kind rules;
    gwi_snapshot snapshot; // As its layer had it.
} gwi_kept_request;

// Takes the lists of an open request, which can then only be closed.
void gwi_keep_request(gwi_kept_request *kept, gwi_request *request);
void gwi_forget_request(gwi_kept_request *kept);

// As gwi_request_make(), with the same query, for a map of the same size as it is now.
gw_status gwi_request_make_again(gwi_request *request, gwi_request_kind kind, gw_map *map,
                                 const gwi_kept_request *kept);

// ---- Arguments

gw_status gwi_check_pairs(const gw_pair *pairs, size_t count);

// A query has one goal, or several, or several areas.
static inline size_t gwi_goal_count(const gw_query *query) {
    return query->area_count ? query->area_count : GWI_MAX(query->goal_count, 1);
}

static inline gw_rect gwi_goal_rect(const gw_query *query, size_t index) {
    return query->area_count ? query->areas[index]
                             : gwi_rect_at(query->goal_count ? query->goals[index] : query->goal);
}

#endif
