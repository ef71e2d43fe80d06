// Defines GWI_SWEEPS, a gwi_tile_sweeps, with the vectors that the including file has chosen.
//
// A sweep goes down or up a tile, and pulls each line's costs from the three neighbours in the line
// before, as in the fast sweeping method (Zhao, 2005). It thus carries a cost across the whole tile
// along any path that stays within 45 degrees of its heading. Sweeps to the east and west are the
// same code, on the transposed tile.
#include "engine/platform/vectors.h"
#include "tile_export_body.h"

enum { SIDE = GWI_SMALL_TILE, LAST = SIDE - 1, VECTORS = SIDE / GWI_LANES };

typedef struct line {
    gwi_vector part[VECTORS];
} line;

typedef struct square {
    GWI_ALIGNED(64) gwi_lane at[SIDE][SIDE];
} square;

// Declares `v`, and runs what follows for each vector of a line.
#define EACH_PART GWI_UNROLL(8) for (int v = 0; v < VECTORS; v++)
// The same for each lane, in a plain loop that is left whole for the compiler to vectorise.
#define EACH_LANE GWI_UNROLL(1) for (int i = 0; i < SIDE; i++)
// The same for each edge. Players download WebAssembly, so it has one copy of the code, not four.
#ifdef __EMSCRIPTEN__
#define EACH_EDGE GWI_UNROLL(1) for (int edge = 0; edge < GWI_EDGES; edge++)
#else
#define EACH_EDGE GWI_UNROLL(4) for (int edge = 0; edge < GWI_EDGES; edge++)
#endif

GWI_VECTOR_INLINE line load_line(const gwi_lane *from) {
    line loaded;
    EACH_PART loaded.part[v] = gwi_load(from + v * GWI_LANES);
    return loaded;
}

GWI_VECTOR_INLINE line load_cells(const gwi_cell *from) {
    line loaded;
    EACH_PART loaded.part[v] = gwi_load_halves(from + v * GWI_LANES);
    return loaded;
}

GWI_VECTOR_INLINE void store_line(gwi_lane *to, line value) {
    EACH_PART gwi_store(to + v * GWI_LANES, value.part[v]);
}

// A bit for each lane.
GWI_VECTOR_INLINE uint32_t lanes_that_fell(line now, line before) {
    uint32_t lanes = 0;
    EACH_PART lanes |= gwi_less(now.part[v], before.part[v]) << v * GWI_LANES;
    return lanes;
}

// Returns the lanes that fell.
GWI_VECTOR_INLINE uint32_t lower_line(gwi_lane *costs, const gwi_lane *offers) {
    const line old = load_line(costs);
    line lowered = load_line(offers);
    EACH_PART lowered.part[v] = gwi_min(lowered.part[v], old.part[v]);
    store_line(costs, lowered);
    return lanes_that_fell(lowered, old);
}

GWI_VECTOR_FUNCTION void transpose(const square *from, square *to) {
    for (int y = 0; y < SIDE; y += GWI_LANES)
        for (int x = 0; x < SIDE; x += GWI_LANES) {
            gwi_vector block[GWI_LANES];
            GWI_UNROLL(16)
            for (int i = 0; i < GWI_LANES; i++)
                block[i] = gwi_load(&from->at[y + i][x]);
            gwi_transpose(block);
            GWI_UNROLL(16)
            for (int i = 0; i < GWI_LANES; i++)
                gwi_store(&to->at[x + i][y], block[i]);
        }
}

// ---- Sweeps

// The directions of a line's two diagonal moves towards `side`: to the lane before, and after.
// Lanes run east if that side is north or south, and else south.
static inline int before_of(int side) {
    return (side + (side == GWI_NORTH || side == GWI_EAST ? -1 : 1)) & 7;
}

static inline int after_of(int side) {
    return (2 * side - before_of(side)) & 7;
}

// A line of cells, and what a step pays for each. Only step costs tell the two diagonals apart.
typedef struct steps {
    line cells, straight, diagonal, diagonal_after;
} steps;

