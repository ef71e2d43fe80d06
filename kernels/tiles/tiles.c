#include "tiles.h"

static const gwi_kernel *search_kernel(const gwi_planes *planes) {
    if (planes->steps.any_angle)
        return planes->wide ? &gwi_search_angles_wide : &gwi_search_angles_narrow;
    if (planes->steps.each)
        return planes->wide ? &gwi_search_steps_wide : &gwi_search_steps_narrow;
    if (planes->steps.weights)
        return planes->wide ? &gwi_search_fine_tiles_wide : &gwi_search_fine_tiles_narrow;
    if (planes->backward)
        return planes->wide ? &gwi_search_tiles_backward_wide : &gwi_search_tiles_backward_narrow;
    return planes->wide ? &gwi_search_tiles_wide : &gwi_search_tiles_narrow;
}

unsigned gwi_resident_tile_blocks(gwi_stream *stream, const gwi_planes *planes) {
    return gwi_stream_resident_blocks(stream, search_kernel(planes),
                                      (gwi_shape){.threads = GWI_TILE_THREADS});
}

void gwi_launch_tile_seed(gwi_stream *stream, const gwi_tile_teams *search) {
    const gwi_planes *planes = &search->planes;
    const gwi_shape shape = {
        .blocks = 1, .blocks_y = planes->count, .threads = GWI_TILE_HELPER_THREADS};
    gwi_stream_launch(stream, planes->wide ? &gwi_offer_sources_wide : &gwi_offer_sources_narrow,
                      shape, search);
}

void gwi_launch_tile_search(gwi_stream *stream, const gwi_tile_teams *search) {
    const gwi_shape shape = {
        .blocks = search->team, .blocks_y = search->planes.count, .threads = GWI_TILE_THREADS};
    gwi_stream_launch(stream, search_kernel(&search->planes), shape, search);
    const gwi_planes *planes = &search->planes;
    const gwi_shape by_links = {.blocks =
                                    gwi_blocks_for(planes->links.count, GWI_TILE_HELPER_THREADS),
                                .blocks_y = planes->count,
                                .threads = GWI_TILE_HELPER_THREADS};
    if (planes->links.count)
        gwi_stream_launch(stream, planes->wide ? &gwi_follow_links_wide : &gwi_follow_links_narrow,
                          by_links, search);
}

static void launch_pass(gwi_stream *stream, const gwi_kernel *kernel, gwi_tile_pass *pass) {
    const gwi_planes *planes = &pass->search.planes;
    const size_t cells = (size_t)planes->width * (size_t)planes->height;
    const gwi_shape shape = {.blocks = gwi_blocks_for(cells, GWI_TILE_HELPER_THREADS),
                             .blocks_y = planes->count,
                             .threads = GWI_TILE_HELPER_THREADS};
    // Each cell also reads its neighbours, which takes some four times as long as a simple pass.
    gwi_stream_launch_slices(stream, kernel, shape, 4 * GWI_TILE_HELPER_THREADS, pass,
                             &pass->first_block);
}

void gwi_launch_tile_marks(gwi_stream *stream, const gwi_tile_teams *search, uint8_t *marks) {
    launch_pass(stream, search->planes.wide ? &gwi_mark_tiles_wide : &gwi_mark_tiles_narrow,
                &(gwi_tile_pass){.search = *search, .marks = marks});
}

void gwi_launch_tile_widening(gwi_stream *stream, const gwi_tile_teams *search,
                              const uint32_t *narrow_costs) {
    launch_pass(stream, &gwi_widen_tiles,
                &(gwi_tile_pass){.search = *search, .narrow_costs = narrow_costs});
}
