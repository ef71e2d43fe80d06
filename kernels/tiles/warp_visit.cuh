// A warp's visit to one tile: it settles the tile from its rim and from the links that lead into
// it, and offers what has gained to the tiles beside it and along its links.
#pragma once

#include "warp_angles.cuh"
#include "warp_memory.cuh"
#include "warp_steps.cuh"

// What a warp keeps in shared memory.
template <class Cell>
struct WarpShared : Blends<Cell> {
    SmallTile<Cell> tile;
    // For the trace: beyond each edge, and each corner.
    typename Cell::Cost halo[GWI_RIM + NEIGHBOURHOOD];
};

struct alignas(16) Outside {
    int neighbour;     // Or NEIGHBOURHOOD, for a lane with no corner.
    int rim_index;     // In that neighbour.
    int offset;        // From our tile's top left, in the layer's cells.
    gwi_position step; // The same, to be added to a position.
};

// What each lane does with the edges of any tile, worked out once for the block.
struct LaneTable {
    SweepTable sweeps;
    Outside outside[PARTS][WARP];
    Pulls offers[PARTS]
                [WARP]; // The moves from that cell into the tile. A corner has only `before`.
    int own_rim[CORNERS][WARP];

    template <class Cell>
    __device__ void fill(int pitch) {
        const int lane = static_cast<int>(lane_index());
        for (int part = 0; part < CORNERS; part++) {
            const int edge = edge_of_half(part == 1), dx = gwi_dx(2 * edge), dy = gwi_dy(2 * edge);
            const auto [x, y] = outside_cell(part);
            const int slot = edge_slot(edge);
            sweeps[part][lane] = Pulls::of_sweep<Cell>(part == 1);
            offers[part][lane] =
                Pulls::from_beyond<Cell>(edge ^ 2, slot, Cell::RULE == Rule::STEPS);
            own_rim[part][lane] = edge * SMALL + lane_in_half();
            outside[part][lane] = {ITSELF + 3 * dy + dx, (edge ^ 2) * SMALL + lane_in_half(),
                                   y * pitch + x, static_cast<gwi_position>(y * 0x10000 + x)};
        }
        const auto [x, y] = outside_cell(CORNERS);
        const int dx = x < 0 ? -1 : 1, dy = y < 0 ? -1 : 1;
        offers[CORNERS][lane] = {0, Cell::lift(gwi_direction(-dx, -dy)), 0,
                                 small_slot(x - dx, y - dy)};
        outside[CORNERS][lane] = {has_corner() ? lane : NEIGHBOURHOOD,
                                  (dy > 0 ? 0 : 2 * SMALL) + (dx > 0 ? 0 : SMALL - 1),
                                  y * pitch + x, static_cast<gwi_position>(y * 0x10000 + x)};
    }
};

static __device__ __forceinline__ LaneTable &lane_table() {
    __shared__ LaneTable table;
    return table;
}

static __device__ __forceinline__ gwi_position tile_of(gwi_position cell) {
    return cell >> 4 & 0x0FFF0FFF;
}

static __device__ __forceinline__ int slot_of(gwi_position cell) {
    return small_slot(gwi_position_x(cell) % SMALL, gwi_position_y(cell) % SMALL);
}

// The index of a tile's top left among the layer's cells.
static __device__ __forceinline__ int first_cell_of(const gwi_warp_work &work, gwi_position tile) {
    return (gwi_position_y(tile) * work.pitch + gwi_position_x(tile)) * SMALL;
}

static __device__ __forceinline__ Ground ground_of(const gwi_warp_work &work,
                                                   const gwi_steps &lengths, bool backward) {
    return {backward ? work.cells : work.entries,
            backward ? work.entries : work.cells,
            work.steps,
            lengths,
            work.pitch,
            backward,
            true};
}

