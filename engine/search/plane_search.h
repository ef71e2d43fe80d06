// The strategy functions of every search that fills a plane. They own the stream and the plane,
// redo the search with wide costs if it overflows, and trace the path. A `gwi_plane_solver`
// supplies the search itself: make it the strategy's variant, or the first member of the variant.
#ifndef GWI_SEARCH_PLANE_SEARCH_H
#define GWI_SEARCH_PLANE_SEARCH_H

#include "strategy.h"

gw_status gwi_plane_begin(const gwi_task *task, void **handle);
gw_status gwi_plane_advance(void *handle, gwi_budget budget, bool *done);
gw_status gwi_plane_inspect(void *handle, float *costs, uint8_t *marks);
gw_status gwi_plane_route(void *handle, bool waypoints, gwi_route *route);
gw_status gwi_plane_field(void *handle, const gwi_field_window *window);
gw_status gwi_plane_probe(void *handle, const gw_point *cells, size_t count, uint64_t *costs);
void gwi_plane_end(void *handle);

#define GWI_PLANE_FUNCTIONS                                                                        \
    .begin = gwi_plane_begin, .advance = gwi_plane_advance, .inspect = gwi_plane_inspect,          \
    .route = gwi_plane_route, .field = gwi_plane_field, .probe = gwi_plane_probe,                  \
    .end = gwi_plane_end

#endif
