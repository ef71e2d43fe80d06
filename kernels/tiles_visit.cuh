// One visit to a tile. A block loads the tile's costs into shared memory with a halo of its
// neighbours' cells, sweeps it, stores what gained, and works out which neighbours would gain too.
//
// Each warp sweeps away from one compass direction, and pulls costs from the three neighbours on
// that side, as in the fast sweeping method (Zhao, 2005). So one sweep carries a cost across the
// whole tile along any path that stays within 45 degrees of its heading.
#pragma once

#include "layer.h"
#include "plane.cuh"

constexpr int TILE = GWI_TILE;
constexpr int SIDE = TILE + 2; // With the halo. Being even, it spreads a diagonal over all banks.
constexpr int SWEEPERS = GWI_DIRECTIONS * WARP;
constexpr int ROWS_EACH = TILE * TILE / SWEEPERS;
constexpr int INNER_MOVES = 8; // How far above a cell's moves are those that stay in the tile.
constexpr int NEIGHBOURHOOD = 9; // The tile and its neighbours, row by row.
constexpr int ITSELF = 4;

template <class Cost>
struct Tile {
    Cost costs[SIDE * SIDE];
    uint32_t cells[SIDE * SIDE];
    Cost offers[NEIGHBOURHOOD]; // The lowest f that each would gain.
};

// x and y run from -1 to TILE.
static __device__ __forceinline__ int slot_of(int x, int y) {
    return (y + 1) * SIDE + x + 1;
}

static __device__ __forceinline__ int slot_offset(int direction) {
    return gwi_dy(direction) * SIDE + gwi_dx(direction);
}

// The cell that is `along` the tile's edge on the side of a straight direction.
static __device__ __forceinline__ gw_point edge_cell(int side, int along) {
    const int far = side == GWI_EAST || side == GWI_SOUTH ? TILE - 1 : 0;
    return gwi_dx(side) ? gw_point{far, along} : gw_point{along, far};
}

// Four warps take a side each, and four lanes of a fifth the corners.
static __device__ __forceinline__ bool halo_cell(int warp, int lane, gw_point &cell) {
    if (warp < 4) {
        cell = edge_cell(2 * warp, lane);
        cell = {cell.x + gwi_dx(2 * warp), cell.y + gwi_dy(2 * warp)};
        return true;
    }
    cell = {lane & 1 ? TILE : -1, lane & 2 ? TILE : -1};
    return warp == 4 && lane < 4;
}

template <class Cost, bool BACKWARD>
class Visit {
  public:
    __device__ Visit(const gwi_planes &all, Tile<Cost> &shared, gw_point corner)
        : planes(all), plane(all), tile(shared), origin(corner) {}

