// Solves a stack of maps, or many fields of one map, with a block to each item.
//
// A block takes the next item, makes a map of its weights, searches it, writes out what is wanted,
// and takes another. No block waits for any other. When there are many items a block is a single
// warp; when there are few, its warps share out the tiles.
//
// The search goes in rounds. In each, the warps visit those of their tiles whose keys are near the
// lowest. A tile that gains is visited again, so the costs end up exact in any order.
//
// An item whose costs outgrow 32 bits is left to a second kernel, which goes on from those costs.
// So its block takes no other item, and once enough blocks have stopped so, none does.
//
// An item passes through stages, each in short turns, and all that a block knows between two turns
// is in its gwi_stack_place. So it can stop by the clock, and go on in the next launch.
#include "stack_map.cuh"
#include "stack_visit.cuh"

namespace {

enum Stage : uint8_t {
    TAKE,
    SURVEY,
    SCALE,
    CLEAR,
    WIDEN,
    SEED,
    SETTLE,
    EXPORT,
    PROBE,
    TRACE,
    DELIVER,
    IDLE
};

// What a turn deals with: cells or points for each thread, and steps of a trace.
constexpr uint32_t CELLS_PER_TURN = 128, STEPS_PER_TURN = 64;

// A round visits tiles up to this many cells of a middling weight past the lowest key.
constexpr float SLACK_PER_WARP = 4, MOST_SLACK = 16;

template <class Cell>
struct Solver : StackItem<Cell> {
    using Cost = typename Cell::Cost;
    using Item = StackItem<Cell>;
    using Item::place;
    using Item::work;

    static constexpr bool IS_NARROW = sizeof(Cost) < sizeof(Wide);

    uint32_t next; // The place's, as it was before this turn.

    __device__ void go_to(Stage stage) const {
        if (threadIdx.x == 0) {
            place.stage = stage;
            place.next = 0;
        }
    }

    // Gives this turn its share of some items, and goes to the following stage after the last.
    __device__ uint32_t end_of_turn(uint32_t count, Stage following) const {
        const uint32_t end = min(next + CELLS_PER_TURN * blockDim.x, count);
        if (threadIdx.x == 0)
            place.next = end;
        if (end == count)
            go_to(following);
        return end;
    }

    __device__ float *own_weights() const {
        return work.own_weights ? Item::own(work.own_weights) : nullptr;
    }

    // ---- Beginning an item. The first thread alone runs the first four.

    __device__ void answer(gw_outcome outcome, double cost) const {
        work.answers[place.item] = {cost, 0, 0, static_cast<uint32_t>(outcome)};
        go_to(TAKE);
    }

    // Narrow costs leave the item to wide ones. If those give up too, the call fails.
    __device__ void give_up() const {
        const uint32_t index = atomicAdd(&work.tally->overflows, 1U);
        if (IS_NARROW)
            work.overflows[index] = {place.item, place.overflowed ? blockIdx.x : GWI_NO_BLOCK};
        if (IS_NARROW && place.overflowed)
            atomicAdd(&work.tally->stopped, 1U);
        go_to(TAKE);
    }

    __device__ void take() const {
        if (place.map.cells) {
            atomicAdd(&work.tally->visits, Wide{place.visits});
            atomicAdd(&work.tally->finished, 1U);
        }
        const bool stops =
            IS_NARROW &&
            (place.overflowed || gwi_stack_pauses(load_fresh(&work.tally->stopped), gridDim.x));
        const uint32_t ticket = stops ? work.count : atomicAdd(&work.tally->tickets, 1U);
        place = {};
        if (ticket >= work.count)
            return go_to(IDLE);
        const gwi_overflow own = IS_NARROW ? gwi_overflow{work.first_item + ticket, GWI_NO_BLOCK}
                                           : work.overflows[ticket];
        place.item = own.item;
        if (work.narrow_costs && own.block != GWI_NO_BLOCK)
            place.narrow_costs = work.narrow_costs + own.block * gwi_stack_area(&work);
        place.map = work.shared;
        if (work.weights.items)
            place.map.cells = place.map.exits = Item::own(work.own_cells);

        go_to(work.weights.items ? SURVEY : CLEAR);
    }

