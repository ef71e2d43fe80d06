// A visit to a tile at any angle. It is part of tile_sweeps_body.h, whose lines and steps it uses.
//
// A blend may take its two neighbours from two tiles, so no tile can make an offer by itself.
// Instead each copies its edges into its neighbours' frames, and a sweep starts from the frame and
// reads it at both ends of each line. What it offers their rims is only the least that
// those cells could come to cost, which says whether to wake them, and where to sweep.

enum { FRAMED = GWI_FRAME_LINE, ALL_LINES = (1 << FRAMED) - 1 };

#ifdef GWI_USE_WIDE
typedef int64_t signed_lane;
#define BLEND gwi_wide_blend
#else
typedef int32_t signed_lane;
#define BLEND gwi_narrow_blend
#endif

#define NO_OFFER ((gwi_lane)(GWI_NO_OFFER >> (NARROW ? 32 : 0)))

// What lies round a tile. The arrays go by edge, and are laid out as the frame is.
typedef struct surround {
    const square *lightest[2]; // As in gwi_offers, by rows and by columns.

    steps beyond[GWI_EDGES];
    gwi_lane straight[GWI_EDGES][FRAMED];
    gwi_lane leaving[GWI_EDGES][FRAMED]; // The cost, and any part of a diagonal step that it pays.
    const gwi_lane *frame;
} surround;

static inline gwi_lane *frame_of(const gwi_tile_visit *visit, int neighbour) {
    return (gwi_lane *)visit->rims[neighbour] - GWI_FRAME;
}

// The cell beyond a corner has two places in a frame: 0 is in the north or south line, and 1 in the
// east or west.
static inline int corner_in_frame(int direction, int which) {
    const bool east = gwi_dx(direction) > 0, south = gwi_dy(direction) > 0;
    return which ? (east ? 1 : 3) * FRAMED + (south ? FRAMED - 1 : 0)
                 : (south ? 2 : 0) * FRAMED + (east ? FRAMED - 1 : 0);
}

GWI_VECTOR_FUNCTION void load_surround(const gwi_tile_visit *visit, surround *around) {
    gwi_lane *straight = (gwi_lane *)around->straight, *leaving = (gwi_lane *)around->leaving;
    around->frame = frame_of(visit, GWI_ITSELF);
    EACH_EDGE {
        steps *beyond = &around->beyond[edge];
        if (visit->rims[neighbour_in(2 * edge)])
            *beyond = steps_beyond(visit, edge);
        else
            memset(beyond, 0, sizeof *beyond);
        store_line(around->straight[edge] + 1, beyond->straight);
        store_line(around->leaving[edge] + 1, beyond->diagonal);
        const int corner = 2 * edge + 1;
        const float weight =
            visit->rims[neighbour_in(corner)]
                ? gwi_weight_at(&visit->steps, visit->cells, beyond_corner(visit, corner))
                : 0;
        for (int which = 0; which < 2; which++) {
            straight[corner_in_frame(corner, which)] = rounded(weight, visit->steps.straight);
            leaving[corner_in_frame(corner, which)] = rounded(weight, visit->steps.diagonal);
        }
    }
    const gwi_lane paid = visit->payer & GWI_PAYS_LEFT ? ~(gwi_lane)0 : 0;
    for (int i = 0; i < GWI_EDGES * FRAMED; i++)
        leaving[i] = around->frame[i] + (leaving[i] & paid);
}

GWI_VECTOR_FUNCTION void find_lightest(const gwi_tile_visit *visit, tile *own, surround *around) {
    const bool mean = visit->steps.mean;
    const bool all_alike =
        !mean && visit->layer->scale.range.lightest == visit->layer->scale.range.heaviest;
    for (int i = 0; i < 2; i++)
        around->lightest[i] = all_alike ? &own->lines[i].straight : &own->lines[i].lightest;
    if (all_alike)
        return;
    for (int y = 0; y < SIDE; y++) {
        const line cells = load_line(own->lines[0].cells.at[y]);
        line lightest = load_line(own->lines[0].straight.at[y]);
        GWI_UNROLL(3)
        for (int dy = -1; dy <= 1; dy++) {
            const line middle = y + dy < 0      ? around->beyond[0].straight
                                : y + dy > LAST ? around->beyond[2].straight
                                                : load_line(own->lines[0].straight.at[y + dy]);
            const line west = lanes_before(around->straight[3][y + dy + 1], middle);
            const line east = lanes_after(middle, around->straight[1][y + dy + 1]);
            EACH_PART {
                gwi_vector least = lightest.part[v];
                least = gwi_min_if(least, west.part[v], cells.part[v], 8 + gwi_direction(-1, dy));
                least = gwi_min_if(least, east.part[v], cells.part[v], 8 + gwi_direction(1, dy));
                if (dy)
                    least =
                        gwi_min_if(least, middle.part[v], cells.part[v], 8 + gwi_direction(0, dy));
                lightest.part[v] = least;
            }
        }
        if (mean)
            EACH_PART lightest.part[v] = gwi_add(lightest.part[v], lightest.part[v]);
        store_line(own->lines[0].lightest.at[y], lightest);
    }
    transpose(&own->lines[0].lightest, &own->lines[1].lightest);
}