GWI_VECTOR_INLINE steps steps_of(const gwi_steps *lengths, line cells) {
    steps made;
    made.cells = cells;
    EACH_PART {
        const gwi_vector weight = gwi_and(cells.part[v], gwi_splat(255));
        made.straight.part[v] = gwi_times(weight, (int)lengths->straight.units);
        made.diagonal.part[v] = gwi_times(weight, (int)lengths->diagonal.units);
    }
    made.diagonal_after = made.diagonal;
    return made;
}

GWI_VECTOR_INLINE void round_line(const float *restrict weights, gwi_length length,
                                  gwi_lane *restrict costs) {
    EACH_LANE costs[i] = rounded(weights[i], length);
}

static inline float arrival_cost(const gwi_tile_visit *visit, ptrdiff_t cell, int direction) {
    return gwi_arrival_cost(&visit->steps, visit->layer->pitch, cell, direction, visit->backward);
}

GWI_VECTOR_FUNCTION void load_arrivals(const gwi_tile_visit *visit, ptrdiff_t first,
                                       ptrdiff_t stride, int direction, gwi_lane *costs) {
    float given[SIDE];
    if (visit->backward) { // The cells' own costs lie evenly apart.
        const float *own = visit->steps.each + gwi_step_index(first, direction);
        for (int i = 0; i < SIDE; i++)
            given[i] = own[stride == 1 ? i : i * stride * GWI_DIRECTIONS];
    } else {
        for (int i = 0; i < SIDE; i++)
            given[i] = arrival_cost(visit, first + i * stride, direction);
    }
    round_line(given, visit->steps.straight, costs);
}

// The cells of one line of a layer, which lie `stride` apart, for steps from one side.
GWI_VECTOR_INLINE steps load_steps(const gwi_tile_visit *visit, ptrdiff_t first, ptrdiff_t stride,
                                   int side) {
    gwi_cell cells[SIDE];
    for (int i = 0; i < SIDE; i++)
        cells[i] = visit->cells[first + i * stride];
    if (!visit->steps.weights)
        return steps_of(&visit->steps, load_cells(cells));
    gwi_lane straight[SIDE], diagonal[SIDE], after[SIDE];
    if (visit->steps.each) {
        load_arrivals(visit, first, stride, side, straight);
        load_arrivals(visit, first, stride, before_of(side), diagonal);
        load_arrivals(visit, first, stride, after_of(side), after);
        return (steps){load_cells(cells), load_line(straight), load_line(diagonal),
                       load_line(after)};
    }
    float weights[SIDE];
    for (int i = 0; i < SIDE; i++)
        weights[i] = visit->steps.weights[first + i * stride];
    round_line(weights, visit->steps.straight, straight);
    round_line(weights, visit->steps.diagonal, diagonal);
    return (steps){load_cells(cells), load_line(straight), load_line(diagonal),
                   load_line(diagonal)};
}

// The same for all the lines of a tile.
typedef struct ground {
    square cells;
    union {
        struct {
            square straight, diagonal, lightest; // The last is found only at any angle.
        };
        square by_side[2][3]; // Step costs, from north or east and then from south or west.
    };
    // The step costs of a tile that is likely to be visited later, and how far apart its rows lie.
    // Each sweep fetches a quarter of them from memory as it goes.
    const float *ahead;
    ptrdiff_t pitch;
} ground;

GWI_VECTOR_INLINE steps steps_at(const ground *lines, int i, int side, gwi_payer pays) {
    const line cells = load_line(lines->cells.at[i]);
    const square *costs = lines->by_side[side / 4];
    if (pays == GWI_PAYS_BY_DIRECTION)
        return (steps){cells, load_line(costs[0].at[i]), load_line(costs[1].at[i]),
                       load_line(costs[2].at[i])};
    const line diagonal = load_line(lines->diagonal.at[i]);
    return (steps){cells, load_line(lines->straight.at[i]), diagonal, diagonal};
}

