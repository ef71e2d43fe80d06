#include "tile_visits.h"

#include "engine/core/base.h"
#include "engine/core/status.h"

// Which block of the neighbourhood holds the tile at that offset from the middle one's corner.
static int block_at(int x, int y) {
    return 3 * ((y >= 0) + (y >= GWI_BLOCK_SIDE)) + (x >= 0) + (x >= GWI_BLOCK_SIDE);
}

static void lower_bound_to_targets(const gwi_tile_search *search, gwi_block_run *run,
                                   const void *rim) {
    gwi_tile_visit *visit = &run->visit;
    uint32_t next = run->blocks[GWI_ITSELF]->first_target;
    for (; next; next = search->next_target[next - 1]) {
        const gw_point target = search->task.targets[next - 1];
        if ((uint32_t)((target.x - visit->origin.x) | (target.y - visit->origin.y)) >=
            GWI_SMALL_TILE)
            continue;
        const uint64_t cost =
            gwi_stored_cost(&search->store, rim, GWI_RIM + gwi_cell_in_tile(target));
        visit->bound = GWI_MIN(visit->bound, cost);
    }
}

// The rim that takes the offers to the tile at that offset from the block's corner.
static inline void *rim_at(const gwi_tile_search *search, const gwi_block_run *run, int x, int y) {
    const gw_point tile = {run->corner.x + x, run->corner.y + y};
    if ((uint32_t)tile.x >= (uint32_t)search->store.across ||
        (uint32_t)tile.y >= (uint32_t)search->store.down)
        return NULL;
    gwi_tile_block *block = run->blocks[block_at(x, y)];
    if (block)
        return gwi_rim_for(search, block, tile.x, tile.y);
    GWI_ASSERT(run->halo && x >= -1 && x <= GWI_BLOCK_SIDE && y >= -1 && y <= GWI_BLOCK_SIDE);
    gwi_halo_tile *stand_in = &run->halo->tiles[y + 1][x + 1];
    if (!run->halo->is_set[y + 1][x + 1]) {
        run->halo->is_set[y + 1][x + 1] = true;
        stand_in->key = GWI_NO_COST;
        gwi_set_unreached(&search->store, stand_in->rim, GWI_RIM);
    }
    return stand_in->rim;
}

static void visit_tile(const gwi_tile_search *search, gwi_block_run *run, uint32_t tile) {
    gwi_tile_visit *visit = &run->visit;
    gwi_tile_block *block = run->blocks[GWI_ITSELF];
    const int inner_x = (int)(tile % GWI_BLOCK_SIDE), inner_y = (int)(tile / GWI_BLOCK_SIDE);
    const int x = run->corner.x + inner_x, y = run->corner.y + inner_y;
    GWI_UNROLL(9)
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        visit->rims[i] = rim_at(search, run, inner_x + i % 3 - 1, inner_y + i / 3 - 1);
    visit->origin = (gw_point){x * GWI_SMALL_TILE, y * GWI_SMALL_TILE};
    if (search->potentials && visit->layer->link_set && gwi_load_link_ends(search, block, x, y))
        block->entered_by[tile] = GWI_FROM_INSIDE;
    visit->costs = gwi_tile_costs(&search->store, block, tile);
    visit->is_new = block->states[tile] != GWI_TILE_HAS_COSTS;
    visit->entered_by = block->entered_by[tile];
    block->states[tile] = GWI_TILE_HAS_COSTS;
    block->keys[tile] = GWI_NO_COST;
    block->entered_by[tile] = 0;
    search->sweeps->visit(visit);
    run->visited |= 1U << tile;
    GWI_COUNT_WORK(4 * GWI_TILE_COSTS);

    lower_bound_to_targets(search, run, visit->rims[GWI_ITSELF]);
    GWI_UNROLL(9)
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        const uint64_t key = visit->keys[i];
        if (key == GWI_NO_COST)
            continue;
        const int dx = i % 3 - 1, dy = i / 3 - 1, theirs = block_at(inner_x + dx, inner_y + dy);
        run->keys[theirs] = GWI_MIN(run->keys[theirs], key);
        if (!run->blocks[theirs]) {
            uint64_t *lowest = &run->halo->tiles[inner_y + dy + 1][inner_x + dx + 1].key;
            *lowest = GWI_MIN(*lowest, key);
            continue;
        }
        const uint32_t neighbour = gwi_tile_in_block(x + dx, y + dy);
        if (run->blocks[theirs]->keys[neighbour] == GWI_NO_COST)
            gwi_prefetch_tile(visit->layer, x + dx, y + dy);
        gwi_offer_tile(run->blocks[theirs], neighbour, key, gwi_edge_facing_middle(i));
    }
}

gwi_block_run gwi_make_block_run(const gwi_tile_search *search, double slack) {
    const gwi_layer *layer = search->task.setup->layer;
    return (gwi_block_run){.visit = {.layer = layer,
                                     .backward = search->task.backward,
                                     .heuristic = search->heuristic,
                                     .landmarks = search->landmarks,
                                     .narrow_ceiling = gwi_ceiling_of(search)},
                           .slack = (uint64_t)(slack * layer->average_step)};
}

gw_status gwi_run_block(gwi_tile_search *search, gwi_frontier *frontier, gwi_block_run *run,
                        uint64_t most_visits) {
    const gwi_queued_block taken = gwi_take_block(search, frontier);
    run->entry = taken.entry;
    run->corner = gwi_block_corner(&search->store, taken.entry);
    run->visit.bound = frontier->bound;
    run->visited = 0;
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        run->keys[i] = GWI_NO_COST;
        if (run->halo && i != GWI_ITSELF)
            continue;
        run->blocks[i] = gwi_block_at(&search->store, gwi_entry_beside(search, taken.entry, i));
        if (!run->blocks[i])
            return GW_OUT_OF_MEMORY;
    }
    if (run->halo)
        memset(run->halo->is_set, 0, sizeof run->halo->is_set);

    const uint64_t *keys = run->blocks[GWI_ITSELF]->keys;
    for (;; most_visits--, frontier->visits++) {
        uint32_t best = 0;
        uint64_t lowest = keys[0];
        for (uint32_t tile = 1; tile < GWI_BLOCK_TILES; tile++) {
            best = keys[tile] < lowest ? tile : best;
            lowest = GWI_MIN(lowest, keys[tile]);
        }
        run->keys[GWI_ITSELF] = lowest;
        if (lowest > GWI_MIN(taken.key + run->slack, run->visit.bound) || !most_visits)
            break;
        visit_tile(search, run, best);
    }

    frontier->bound = run->visit.bound;
    frontier->overflowed |= run->visit.overflowed;
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        if (run->blocks[i] && run->keys[i] != GWI_NO_COST)
            GWI_TRY(gwi_offer_block(search, frontier, gwi_entry_beside(search, taken.entry, i),
                                    run->keys[i]));
    return GW_OK;
}
