#include "tile_post.h"

#include "engine/core/status.h"

enum { SIDE = GWI_SMALL_TILE, LAST = SIDE - 1 };

// Lowers `count` costs to their offers, and returns the lowest that fell, or GWI_NO_COST.
static inline uint64_t lower_costs(const gwi_tile_store *store, void *costs, const void *offers,
                                   int count) {
    if (store->cost_bytes == sizeof(uint32_t)) {
        int32_t *restrict own = costs, lowest = INT32_MAX;
        const int32_t *restrict offered = offers;
        GWI_UNROLL(1)
        for (int i = 0; i < count; i++) {
            lowest = GWI_MIN(lowest, offered[i] | (offered[i] < own[i] ? 0 : INT32_MAX));
            own[i] = GWI_MIN(own[i], offered[i]);
        }
        return lowest == INT32_MAX ? GWI_NO_COST : (uint64_t)lowest;
    }
    uint64_t *own = costs, lowest = GWI_NO_COST;
    const uint64_t *offered = offers;
    for (int i = 0; i < count; i++)
        if (offered[i] < own[i]) {
            own[i] = offered[i];
            lowest = GWI_MIN(lowest, own[i]);
        }
    return lowest;
}

// Where that many costs end, from the start of some.
static inline char *past(const gwi_tile_store *store, const void *costs, int count) {
    return (char *)costs + (size_t)count * store->cost_bytes;
}

static gw_point tile_along(gw_point first, int edge, int steps) {
    return (gw_point){first.x + (edge % 2 ? 0 : steps), first.y + (edge % 2 ? steps : 0)};
}

void gwi_pack_offers(const gwi_tile_search *search, gwi_block_run *run, int neighbour,
                     gwi_parcel *parcel) {
    static const int offsets[3] = {-1, 0, GWI_BLOCK_SIDE};
    const gwi_tile_store *store = &search->store;
    const gw_point offset = {offsets[neighbour % 3], offsets[neighbour / 3]};
    const int edge = gwi_edge_facing_middle(neighbour), tiles = neighbour % 2 ? GWI_BLOCK_SIDE : 1;
    parcel->first = (gw_point){run->corner.x + offset.x, run->corner.y + offset.y};
    parcel->edge = edge;
    for (int i = 0; i < GWI_BLOCK_SIDE; i++) {
        const gw_point at = tile_along((gw_point){offset.x + 1, offset.y + 1}, edge, i);
        const bool is_set = i < tiles && run->halo->is_set[at.y][at.x];
        parcel->keys[i] = is_set ? run->halo->tiles[at.y][at.x].key : GWI_NO_COST;
        if (parcel->keys[i] == GWI_NO_COST)
            continue;
        const uint64_t *rim = run->halo->tiles[at.y][at.x].rim;
        char *line = past(store, parcel + 1, i * SIDE);
        memcpy(line, past(store, rim, edge * SIDE), SIDE * store->cost_bytes);
        // Diagonal steps land in the north and south edges, at the two ends of this one.
        for (int end = 0; end < 2 && edge % 2; end++)
            lower_costs(store, past(store, line, end * LAST),
                        past(store, rim, 2 * end * SIDE + (edge == 1 ? LAST : 0)), 1);
    }
}

bool gwi_pack_link_offer(const gwi_tile_store *store, gwi_link_offer offer, gwi_parcel *parcel) {
    ((gwi_link_offer *)(parcel + 1))[parcel->links++] = offer;
    return sizeof *parcel + (parcel->links + 1) * sizeof offer > gwi_parcel_bytes(store);
}

static gw_status deliver_to_edge(gwi_tile_search *search, gwi_frontier *frontier,
                                 const gwi_parcel *parcel) {
    gwi_tile_store *store = &search->store;
    const uint32_t entry = gwi_block_entry_of(store, parcel->first.x, parcel->first.y);
    gwi_tile_block *block = gwi_block_at(store, entry);
    if (!block)
        return GW_OUT_OF_MEMORY;
    uint64_t lowest = GWI_NO_COST;
    for (int i = 0; i < GWI_BLOCK_SIDE; i++) {
        if (parcel->keys[i] == GWI_NO_COST)
            continue;
        const gw_point at = tile_along(parcel->first, parcel->edge, i);
        void *line = past(store, gwi_rim_for(search, block, at.x, at.y), parcel->edge * SIDE);
        // The sender could not tell which of its offers would gain.
        const uint64_t gained = lower_costs(store, line, past(store, parcel + 1, i * SIDE), SIDE);
        const uint64_t key = GWI_MAX(parcel->keys[i], gained);
        const uint32_t tile = gwi_tile_in_block(at.x, at.y);
        if (key != GWI_NO_COST && block->keys[tile] == GWI_NO_COST)
            gwi_prefetch_tile(search->task.setup->layer, at.x, at.y);
        gwi_offer_tile(block, tile, key, parcel->edge);
        lowest = GWI_MIN(lowest, key);
    }
    return gwi_offer_block(search, frontier, entry, lowest);
}

gw_status gwi_deliver(gwi_tile_search *search, gwi_frontier *frontier, const gwi_parcel *parcel) {
    const gwi_link_offer *offers = (const gwi_link_offer *)(parcel + 1);
    for (uint32_t i = 0; i < parcel->links; i++)
        GWI_TRY(gwi_offer_cell(search, frontier, offers[i].cell, offers[i].cost));
    return parcel->links ? GW_OK : deliver_to_edge(search, frontier, parcel);
}