GWI_VECTOR_INLINE void set_plain_steps(const gwi_tile_visit *visit, ground *lines) {
    const gwi_steps lengths = visit->steps; // A copy, which no store can change.
    for (int i = 0; i < SIDE; i++) {
        const steps made = steps_of(&lengths, load_line(lines->cells.at[i]));
        store_line(lines->straight.at[i], made.straight);
        store_line(lines->diagonal.at[i], made.diagonal);
    }
}

// A tile by rows and by columns.
typedef struct tile {
    square *costs[2];
    ground lines[2];
} tile;

// Each lane gets the one before it, or after it. `end` goes into the lane that has none.
GWI_VECTOR_INLINE line lanes_before(gwi_lane end, line from) {
    line moved;
    EACH_PART moved.part[v] =
        gwi_lane_before(v > 0 ? from.part[v - 1] : gwi_splat(end), from.part[v]);
    return moved;
}

GWI_VECTOR_INLINE line lanes_after(line from, gwi_lane end) {
    line moved;
    EACH_PART moved.part[v] =
        gwi_lane_after(from.part[v], v + 1 < VECTORS ? from.part[v + 1] : gwi_splat(end));
    return moved;
}

// What the three steps from one side would offer each cell of a line, if they were legal.
typedef struct offers {
    line ahead, before, after;
} offers;

// A step pays for the cell that it leaves before it changes lanes, and for the other after. The two
// ends are what the cells beyond the `last` line's own offer so far.
GWI_VECTOR_INLINE offers offers_from(steps own, line last, steps last_steps, gwi_lane first_end,
                                     gwi_lane last_end, gwi_payer pays) {
    line leaving = last;
    if (pays & GWI_PAYS_LEFT)
        EACH_PART {
            leaving.part[v] = gwi_add(last.part[v], last_steps.diagonal.part[v]);
            last.part[v] = gwi_add(last.part[v], last_steps.straight.part[v]);
        }
    offers given = {last, lanes_before(first_end, leaving), lanes_after(leaving, last_end)};
    if (pays & GWI_PAYS_ENTERED)
        EACH_PART {
            given.ahead.part[v] = gwi_add(given.ahead.part[v], own.straight.part[v]);
            given.before.part[v] = gwi_add(given.before.part[v], own.diagonal.part[v]);
            given.after.part[v] = gwi_add(given.after.part[v], own.diagonal_after.part[v]);
        }
    return given;
}

GWI_VECTOR_INLINE line take_legal(line costs, steps own, offers given, int side) {
    EACH_PART {
        const gwi_vector moves = own.cells.part[v];
        costs.part[v] = gwi_min_if(costs.part[v], given.ahead.part[v], moves, 8 + side);
        costs.part[v] = gwi_min_if(costs.part[v], given.before.part[v], moves, 8 + before_of(side));
        costs.part[v] = gwi_min_if(costs.part[v], given.after.part[v], moves, 8 + after_of(side));
    }
    return costs;
}

// Lowers the costs of a line by the steps from the `last` line, which lies in direction `side`.
GWI_VECTOR_INLINE line pull(line costs, steps own, line last, steps last_steps, int side,
                            gwi_payer pays) {
    return take_legal(costs, own, offers_from(own, last, last_steps, UNREACHED, UNREACHED, pays),
                      side);
}