// ---- Sweeps

// Lowers a line's costs by the steps from one side, and by their blends. A root is slow, so it is
// taken only if some blend might gain.
GWI_VECTOR_INLINE line blend_line(line old, offers given, const gwi_lane *restrict cells,
                                  const gwi_lane *restrict lightest, int side) {
    signed_lane ahead[SIDE], slanting[SIDE], costs[SIDE], floors[SIDE];
    EACH_PART {
        const gwi_vector none = gwi_splat(NO_OFFER), moves = gwi_load(cells + v * GWI_LANES);
        const gwi_vector straight = gwi_min_if(none, given.ahead.part[v], moves, 8 + side);
        const gwi_vector diagonal =
            gwi_min_if(gwi_min_if(none, given.before.part[v], moves, 8 + before_of(side)),
                       given.after.part[v], moves, 8 + after_of(side));
        gwi_store((gwi_lane *)ahead + v * GWI_LANES, straight);
        gwi_store((gwi_lane *)slanting + v * GWI_LANES, diagonal);
        gwi_store((gwi_lane *)costs + v * GWI_LANES,
                  gwi_min(gwi_min(old.part[v], straight), diagonal));
    }
    EACH_LANE floors[i] =
        GWI_MAX(ahead[i], slanting[i]) - GWI_MOST_SAVING((signed_lane)lightest[i]);
    if (lanes_that_fell(load_line((gwi_lane *)floors), load_line((gwi_lane *)costs)))
        EACH_LANE {
            const signed_lane blend = BLEND(ahead[i], slanting[i], (float)(signed_lane)lightest[i]);
            costs[i] = GWI_MIN(costs[i], blend);
        }
    return load_line((gwi_lane *)costs);
}

// Lowers a line's costs by one step along it, either way. A sweep cannot otherwise reach the cells
// behind a wall, and all the blends that follow from those would be made a second time.
GWI_VECTOR_INLINE line step_along(line costs, steps own, int edge, gwi_payer pays) {
    const steps along = {own.cells, own.straight, own.straight, own.straight};
    const offers given = offers_from(along, costs, along, UNREACHED, UNREACHED, pays);
    const int before = edge % 2 ? GWI_NORTH : GWI_WEST;
    EACH_PART {
        const gwi_vector moves = own.cells.part[v];
        costs.part[v] = gwi_min_if(costs.part[v], given.before.part[v], moves, 8 + before);
        costs.part[v] = gwi_min_if(costs.part[v], given.after.part[v], moves, 8 + (before ^ 4));
    }
    return costs;
}

// Whether enough of a tile's cells lie behind walls to repay those steps. It looks at a few lines.
GWI_VECTOR_INLINE bool has_shadows(const square *cells, int side) {
    int count = 0;
    GWI_UNROLL(4)
    for (int i = 2; i < SIDE; i += 4) {
        line open = load_line(cells->at[i]), ahead;
        EACH_PART {
            ahead.part[v] = gwi_and(open.part[v], gwi_splat(gwi_move_bit(side)));
            open.part[v] = gwi_min(open.part[v], gwi_splat(1));
        }
        count += lanes_that_fell(ahead, open) != 0;
    }
    return count >= 2;
}

// The lines and the lanes in which costs fell. Both count from the frame.
typedef struct falls {
    uint32_t lines, lanes;
} falls;