    __device__ void scale() const {
        const bool allowed = gwi_scale_stack_map(&work.weights, place.survey, &place.map);
        place.map.steps.weights = own_weights();
        if (!allowed)
            atomicMax(&work.tally->refused, ~place.item);
        go_to(allowed ? CLEAR : TAKE);
    }

    __device__ void clear() const {
        const uint32_t end = end_of_turn(static_cast<uint32_t>(gwi_stack_area(&work)),
                                         place.narrow_costs ? WIDEN : SEED);
        if (work.weights.items)
            derive_cells(work, place.item, next, end, Item::own(work.own_cells), own_weights());
        for (uint32_t i = next + threadIdx.x; i < end; i += blockDim.x) {
            Item::costs()[i] = NO_COST<Cost>;
            if (i < Item::warps() * work.keys_each)
                Item::keys()[i] = NO_COST<Cost>;
        }
    }

    // Steps were dropped only from cells near the narrow ceiling, so only their tiles are woken.
    __device__ void widen() const {
        const uint32_t end = end_of_turn(static_cast<uint32_t>(gwi_stack_area(&work)), SEED);
        const Wide ceiling = NO_COST<Narrow> - Item::dearest_step();
        for (uint32_t i = next + threadIdx.x; i < end; i += blockDim.x) {
            const Cost cost = place.narrow_costs[i];
            if (cost >= NO_COST<Narrow>)
                continue;
            const auto tile = static_cast<int>(i / GWI_STACK_TILE_CELLS);
            Item::costs()[i] = cost;
            if (cost >= ceiling)
                Item::wake({tile % work.across * SMALL + static_cast<int>(i % SMALL),
                            tile / work.across * SMALL + static_cast<int>(i / SMALL % SMALL)},
                           cost);
        }
    }

    __device__ gw_outcome screen_ends() const {
        const gw_point start = Item::points()[0], goal = Item::points()[1];
        return !Item::contains(start) || !Item::contains(goal) ? GW_OUTSIDE_MAP
               : !Item::cell_at(start)                         ? GW_START_BLOCKED
               : !Item::cell_at(goal)                          ? GW_GOAL_BLOCKED
                                                               : GW_FOUND;
    }

    // At any angle, a turn starts the cells near one source.
    __device__ void seed_near_source() const {
        const gw_point source = Item::points()[next];
        gwi_near_costs *costs = work.own_near_costs + blockIdx.x;
        if (threadIdx.x == 0)
            place.next = next + 1;
        if (next + 1 == work.points_each)
            go_to(SETTLE);
        if (!Item::cell_at(source))
            return;
        if (threadIdx.x < WARP)
            draw_near_lines({&place.map.steps, place.map.cells, work.width, work.height, work.pitch,
                             work.backward, source, costs});
        __syncthreads();
        for (int i = static_cast<int>(threadIdx.x); i < GWI_NEAR_SIDE * GWI_NEAR_SIDE;
             i += static_cast<int>(blockDim.x)) {
            const gw_point offset = gwi_near_offset(i);
            const gw_point cell = {source.x + offset.x, source.y + offset.y};
            const int64_t cost = gwi_cost_if_near(costs, offset);
            if (static_cast<Wide>(cost) < NO_COST<Cost>) {
                atomicMin(Item::cost_at(cell), static_cast<Cost>(cost));
                Item::wake(cell, static_cast<Cost>(cost));
            }
        }
    }

