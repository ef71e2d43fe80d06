#include "plane.h"

void gwi_launch_seed(gwi_stream *stream, const gwi_planes *planes, const gwi_tally *tallies,
                     const gw_point *points) {
    gwi_stream_fill(stream, planes->costs, GWI_UNREACHED_BYTE,
                    planes->count * gwi_planes_area(planes) * gwi_cost_bytes(planes));
    const gwi_shape shape = {
        .blocks = gwi_blocks_for(planes->source_count + planes->target_count, GWI_PLANE_THREADS),
        .blocks_y = planes->count,
        .threads = GWI_PLANE_THREADS};
    gwi_stream_launch(stream, planes->wide ? &gwi_seed_wide : &gwi_seed_narrow, shape,
                      &(gwi_seeding){*planes, tallies, points});
}

void gwi_launch_export(gwi_stream *stream, const gwi_planes *planes, const gwi_export *what) {
    const size_t cells = (size_t)what->window.width * (size_t)what->window.height;
    const gwi_shape shape = {.blocks = gwi_blocks_for(cells, GWI_PLANE_THREADS),
                             .threads = GWI_PLANE_THREADS};
    gwi_exporting exporting = {.planes = *planes, .what = *what};
    gwi_stream_launch_slices(stream, planes->wide ? &gwi_export_wide : &gwi_export_narrow, shape,
                             GWI_PLANE_THREADS, &exporting, &exporting.first_block);
}

void gwi_launch_cost_reading(gwi_stream *stream, const gwi_planes *planes, const gw_point *cells,
                             uint32_t count, uint64_t *costs) {
    const gwi_shape shape = {.blocks = gwi_blocks_for(count, GWI_PLANE_THREADS),
                             .threads = GWI_PLANE_THREADS};
    gwi_stream_launch(stream, &gwi_read_costs, shape,
                      &(gwi_cost_reading){*planes, cells, count, costs});
}
