// The launchers of the `tiles` search.
#ifndef GWI_KERNELS_TILES_TILES_H
#define GWI_KERNELS_TILES_TILES_H

#include "kernels/plane/plane.h"

GWI_BEGIN_C

// What the blocks of one search share. It has a cache line to itself.
typedef struct gwi_team_state {
    uint32_t pending;  // At least the tiles that wait or are being visited.
    uint32_t rolls[2]; // Launches take turns to count their blocks in one, and clear the other.
    uint32_t padding[29];
} gwi_team_state;

typedef struct gwi_tile_teams {
    gwi_planes planes;
    // For each search, each of its shares and each tile of the share: the lowest f that the tile
    // has been offered since its last visit, or the unreached cost. Typed as costs are.
    void *keys;
    gwi_team_state *states;
    uint32_t team;       // Blocks for each search, and shares of its tiles. Under 65536.
    uint32_t share_size; // Keys in each share.
    gwi_time_limit time;
    uint64_t steps_before;
    bool one_visit; // Each block makes at most one visit, and does not wait for work.
} gwi_tile_teams;

// How many blocks of the search the device runs at once.
unsigned gwi_resident_tile_blocks(gwi_stream *stream, const gwi_planes *planes);

void gwi_launch_tile_seed(gwi_stream *stream, const gwi_tile_teams *search);
void gwi_launch_tile_search(gwi_stream *stream, const gwi_tile_teams *search);
void gwi_launch_tile_marks(gwi_stream *stream, const gwi_tile_teams *search, uint8_t *marks);
// Gives wide searches the costs of narrow ones, and wakes the tiles in which those gave out.
void gwi_launch_tile_widening(gwi_stream *stream, const gwi_tile_teams *search,
                              const uint32_t *narrow_costs);

// ---- The kernels

enum {
    GWI_TILE_THREADS = 9 * 32, // Eight warps sweep, and the ninth talks to other blocks.
    GWI_TILE_HELPER_THREADS = 256
};

// A pass over the cells, with a thread to each.
typedef struct gwi_tile_pass {
    gwi_tile_teams search;
    uint8_t *marks;
    const uint32_t *narrow_costs;
    uint32_t first_block;
} gwi_tile_pass;

GWI_KERNEL(gwi_offer_sources_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_offer_sources_wide, gwi_tile_teams);
GWI_KERNEL(gwi_search_tiles_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_search_tiles_wide, gwi_tile_teams);
GWI_KERNEL(gwi_search_tiles_backward_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_search_tiles_backward_wide, gwi_tile_teams);
GWI_KERNEL(gwi_search_fine_tiles_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_search_fine_tiles_wide, gwi_tile_teams);
GWI_KERNEL(gwi_search_steps_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_search_steps_wide, gwi_tile_teams);
GWI_KERNEL(gwi_search_angles_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_search_angles_wide, gwi_tile_teams);
GWI_KERNEL(gwi_follow_links_narrow, gwi_tile_teams);
GWI_KERNEL(gwi_follow_links_wide, gwi_tile_teams);
GWI_KERNEL(gwi_mark_tiles_narrow, gwi_tile_pass);
GWI_KERNEL(gwi_mark_tiles_wide, gwi_tile_pass);
GWI_KERNEL(gwi_widen_tiles, gwi_tile_pass);

GWI_END_C

#endif