    __device__ void seed() const {
        if (IS_NARROW && Item::dearest_step() >= GWI_DEAREST_NARROW_PART) {
            if (threadIdx.x == 0)
                give_up();
            return;
        }
        if (work.answers && screen_ends() != GW_FOUND) {
            if (threadIdx.x == 0)
                answer(screen_ends(), INFINITY);
            return;
        }
        if constexpr (Item::BLENDS)
            return seed_near_source();
        const uint32_t end = end_of_turn(work.answers ? 1 : work.points_each, SETTLE);
        for (uint32_t i = next + threadIdx.x; i < end; i += blockDim.x) {
            const gw_point source = Item::points()[i];
            if (Item::cell_at(source)) {
                atomicMin(Item::cost_at(source), Cost{0});
                Item::wake(source, 0);
            }
        }
    }

    // ---- The search

    __device__ Cost lowest_key(const Cost *keys) const {
        __shared__ Cost of_warp[GWI_MOST_STACK_WARPS];
        Cost lowest = NO_COST<Cost>;
        for (uint32_t i = lane_index(); i < work.keys_each; i += WARP)
            lowest = min(lowest, load_fresh(keys + i));
        lowest = warp_min(lowest);
        if (lane_index() == 0)
            of_warp[threadIdx.x / WARP] = lowest;
        __syncthreads();
        return warp_min(of_warp[lane_index() & (Item::warps() - 1)]);
    }

    // The first thread runs this.
    __device__ void end_search(Cost goal_cost) const {
        if (place.overflowed) {
            give_up();
        } else if (!work.answers) {
            go_to(work.probed ? PROBE : EXPORT);
        } else if (!Item::is_within_limit(goal_cost)) {
            answer(GW_NO_PATH, INFINITY);
        } else if (!work.turns) {
            answer(GW_FOUND, static_cast<double>(goal_cost) / place.map.unit);
        } else {
            place.at = gwi_position_of(Item::points()[1]);
            Item::own(work.own_turns)[place.turn_count++] = place.at;
            go_to(TRACE);
        }
    }

    __device__ void settle() const {
        const unsigned warp = threadIdx.x / WARP;
        Cost *const keys = Item::keys() + warp * work.keys_each;
        // Every warp reads this before the barrier in lowest_key(), so they all end together.
        const Cost goal_cost =
            work.answers ? load_fresh(Item::cost_at(Item::points()[1])) : NO_COST<Cost>;
        const Cost lowest = lowest_key(keys);
        const Wide bound = min(Wide{min(goal_cost, NO_COST<Cost> - 1)}, Wide{place.map.limit});
        if (lowest > bound) {
            if (threadIdx.x == 0)
                end_search(goal_cost);
            return;
        }
        const float slack = fminf(SLACK_PER_WARP * static_cast<float>(Item::warps()), MOST_SLACK) *
                            place.map.middling_step;
        const Wide threshold = min(lowest + static_cast<Wide>(slack), bound);
        const unsigned pitch = gwi_stack_key_pitch(&work);
        Wide visits = 0;
        for (uint32_t first = 0; first < work.keys_each; first += WARP) {
            const uint32_t own = first + lane_index();
            const bool due = own < work.keys_each && load_fresh(keys + own) <= threshold;
            for (unsigned votes = __ballot_sync(ALL_LANES, due); votes; votes &= votes - 1) {
                const uint32_t index = first + __ffs(static_cast<int>(votes)) - 1;
                const uint32_t tile = index * Item::warps() + warp;
                if (lane_index() == 0)
                    atomicExch(keys + index, NO_COST<Cost>);
                __threadfence_block();
                __syncwarp();
                visit_stack_tile(*this, {static_cast<int>(tile % pitch * SMALL),
                                         static_cast<int>(tile / pitch * SMALL)});
                visits++;
            }
        }
        if (lane_index() == 0 && visits)
            atomicAdd(&place.visits, visits);
    }

    // ---- Reading the answer out

    __device__ double real_cost(Cost cost) const {
        return Item::is_within_limit(cost) ? static_cast<double>(cost) / place.map.unit : INFINITY;
    }