    __device__ void load() {
        gw_point halo = {};
        const bool has_halo = halo_cell(warp, lane, halo);
        const bool on_map = has_halo && is_in(planes, origin.x + halo.x, origin.y + halo.y);
        halo_slot = has_halo ? slot(halo) : -1;
        halo_source = on_map ? &plane.costs[index(halo)] : nullptr;
        fetch_halo();
        const uint32_t halo_weight = on_map ? __ldg(&planes.cells[index(halo)]) : 0;
        uint32_t cells[ROWS_EACH];
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            stored[i] = __ldcg(&plane.costs[index(own(i))]);
            cells[i] = __ldg(&planes.cells[index(own(i))]);
        }
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            tile.costs[slot(own(i))] = stored[i];
            tile.cells[slot(own(i))] = cells[i] | (cells[i] & inner_moves(own(i))) << INNER_MOVES;
        }
        if (has_halo) {
            tile.costs[halo_slot] = halo_cost;
            tile.cells[halo_slot] = halo_weight;
        }
    }

    // Costs bypass the L1 cache, which would not see other blocks' stores.
    __device__ void fetch_halo() {
        halo_cost = halo_source ? __ldcg(halo_source) : UNREACHED<Cost>;
    }

    __device__ void refresh_halo() const {
        if (halo_slot >= 0)
            atomicMin(&tile.costs[halo_slot], halo_cost);
    }

    // Four warps each lower the cells of one edge from the halo.
    __device__ bool pull_from_halo() const {
        if (warp & 1)
            return false;
        const int at = slot(edge_cell(warp, lane));
        const uint32_t cell = tile.cells[at];
        Cost best = UNREACHED<Cost>;
#pragma unroll
        for (int turn = -1; turn <= 1; turn++) {
            const int direction = (warp + turn) & (GWI_DIRECTIONS - 1);
            const int from = at + slot_offset(direction);
            const Cost offer = tile.costs[from] + gwi_step_cost(tile.cells[from], cell, direction, BACKWARD);
            best = gwi_can_move(cell, direction) ? min(best, offer) : best;
        }
        return best < atomicMin(&tile.costs[at], best);
    }

    template <bool DIAGONAL>
    __device__ bool sweep_by_shuffles() const {
        const int straight = warp & ~1;
        const int forward = -slot_offset(straight);
        const int aside = slot_offset((straight + 2) % GWI_DIRECTIONS);
        const gw_point start = {straight == GWI_NORTH || straight == GWI_EAST ? TILE - 1 : 0,
                                straight == GWI_EAST || straight == GWI_SOUTH ? TILE - 1 : 0};
        const int line = slot(start) - lane * aside;
        const int lag = DIAGONAL ? lane : 0;
        const auto slot_at = [&](int step) { return line + ((step - lag) & (TILE - 1)) * forward; };
        const auto inner = [&](int turn) {
            return gwi_move_bit((straight + turn) & (GWI_DIRECTIONS - 1)) << INNER_MOVES;
        };
        const uint32_t from_behind = inner(0), from_left = inner(1), from_other = inner(DIAGONAL ? 2 : -1);
        const auto leaving = [&](Cost cost, uint32_t cell, uint32_t length) { return BACKWARD ? cost + gwi_weight(cell) * length : cost; };
        const auto entering = [&](Cost cost, uint32_t cell, uint32_t length) { return BACKWARD ? cost : cost + gwi_weight(cell) * length; };

        Cost last = tile.costs[slot_at(-1)];
        uint32_t last_cell = tile.cells[slot_at(-1)];
        Cost corner = DIAGONAL ? __shfl_up_sync(ALL_LANES, leaving(tile.costs[slot_at(-2)], tile.cells[slot_at(-2)], GWI_DIAGONAL), 1) : 0;
        Cost old = tile.costs[slot_at(0)];
        uint32_t cell = tile.cells[slot_at(0)];
        bool gained = false;
#pragma unroll 8
        for (int step = 0; step < TILE; step++) {
            const Cost straight_on = leaving(last, last_cell, GWI_STRAIGHT);
            const Cost slanting = leaving(last, last_cell, GWI_DIAGONAL);
            const Cost left = __shfl_up_sync(ALL_LANES, slanting, 1);
            const Cost other = !DIAGONAL ? __shfl_down_sync(ALL_LANES, slanting, 1) : BACKWARD ? __shfl_up_sync(ALL_LANES, straight_on, 1) : left;
            const Cost next_old = tile.costs[slot_at(step + 1)];
            const uint32_t next_cell = tile.cells[slot_at(step + 1)];
            Cost best = old;
            if (cell & from_behind)
                best = min(best, entering(straight_on, cell, GWI_STRAIGHT));
            if (cell & from_left)
                best = min(best, entering(DIAGONAL ? corner : left, cell, GWI_DIAGONAL));
            if (cell & from_other)
                best = min(best, entering(other, cell, DIAGONAL ? GWI_STRAIGHT : GWI_DIAGONAL));
            atomicMin(&tile.costs[slot_at(step)], best);
            gained |= best < old;
            corner = left;
            last = best;
            last_cell = cell;
            old = next_old;
            cell = next_cell;
        }
        return gained;
    }

    __device__ bool round(int sweeps) const {
        if (sweeps == 0) return sweep();
        const bool pulled = pull_from_halo();
        __syncwarp();
        return (warp & 1 ? sweep_by_shuffles<true>() : sweep_by_shuffles<false>()) || pulled;
    }

    // A lane keeps to one line of cells. In a diagonal sweep each lane is a step behind the last,
    // and wraps round, so that two sweeps in a row are one pass from corner to corner.
    //
    // Warps read costs while others lower them, which racecheck reports. It is harmless: any value
    // read is the cost of a real path, and a tile is settled only by a round that lowered nothing.
    __device__ bool sweep() const {
        const int from = warp;
        const int straight = from & ~1;
        const int forward = -slot_offset(straight);
        const int aside = slot_offset((straight + 2) % GWI_DIRECTIONS);
        const gw_point start = {straight == GWI_NORTH || straight == GWI_EAST ? TILE - 1 : 0,
                                straight == GWI_EAST || straight == GWI_SOUTH ? TILE - 1 : 0};
        const int line = slot(start) - lane * aside;
        const int lag = from & 1 ? lane : 0;
        int offsets[3];
        uint32_t legal[3], lengths[3];
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const int direction = (from + k + GWI_DIRECTIONS - 1) % GWI_DIRECTIONS;
            offsets[k] = slot_offset(direction);
            legal[k] = gwi_move_bit(direction);
            lengths[k] = gwi_step_length(direction);
        }

        bool gained = false;
        int at = line + (-lag & (TILE - 1)) * forward;
        uint32_t cell = tile.cells[at];
