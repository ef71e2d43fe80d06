// The launchers of the `tiles` search.
#ifndef GWI_KERNELS_TILES_TILES_H
#define GWI_KERNELS_TILES_TILES_H

#include "kernels/plane/plane.h"

GWI_BEGIN_C

// Each search's count of waiting tiles has a cache line to itself.
enum { GWI_PENDING_STRIDE = 32 };

typedef struct gwi_tile_teams {
    gwi_planes planes;
    // For each search, each block of its team and each tile that the block owns: the lowest f that
    // the tile has been offered since its last visit, or the unreached cost. Typed as costs are.
    void *keys;
    uint32_t *pending; // For each search: at least the tiles that wait or are being visited.
    uint32_t team;     // Blocks for each search.
    uint32_t owned;    // Keys for each block.
    uint64_t budget_ns;
    uint64_t steps_before;
    bool one_visit; // Each block makes at most one visit, and does not wait for work.

} gwi_tile_teams;

// How many blocks of the search the device runs at once.
unsigned gwi_resident_tile_blocks(gwi_stream *stream, const gwi_planes *planes);

void gwi_launch_tile_seed(gwi_stream *stream, const gwi_tile_teams *search);
void gwi_launch_tile_search(gwi_stream *stream, const gwi_tile_teams *search);
void gwi_launch_tile_marks(gwi_stream *stream, const gwi_tile_teams *search, uint8_t *marks);

GWI_END_C

#endif