    __device__ uint8_t direction_at(gw_point cell, Cost cost) const {
        if (!cost || !Item::is_within_limit(cost))
            return GW_NO_DIRECTION;
        if constexpr (Item::BLENDS) {
            uint64_t around[GWI_DIRECTIONS];
#pragma unroll
            for (int d = 0; d < GWI_DIRECTIONS; d++) {
                const Cost theirs = load_fresh(
                    Item::cost_at(gwi_can_move(Item::cell_at(cell), d) ? gwi_step(cell, d) : cell));
                around[d] = theirs < NO_COST<Cost> ? theirs : GWI_NO_COST;
            }
            const gwi_offers offers = gwi_offers_to(&place.map.steps, place.map.cells, work.pitch,
                                                    Item::index_of(cell), work.backward, around);
            return gwi_cheapest_step(&offers, around, cost);
        } else {
            for (uint8_t direction = 0; direction < GWI_DIRECTIONS; direction++)
                if (Item::is_optimal(cell, cost, direction))
                    return direction;
            return GW_NO_DIRECTION;
        }
    }

    __device__ void export_field() const {
        const uint32_t end = end_of_turn(Item::cell_count(), TAKE);
        const size_t first = size_t{place.item} * Item::cell_count();
#pragma unroll 4
        for (uint32_t i = next + threadIdx.x; i < end; i += blockDim.x) {
            const gw_point cell = {static_cast<int>(i % work.width),
                                   static_cast<int>(i / work.width)};
            const Cost cost = __ldcg(Item::cost_at(cell));
            if (work.costs)
                work.costs[first + i] = static_cast<float>(real_cost(cost));
            if (work.directions)
                work.directions[first + i] = direction_at(cell, cost);
        }
    }

    __device__ void probe() const {
        const uint32_t end = end_of_turn(work.probe_count, TAKE);
        for (uint32_t i = next + threadIdx.x; i < end; i += blockDim.x) {
            const gw_point cell = work.probes[i];
            work.probed[place.item * work.flood_stride + i * work.probe_stride] =
                Item::contains(cell) ? real_cost(load_fresh(Item::cost_at(cell))) : INFINITY;
        }
    }

    // The first warp walks the canonical path back from the goal, with a lane to each direction.
    __device__ void trace() const {
        gwi_position *const turns = Item::own(work.own_turns);
        for (uint32_t step = 0; step < STEPS_PER_TURN; step++) {
            const gw_point cell = gwi_point_of(place.at);
            const Cost cost = load_fresh(Item::cost_at(cell));
            const int own = static_cast<int>(lane_index());
            const uint32_t optimal = __ballot_sync(
                ALL_LANES, cost && own < GWI_DIRECTIONS && Item::is_optimal(cell, cost, own));
            if (own == 0) {
                const int direction = cost ? gwi_canonical_direction(optimal, place.heading) : -1;
                if (direction != place.heading && turns[place.turn_count - 1] != place.at)
                    turns[place.turn_count++] = place.at;
                if (cost)
                    walk(cell, direction);
            }
            __syncwarp();
            if (!cost)
                return go_to(DELIVER);
        }
    }

    __device__ void walk(gw_point cell, int direction) const {
        const gw_point earlier = gwi_step(cell, direction);
        const double entered = Item::weight_at(cell);
        place.walked[direction % 2] +=
            place.map.steps.mean ? (entered + Item::weight_at(earlier)) / 2 : entered;
        place.heading = direction;
        place.at = gwi_position_of(earlier);
    }

    // Returns false if the list has no room for the turns.
    __device__ bool deliver() const {
        __shared__ Wide first;
        const uint32_t count = place.turn_count;
        if (threadIdx.x == 0)
            first = atomicAdd(&work.tally->turns, Wide{count});
        __syncthreads();
        if (first + count > work.turn_capacity)
            return false;
        for (uint32_t i = threadIdx.x; i < count; i += blockDim.x)
            work.turns[first + i] = Item::own(work.own_turns)[i];
        if (threadIdx.x == 0) {
            const double diagonals =
                __dmul_rn(place.walked[1], work.weights.equal_diagonals ? 1 : GWI_ROOT_TWO);
            work.answers[place.item] = {gwi_reported_cost(place.walked[0] + diagonals),
                                        work.earlier_turns + first, count, GW_FOUND};
        }
        go_to(TAKE);
        return true;
    }

