#include "tile_frontier.h"

#include "engine/core/status.h"

// ---- The queue of blocks

gw_status gwi_queue_block(const gwi_tile_search *search, gwi_frontier *frontier, gwi_keyed item) {
    GWI_TRY(
        gwi_min_heap_reserve(&frontier->queue, search->store.allocator, frontier->queue.count + 1));
    gwi_min_heap_push(&frontier->queue, item, GWI_BEHIND_TIES);
    return GW_OK;
}

uint64_t gwi_lowest_key(const gwi_tile_search *search, gwi_frontier *frontier) {
    gwi_min_heap *queue = &frontier->queue;
    for (; queue->count > 0 && queue->entries->key <= frontier->bound; gwi_min_heap_pop(queue))
        if (search->store.entries[queue->entries->item]->key == queue->entries->key)
            return queue->entries->key;
    return GWI_NO_COST;
}

gwi_keyed gwi_take_block(const gwi_tile_search *search, gwi_frontier *frontier) {
    const gwi_keyed first = gwi_min_heap_pop(&frontier->queue);
    GWI_ASSERT(search->store.entries[first.item]->key == first.key);
    search->store.entries[first.item]->key = GWI_NO_COST;
    return first;
}

// ---- Waking tiles from within

gw_status gwi_wake_tile(gwi_tile_search *search, gwi_frontier *frontier, gw_point cell,
                        uint64_t key) {
    const uint32_t entry = gwi_entry_over(search, cell);
    gwi_tile_block *block = gwi_block_at(&search->store, entry);
    if (!block)
        return GW_OUT_OF_MEMORY;
    const uint32_t tile = gwi_tile_in_block(cell.x / GWI_SMALL_TILE, cell.y / GWI_SMALL_TILE);
    block->keys[tile] = GWI_MIN(block->keys[tile], key);
    block->entered_by[tile] = GWI_FROM_INSIDE;
    return gwi_offer_block(search, frontier, entry, key);
}

static void lower_cost(const gwi_tile_search *search, gwi_tile_block *block, gw_point cell,
                       uint64_t cost) {
    const gwi_tile_store *store = &search->store;
    const int x = cell.x / GWI_SMALL_TILE, y = cell.y / GWI_SMALL_TILE;
    const uint32_t tile = gwi_tile_in_block(x, y);
    void *costs = gwi_tile_costs(store, block, tile);
    if (block->states[tile] != GWI_TILE_HAS_COSTS) {
        gwi_rim_for(search, block, x, y);
        gwi_set_unreached(store, costs, GWI_TILE_COSTS);
        block->states[tile] = GWI_TILE_HAS_COSTS;
    }
    const size_t at = gwi_cell_in_tile(cell);
    if (cost >= gwi_stored_cost(store, costs, at))
        return;
    if (store->cost_bytes == sizeof(uint32_t))
        ((uint32_t *)costs)[at] = (uint32_t)cost;
    else
        ((uint64_t *)costs)[at] = cost;
}

gw_status gwi_offer_cell(gwi_tile_search *search, gwi_frontier *frontier, gw_point cell,
                         uint64_t cost) {
    const uint64_t f = cost + gwi_estimate(&search->heuristic, cell.x, cell.y);
    if (f > frontier->bound || cost >= search->store.horizon ||
        cost >= gwi_cell_cost(&search->store, cell))
        return GW_OK;
    GWI_TRY(gwi_wake_tile(search, frontier, cell, f));
    lower_cost(search, search->store.entries[gwi_entry_over(search, cell)], cell, cost);
    return GW_OK;
}

// ---- Links

static gw_status lower_link_end(gwi_tile_search *search, gw_point cell, uint64_t cost, bool *fell) {
    return gwi_key_table_lower(&search->potentials->link_ends, gwi_position_of(cell),
                               cost < GWI_NO_NARROW_COST ? cost : GWI_NO_COST, fell);
}

gw_status gwi_take_link_offer(void *context, gwi_link_offer offer) {
    gwi_tile_search *search = context;
    if (!search->potentials)
        return gwi_offer_cell(search, &search->frontier, offer.cell, offer.cost);
    bool fell = false;
    GWI_TRY(lower_link_end(search, offer.cell, offer.cost, &fell));
    return fell ? gwi_wake_tile(search, &search->frontier, offer.cell, offer.cost) : GW_OK;
}

// Potentials round it down, from below any rounding that the layer has added.
static uint64_t cost_of_link(const gwi_tile_search *search, const gwi_link *link) {
    const uint64_t most_rounding = 6;
    if (!search->potentials)
        return link->cost;
    return (uint64_t)((double)(link->cost - GWI_MIN(link->cost, most_rounding)) /
                      search->potentials->coarseness);
}

static gw_status follow_links_of_tile(gwi_tile_search *search, gw_point origin,
                                      gwi_link_sender send, void *context) {
    const gwi_links *links = gwi_layer_links(search->task.setup->layer);
    for (int end = 0; end < 2 && search->potentials; end++) {
        const gwi_link_range range = gwi_links_in_tile(links, end, origin);
        for (const gwi_link *link = range.first; link < range.end; link++) {
            const gw_point cell = gwi_point_of(link->here);
            GWI_TRY(lower_link_end(search, cell, gwi_cell_cost(&search->store, cell), NULL));
        }
    }
    const gwi_link_range range = gwi_links_in_tile(links, search->task.backward, origin);
    for (const gwi_link *link = range.first; link < range.end; link++) {
        const uint64_t cost = gwi_cell_cost(&search->store, gwi_point_of(link->here));
        if (cost != GWI_NO_COST)
            GWI_TRY(send(context, (gwi_link_offer){gwi_point_of(link->there),
                                                   cost + cost_of_link(search, link)}));
    }
    return GW_OK;
}