// Sweeps away from an edge. It starts from each of the `dirty` lines, and goes on for as long as
// costs fall or another of those is near.
GWI_VECTOR_INLINE falls blend_from(const tile *own, const surround *around, int edge,
                                   uint32_t dirty, gwi_payer pays) {
    const int side = 2 * edge, step = line_of(edge) ? -1 : 1;
    const gwi_lane *before = around->leaving[edge % 2 ? 0 : 3] + 1,
                   *after = around->leaving[edge % 2 ? 2 : 1] + 1;
    const ground *lines = &own->lines[edge % 2];
    square *costs = own->costs[edge % 2];
    falls fell = {0, 0};
    const uint32_t forced =
        step > 0 ? dirty | dirty >> 1 | dirty >> 2 : dirty | dirty << 1 | dirty << 2;
    do {
        const int first = (step > 0 ? gwi_lowest_bit(dirty) : gwi_highest_bit(dirty)) - 1;
        uint32_t bit = step > 0 ? 2U << (first + 1) : 1U << (first + 1) >> 1;
        const bool outside = (uint32_t)first >= SIDE;
        const bool steps_along = outside && has_shadows(&lines->cells, side);
        line last = load_line(outside ? around->frame + edge * FRAMED + 1 : costs->at[first]);
        steps last_steps = outside ? around->beyond[edge] : steps_at(lines, first, side, pays);
        for (int i = first + step; (uint32_t)i < SIDE; i += step) {
            const line old = load_line(costs->at[i]);
            const steps own_steps = steps_at(lines, i, side, pays);
            last = blend_line(
                old,
                offers_from(own_steps, last, last_steps, before[i - step], after[i - step], pays),
                lines->cells.at[i], around->lightest[edge % 2]->at[i], side);
            if (steps_along)
                last = step_along(last, own_steps, edge, pays);
            last_steps = own_steps;
            store_line(costs->at[i], last);
            const uint32_t lanes = lanes_that_fell(last, old);
            fell.lanes |= lanes;
            fell.lines |= lanes ? bit : 0;
            if (!(lanes | (bit & forced)))
                break;
            bit = step > 0 ? bit << 1 : bit >> 1;
        }
        dirty &= step > 0 ? -bit : 2 * bit - 1;
    } while (dirty);
    return (falls){fell.lines, fell.lanes << 1};
}

// It is compiled as the plain sweep is.
GWI_VECTOR_INLINE falls blend_paying(const tile *own, const surround *around, int edge,
                                     uint32_t dirty, gwi_payer pays) {
    switch (NARROW ? edge & 3 : GWI_EDGES) {
    case 0:
        return blend_from(own, around, 0, dirty, pays);
    case 1:
        return blend_from(own, around, 1, dirty, pays);
    case 2:
        return blend_from(own, around, 2, dirty, pays);
    case 3:
        return blend_from(own, around, 3, dirty, pays);
    default:
        return blend_from(own, around, edge, dirty, pays);
    }
}

GWI_VECTOR_FUNCTION falls blend_sweep(const tile *own, const surround *around, int edge,
                                      uint32_t dirty, gwi_payer pays) {
    return pays == GWI_PAYS_ENTERED ? blend_paying(own, around, edge, dirty, GWI_PAYS_ENTERED)
           : pays == GWI_PAYS_LEFT  ? blend_paying(own, around, edge, dirty, GWI_PAYS_LEFT)
                                    : blend_paying(own, around, edge, dirty, GWI_PAYS_BOTH);
}

// The lines that have another after them, in a sweep from that edge.
static inline uint32_t lines_that_lead(int edge) {
    return line_of(edge) ? ALL_LINES - 3 : ALL_LINES >> 2;
}

