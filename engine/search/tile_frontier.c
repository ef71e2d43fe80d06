#include "tile_frontier.h"

#include "engine/core/status.h"

// How far a block's key may be past that of a neighbour that waits, in cells of the mean weight.
enum { MOST_CELLS_AHEAD = 24 };

// ---- The queue of blocks

static void push(gwi_tile_search *search, gwi_queued_block item) {
    gwi_queued_block *queue = search->queue;
    GWI_ASSERT((search->queued + 1) * sizeof item <= gwi_block_bytes(queue));
    size_t at = search->queued++;
    for (; at > 0 && queue[(at - 1) / 2].key > item.key; at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = item;
}

static void pop(gwi_tile_search *search) {
    gwi_queued_block *queue = search->queue;
    const size_t count = --search->queued;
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

uint64_t gwi_lowest_key(gwi_tile_search *search) {
    for (; search->queued > 0 && search->queue->key <= search->bound; pop(search)) {
        const gwi_block_entry *entry = &search->store.entries[search->queue->entry];
        if (entry->queued && entry->key == search->queue->key)
            return entry->key;
    }
    return GWI_NO_COST;
}

static bool neighbour_is_running(const gwi_tile_search *search, uint32_t entry) {
    bool any = false;
    for (int i = 0; i < GWI_NEIGHBOURHOOD && search->running; i++)
        any |= search->store.entries[gwi_entry_beside(search, entry, i)].running;
    return any;
}

// Such a neighbour would lower the block's costs, and be held up while it ran. With no block
// running, the lowest key is taken, so there is none.
static bool neighbour_comes_first(const gwi_tile_search *search, uint32_t entry) {
    const gwi_block_entry *entries = search->store.entries;
    const uint64_t lead = (uint64_t)(MOST_CELLS_AHEAD * search->task.setup->layer->mean_step);
    bool any = false;
    for (int i = 0; i < GWI_NEIGHBOURHOOD && search->running; i++) {
        const gwi_block_entry *beside = &entries[gwi_entry_beside(search, entry, i)];
        any |= beside->waiting && beside->key + lead < entries[entry].key;
    }
    return any;
}

bool gwi_take_block(gwi_tile_search *search, uint32_t *entry) {
    do {
        if (gwi_lowest_key(search) == GWI_NO_COST)
            return false;
        *entry = search->queue->entry;
        search->store.entries[*entry].queued = false;
        pop(search);
    } while (neighbour_is_running(search, *entry) || neighbour_comes_first(search, *entry));
    return true;
}

void gwi_offer_block(gwi_tile_search *search, uint32_t entry, uint64_t key) {
    gwi_block_entry *own = &search->store.entries[entry];
    if (key < (own->waiting ? own->key : GWI_NO_COST)) {
        own->key = key;
        own->waiting = true;
        own->queued = false;
    }
    if (own->waiting && !own->queued) {
        own->queued = true;
        push(search, (gwi_queued_block){own->key, entry});
    }
}

gw_status gwi_reserve_queue(gwi_tile_search *search) {
    const size_t count = search->queued + (search->running + 1) * GWI_NEIGHBOURHOOD;
    gwi_queued_block *queue = gwi_reserve(search->store.heap, search->queue, count, sizeof *queue);
    if (!queue)
        return GW_OUT_OF_MEMORY;
    search->queue = queue;
    return GW_OK;
}

// ---- Waking tiles from within

static uint32_t entry_over(const gwi_tile_search *search, gw_point cell) {
    return gwi_block_entry_of(&search->store, cell.x / GWI_SMALL_TILE, cell.y / GWI_SMALL_TILE);
}

gw_status gwi_entry_of_cell(gwi_tile_search *search, gw_point cell, uint32_t *entry) {
    *entry = entry_over(search, cell);
    return search->store.entries[*entry].block ? GW_OK : gwi_tile_store_add(&search->store, *entry);
}

gw_status gwi_wake_tile(gwi_tile_search *search, gw_point cell, uint64_t key) {
    uint32_t entry = 0;
    GWI_TRY(gwi_entry_of_cell(search, cell, &entry));
    GWI_TRY(gwi_reserve_queue(search));
    const uint32_t tile = gwi_tile_in_block(cell.x / GWI_SMALL_TILE, cell.y / GWI_SMALL_TILE);
    gwi_tile_block *block = search->store.entries[entry].block;
    block->keys[tile] = GWI_MIN(block->keys[tile], key);
    block->entered_by[tile] = GWI_FROM_INSIDE;
    gwi_offer_block(search, entry, key);
    return GW_OK;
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

gw_status gwi_offer_cell(gwi_tile_search *search, gw_point cell, uint64_t cost) {
    const uint64_t f = cost + gwi_estimate(&search->heuristic, cell.x, cell.y);
    if (f > search->bound || cost >= gwi_cell_cost(&search->store, cell))
        return GW_OK;
    search->overflowed |= cost >= gwi_narrow_ceiling(search->task.setup->layer->dearest_step);
    if (cost >= GWI_NO_NARROW_COST && search->store.cost_bytes == sizeof(uint32_t))
        return GW_OK;
    GWI_TRY(gwi_wake_tile(search, cell, f));
    lower_cost(search, search->store.entries[entry_over(search, cell)].block, cell, cost);
    return GW_OK;
}

// ---- Links

static gw_status lower_link_end(gwi_tile_search *search, gw_point cell, uint64_t cost, bool *fell) {
    return gwi_key_table_lower(&search->shared->link_ends, gwi_position_of(cell),
                               cost < GWI_NO_NARROW_COST ? cost : GWI_NO_COST, fell);
}

static gw_status offer_by_link(gwi_tile_search *search, gwi_link_offer offer) {
    if (search->shared) {
        bool fell = false;
        GWI_TRY(lower_link_end(search, offer.cell, offer.cost, &fell));
        return fell ? gwi_wake_tile(search, offer.cell, offer.cost) : GW_OK;
    }
    if (!neighbour_is_running(search, entry_over(search, offer.cell)))
        return gwi_offer_cell(search, offer.cell, offer.cost);
    gwi_link_offer *deferred =
        gwi_reserve(search->store.heap, search->deferred, search->deferred_count + 1, sizeof offer);
    if (!deferred)
        return GW_OUT_OF_MEMORY;
    search->deferred = deferred;
    deferred[search->deferred_count++] = offer;
    return GW_OK;
}

static gw_status follow_links_of_tile(gwi_tile_search *search, gw_point origin) {
    const gwi_links *links = gwi_layer_links(search->task.setup->layer);
    for (int end = 0; end < 2 && search->shared; end++) {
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
            GWI_TRY(offer_by_link(search,
                                  (gwi_link_offer){gwi_point_of(link->there), cost + link->cost}));
    }
    return GW_OK;
}

// An offer that is deferred again takes a place in the list that has already been read.
gw_status gwi_follow_links(gwi_tile_search *search, gw_point corner, uint32_t tiles) {
    const size_t deferred = search->deferred_count;
    search->deferred_count = 0;
    for (size_t i = 0; i < deferred; i++)
        GWI_TRY(offer_by_link(search, search->deferred[i]));
    for (; tiles; tiles &= tiles - 1) {
        const int tile = gwi_lowest_bit(tiles);
        GWI_TRY(follow_links_of_tile(
            search, (gw_point){(corner.x + tile % GWI_BLOCK_SIDE) * GWI_SMALL_TILE,
                               (corner.y + tile / GWI_BLOCK_SIDE) * GWI_SMALL_TILE}));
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
                       gwi_key_value(&search->shared->link_ends, link->here));
    }
    return any;
}