// Sweeps away from a side: from the first of the `dirty` lines to the last, and then for as long as
// costs fall. Returns the lanes in which any fell.
GWI_VECTOR_INLINE uint32_t sweep_from(square *costs, const ground *lines, int side, uint32_t dirty,
                                      gwi_payer pays) {
    const int step = side == GWI_NORTH || side == GWI_WEST ? 1 : -1;
    const int first = step > 0 ? gwi_lowest_bit(dirty) : gwi_highest_bit(dirty);
    uint32_t fell = 0, go_on = dirty;
    // The bits of the lines after which the sweep must go on in any case.
    const uint32_t before_last =
        step > 0 ? (1U << gwi_highest_bit(dirty)) - 1 : ~1U << gwi_lowest_bit(dirty);
    line last = load_line(costs->at[first]);
    for (int i = first + step; (uint32_t)i < SIDE && go_on; i += step) {
        for (int d = side; pays == GWI_PAYS_BY_DIRECTION && d < side + 2; d++)
            gwi_prefetch_for_later(lines->ahead + i * lines->pitch + gwi_step_index(0, d));
        const line old = load_line(costs->at[i]);
        last = pull(old, steps_at(lines, i, side, pays), last,
                    steps_at(lines, i - step, side, pays), side, pays);
        store_line(costs->at[i], last);
        const uint32_t lanes = lanes_that_fell(last, old);
        fell |= lanes;
        go_on = lanes | (before_last >> (i - step) & 1);
    }
    return fell;
}

// The sweep is compiled for each payer. Narrow costs are the usual ones, so it is worth compiling
// theirs for each side too.
GWI_VECTOR_INLINE uint32_t sweep_paying(const tile *own, int edge, uint32_t dirty, gwi_payer pays) {
    switch (NARROW ? edge : GWI_EDGES) {
    case 0:
        return sweep_from(own->costs[0], &own->lines[0], GWI_NORTH, dirty, pays);
    case 1:
        return sweep_from(own->costs[1], &own->lines[1], GWI_EAST, dirty, pays);
    case 2:
        return sweep_from(own->costs[0], &own->lines[0], GWI_SOUTH, dirty, pays);
    case 3:
        return sweep_from(own->costs[1], &own->lines[1], GWI_WEST, dirty, pays);
    default:
        return sweep_from(own->costs[edge % 2], &own->lines[edge % 2], 2 * edge, dirty, pays);
    }
}

GWI_VECTOR_FUNCTION uint32_t sweep(const tile *own, int edge, uint32_t dirty, gwi_payer pays) {
    return pays == GWI_PAYS_ENTERED ? sweep_paying(own, edge, dirty, GWI_PAYS_ENTERED)
           : pays == GWI_PAYS_LEFT  ? sweep_paying(own, edge, dirty, GWI_PAYS_LEFT)
           : pays == GWI_PAYS_BOTH  ? sweep_paying(own, edge, dirty, GWI_PAYS_BOTH)
                                    : sweep_paying(own, edge, dirty, GWI_PAYS_BY_DIRECTION);
}

static inline int line_of(int edge) {
    return edge == 1 || edge == 2 ? LAST : 0;
}

// A pass is two opposite sweeps, and passes go by rows and by columns in turn. The lanes that fell
// in one pass are the dirty lines of the next, and the tile is settled when there are none. So each
// cell that falls has all its moves tried but the straight one against the sweep that lowered it.
// That one is never optimal, since a single straight step joins the cells before and after it.
// On an irregular layer that step may be missing, so there it takes two passes in which none falls.
GWI_VECTOR_INLINE void settle(const tile *own, const gwi_lane *rim, int entered_by, bool irregular,
                              gwi_payer pays) {
    const uint32_t sources = entered_by == GWI_FROM_INSIDE ? (1U << SIDE) - 1 : 0;
    uint32_t dirty = 0, fell_before = 0;
    for (int passes = 0, edge = entered_by % GWI_EDGES;; passes++, edge ^= 1) {
        square *costs = own->costs[edge % 2];
        uint32_t fell = 0;
        for (int turn = 0; turn <= 2 && passes < 2; turn += 2) {
            const int at = line_of(edge ^ turn);
            const uint32_t lanes = lower_line(costs->at[at], rim + (edge ^ turn) * SIDE);
            dirty |= sources | (uint32_t)(lanes != 0) << at;
            fell |= lanes;
        }
        for (int turn = 0; turn <= 2 && dirty; turn += 2)
            fell |= sweep(own, edge ^ turn, dirty, pays);
        if (!fell && passes > 0 && !(irregular && fell_before))
            return;
        transpose(costs, own->costs[1 - edge % 2]);
        dirty = irregular && fell_before ? (1U << SIDE) - 1 : fell;
        fell_before = fell;
    }
}

