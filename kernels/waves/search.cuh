// The wave search: A* in bulk, after delta-stepping (Meyer and Sanders, 2003).
//
// A wave goes through the frontier. A cell whose f is within delta of the lowest is expanded: each
// of its neighbours is relaxed, and joins the next frontier if it gains. Any other cell is carried
// over, or dropped if its f is above the bound. A cell that gains after it was expanded is expanded
// again, so the costs end up exact whatever the order. The search is done when the lowest f is
// above the bound, which falls to the cost of the best target.
//
// Strategies differ in how they find a neighbour, and in what they launch to run a wave.
#pragma once

#include "frontier.cuh"

struct Neighbour {
    gwi_position position; // Always inside the map, so its loads need not wait for `legal`.
    bool legal;
};

// Works a neighbour out from the cell's position and its legal moves.
struct LocalNeighbours {
    static __device__ __forceinline__ Neighbour find(const gwi_waves &waves, gwi_position from,
                                                     int direction) {
        const gwi_planes &planes = waves.planes;
        const int x = min(max(gwi_position_x(from) + gwi_dx(direction), 0), planes.width - 1);
        const int y = min(max(gwi_position_y(from) + gwi_dy(direction), 0), planes.height - 1);
        return {gwi_position_at(x, y),
                gwi_can_move(planes.cells[index_of(planes, from)], direction)};
    }
};

// Reads a neighbour from the cell's list in global memory.
struct ListedNeighbours {
    static __device__ __forceinline__ Neighbour find(const gwi_waves &waves, gwi_position from,
                                                     int direction) {
        const size_t list = static_cast<size_t>(index_of(waves.planes, from)) * GWI_DIRECTIONS;
        const gwi_position to = waves.neighbours[list + direction];
        return {to, to != from};
    }
};

// One thread's view of one wave.
template <class Cost>
class Wave {
  public:
    __device__ __forceinline__ Wave(const gwi_waves &search, const gwi_heuristic &heuristic,
                                    unsigned phase)
        : waves(search), heuristic(heuristic), costs(static_cast<Cost *>(search.planes.costs)),
          current(frontier_of(search, phase)), next(frontier_of(search, phase + 1)),
          spare(frontier_of(search, phase + 2).summary), lowest(current.summary->lowest),
          bound(current.summary->bound), count(current.summary->count) {}

    __device__ bool done() const {
        return lowest > bound;
    }

    // One thread of the wave calls this. Waves that were queued past the end hand the last summary
    // on, so that whichever the host asks for says that the search is done.
    __device__ void lead() const {
        if (done()) {
            next.summary->lowest = lowest;
            next.summary->bound = bound;
            return;
        }
        atomicMin(&next.summary->bound, bound);
        atomicAdd(&waves.planes.tallies->steps, 1ULL);
        spare->lowest = NO_F;
        spare->bound = NO_F;
        spare->count = 0;
    }

    // Runs the wave for DIRECTIONS directions from `first` on, with a thread for each cell and
    // direction. The threads that go north also keep the cell's books.
    template <class Neighbours, unsigned DIRECTIONS>
    __device__ __forceinline__ void evaluate(int first) const {
        for_each(count * DIRECTIONS, [&](uint32_t item, bool present) {
            if (!present)
                return Offer<Cost>{};
            const gwi_position from = current.list[item / DIRECTIONS];
            const int direction = first + static_cast<int>(item % DIRECTIONS);
            const Neighbour to = Neighbours::find(waves, from, direction);
            const Step step = look(from, to.position, direction);
            Offer<Cost> offer;
            if (to.legal && due(from, step.start))
                offer = relax(to.position, step);
            if (direction == GWI_NORTH)
                take(from, step.start, offer);
            return offer;
        });
    }