// Each of the first nine lanes gets one tile of a neighbourhood, or GWI_NOWHERE.
static __device__ __forceinline__ gwi_position tile_beside(const gwi_warp_work &work,
                                                           gwi_position tile) {
    const int lane = static_cast<int>(lane_index());
    const int x = gwi_position_x(tile) + lane % 3 - 1, y = gwi_position_y(tile) + lane / 3 - 1;
    const bool on_map =
        lane < NEIGHBOURHOOD && x >= 0 && x < work.across && y >= 0 && y < work.down;
    return on_map ? gwi_position_at(x, y) : GWI_NOWHERE;
}

// Each lane has eight of a tile's cells.
static __device__ __forceinline__ gwi_position own_cell(gwi_position tile, int i) {
    return tile * SMALL +
           gwi_position_at(lane_in_half(), static_cast<int>(lane_index() / SMALL) + 2 * i);
}

// A tile's links, as indexes into the list of their starts or of their ends.
struct LinkSpan {
    uint32_t first, end;
};

static __device__ __forceinline__ LinkSpan links_of(const gwi_warp_work &work, bool at_ends,
                                                    gwi_position tile) {
    if (work.links.count == 0)
        return {0, 0};
    const uint32_t *first = (at_ends ? work.links.lists[1] : work.links.lists[0]).first +
                            gwi_position_y(tile) * work.links.across + gwi_position_x(tile);
    return {__ldg(first), __ldg(first + 1)};
}

template <class Cell, bool HELPED>
class Visit {
    using Cost = typename Cell::Cost;
    static constexpr bool IS_NARROW = sizeof(Cost) == sizeof(Narrow);
    static constexpr bool HAS_STEPS = Cell::RULE == Rule::STEPS,
                          BLENDS = Cell::RULE == Rule::ANGLES;

  public:
    // Loads a tile and what lies round it, and settles it.
    __device__ __forceinline__ Visit(WarpMemory<Cost, HELPED> &own, WarpShared<Cell> &in,
                                     gwi_position at)
        : memory(own), work(own.work), shared(in), tile(at), beside(tile_beside(work, at)) {
        const bool on_map = beside != GWI_NOWHERE;
        const uint32_t entry = on_map ? memory.entry_of(beside) : 0;
        const int first = first_cell_of(work, tile);
        const LinkSpan arrivals = links_of(work, true, tile);
        shared.tile.load(ground_of(work, work.steps, false), first);
        const uint32_t rim = entry ? memory.rim_of(entry) : NO_RIM;
        own_rim = from_lane(rim, ITSELF);
        const unsigned neighbours = __ballot_sync(ALL_LANES, on_map);
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            const Outside outside = lanes.outside[part][lane_index()];
            const uint32_t theirs = from_lane(rim, outside.neighbour);
            const bool exists = neighbours >> outside.neighbour & 1;
            known[part] = exists && theirs != NO_RIM ? memory.pages()[theirs + outside.rim_index]
                                                     : NO_COST<Cost>;
            outer_cells[part] =
                exists && !HAS_STEPS
                    ? RawCell::load<Cell>(work.entries, work.steps.weights, first + outside.offset)
                    : RawCell{};
        }
        settle(arrivals);
    }

    // Stores the rim, and works out what the cells round it gain.
    __device__ __forceinline__ void find_gains() {
        const Cost bound = memory.bound();
        make_offers();
        bool brims = false;
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            keys[part] = NO_KEY;
            if (offers[part] < known[part]) {
                const Outside &outside = lanes.outside[part][lane_index()];
                const Cost f =
                    offers[part] + estimate(tile * SMALL + outside.step, outside.rim_index);
                keys[part] = f <= bound ? key_for(f) : HELD_BACK;
                brims |= f >= work.brim;
            }
        }
        if (brims)
            memory.search.near_horizon = true;
        key = keys[CORNERS];
