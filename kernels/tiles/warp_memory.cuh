// The memory of one warp's search: the rims of the tiles that it has reached, in pages from a pool
// that all warps share, and its queue of tiles. Other warps of the block may help with the search.
#pragma once

#include "warp_tile.cuh"
#include "warp_work.h"

// A queue's keys have 32 bits, whatever the costs. A wide cost keeps its order in one, much as in a
// float, though it may then tie with those that are nearly the same.
constexpr uint32_t NO_KEY = NO_COST<Narrow>;

template <class Cost>
static __device__ __forceinline__ uint32_t key_for(Cost f) {
    if constexpr (sizeof(Cost) == sizeof(Narrow))
        return f;
    const int dropped = max(39 - __clzll(static_cast<long long>(f)), 0);
    return (static_cast<uint32_t>(dropped) << 24) + static_cast<uint32_t>(Wide{f} >> dropped);
}

// A tile's number has this bit too if a narrow search has dropped a cost there.
constexpr gwi_position DROPPED = 1U << 15;

// What a search keeps in shared memory. Only its owner begins, traces and ends it.
struct Search : gwi_warp_state {
    gwi_heuristic heuristic;
    gwi_warp_query ends;
    uint32_t lock;     // It guards the queue, the directory and the answer.
    uint32_t visitors; // The warps that have taken a tile, and not yet passed on its gains.
};

// All its arrays together take under 2 GiB, so 32 bits index any of them. All the lanes hold the
// same values. A search that is never HELPED is spared the lock and the atomics.
template <class Cost, bool HELPED>
struct WarpMemory {
    const gwi_warp_work &work;
    Search &search;
    uint32_t warp;                  // The owner.
    uint32_t tiles = 0, queued = 0; // Copies of the search's, while the lock is held.

    __device__ gwi_warp_counts &counts() const {
        return sizeof(Cost) == sizeof(Wide) ? work.tally->wide : work.tally->narrow;
    }

    static __device__ void fence() {
        if (HELPED)
            __threadfence_block();
    }

    __device__ void lock() {
        if (HELPED && lane_index() == 0)
            while (atomicExch(&search.lock, 1U) != 0)
                __nanosleep(20);
        fence();
        __syncwarp();
        tiles = search.tiles;
        queued = search.queued;
    }

    __device__ void unlock(int more_visitors) const {
        fence();
        __syncwarp();
        if (lane_index() == 0) {
            search.tiles = tiles;
            search.queued = queued;
            if (HELPED) {
                search.visitors += static_cast<uint32_t>(more_visitors);
                fence();
                atomicExch(&search.lock, 0U);
            }
        }
    }

    // The cost is no higher than the last that this warp saw there. False only if it is no lower.
    __device__ bool lower(uint32_t place, Cost cost) const {
        if (HELPED)
            return cost < atomicMin(&pages()[place], cost);
        pages()[place] = cost;
        return true;
    }

    // No path that costs more is wanted. Until a target is met, this is the limit.
    __device__ Cost bound() const {
        return static_cast<Cost>(load_fresh(&search.answer.cost));
    }

    __device__ Cost *pages() const {
        return static_cast<Cost *>(work.pages);
    }

    __device__ uint32_t &entry_of(gwi_position tile) const {
        return work.directories[(warp * work.directory_rows + gwi_position_y(tile)) * work.across +
                                gwi_position_x(tile)];
    }

    __device__ gwi_queued_tile *queue() const {
        return work.queues + warp * work.queue_capacity;
    }

    __device__ uint32_t *page_list() const {
        return work.page_lists + warp * work.page_capacity;
    }

    __device__ uint32_t page_start(uint32_t index) const {
        const uint32_t page = index < GWI_PAGE_TILES ? warp : page_list()[index / GWI_PAGE_TILES];
        return page * GWI_PAGE_COSTS;
    }

    // Where the rim of a tile starts in the pool, given its directory entry.
    __device__ uint32_t rim_of(uint32_t entry) const {
        const uint32_t index = (entry & 0xFFFF) - 1;
        return page_start(index) + index % GWI_PAGE_TILES * GWI_RIM;
    }

    __device__ Cost &number_of(uint32_t index) const {
        return pages()[page_start(index) + uint32_t{GWI_PAGE_TILES} * GWI_RIM +
                       index % GWI_PAGE_TILES];
    }

    __device__ Cost &number_of_tile(gwi_position tile) const {
        return number_of((entry_of(tile) & 0xFFFF) - 1);
    }

    // The place in the directory of the tile that keeps a link's offer, by its index among the
    // ends.
    __device__ gwi_position keeper_of(uint32_t link) const {
        const auto group = static_cast<int>(link / GWI_RIM);
        return gwi_position_at(group % work.across, work.down + group / work.across);
    }

    __device__ Cost offer_of_link(uint32_t link) const {
        const uint32_t entry = entry_of(keeper_of(link));
        return entry ? pages()[rim_of(entry) + link % GWI_RIM] : NO_COST<Cost>;
    }

    __device__ bool is_crowded() const {
        return gwi_is_crowded(&work, load_fresh(&counts().pages_taken));
    }

