#include "tile_frontier.h"

#include "engine/core/status.h"

// ---- The queue of blocks

gw_status gwi_queue_block(const gwi_tile_search *search, gwi_frontier *frontier,
                          gwi_queued_block item) {
    if (frontier->queued == frontier->capacity) {
        gwi_queued_block *larger = gwi_reserve(search->store.allocator, frontier->queue,
                                               frontier->queued + 1, sizeof item);
        if (!larger)
            return GW_OUT_OF_MEMORY;
        frontier->queue = larger;
        frontier->capacity = gwi_block_bytes(larger) / sizeof item;
    }
    gwi_queued_block *queue = frontier->queue;
    size_t at = frontier->queued++;
    for (; at > 0 && queue[(at - 1) / 2].key > item.key; at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = item;
    return GW_OK;
}

static void pop(gwi_frontier *frontier) {
    gwi_queued_block *queue = frontier->queue;
    const size_t count = --frontier->queued;
    const gwi_queued_block last = queue[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += queue[child + 1].key < queue[child].key;
        if (queue[child].key >= last.key)
            break;
        queue[at] = queue[child];
    }
    queue[at] = last;
}

uint64_t gwi_lowest_key(const gwi_tile_search *search, gwi_frontier *frontier) {
    for (; frontier->queued > 0 && frontier->queue->key <= frontier->bound; pop(frontier))
        if (search->store.entries[frontier->queue->entry]->key == frontier->queue->key)
            return frontier->queue->key;
    return GWI_NO_COST;
}

gwi_queued_block gwi_take_block(const gwi_tile_search *search, gwi_frontier *frontier) {
    const gwi_queued_block first = *frontier->queue;
    GWI_ASSERT(frontier->queued > 0 && search->store.entries[first.entry]->key == first.key);
    search->store.entries[first.entry]->key = GWI_NO_COST;
    pop(frontier);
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
    if (f > frontier->bound || cost >= gwi_cell_cost(&search->store, cell))
        return GW_OK;
    frontier->overflowed |= cost >= gwi_ceiling_of(search);
    if (cost >= GWI_NO_NARROW_COST && search->store.cost_bytes == sizeof(uint32_t))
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
            GWI_TRY(send(context, (gwi_link_offer){gwi_point_of(link->there), cost + link->cost}));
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

bool gwi_load_link_ends(const gwi_tile_search *search, gwi_tile_block *block, int x, int y) {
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
