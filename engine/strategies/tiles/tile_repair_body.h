// The vector code of a field's repair, which tile_repair.c describes. It is part of
// tile_sweeps_body.h, and settles a tile with the same sweeps as a search does.

GWI_VECTOR_INLINE square *costs_after(gwi_lane *rim) {
    return (square *)(rim + GWI_RIM);
}

GWI_VECTOR_INLINE line unreached_line(void) {
    line none;
    EACH_PART none.part[v] = gwi_splat(UNREACHED);
    return none;
}

GWI_VECTOR_INLINE void copy_rim(const square *costs, gwi_lane *restrict rim) {
    store_line(rim, load_line(costs->at[0]));
    store_line(rim + 2 * SIDE, load_line(costs->at[LAST]));
    for (int i = 0; i < SIDE; i++) {
        rim[SIDE + i] = costs->at[i][LAST];
        rim[3 * SIDE + i] = costs->at[i][0];
    }
}

// ---- Reading a tile back

GWI_VECTOR_INLINE void read_row(const gwi_field_window *field, size_t first, int count,
                                double *restrict to) {
    if (field->costs)
        memcpy(to, field->costs + first, (size_t)count * sizeof *to);
    else
        for (int x = 0; x < count; x++)
            to[x] = field->float_costs[first + (size_t)x];
}

// The costs of a tile and its frame, row by row.
GWI_VECTOR_INLINE void read_framed(const gwi_field_window *field, gw_point origin,
                                   double *restrict costs) {
    const gw_rect held = gwi_tile_in(field->rect, origin, 1);
    const bool whole = held.width == FRAMED && held.height == FRAMED;
    for (int i = 0; !whole && i < FRAMED * FRAMED; i++)
        costs[i] = INFINITY;
    for (gw_point first = {held.x, held.y}; held.width > 0 && first.y < held.y + held.height;
         first.y++) {
        double *row = costs + (first.y - origin.y + 1) * FRAMED + (first.x - origin.x + 1);
        if (whole)
            read_row(field, gwi_window_index(field, first), FRAMED, row);
        else
            read_row(field, gwi_window_index(field, first), held.width, row);
    }
}

GWI_VECTOR_FUNCTION bool import_tile(const gwi_tile_visit *visit, const gwi_field_window *field) {
    double given[FRAMED * FRAMED];
    gwi_lane whole[FRAMED * FRAMED], dearest = 0;
    const double unit = visit->layer->scale.unit, base = field->base, brim = (double)visit->brim;
    read_framed(field, visit->origin, given);
    for (int i = 0; i < FRAMED * FRAMED; i++) {
        const double units = (given[i] - base) * unit + 0.5;
        const gwi_lane cost = (gwi_lane)(signed_lane)GWI_MIN(units, brim);
        const gwi_lane reached = -(gwi_lane)(given[i] < INFINITY);
        dearest = GWI_MAX(dearest, cost & reached);
        whole[i] = (cost & reached) | (UNREACHED & ~reached);
    }
    gwi_lane *rim = visit->rims[GWI_ITSELF], *frame = frame_of(visit, GWI_ITSELF);
    for (int i = 0; i < FRAMED; i++) {
        frame[i] = whole[i];
        frame[FRAMED + i] = whole[i * FRAMED + FRAMED - 1];
        frame[2 * FRAMED + i] = whole[(FRAMED - 1) * FRAMED + i];
        frame[3 * FRAMED + i] = whole[i * FRAMED];
    }
    for (int y = 0; y < SIDE; y++)
        store_line(costs_after(rim)->at[y], load_line(whole + (y + 1) * FRAMED + 1));
    copy_rim(costs_after(rim), rim);
    return dearest < visit->brim;
}

// ---- Visits

// An edge of the tile, for steps from beyond it. The tile's own step costs leave those out.
GWI_VECTOR_INLINE steps steps_inside(const gwi_tile_visit *visit, const tile *own, int edge) {
    const gw_point first = gwi_rim_cell(edge * SIDE);
    const gw_point cell = {visit->origin.x + first.x, visit->origin.y + first.y};
    return visit->steps.each ? load_steps(visit, gwi_layer_offset(visit->layer, cell),
                                          edge % 2 ? visit->layer->pitch : 1, 2 * edge)
                             : steps_at(&own->lines[edge % 2], line_of(edge), 0, GWI_PAYS_LEFT);
}

GWI_VECTOR_FUNCTION void settle_in_frame(const gwi_tile_visit *visit, tile *own, surround *around) {
    gwi_lane rim[GWI_RIM] = {0};
    if (visit->steps.any_angle) {
        find_lightest(visit, own, around);
        settle_blends(own, around, rim, visit->entered_by, visit->payer);
        return;
    }
    EACH_EDGE {
        const steps ours = steps_inside(visit, own, edge);
        const gwi_lane *ends = around->leaving[edge];
        const offers given =
            offers_from(ours, load_line(around->frame + edge * FRAMED + 1), around->beyond[edge],
                        ends[0], ends[FRAMED - 1], visit->payer);
        store_line(rim + edge * SIDE, take_legal(unreached_line(), ours, given, 2 * edge));
    }
    settle(own, rim, visit->entered_by, visit->layer->irregular, visit->payer);
}