gw_status gwi_follow_links(gwi_tile_search *search, gw_point corner, uint32_t tiles,
                           gwi_link_sender send, void *context) {
    for (; tiles; tiles &= tiles - 1) {
        const int tile = gwi_lowest_bit(tiles);
        GWI_TRY(
            follow_links_of_tile(search,
                                 (gw_point){(corner.x + tile % GWI_BLOCK_SIDE) * GWI_SMALL_TILE,
                                            (corner.y + tile / GWI_BLOCK_SIDE) * GWI_SMALL_TILE},
                                 send, context));
    }
    return GW_OK;
}

// Lowers the costs of a tile that is about to be visited to the potentials of its links' ends.
// False if it has no links.
static bool load_link_ends(const gwi_tile_search *search, gwi_tile_block *block, int x, int y) {
    const gwi_links *links = gwi_layer_links(search->task.setup->layer);
    bool any = false;
    for (int end = 0; end < 2; end++) {
        const gwi_link_range range =
            gwi_links_in_tile(links, end, (gw_point){x * GWI_SMALL_TILE, y * GWI_SMALL_TILE});
        for (const gwi_link *link = range.first; link < range.end; link++, any = true)
            lower_cost(search, block, gwi_point_of(link->here),
                       gwi_key_value(&search->potentials->link_ends, link->here));
    }
    return any;
}

// ---- Runs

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
        gwi_clear_rim(&search->store, gwi_stand_in_rim(&search->store, stand_in));
    }
    return gwi_stand_in_rim(&search->store, stand_in);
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
    if (search->potentials && visit->layer->link_set && load_link_ends(search, block, x, y))
        block->entered_by[tile] = GWI_FROM_INSIDE;
    visit->costs = gwi_tile_costs(&search->store, block, tile);
    visit->is_new = block->states[tile] != GWI_TILE_HAS_COSTS;
    visit->entered_by = block->entered_by[tile];
    block->states[tile] = GWI_TILE_HAS_COSTS;
    block->keys[tile] = GWI_NO_COST;
    block->entered_by[tile] = 0;
    search->sweeps->visit(visit);
    run->visited |= 1U << tile;
    block->brimming =
        (uint16_t)((block->brimming & ~(1U << tile)) | (uint32_t)visit->brims << tile);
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

gwi_tile_visit gwi_make_visit(const gwi_layer *layer, gwi_steps steps, bool backward) {
    gwi_place_steps(layer, layer->cells, &steps);
    steps.weights = gwi_pays_by_bytes(layer, &steps) ? NULL : steps.weights;
    return (gwi_tile_visit){.layer = layer,
                            .cells = gwi_layer_arrivals(layer, backward),
                            .steps = steps,
                            .backward = backward,
                            .payer = gwi_payer_under(&steps, backward),
                            .brim = GWI_NO_COST};
}

static uint64_t brim_for(const gwi_layer *layer, const gwi_tile_store *store) {
    if (store->horizon == GWI_NO_WIDE_COST)
        return (uint64_t)GWI_DEAREST_PATH;
    const uint64_t link = GWI_MIN((uint64_t)layer->scale.dearest_link + 1, store->horizon);
    return GWI_MIN(gwi_narrow_ledge(layer->dearest_step), store->horizon - link);
}

// Potentials may stop short at the unreached cost, so they have no brim.
gwi_block_run gwi_make_block_run(const gwi_tile_search *search, double slack) {
    const gwi_layer *layer = search->task.setup->layer;
    const gwi_potentials *potentials = search->potentials;
    const double coarseness = potentials ? potentials->coarseness : 1;
    gwi_block_run run = {
        gwi_make_visit(layer, potentials ? potentials->steps : layer->steps, search->task.backward),
        .slack = (uint64_t)(slack * layer->average_step / coarseness)};
    run.visit.heuristic = search->heuristic;
    run.visit.landmarks = search->landmarks;
    run.visit.brim = potentials ? GWI_NO_COST : brim_for(layer, &search->store);
    return run;
}

gw_status gwi_run_block(gwi_tile_search *search, gwi_frontier *frontier, gwi_block_run *run,
                        uint64_t most_visits) {
    const gwi_keyed taken = gwi_take_block(search, frontier);
    run->entry = taken.item;
    run->corner = gwi_block_corner(&search->store, taken.item);
    run->visit.bound = frontier->bound;
    run->visited = 0;
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        run->keys[i] = GWI_NO_COST;
        if (run->halo && i != GWI_ITSELF)
            continue;
        run->blocks[i] = gwi_block_at(&search->store, gwi_entry_beside(search, taken.item, i));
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

    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        if (run->blocks[i] && run->keys[i] != GWI_NO_COST)
            GWI_TRY(gwi_offer_block(search, frontier, gwi_entry_beside(search, taken.item, i),
                                    run->keys[i]));
    return GW_OK;
}