// ---- Offers to the neighbours

// A lower bound on the cost from each cell of a neighbour's edge to the targets.
GWI_VECTOR_FUNCTION void estimate_edge(const gwi_tile_visit *visit, gw_point origin, int edge,
                                       gwi_lane *restrict estimates) {
    const gwi_heuristic aim = visit->heuristic;
    const uint32_t cap = NARROW ? GWI_MIN(aim.cap, GWI_NO_NARROW_COST) : aim.cap;
    const gw_point first = gwi_rim_cell(edge * SIDE);
    const int32_t x = origin.x + first.x, y = origin.y + first.y;
    const int32_t start = edge % 2 ? y : x;
    const int32_t low = edge % 2 ? aim.top : aim.left, high = edge % 2 ? aim.bottom : aim.right;
    const uint32_t across =
        edge % 2 ? gwi_gap(x, aim.left, aim.right) : gwi_gap(y, aim.top, aim.bottom);
    EACH_LANE {
        const uint32_t along = gwi_gap(start + i, low, high);
        const uint32_t cost = (across + along) * aim.straight - GWI_MIN(across, along) * aim.saving;
        estimates[i] = GWI_MIN(cost, cap);
    }
    if (!visit->landmarks.count)
        return;
    const size_t at = gwi_rim_index(visit->layer->width, origin) + (size_t)edge * SIDE;
    int32_t bounds[SIDE] = {0};
    for (int k = 0; k < visit->landmarks.count; k++) {
        const uint32_t *stored = visit->landmarks.tables[k] + at;
        const int32_t number = visit->landmarks.numbers[k], offset = visit->landmarks.offsets[k];
        EACH_LANE bounds[i] = GWI_MAX(bounds[i], gwi_potential(stored[i], number) - offset);
    }
    const float scale = visit->landmarks.scale,
                most = NARROW ? (float)GWI_NO_NARROW_COST : (float)GWI_DEAREST_PATH;
    EACH_LANE {
        const float bound = GWI_MIN((float)bounds[i] * scale, most);
        estimates[i] =
            GWI_MAX(estimates[i], NARROW ? (gwi_lane)(int32_t)bound : (gwi_lane)(int64_t)bound);
    }
}

// The potentials then come from memory while the tile is swept.
static inline void prefetch_landmarks(const gwi_tile_visit *visit) {
    const ptrdiff_t row = gwi_small_tiles(visit->layer->width) * GWI_RIM;
    const size_t own = gwi_rim_index(visit->layer->width, visit->origin);
    for (int k = 0; k < visit->landmarks.count; k++)
        GWI_UNROLL(4)
    for (int edge = 0; edge < GWI_EDGES; edge++) {
        const int dx = gwi_dx(2 * edge), dy = gwi_dy(2 * edge);
        if (visit->rims[GWI_ITSELF + 3 * dy + dx])
            gwi_prefetch(visit->landmarks.tables[k] + own + dy * row + dx * GWI_RIM +
                         (edge ^ 2) * SIDE);
    }
}

static inline void note_gain(gwi_tile_visit *visit, int neighbour, uint64_t f) {
    visit->keys[neighbour] = f <= visit->bound ? f : GWI_NO_COST;
}

static inline int neighbour_in(int direction) {
    return GWI_ITSELF + 3 * gwi_dy(direction) + gwi_dx(direction);
}

static inline gw_point origin_in(const gwi_tile_visit *visit, int direction) {
    return (gw_point){visit->origin.x + gwi_dx(direction) * SIDE,
                      visit->origin.y + gwi_dy(direction) * SIDE};
}

// The facing edge of the tile beyond one of ours, for steps from ours.
GWI_VECTOR_INLINE steps steps_beyond(const gwi_tile_visit *visit, int edge) {
    const gw_point origin = origin_in(visit, 2 * edge), first = gwi_rim_cell((edge ^ 2) * SIDE);
    return load_steps(
        visit, gwi_layer_offset(visit->layer, (gw_point){origin.x + first.x, origin.y + first.y}),
        edge % 2 ? visit->layer->pitch : 1, 2 * (edge ^ 2));
}