#pragma unroll 8
        for (int step = 1; step <= TILE; step++) {
            const int next = line + ((step - lag) & (TILE - 1)) * forward;
            const uint32_t next_cell = tile.cells[next];
            const Cost old = tile.costs[at];
            Cost best = old;
#pragma unroll
            for (int k = 0; k < 3; k++) {
                const uint32_t entered = BACKWARD ? tile.cells[at + offsets[k]] : cell;
                const Cost price =
                    cell & legal[k] ? gwi_weight(entered) * lengths[k] : UNREACHED<Cost>;
                best = min(best, tile.costs[at + offsets[k]] + price);
            }
            atomicMin(&tile.costs[at], best);
            gained |= best < old;
            __syncwarp();
            at = next;
            cell = next_cell;
        }
        return gained;
    }

    // Only the tile's owner ever writes its costs.
    __device__ void store() {
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            const Cost cost = tile.costs[slot(own(i))];
            if (cost >= stored[i])
                continue;
            stored[i] = cost;
            __stcg(&plane.costs[index(own(i))], cost);
            if (cost >= UNREACHED<Cost> - GWI_DEAREST_STEP)
                plane.tally->overflowed = 1;
        }
    }

    // Four warps try the moves out of the tile, and the others look for targets in it.
    __device__ void look_around(const gwi_heuristic &heuristic, Wide bound) const {
        if (warp < 4)
            offer_across_edge(2 * warp, heuristic, bound);
        else if (origin.x <= heuristic.right && origin.x + TILE > heuristic.left &&
                 origin.y <= heuristic.bottom && origin.y + TILE > heuristic.top)
            lower_bound(bound);
    }

  private:
    const gwi_planes &planes;
    const Plane<Cost> plane;
    Tile<Cost> &tile;
    const gw_point origin;
    const int warp = static_cast<int>(threadIdx.x / WARP);
    const int lane = static_cast<int>(threadIdx.x % WARP);
    Cost stored[ROWS_EACH] = {};
    const Cost *halo_source = nullptr;
    Cost halo_cost = 0;
    int halo_slot = -1;

    __device__ static uint32_t inner_moves(gw_point cell) {
        const auto facing = [](int side) {
            return gwi_move_bit((side + GWI_DIRECTIONS - 1) % GWI_DIRECTIONS) | gwi_move_bit(side) | gwi_move_bit(side + 1);
        };
        return 0xFF00 & ~((cell.y == 0 ? facing(GWI_NORTH) : 0) | (cell.x == TILE - 1 ? facing(GWI_EAST) : 0) |
                 (cell.y == TILE - 1 ? facing(GWI_SOUTH) : 0) | (cell.x == 0 ? facing(GWI_WEST) : 0));
    }

    __device__ gw_point own(int i) const {
        return {lane, warp * ROWS_EACH + i};
    }

    __device__ int index(gw_point cell) const {
        return index_in(planes, origin.x + cell.x, origin.y + cell.y);
    }

    __device__ static int slot(gw_point cell) {
        return slot_of(cell.x, cell.y);
    }

    __device__ static int third(int at) {
        return static_cast<int>(at >= 0) + static_cast<int>(at >= TILE);
    }

    __device__ void offer_across_edge(int side, const gwi_heuristic &heuristic, Wide bound) const {
        const gw_point cell = edge_cell(side, lane);
        const uint32_t here = tile.cells[slot(cell)];
        const Cost cost = tile.costs[slot(cell)];
        const int facing = ITSELF + 3 * gwi_dy(side) + gwi_dx(side);
        Cost lowest = UNREACHED<Cost>;
#pragma unroll
        for (int turn = -1; turn <= 1; turn++) {
            const int direction = (side + turn) & (GWI_DIRECTIONS - 1);
            const gw_point to = {cell.x + gwi_dx(direction), cell.y + gwi_dy(direction)};
            const Cost offer =
                cost + gwi_step_cost(here, tile.cells[slot(to)], direction, BACKWARD);
            if (!gwi_can_move(here, direction) || offer >= tile.costs[slot(to)])
                continue;
            atomicMin(&tile.costs[slot(to)], offer);
            const Wide f = Wide{offer} + gwi_estimate(&heuristic, origin.x + to.x, origin.y + to.y);
            const int neighbour = 3 * third(to.y) + third(to.x);
            if (f >= UNREACHED<Cost>)
                plane.tally->overflowed = 1;
            else if (f <= bound && neighbour == facing)
                lowest = min(lowest, static_cast<Cost>(f));
            else if (f <= bound)
                atomicMin(&tile.offers[neighbour], static_cast<Cost>(f));
        }
        lowest = warp_min(lowest);
        if (lane == 0)
            atomicMin(&tile.offers[facing], lowest);
    }

    __device__ void lower_bound(Wide bound) const {
        for (uint32_t i = threadIdx.x - 4 * WARP; i < planes.target_count; i += 4 * WARP) {
            const gw_point cell = {plane.targets[i].x - origin.x, plane.targets[i].y - origin.y};
            if (static_cast<unsigned>(cell.x | cell.y) < TILE && tile.costs[slot(cell)] < bound)
                atomicMin(&plane.tally->bound, Wide{tile.costs[slot(cell)]});
        }
    }
};