    // Looks for a free page at some scattered places in the pool.
    __device__ bool take_page(uint32_t place_in_list) const {
        constexpr uint32_t TRIES = 16;
        const uint32_t shared = work.page_count - work.warps;
        for (uint32_t turn = 0; turn < TRIES && shared > 0 && place_in_list < work.page_capacity;
             turn++) {
            const uint32_t start = ((warp * 509 + place_in_list) * TRIES + turn) * 2654435761U >> 4;
            const uint32_t page = work.warps + (start + lane_index()) % shared;
            const int lane = first_lane(load_fresh(&work.page_flags[page]) == 0);
            const bool mine = static_cast<int>(lane_index()) == lane &&
                              atomicExch(&work.page_flags[page], 1U) == 0;
            if (mine) {
                __threadfence();
                page_list()[place_in_list] = page;
                atomicAdd(&counts().pages_taken, 1U);
            }
            __syncwarp();
            if (__any_sync(ALL_LANES, mine))
                return true;
        }
        return false;
    }

    // Each lane that wants one gets an unreached rim for its tile, and its entry says so. False if
    // there is no page for them.
    __device__ bool add_tiles(bool wanted, gwi_position tile, uint32_t &entry) {
        uint32_t after = tiles;
        const uint32_t index = claim_index(wanted, after);
        if (after == tiles)
            return true;
        const uint32_t last_page = (after - 1) / GWI_PAGE_TILES;
        if (tiles > 0 && last_page > (tiles - 1) / GWI_PAGE_TILES && !take_page(last_page))
            return false;
        if (wanted) {
            entry = index + 1;
            number_of(index) = tile;
        }
        for (; tiles < after; tiles++) {
            Cost *rim = pages() + rim_of(tiles + 1);
            rim[lane_index()] = rim[WARP + lane_index()] = NO_COST<Cost>;
        }
        fence(); // A visit reads the directory without the lock.
        __syncwarp();
        return true;
    }

    // Leaves the directory empty, and gives the pages back.
    __device__ void clear() {
        __syncwarp();
        for (uint32_t index = lane_index(); index < tiles; index += WARP)
            entry_of(static_cast<gwi_position>(number_of(index)) & ~DROPPED) = 0;
        __threadfence();
        __syncwarp();
        for (uint32_t i = 1 + lane_index(); i * GWI_PAGE_TILES < tiles; i += WARP)
            atomicExch(&work.page_flags[page_list()[i]], 0U);
        if (lane_index() == 0 && tiles > GWI_PAGE_TILES)
            atomicSub(&counts().pages_taken, (tiles - 1) / GWI_PAGE_TILES);
        __syncwarp();
        tiles = queued = 0;
    }

    // Each lane with a key under NO_KEY queues its tile, or lowers its key. A queue is
    // only some tens or hundreds long, so it is left unsorted. False if it is full.
    __device__ bool offer(uint32_t key, gwi_position tile, uint32_t entry) {
        const bool wanted = key < NO_KEY, joins = wanted && entry >> 16 == 0;
        const uint32_t index = claim_index(joins, queued);
        if (queued > work.queue_capacity)
            return false;
        if (joins) {
            queue()[index] = {key, tile};
            entry_of(tile) = entry | (index + 1) << 16;
        } else if (wanted && key < queue()[(entry >> 16) - 1].key) {
            queue()[(entry >> 16) - 1].key = key;
        }
        __syncwarp();
        return true;
    }

    // Copies the rims of the next few tiles of a narrow search, and queues those where it dropped a
    // cost. False if there is no room for them.
    __device__ bool widen_from(const WarpMemory<Narrow, false> &narrow, uint32_t first) {
        const uint32_t count = min(narrow.tiles - first, WARP);
        const bool has_tile = lane_index() < count;
        const gwi_position number = has_tile ? narrow.number_of(first + lane_index()) : 0;
        const gwi_position tile = number & ~DROPPED;
        uint32_t entry = has_tile ? entry_of(tile) : 0;
        if (!add_tiles(has_tile && entry == 0, tile, entry))
            return false;
        if (has_tile) {
            entry_of(tile) = entry;
            number_of_tile(tile) = number;
        }
        const uint32_t to = has_tile ? rim_of(entry) : 0;
        const uint32_t from = has_tile ? narrow.rim_of(first + lane_index() + 1) : 0;
        for (int i = 0; i < static_cast<int>(count); i++)
            for (uint32_t cell = lane_index(); cell < GWI_RIM; cell += WARP) {
                const Narrow cost = narrow.pages()[from_lane(from, i) + cell];
                pages()[from_lane(to, i) + cell] = cost <= narrow.work.limit ? cost : NO_COST<Cost>;
            }
        return offer(number & DROPPED ? key_for(Cost{narrow.work.limit}) : NO_KEY, tile, entry);
    }

    // Takes the tile with the lowest key out of the queue, or GWI_NOWHERE if that is over the
    // bound.
    __device__ gwi_position take_best(uint32_t bound) {
        gwi_queued_tile best = {UINT32_MAX, GWI_NOWHERE};
        uint32_t index = 0;
        for (uint32_t i = lane_index(); i < queued; i += WARP) {
            const gwi_queued_tile item = queue()[i];
            index = item.key < best.key ? i : index;
            best = item.key < best.key ? item : best;
        }
        const uint32_t lowest = warp_min(best.key);
        if (lowest > bound)
            return GWI_NOWHERE;
        const int lane = first_lane(best.key == lowest);
        queued--;
        __syncwarp();
        if (static_cast<int>(lane_index()) == lane) {
            // The entries' high halves are written alone, so that they need not be read first.
            const gwi_queued_tile last = queue()[index] = queue()[queued];
            reinterpret_cast<uint16_t *>(&entry_of(last.tile))[1] =
                static_cast<uint16_t>(index + 1);
            reinterpret_cast<uint16_t *>(&entry_of(best.tile))[1] = 0;
        }
        __syncwarp();
        return from_lane(best.tile, lane);
    }
};