// Wakes that tile, if any cell of its facing edge would gain.
GWI_VECTOR_INLINE void note_gains(gwi_tile_visit *visit, int edge, line old, line offered) {
    if (!lanes_that_fell(offered, old))
        return;
    gwi_lane before[SIDE], after[SIDE], estimates[SIDE] = {0};
    store_line(before, old);
    store_line(after, offered);
    if (visit->heuristic.straight)
        estimate_edge(visit, origin_in(visit, 2 * edge), edge ^ 2, estimates);
    gwi_lane lowest = (gwi_lane)-1;
    EACH_LANE {
        const gwi_lane gained = -(gwi_lane)(after[i] < before[i]);
        lowest = GWI_MIN(lowest, (after[i] + estimates[i]) | ~gained);
    }
    note_gain(visit, neighbour_in(2 * edge), lowest);
}

// Whether even the cheapest step from one line could lower a cost in the next.
GWI_VECTOR_INLINE bool might_gain(const gwi_tile_visit *visit, line ours, line theirs) {
    const line before = lanes_before(UNREACHED, ours), after = lanes_after(ours, UNREACHED);
    const gwi_lane cheapest = rounded(visit->layer->scale.range.lightest, visit->steps.straight);
    EACH_PART ours.part[v] =
        gwi_add(gwi_min(ours.part[v], gwi_min(before.part[v], after.part[v])), gwi_splat(cheapest));
    return lanes_that_fell(ours, theirs) != 0;
}

// Sweeps one line further, into that edge.
GWI_VECTOR_INLINE void offer_edge(gwi_tile_visit *visit, const tile *own, int edge,
                                  gwi_payer pays) {
    const int facing = edge ^ 2, neighbour = neighbour_in(2 * edge);
    const line ours = load_line(own->costs[edge % 2]->at[line_of(edge)]);
    store_line((gwi_lane *)visit->rims[GWI_ITSELF] + edge * SIDE, ours);
    if (!visit->rims[neighbour])
        return;
    gwi_lane *theirs = (gwi_lane *)visit->rims[neighbour] + facing * SIDE;
    const line old = load_line(theirs);
    // A neighbour's step costs are slow to fetch.
    if (visit->steps.each && !might_gain(visit, ours, old))
        return;
    const line offered =
        pull(old, steps_beyond(visit, edge), ours,
             steps_at(&own->lines[edge % 2], line_of(edge), 2 * facing, GWI_PAYS_LEFT), 2 * facing,
             pays);
    store_line(theirs, offered);
    note_gains(visit, edge, old, offered);
}

// These six take a diagonal direction. The one step that leads to the neighbour there lands in its
// north or south edge.
static inline gwi_lane corner_of(const square *values, int direction) {
    return values->at[gwi_dy(direction) > 0 ? LAST : 0][gwi_dx(direction) > 0 ? LAST : 0];
}

static inline ptrdiff_t beyond_corner(const gwi_tile_visit *visit, int direction) {
    return gwi_layer_offset(visit->layer,
                            (gw_point){visit->origin.x + (gwi_dx(direction) > 0 ? SIDE : -1),
                                       visit->origin.y + (gwi_dy(direction) > 0 ? SIDE : -1)});
}

GWI_VECTOR_INLINE gwi_lane step_past_corner(const gwi_tile_visit *visit, const tile *own,
                                            int direction) {
    const ptrdiff_t to = beyond_corner(visit, direction);
    if (visit->payer == GWI_PAYS_BY_DIRECTION)
        return rounded(arrival_cost(visit, to, direction ^ 4), visit->steps.straight);
    gwi_lane step =
        visit->payer & GWI_PAYS_LEFT ? corner_of(&own->lines[0].diagonal, direction) : 0;
    if (visit->payer & GWI_PAYS_ENTERED)
        step += rounded(gwi_weight_at(&visit->steps, visit->cells, to), visit->steps.diagonal);
    return step;
}