// Keeps the costs that have been found, and leaves the old ones in their place.
GWI_VECTOR_INLINE void keep_costs(gwi_tile_revisit *job, gwi_lane *restrict kept,
                                  gwi_lane *restrict found) {
    const gwi_lane limit = (gwi_lane)GWI_MIN(job->visit.bound, UNREACHED - 1);
    const gwi_lane clears = job->clears ? ~(gwi_lane)0 : 0;
    gwi_lane changes = 0, rises = 0, lowest_risen = ~(gwi_lane)0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const gwi_lane old = kept[i], fresh = found[i] <= limit ? found[i] : UNREACHED;
        const gwi_lane rose = -(gwi_lane)(fresh > old);
        const gwi_lane now = (fresh & ~clears) | (((UNREACHED & rose) | (old & ~rose)) & clears);
        changes |= now ^ old;
        rises |= rose;
        lowest_risen = GWI_MIN(lowest_risen, fresh | ~rose);
        kept[i] = now;
        found[i] = old;
    }
    job->changed = changes != 0;
    job->rose = rises != 0;
    if (job->clears && lowest_risen < UNREACHED)
        job->visit.keys[GWI_ITSELF] = lowest_risen;
}

// A cell of a neighbour is offered `gain` by our cells that fell, and was offered `loss` by those
// that rose. Either matters if it is as good as the cell's cost, since a tie changes directions.
GWI_VECTOR_INLINE void weigh_offers(gwi_tile_revisit *job, int neighbour, const gwi_lane *gain,
                                    const gwi_lane *loss, const gwi_lane *theirs, int count) {
    const gwi_lane limit = (gwi_lane)GWI_MIN(job->visit.bound, UNREACHED - 1);
    gwi_lane lowest_gain = ~(gwi_lane)0, lowest_loss = ~(gwi_lane)0;
    GWI_UNROLL(1)
    for (int i = 0; i < count; i++) {
        const gwi_lane cost = GWI_MIN(theirs[i], limit);
        lowest_gain = GWI_MIN(lowest_gain, gain[i] | -(gwi_lane)(gain[i] > cost));
        lowest_loss =
            GWI_MIN(lowest_loss, loss[i] | -(gwi_lane)((loss[i] > cost) | (theirs[i] > limit)));
    }
    if (GWI_MIN(lowest_gain, lowest_loss) < UNREACHED)
        job->visit.keys[neighbour] = GWI_MIN(lowest_gain, lowest_loss);
    job->doubted |= (uint32_t)(lowest_loss < UNREACHED) << neighbour;
}

GWI_VECTOR_INLINE void tell_edge(gwi_tile_revisit *job, const tile *own, const surround *around,
                                 const gwi_lane *old, const gwi_lane *now, int edge) {
    const gwi_tile_visit *visit = &job->visit;
    gwi_lane gain[SIDE], loss[SIDE], differs = 0;
    EACH_LANE {
        differs |= old[i] ^ now[i];
        gain[i] = now[i] < old[i] ? now[i] : UNREACHED;
        loss[i] = now[i] > old[i] ? old[i] : UNREACHED;
    }
    if (!differs || !visit->rims[neighbour_in(2 * edge)])
        return;
    steps ours = steps_at(&own->lines[edge % 2], line_of(edge), 0, GWI_PAYS_LEFT);
    steps beyond = around->beyond[edge];
    if (visit->steps.any_angle) {
        ours = least_steps(ours);
        beyond = least_steps(beyond);
    }
    const int side = 2 * (edge ^ 2);
    store_line(gain, pull(unreached_line(), beyond, load_line(gain), ours, side, visit->payer));
    store_line(loss, pull(unreached_line(), beyond, load_line(loss), ours, side, visit->payer));
    weigh_offers(job, neighbour_in(2 * edge), gain, loss, around->frame + edge * FRAMED + 1, SIDE);
}

GWI_VECTOR_INLINE void tell_corner(gwi_tile_revisit *job, const tile *own, int direction) {
    const gwi_tile_visit *visit = &job->visit;
    const gwi_lane old = corner_of(own->costs[0], direction),
                   now = corner_of(costs_after(visit->rims[GWI_ITSELF]), direction);
    if (old == now || !visit->rims[neighbour_in(direction)] ||
        !gwi_can_move(visit->cells[beyond_corner(visit, direction)], direction ^ 4))
        return;
    const gwi_lane step = step_past_corner(visit, own, direction);
    const gwi_lane offer = GWI_MIN(old, now) + (visit->steps.any_angle ? GWI_LEAST_OF(step) : step),
                   none = UNREACHED;
    weigh_offers(job, neighbour_in(direction), now < old ? &offer : &none,
                 now < old ? &none : &offer,
                 frame_of(visit, GWI_ITSELF) + corner_in_frame(direction, 0), 1);
}

GWI_VECTOR_FUNCTION void revisit(gwi_tile_revisit *job) {
    gwi_tile_visit *visit = &job->visit;
    gwi_lane *rim = visit->rims[GWI_ITSELF], old[GWI_RIM];
    square columns;
    tile own;
    surround around;
    own.costs[0] = visit->costs;
    own.costs[1] = &columns;
    load_tile(visit, &own);
    load_surround(visit, &around);
    settle_in_frame(visit, &own, &around);
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        visit->keys[i] = GWI_NO_COST;
    job->doubted = 0;
    keep_costs(job, (gwi_lane *)costs_after(rim), visit->costs);
    visit->brims = job->changed && has_cost_from(costs_after(rim), (gwi_lane)visit->brim);
    if (!job->changed)
        return;
    memcpy(old, rim, sizeof old);
    copy_rim(costs_after(rim), rim);
    EACH_EDGE {
        tell_edge(job, &own, &around, old + edge * SIDE, rim + edge * SIDE, edge);
        tell_corner(job, &own, 2 * edge + 1);
    }
}