#pragma unroll
        for (int neighbour = 1; neighbour < NEIGHBOURHOOD; neighbour += 2) {
            const int part = neighbour / 3 == 1 ? 1 : 0;
            const uint32_t lowest =
                warp_min((lane_index() >= SMALL) == (neighbour > ITSELF) ? keys[part] : NO_KEY);
            key = static_cast<int>(lane_index()) == neighbour ? lowest : key;
        }
    }

    // With the lock held, passes the gains on. False if there is no room for them.
    __device__ __forceinline__ bool offer_gains() {
        const LinkSpan departures = links_of(work, false, tile);
        uint32_t entry = key < NO_KEY ? memory.entry_of(beside) : 0;
        if (!memory.add_tiles(key < NO_KEY && entry == 0, beside, entry))
            return false;
        const uint32_t rim = entry ? memory.rim_of(entry) : NO_RIM;
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            const Outside outside = lanes.outside[part][lane_index()];
            const uint32_t theirs = from_lane(rim, outside.neighbour);
            if (!BLENDS && keys[part] < NO_KEY)
                memory.lower(theirs + outside.rim_index, offers[part]);
        }
        bool room = memory.offer(key, beside, entry);
        for (uint32_t first = departures.first; room && first < departures.end; first += WARP)
            room = follow_links(first + lane_index(), departures.end, memory.bound());
        if (IS_NARROW && memory.search.near_horizon && may_have_dropped())
            memory.number_of_tile(tile) = tile | DROPPED;
        return room;
    }

    // Leaves the costs just outside the tile in shared memory. Where a step pays for the cell that
    // it leaves, the trace finds what those cells weigh for itself.
    __device__ __forceinline__ void keep_halo() const {
        for (int part = 0; part < CORNERS; part++)
            shared.halo[edge_of_half(part == 1) * SMALL + lane_in_half()] = known[part];
        if (lane_index() < NEIGHBOURHOOD)
            shared.halo[GWI_RIM + lane_index()] = known[CORNERS];
        __syncwarp();
    }

  private:
    static constexpr uint32_t NO_RIM = UINT32_MAX;
    static constexpr uint32_t HELD_BACK = NO_KEY + 1; // The key of an offer whose f is too high.

    WarpMemory<Cost, HELPED> &memory;
    const gwi_warp_work &work;
    WarpShared<Cell> &shared;
    const LaneTable &lanes = lane_table();
    const gwi_position tile;
    // Each of the first nine lanes keeps one tile of the neighbourhood.
    const gwi_position beside;
    uint32_t key;
    uint32_t own_rim;
    Cost known[PARTS], offers[PARTS];
    uint32_t keys[PARTS];
    RawCell outer_cells[PARTS];

    __device__ Shares pays() const {
        return Shares::of<Cell>(work.steps, false);
    }

    __device__ Cell outer_cell(int part) const {
        if constexpr (HAS_STEPS)
            return {};
        else
            return outer_cells[part].template costed<Cell>(work.steps.weights, work.steps);
    }

    // It sweeps first from the pair of edges that has the lowest cost.
    __device__ __forceinline__ void settle(LinkSpan arrivals) const {
        const Cost *rim = memory.pages() + own_rim;
        const int row = lanes.sweeps[0][lane_index()].slot,
                  column = lanes.sweeps[1][lane_index()].slot;
        const Cost in_row = rim[lanes.own_rim[0][lane_index()]];
        const Cost in_column = rim[lanes.own_rim[1][lane_index()]];
        Cost *costs = shared.tile.costs;
        costs[row] = in_row;
        __syncwarp();
        costs[column] = min(costs[column], in_column);
        __syncwarp();
        if (lane_index() == 0 && tile == tile_of(memory.search.ends.source))
            atomicMin(&costs[slot_of(memory.search.ends.source)], Cost{0});
        for (uint32_t link = arrivals.first + lane_index(); link < arrivals.end; link += WARP)
            atomicMin(&costs[slot_of(work.links.lists[1].items[link].here)],
                      memory.offer_of_link(link));
        __syncwarp();
        if constexpr (BLENDS) {
            start_near_source();
            shared.settle(shared.tile, ground_of(work, work.steps, false),
                          first_cell_of(work, tile),
                          {{known[0], known[1], known[CORNERS]},
                           {outer_cell(0), outer_cell(1), outer_cell(CORNERS)}});
        } else {
            shared.tile.settle(lanes.sweeps, pays(),
                               warp_min(key_for(in_column)) < warp_min(key_for(in_row)),
                               work.irregular);
        }
    }

    __device__ __forceinline__ void start_near_source() const {
        const gw_point source = gwi_point_of(memory.search.ends.source);
        if (!__any_sync(ALL_LANES, beside == tile_of(memory.search.ends.source)))
            return;
#pragma unroll 1
        for (int i = 0; i < SMALL / 2; i++) {
            const gwi_position cell = own_cell(tile, i);
            const gw_point offset = {gwi_position_x(cell) - source.x,
                                     gwi_position_y(cell) - source.y};
            Cost &cost = shared.tile.costs[slot_of(cell)];
            cost = static_cast<Cost>(min(static_cast<int64_t>(cost),
                                         gwi_cost_if_near(&work.near_costs[memory.warp], offset)));
        }
    }

    // At any angle a neighbour must work out its own gains. So it is offered only the least that
    // the cells which have fallen could bring it, and that says whether to wake it.
    static __device__ Cell offering(Cell cell) {
        if constexpr (BLENDS)
            return cell.least();
        else
            return cell;
    }

    // Whether the neighbours may not have been woken for the costs that a narrow search left here.
    __device__ bool owes_wakes() const {
        if (IS_NARROW || !BLENDS)
            return false;
        const bool owes = lane_index() == 0 && memory.number_of_tile(tile) & DROPPED;
        if (owes)
            memory.number_of_tile(tile) = tile;
        return __any_sync(ALL_LANES, owes);
    }

    __device__ __forceinline__ void make_offers() {
        const bool owes = owes_wakes();
        Cost told[CORNERS];
#pragma unroll
        for (int part = 0; part < CORNERS; part++) {
            const Pulls pulls = lanes.offers[part][lane_index()];
            const Cost ours = shared.tile.costs[pulls.slot];
            const bool fell = memory.lower(own_rim + lanes.own_rim[part][lane_index()], ours);
            told[part] = !BLENDS || fell || owes ? ours : NO_COST<Cost>;
            offers[part] = pulls.lower(known[part], offering(outer_cell(part)), told[part],
                                       offering(shared.tile.cells.at(pulls.slot, pulls)), pays());
        }
        const int in_row = (lane_index() > ITSELF ? SMALL : 0) + (lane_index() % 3 ? SMALL - 1 : 0);
        offers[CORNERS] =
            corner_offer(BLENDS ? from_lane(told[0], in_row)
                                : shared.tile.costs[lanes.offers[CORNERS][lane_index()].slot]);
    }

    __device__ __forceinline__ Cost corner_offer(Cost ours) const {
        const Pulls pulls = lanes.offers[CORNERS][lane_index()];
        const Cell inner = offering(shared.tile.cells.at(pulls.slot, pulls));
        if constexpr (HAS_STEPS) {
            return has_corner() ? ours + inner.before : NO_COST<Cost>;
        } else {
            const Cell cell = offering(outer_cell(CORNERS));
            return if_legal(ours + inner.cost(true) * pays().left + cell.cost(true), cell, true,
                            pulls.before);
        }
    }

    // Whether this lane has held back an offer, or has a cost as high as the ledge.
    __device__ __forceinline__ bool may_have_dropped() const {
        const auto is_high = [&](Cost cost) { return cost >= work.ledge && cost < NO_COST<Cost>; };
        bool any = false;
#pragma unroll
        for (int part = 0; part < PARTS; part++)
            any |= is_high(offers[part]) || keys[part] == HELD_BACK;
#pragma unroll 1
        for (unsigned i = lane_index(); i < SMALL * SMALL; i += WARP)
            any |= is_high(shared.tile.costs[i]);
        return any;
    }

    __device__ __forceinline__ Cost plain_estimate(gwi_position cell) const {
        return min(Cost{gwi_estimate(&memory.search.heuristic, gwi_position_x(cell),
                                     gwi_position_y(cell))},
                   NO_COST<Cost>);
    }

    __device__ __forceinline__ Cost estimate(gwi_position position, int rim_index) const {
        if (!work.has_landmarks)
            return plain_estimate(position);
        const gwi_chosen_landmarks &chosen = memory.search.landmarks;
        const gw_point cell = gwi_point_of(position);
        const uint32_t at = (cell.y / SMALL * work.across + cell.x / SMALL) * GWI_RIM + rim_index;
        int32_t best = 0;
#pragma unroll
        for (int k = 0; k < GWI_CHOSEN_LANDMARKS; k++)
            best = max(best, gwi_potential(__ldg(chosen.tables[k] + at), k) - chosen.offsets[k]);
        return max(plain_estimate(position), scaled_bound<Cost>(best, work.landmarks.scale));
    }

    // Landmarks know only the rims, but that is where the steps across a wrap mostly land.
    __device__ Cost estimate_anywhere(gwi_position cell) const {
        const int x = gwi_position_x(cell) % SMALL, y = gwi_position_y(cell) % SMALL;
        const int index = x == 0           ? 3 * SMALL + y
                          : x == SMALL - 1 ? SMALL + y
                          : y == 0         ? x
                          : y == SMALL - 1 ? 2 * SMALL + x
                                           : -1;
        return index < 0 ? plain_estimate(cell) : estimate(cell, index);
    }

    // The index among the ends of a link that is listed at its start.
    __device__ uint32_t index_at_end(const gwi_link &link) const {
        const gwi_link *same = gwi_links_at(&work.links, true, gwi_point_of(link.there)).first;
        while (same->there != link.here || same->cost != link.cost)
            same++;
        return static_cast<uint32_t>(same - work.links.lists[1].items);
    }

    // Each lane follows one link, if its index is before `end`. Those that gain, and that share
    // both a keeper and the tile that they lead to, are stored together.
    __device__ bool follow_links(uint32_t index, uint32_t end, Cost bound) {
        Wide cost = 0, f = 0;
        gwi_position there = 0;
        bool gains = false;
        if (index < end) {
            const gwi_link link = work.links.lists[0].items[index];
            const Cost start = shared.tile.costs[slot_of(link.here)];
            cost = start + link.cost;
            f = start < NO_COST<Cost> ? cost + estimate_anywhere(link.there) : 0;
            there = tile_of(link.there);
            if (start < NO_COST<Cost> && f <= bound) {
                index = index_at_end(link);
                gains = cost < memory.offer_of_link(index);
            }
        }
        if (f >= work.brim)
            memory.search.near_horizon = true;
        if (IS_NARROW && f > work.limit)
            keys[0] = HELD_BACK;
        for (int lane = first_lane(gains); lane >= 0; lane = first_lane(gains)) {
            const gwi_position keeper = memory.keeper_of(from_lane(index, lane)),
                               woken = from_lane(there, lane);
            const bool goes = gains && there == woken && memory.keeper_of(index) == keeper;
            const uint32_t key = warp_min(goes ? key_for(static_cast<Cost>(f)) : NO_KEY);
            const gwi_position own = lane_index() == 0 ? keeper : woken;
            uint32_t own_entry = memory.entry_of(own);
            if (!memory.add_tiles(lane_index() < 2 && own_entry == 0, own, own_entry))
                return false;
            const uint32_t kept = memory.rim_of(from_lane(own_entry, 0));
            if (lane_index() == 0)
                memory.entry_of(keeper) = own_entry;
            if (goes)
                memory.pages()[kept + index % GWI_RIM] = static_cast<Cost>(cost);
            if (!memory.offer(lane_index() == 1 ? key : NO_KEY, own, own_entry))
                return false;
            gains &= !goes;
        }
        return true;
    }
};