// Where it lands in that neighbour's rim.
static inline int place_past_corner(int direction) {
    return (gwi_dy(direction) > 0 ? 0 : 2 * SIDE) + (gwi_dx(direction) > 0 ? 0 : LAST);
}

GWI_VECTOR_INLINE void lower_corner(gwi_tile_visit *visit, int direction, gwi_lane offer) {
    const int place = place_past_corner(direction), edge = place / SIDE, along = place % SIDE;
    gwi_lane *theirs = (gwi_lane *)visit->rims[neighbour_in(direction)] + place;
    if (offer >= *theirs)
        return;
    *theirs = offer;
    gwi_lane estimates[SIDE] = {0};
    if (visit->heuristic.straight)
        estimate_edge(visit, origin_in(visit, direction), edge, estimates);
    note_gain(visit, neighbour_in(direction), (uint64_t)offer + estimates[along]);
}

GWI_VECTOR_INLINE void offer_corner(gwi_tile_visit *visit, const tile *own, int direction) {
    const gwi_lane *theirs = visit->rims[neighbour_in(direction)],
                   cost = corner_of(own->costs[0], direction);
    if (theirs && (!visit->steps.each || cost < theirs[place_past_corner(direction)]) &&
        gwi_can_move(visit->cells[beyond_corner(visit, direction)], direction ^ 4))
        lower_corner(visit, direction, cost + step_past_corner(visit, own, direction));
}

#include "tile_angles_body.h"

// ---- Visits

GWI_VECTOR_FUNCTION void load_fine_steps(const gwi_tile_visit *visit, ptrdiff_t first, tile *own) {
    const gwi_steps lengths = visit->steps;
    for (int y = 0; y < SIDE; y++) {
        const float *weights = lengths.weights + first + (ptrdiff_t)y * visit->layer->pitch;
        round_line(weights, lengths.straight, own->lines[0].straight.at[y]);
        round_line(weights, lengths.diagonal, own->lines[0].diagonal.at[y]);
    }
    transpose(&own->lines[0].straight, &own->lines[1].straight);
    transpose(&own->lines[0].diagonal, &own->lines[1].diagonal);
}

// Going forward, a cell pays what its neighbour's step costs. Those of a neighbour in another tile
// are left out, since no sweep takes such a step.
GWI_VECTOR_FUNCTION void load_arrivals_by_row(const gwi_tile_visit *visit, ptrdiff_t first,
                                              int direction, square *costs) {
    _Static_assert((int)SIDE == (int)GWI_STEP_RUN, "a row of a tile is one run");
    const ptrdiff_t pitch = (ptrdiff_t)visit->layer->pitch * GWI_DIRECTIONS;
    const gwi_length length = visit->steps.straight;
    const int dx = visit->backward ? 0 : gwi_dx(direction),
              dy = visit->backward ? 0 : gwi_dy(direction);
    const float *given =
        visit->steps.each + gwi_step_index(first, visit->backward ? direction : direction ^ 4);
    for (int y = 0; y < SIDE; y++) {
        gwi_lane paid[SIDE];
        round_line(given + ((y + dy) & LAST) * pitch, length, paid);
        const line own = load_line(paid);
        store_line(costs->at[y], dx < 0   ? lanes_before(0, own)
                                 : dx > 0 ? lanes_after(own, 0)
                                          : own);
    }
}