// Each edge has the lines that it must still sweep from. What falls in one sweep is dirty for the
// other three. Rows and columns take turns, each beginning from the side that ways come in by. The
// very first sweep is not reversed until the second has lowered what it can.
GWI_VECTOR_INLINE void settle_blends(const tile *own, const surround *around, const gwi_lane *rim,
                                     int entered_by, gwi_payer pays) {
    uint32_t dirty[GWI_EDGES] = {0};
    int hoped[GWI_EDGES];
    transpose(own->costs[entered_by % 2], own->costs[1 - entered_by % 2]);
    for (int edge = 0; edge < GWI_EDGES; edge++) {
        const uint32_t hopes = lanes_that_fell(load_line(rim + edge * SIDE),
                                               load_line(own->costs[edge % 2]->at[line_of(edge)]));
        dirty[edge] |= entered_by == GWI_FROM_INSIDE ? ALL_LINES
                       : line_of(edge)               ? (uint32_t)(hopes != 0) << (FRAMED - 1)
                                                     : hopes != 0;
        hoped[edge] = gwi_bit_count64(hopes);
        dirty[edge % 2 ? 0 : 3] |= hopes;
        dirty[edge % 2 ? 2 : 1] |= hopes << 2;
    }
    int edge = entered_by % GWI_EDGES;
    int next = hoped[edge ^ 1] >= hoped[edge ^ 3] ? edge ^ 1 : edge ^ 3;
    // Those of the edges in hand, and of the two that face them.
    uint32_t ours = dirty[edge], ours_back = dirty[edge ^ 2], theirs = dirty[next],
             theirs_back = dirty[next ^ 2];
    for (bool first = true; ours | ours_back | theirs | theirs_back; first = false) {
        ours &= lines_that_lead(edge);
        const falls forth = ours ? blend_sweep(own, around, edge, ours, pays) : (falls){0, 0};
        ours_back = (ours_back | forth.lines) & lines_that_lead(edge ^ 2);
        const bool waits = first && forth.lines;
        const falls back = ours_back && !waits ? blend_sweep(own, around, edge ^ 2, ours_back, pays)
                                               : (falls){0, 0};
        const uint32_t lanes = forth.lanes | back.lanes, left = waits ? ours_back : 0;
        if (lanes)
            transpose(own->costs[edge % 2], own->costs[1 - edge % 2]);
        ours = theirs | lanes;
        ours_back = theirs_back | lanes;
        theirs = back.lines;
        theirs_back = left;
        const int last = edge;
        edge = next;
        next = last;
    }
}

// ---- The neighbours' frames

GWI_VECTOR_INLINE line least_of_line(line step_costs) {
    gwi_lane least[SIDE];
    store_line(least, step_costs);
    EACH_LANE least[i] = GWI_LEAST_OF(least[i]);
    return load_line(least);
}

GWI_VECTOR_INLINE steps least_steps(steps whole) {
    const line diagonal = least_of_line(whole.diagonal);
    return (steps){whole.cells, least_of_line(whole.straight), diagonal, diagonal};
}

// The tile beyond is woken if a cell that has fallen could lower one of its own.
GWI_VECTOR_INLINE void show_edge(gwi_tile_visit *visit, const tile *own, const surround *around,
                                 int edge) {
    const int facing = edge ^ 2, neighbour = neighbour_in(2 * edge);
    const gwi_lane *ours = own->costs[edge % 2]->at[line_of(edge)];
    store_line((gwi_lane *)visit->rims[GWI_ITSELF] + edge * SIDE, load_line(ours));
    if (!visit->rims[neighbour])
        return;
    gwi_lane *shown = frame_of(visit, neighbour) + facing * FRAMED + 1, fallen[SIDE];
    EACH_LANE fallen[i] = ours[i] | (ours[i] < shown[i] ? 0 : UNREACHED);
    if (!lower_line(shown, ours))
        return;
    gwi_lane *theirs = (gwi_lane *)visit->rims[neighbour] + facing * SIDE;
    const line old = load_line(theirs);
    const steps our_steps = steps_at(&own->lines[edge % 2], line_of(edge), 0, GWI_PAYS_LEFT);
    const line hoped = pull(old, least_steps(around->beyond[edge]), load_line(fallen),
                            least_steps(our_steps), 2 * facing, visit->payer);
    store_line(theirs, hoped);
    note_gains(visit, edge, old, hoped);
}

GWI_VECTOR_INLINE void show_corner(gwi_tile_visit *visit, const tile *own, int direction) {
    const int neighbour = neighbour_in(direction);
    const gwi_lane cost = corner_of(own->costs[0], direction);
    if (!visit->rims[neighbour] ||
        cost >= frame_of(visit, neighbour)[corner_in_frame(direction ^ 4, 0)])
        return;
    for (int which = 0; which < 2; which++)
        frame_of(visit, neighbour)[corner_in_frame(direction ^ 4, which)] = cost;
    if (!gwi_can_move(visit->cells[beyond_corner(visit, direction)], direction ^ 4))
        return;
    const gwi_lane step = step_past_corner(visit, own, direction);
    lower_corner(visit, direction, cost + GWI_LEAST_OF(step));
}

GWI_VECTOR_FUNCTION void visit_at_any_angle(gwi_tile_visit *visit, tile *own) {
    surround around;
    load_surround(visit, &around);
    find_lightest(visit, own, &around);
    settle_blends(own, &around, visit->rims[GWI_ITSELF], visit->entered_by, visit->payer);
    EACH_EDGE {
        show_edge(visit, own, &around, edge);
        show_corner(visit, own, 2 * edge + 1);
    }
}