    // Returns false if the block can do no more in this launch.
    __device__ bool take_turn(uint32_t stage) const {
        switch (stage) {
        case TAKE:
            if (threadIdx.x == 0)
                take();
            break;
        case SURVEY:
            survey_weights(work, place.item, next, end_of_turn(Item::cell_count(), SCALE),
                           place.survey);
            break;
        case SCALE:
            if (threadIdx.x == 0)
                scale();
            break;
        case CLEAR:
            clear();
            break;
        case WIDEN:
            if constexpr (!IS_NARROW)
                widen();
            break;
        case SEED:
            seed();
            break;
        case SETTLE:
            settle();
            break;
        case EXPORT:
            export_field();
            break;
        case PROBE:
            probe();
            break;
        case TRACE:
            if (threadIdx.x < WARP)
                trace();
            break;
        case DELIVER:
            return deliver();
        default:
            return false;
        }
        return true;
    }
};

template <class Cell>
__device__ void solve_stack(const gwi_stack_work &work) {
    static_assert(sizeof(StackTile<Cell>) == GWI_STACK_WARP_BYTES(Cell::RULE == Rule::STEPS,
                                                                  Cell::RULE == Rule::ANGLES,
                                                                  sizeof(typename Cell::Cost)));
    __shared__ gwi_stack_place place;
    const uint64_t deadline = deadline_of(work.time);
    if (threadIdx.x == 0)
        place = work.places[blockIdx.x];
    for (bool begun = false;; begun = true) {
        __syncthreads();
        const uint32_t stage = place.stage;
        const Solver<Cell> solver = {{work, place}, place.next};
        if (__syncthreads_or(threadIdx.x == 0 && begun && clock_ns() > deadline) ||
            !solver.take_turn(stage))
            break;
    }
    if (threadIdx.x == 0)
        work.places[blockIdx.x] = place;
}

__device__ void make_map(const gwi_map_making &making) {
    const gwi_stack_work &work = making.work;
    const uint32_t first = (making.first_block + blockIdx.x) * GWI_MAKING_CELLS,
                   end = first + GWI_MAKING_CELLS;
    survey_weights(work, making.item, first,
                   min(end, static_cast<uint32_t>(work.width * work.height)), work.tally->survey);
    derive_cells(work, making.item, first, min(end, making.area), work.own_cells, work.own_weights);
}

__device__ void draw_lines(const gwi_line_drawing &drawing) {
    const gwi_stack_work &work = drawing.work;
    draw_near_lines({&work.shared.steps, work.shared.cells, work.width, work.height, work.pitch,
                     work.backward,
                     work.points[size_t{drawing.item} * work.points_each + blockIdx.x],
                     work.own_near_costs + blockIdx.x});
}

} // namespace

KERNEL(gwi_draw_stack_lines, (WARP), draw_lines)
KERNEL(gwi_make_stack_map, (GWI_MAKING_THREADS), make_map)
KERNEL(gwi_solve_stack_narrow, (GWI_MOST_STACK_WARPS * WARP, 2),
       solve_stack<CostedCell<Narrow, true>>)
KERNEL(gwi_solve_stack_wide, (GWI_MOST_STACK_WARPS * WARP), solve_stack<CostedCell<Wide>>)
KERNEL(gwi_solve_step_stack_narrow, (GWI_MOST_STACK_WARPS * WARP), solve_stack<StepCell<Narrow>>)
KERNEL(gwi_solve_step_stack_wide, (GWI_MOST_STACK_WARPS * WARP), solve_stack<StepCell<Wide>>)
KERNEL(gwi_solve_angle_stack_narrow, (GWI_MOST_STACK_WARPS * WARP), solve_stack<BlendCell<Narrow>>)
KERNEL(gwi_solve_angle_stack_wide, (GWI_MOST_STACK_WARPS * WARP), solve_stack<BlendCell<Wide>>)