// The columns' diagonals are the rows', and the columns' costs are not in use yet.
GWI_VECTOR_FUNCTION void load_step_costs(const gwi_tile_visit *visit, ptrdiff_t first, tile *own) {
    const ptrdiff_t pitch = visit->layer->pitch;
    const int onward = 2 * (visit->entered_by % GWI_EDGES ^ 2);
    const bool goes_on = visit->is_new && visit->rims[neighbour_in(onward)];
    const ptrdiff_t ahead =
        first + (goes_on ? (gwi_dy(onward) * pitch + gwi_dx(onward)) * SIDE : 0);
    for (int turned = 0; turned < 2; turned++) {
        own->lines[turned].ahead = visit->steps.each + gwi_step_index(ahead, 0);
        own->lines[turned].pitch = pitch * GWI_DIRECTIONS;
    }
    square *by_row[GWI_DIRECTIONS];
    for (ptrdiff_t y = 0; y < SIDE; y++)
        for (int d = 0; d < GWI_DIRECTIONS; d++)
            gwi_prefetch(visit->steps.each + gwi_step_index(first + y * pitch, d));
    for (int side = GWI_NORTH; side <= GWI_SOUTH; side += 4) {
        const int directions[3] = {side, before_of(side), after_of(side)};
        for (int i = 0; i < 3; i++) {
            by_row[directions[i]] = &own->lines[0].by_side[side / 4][i];
            load_arrivals_by_row(visit, first, directions[i], by_row[directions[i]]);
        }
    }
    for (int side = GWI_EAST; side <= GWI_WEST; side += 4) {
        square *costs = own->lines[1].by_side[side / 4];
        load_arrivals_by_row(visit, first, side, own->costs[1]);
        transpose(own->costs[1], &costs[0]);
        transpose(by_row[before_of(side)], &costs[1]);
        transpose(by_row[after_of(side)], &costs[2]);
    }
}

// Leaves the costs in the square that the first pass will sweep.
GWI_VECTOR_FUNCTION void load_tile(const gwi_tile_visit *visit, tile *own) {
    const ptrdiff_t pitch = visit->layer->pitch,
                    first = gwi_layer_offset(visit->layer, visit->origin);
    for (int y = 0; y < SIDE; y++)
        store_line(own->lines[0].cells.at[y], load_cells(visit->cells + first + y * pitch));
    prefetch_landmarks(visit);
    transpose(&own->lines[0].cells, &own->lines[1].cells);
    if (visit->steps.each)
        load_step_costs(visit, first, own);
    else if (visit->steps.weights)
        load_fine_steps(visit, first, own);
    else
        for (int turned = 0; turned < 2; turned++)
            set_plain_steps(visit, &own->lines[turned]);
    if (visit->is_new)
        for (int y = 0; y < SIDE; y++)
            EACH_PART gwi_store(&own->costs[visit->entered_by % 2]->at[y][v * GWI_LANES],
                                gwi_splat(UNREACHED));
    else if (visit->entered_by % 2)
        transpose(own->costs[0], own->costs[1]);
}

// Whether a cell that has been reached costs at least `brim`.
GWI_VECTOR_INLINE bool has_cost_from(const square *costs, gwi_lane brim) {
    const gwi_lane *all = (const gwi_lane *)costs;
    gwi_lane nearest = (gwi_lane)-1;
    for (int i = 0; i < SIDE * SIDE; i++)
        nearest = GWI_MIN(nearest, all[i] - brim);
    return nearest < UNREACHED - brim;
}

GWI_VECTOR_FUNCTION void visit_tile(gwi_tile_visit *visit) {
    square columns;
    tile own;
    own.costs[0] = visit->costs;
    own.costs[1] = &columns;
    load_tile(visit, &own);
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        visit->keys[i] = GWI_NO_COST;
    if (visit->steps.any_angle) {
        visit_at_any_angle(visit, &own);
    } else {
        settle(&own, visit->rims[GWI_ITSELF], visit->entered_by, visit->layer->irregular,
               visit->payer);
        EACH_EDGE {
            offer_edge(visit, &own, edge, visit->payer);
            offer_corner(visit, &own, 2 * edge + 1);
        }
    }
    visit->brims = visit->brim < UNREACHED && has_cost_from(own.costs[0], (gwi_lane)visit->brim);
}

#include "tile_repair_body.h"

const gwi_tile_sweeps GWI_SWEEPS = {sizeof(gwi_lane), visit_tile, export_row, import_tile, revisit};