    // Calls `work` in every thread for each round of items, and compacts what it offers. Warps are
    // dealt out across the blocks, so that a short frontier keeps all of them a little busy.
    template <class Work>
    __device__ __forceinline__ void for_each(uint32_t items, Work work) const {
        __shared__ Gathering<Cost> block;
        if (blockIdx.x * WARP >= items)
            return;
        if (threadIdx.x == 0)
            block.clear();
        __syncthreads();
        const uint32_t offset = threadIdx.x / WARP * gridDim.x * WARP + threadIdx.x % WARP;
        for (uint32_t round = blockIdx.x * WARP; round < items; round += gridDim.x * blockDim.x)
            compact(waves, next, block, work(round + offset, round + offset < items));
    }

    struct Step {
        Cost start, end; // The cell's cost, and the neighbour's by way of it.
        Cost known;      // The neighbour's so far.
    };

    // All the loads of a step, with no branch between them: a wave is mostly waiting for memory.
    __device__ __forceinline__ Step look(gwi_position from, gwi_position to, int direction) const {
        const gwi_planes &planes = waves.planes;
        const uint32_t here = index_of(planes, from);
        const uint32_t there = index_of(planes, to);
        const Cost start = load_fresh(&costs[here]);
        const Cost known = load_fresh(&costs[there]);
        const uint32_t step =
            gwi_step_cost(planes.cells[here], planes.cells[there], direction, planes.backward);
        return {start, start + step, known};
    }

    __device__ __forceinline__ Wide f_of(gwi_position position, Cost cost) const {
        return static_cast<Wide>(cost) +
               gwi_estimate(&heuristic, gwi_position_x(position), gwi_position_y(position));
    }

    // Whether this wave expands a listed cell. The cell may gain while the wave runs, so threads
    // may disagree; but whoever lowers its cost lists it again.
    __device__ __forceinline__ bool due(gwi_position position, Cost cost) const {
        return f_of(position, cost) <= min(lowest + waves.delta, bound);
    }

    // Whether an f matters. One that only the width of the costs rules out calls for a wide search.
    __device__ __forceinline__ bool matters(Wide f) const {
        if (f > bound && bound == UNREACHED<Cost> - 1)
            waves.planes.tallies->overflowed = 1;
        return f <= bound;
    }

    // The relaxation. A thread that loses the race for the minimum lists the cell all the same,
    // as the winner would: that way neither waits for the result.
    __device__ __forceinline__ Offer<Cost> relax(gwi_position to, const Step &step) const {
        const Wide f = f_of(to, step.end);
        if (!matters(f) || step.end >= step.known)
            return {};
        atomicMin(&costs[index_of(waves.planes, to)], step.end);
        return {static_cast<Cost>(f), to};
    }

    // Takes a cell off the frontier: it counts as expanded, or is carried over, or is dropped.
    __device__ __forceinline__ void take(gwi_position position, Cost cost,
                                         Offer<Cost> &offer) const {
        const uint32_t index = index_of(waves.planes, position);
        const Wide f = f_of(position, cost);
        current.listed[index / WARP] = 0; // This wave takes every other cell of the word too.
        const bool in_box = waves.planes.target_count != 0 && f == cost;
        if (in_box && (waves.targets[index / WARP] >> index % WARP & 1) != 0)
            atomicMin(&next.summary->bound, f);
        if (due(position, cost))
            offer.expanded = true;
        else if (f <= bound)
            offer = {static_cast<Cost>(f), position};
    }

    const gwi_waves &waves;
    const gwi_heuristic heuristic;
    Cost *const costs;
    const Frontier current, next;
    gwi_frontier *const spare;
    const Wide lowest, bound;
    const uint32_t count;
};

static __device__ __forceinline__ bool is_leader() {
    return blockIdx.x == 0 && threadIdx.x == 0;
}

// For one thread, between waves.
static __device__ __forceinline__ void report(const gwi_waves &waves, unsigned phase) {
    const gwi_frontier *frontier = frontier_of(waves, phase).summary;
    const uint32_t done = frontier->lowest > frontier->bound ? 1 : 0;
    waves.control->phase = phase;
    waves.planes.tallies->bound = frontier->bound;
    waves.planes.tallies->done = done;
    *waves.done = done;
}
