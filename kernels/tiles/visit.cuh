// One visit to a tile, as a sweeping thread sees it. The block loads the tile's costs into shared
// memory with a halo of its neighbours' cells. In each round it then sweeps the tile, stores what
// gained, and works out which neighbours would gain too.
#pragma once

#include "kernels/plane/plane.cuh"
#include "sweep.cuh"

// The even warps look after the edge on their own side, and the odd ones after the halo.
template <class Cost, Pays PAYS>
class Visit {
  public:
    __device__ Visit(const gwi_planes &all, Tile<Cost, PAYS> &shared, gw_point corner)
        : planes(all), plane(all), tile(shared), origin(corner) {}

    __device__ void load(const gwi_heuristic &heuristic, const gwi_chosen_landmarks &landmarks) {
        const gw_point halo = halo_cell();
        const bool has_halo = !keeps_edge() || lane == 0;
        const bool on_map = has_halo && is_in(planes, origin.x + halo.x, origin.y + halo.y);
        halo_slot = has_halo ? slot_of(halo) : NO_SLOT;
        halo_source = on_map ? &plane.costs[index(halo)] : nullptr;
        fetch_halo();
        const Cell halo_weight = on_map ? load_cell(halo) : Cell{};
        Cell cells[ROWS_EACH];
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            stored[i] = __ldcg(&plane.costs[index(own(i))]);
            cells[i] = load_cell(own(i));
        }
        edge_estimate = max(Cost{gwi_estimate(&heuristic, origin.x + edge.x, origin.y + edge.y)},
                            landmark_estimate(landmarks));
        if constexpr (PAYS == Pays::ANGLE)
            told = __ldcg(&plane.costs[index(edge)]);
        near_targets = origin.x <= heuristic.right && origin.x + TILE > heuristic.left &&
                       origin.y <= heuristic.bottom && origin.y + TILE > heuristic.top;
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            tile.costs[slot_of(own(i))] = stored[i];
            cells[i].bits = with_barred_moves(cells[i].bits, own(i));
            tile.cells[slot_of(own(i))] = cells[i];
            if constexpr (PAYS == Pays::STEP)
                for (int d = 0; d < GWI_DIRECTIONS; d++)
                    tile.arrivals[d][slot_of(own(i)) - SIDE] = load_arrival(own(i), d);
        }
        if (has_halo) {
            tile.costs[halo_slot] = halo_cost;
            tile.cells[halo_slot] = halo_weight;
        }
    }

    // At any angle, once the whole block has loaded the tile.
    __device__ void find_lightest() {
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            const int at = slot_of(own(i));
            const uint32_t bits = tile.cells[at].bits;
            Cost part = tile.cells[at].straight;
#pragma unroll
            for (int d = 0; d < GWI_DIRECTIONS; d++)
                part = gwi_can_move(bits, d) ? min(part, tile.cells[at + slot_offset(d)].straight)
                                             : part;
            tile.lightest[at] = static_cast<float>(planes.steps.mean ? 2 * part : part);
        }
    }

    // The halo is fetched again meanwhile, so that the next round has the neighbours' latest gains.
    __device__ void sweep_once() {
        fetch_halo();
        if (!keeps_edge()) {
            sweep<true>(tile, payment(), side);
        } else if constexpr (PAYS == Pays::ANGLE) {
            blend_from(tile, payment(), side);
        } else {
            pull_from_halo();
            sweep<false>(tile, payment(), side);
        }
    }

    // True if the halo gained.
    __device__ bool refresh_halo() const {
        return halo_slot != NO_SLOT && halo_cost < atomicMin(&tile.costs[halo_slot], halo_cost);
    }

    // True if a cell gained. Only the tile's owner ever writes its costs.
    __device__ bool store() {
        bool gained = false;
#pragma unroll
        for (int i = 0; i < ROWS_EACH; i++) {
            const Cost cost = tile.costs[slot_of(own(i))];
            if (cost >= stored[i])
                continue;
            gained = true;
            stored[i] = cost;
            __stcg(&plane.costs[index(own(i))], cost);
            if (cost >= overflowing<Cost>(planes))
                plane.tally->overflowed = 1;
        }
        return gained;
    }

    __device__ void look_around(Wide bound) {
        if (keeps_edge())
            offer_across_edge(bound);
        else if (near_targets)
            lower_bound(bound);
    }

  private:
    using Cell = typename Payment<Cost, PAYS>::Cell;
    static constexpr int ROWS_EACH = TILE * TILE / SWEEPERS;
    static constexpr int NO_SLOT = -1;

    const gwi_planes &planes;
    const Plane<Cost> plane;
    Tile<Cost, PAYS> &tile;
    const gw_point origin;
    const int warp = role_of(static_cast<int>(threadIdx.x / WARP));
    const int lane = static_cast<int>(threadIdx.x % WARP);
    const int side = warp & ~1;
    const gw_point edge = edge_cell();
    Cost stored[ROWS_EACH] = {};
    const Cost *halo_source = nullptr;
    Cost halo_cost = 0;
    int halo_slot = NO_SLOT;
    Cost edge_estimate = 0;
    Cost told = 0; // At any angle, the edge cell's cost as its neighbours have heard of it.
    bool near_targets = false;

    // Warps go to a multiprocessor's four schedulers in turn, so this gives one blending sweep to
    // each.
    static __device__ int role_of(int number) {
        return PAYS == Pays::ANGLE ? number % 4 * 2 + number / 4 % 2 : number;
    }

    __device__ bool keeps_edge() const {
        return warp == side;
    }

    __device__ gw_point edge_cell() const {
        const int far = side == GWI_EAST || side == GWI_SOUTH ? TILE - 1 : 0;
        return gwi_dx(side) ? gw_point{far, lane} : gw_point{lane, far};
    }

    // The first lane of each edge's warp takes a corner.
    __device__ gw_point halo_cell() const {
        if (keeps_edge())
            return {side & 2 ? TILE : -1, side & 4 ? TILE : -1};
        return {edge.x + gwi_dx(side), edge.y + gwi_dy(side)};
    }

    __device__ gw_point own(int i) const {
        return {lane, warp * ROWS_EACH + i};
    }

    __device__ int index(gw_point cell) const {
        return index_in(planes, origin.x + cell.x, origin.y + cell.y);
    }

    __device__ Payment<Cost, PAYS> payment() const {
        return Payment<Cost, PAYS>(gwi_payer_of(planes.steps.mean, planes.backward));
    }

    __device__ Cell load_cell(gw_point cell) const {
        const uint32_t bits = __ldg(&planes.cells[index(cell)]);
        if constexpr (IS_FINE<PAYS>) {
            const float weight = __ldg(&planes.steps.weights[index(cell)]);
            return {bits, rounded<Cost>(weight, planes.steps.straight),
                    rounded<Cost>(weight, planes.steps.diagonal)};
        } else {
            return {bits};
        }
    }

    __device__ StepCost<Cost> load_arrival(gw_point cell, int direction) const {
        const float cost =
            gwi_arrival_cost(&planes.steps, planes.pitch, index(cell), direction, planes.backward);
        if constexpr (sizeof(Cost) == sizeof(Narrow))
            return gwi_narrow_cost(cost, planes.steps.straight);
        else
            return gwi_unrounded_cost(cost, planes.steps.straight);
    }

    // The tile's edge is made of the edges of two small tiles.
    __device__ Cost landmark_estimate(const gwi_chosen_landmarks &landmarks) const {
        const gw_point cell = {origin.x + edge.x, origin.y + edge.y};
        if (landmarks.count == 0 || !keeps_edge() || cell.x >= planes.width ||
            cell.y >= planes.height)
            return 0;
        const size_t at =
            gwi_rim_index(planes.width, cell) + side / 2 * GWI_SMALL_TILE + lane % GWI_SMALL_TILE;
        int32_t best = 0;
#pragma unroll
        for (int k = 0; k < GWI_CHOSEN_LANDMARKS; k++)
            if (k < landmarks.count)
                best =
                    max(best, gwi_potential(__ldg(landmarks.tables[k] + at), landmarks.numbers[k]) -
                                  landmarks.offsets[k]);
        return scaled_bound<Cost>(best, landmarks.scale);
    }

    // Costs bypass the L1 cache, which would not see other blocks' stores.
    __device__ void fetch_halo() {
        halo_cost = halo_source ? __ldcg(halo_source) : UNREACHED<Cost>;
    }

    __device__ void pull_from_halo() const {
        const int at = slot_of(edge);
        const Cell cell = tile.cells[at];
        Cost best = UNREACHED<Cost>;
#pragma unroll
        for (int turn = -1; turn <= 1; turn++) {
            const int direction = turned(side, turn);
            const int from = at + slot_offset(direction);
            const Cost offer = tile.costs[from] + payment().leaving(tile.cells[from], turn != 0) +
                               cost_of_entering(tile, payment(), cell, at, direction, turn != 0);
            best = gwi_can_move(cell.bits, direction) ? min(best, offer) : best;
        }
        atomicMin(&tile.costs[at], best);
        __syncwarp();
    }

    // The halo takes each offer, so that it is made only once. At any angle a neighbour must work
    // out its own gain, so it is woken when a cell falls by enough for the best of blends.
    __device__ void offer_across_edge(Wide bound) {
        const int at = slot_of(edge);
        const Cell cell = tile.cells[at];
        const Cost cost = tile.costs[at];
        const Wide f = Wide{cost} + edge_estimate;
        if (cost < UNREACHED<Cost> && f >= UNREACHED<Cost>)
            plane.tally->overflowed = 1;
        const auto third = [](int along) { return int{along >= 0} + int{along >= TILE}; };
        Cost offers[3], known[3];
#pragma unroll
        for (int turn = -1; turn <= 1; turn++) {
            const int direction = turned(side, turn);
            const int to = at + slot_offset(direction);
            const Cell beyond = tile.cells[to];
            const bool legal = f <= bound && gwi_can_move(beyond.bits, direction ^ 4);
            Cost offer = cost + payment().leaving(cell, turn != 0);
            if constexpr (PAYS == Pays::STEP)
                offer +=
                    legal
                        ? static_cast<Cost>(load_arrival(gwi_step(edge, direction), direction ^ 4))
                        : 0;
            else
                offer += payment().entering(beyond, turn != 0);
            if constexpr (PAYS == Pays::ANGLE) {
                offers[turn + 1] =
                    legal && cost < told ? cost + GWI_LEAST_OF(offer - cost) : UNREACHED<Cost>;
                known[turn + 1] = tile.costs[to];
            } else {
                offers[turn + 1] = legal ? offer : UNREACHED<Cost>;
                known[turn + 1] = atomicMin(&tile.costs[to], offers[turn + 1]);
            }
        }
        told = cost;
        const int facing = ITSELF + 3 * gwi_dy(side) + gwi_dx(side);
        bool offers_facing = false;
#pragma unroll
        for (int turn = -1; turn <= 1; turn++) {
            const int direction = turned(side, turn);
            const int neighbour =
                3 * third(edge.y + gwi_dy(direction)) + third(edge.x + gwi_dx(direction));
            const bool gains = offers[turn + 1] < known[turn + 1];
            offers_facing |= gains && neighbour == facing;
            if (gains && neighbour != facing)
                atomicMin(&tile.offers[neighbour], static_cast<Cost>(f));
        }
        const Cost lowest = warp_min(offers_facing ? static_cast<Cost>(f) : UNREACHED<Cost>);
        if (lane == 0)
            atomicMin(&tile.offers[facing], lowest);
    }

    __device__ void lower_bound(Wide bound) const {
        const unsigned first = static_cast<unsigned>(warp / 2 * TILE + lane);
        for (unsigned i = first; i < planes.target_count; i += SWEEPERS / 2) {
            const gw_point cell = {plane.targets[i].x - origin.x, plane.targets[i].y - origin.y};
            if (static_cast<unsigned>(cell.x | cell.y) < TILE && tile.costs[slot_of(cell)] < bound)
                atomicMin(&plane.tally->bound, Wide{tile.costs[slot_of(cell)]});
        }
    }
};
