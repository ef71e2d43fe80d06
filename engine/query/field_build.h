// Building a field. It is a flood from the goals, which runs backward unless GW_OUTWARD is set.
#ifndef GWI_QUERY_FIELD_BUILD_H
#define GWI_QUERY_FIELD_BUILD_H

#include "ends.h"
#include "field.h"

// The work of gw_build_field() and of a job, on an open request. It reuses *field, if not null.
gw_status gwi_answer_field(gwi_request *request, gw_field **field);

// The same in slices, each of which gives GWI_PAUSED at about its deadline. *paused and *field are
// null at first. Whatever the status, the caller frees *paused before it closes the request.
typedef struct gwi_field_work gwi_field_work;
gw_status gwi_advance_field(gwi_request *request, double deadline, gwi_field_work **paused,
                            gw_field **field);
void gwi_free_field_work(gwi_field_work *paused);

// Writes the field to arrays that cover the map, on the host or the device. The query must not ask
// for more than costs and directions.
gw_status gwi_write_field(gwi_request *request, gwi_field_window arrays);

// ---- The steps that an update takes too

typedef struct gwi_field_sources {
    gwi_goal_cells found;
    uint64_t *costs; // Null, or what each starts at.
} gwi_field_sources;

// Free them even after a failure.
gw_status gwi_find_field_sources(const gwi_request *request, gwi_field_sources *sources);
void gwi_free_field_sources(gwi_field_sources *sources);
gwi_task gwi_flood_from(gwi_request *request, const gwi_field_sources *sources);

static inline bool gwi_field_has_ties(const gwi_whole_field *whole, const gwi_layer *layer) {
    return gwi_straightens_fields(&layer->kind) && whole->all.directions;
}

// Points a cell that has no direction along a link, if the costs at its ends show that it is best.
gw_status gwi_take_link_if_optimal(gwi_whole_field *whole, const gwi_link *link, uint64_t here,
                                   uint64_t there);

// Appends the cells that have a way in a rectangle's rows, from one side of the map to the other.
gw_status gwi_list_field_cells(const gwi_whole_field *whole, gw_rect rows, gwi_points *cells);

#endif
