#include "field_build.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/search/field_ties.h"
#include "engine/search/workload.h"

#include <math.h>

// A flood that may stop early is looked at this often, and less often for each of its stops.
static const double STOPPING_MS = 0.25, STOPPING_MS_PER_STOP = 1e-4;

typedef struct gwi_field_work {
    gwi_request *request;
    gwi_whole_field *whole;
    gwi_field_sources sources;
    gwi_task task;
    const gwi_strategy *strategy;
    void *search;
    gwi_points probed; // Cells whose costs are wanted.
    uint64_t *costs;   // Theirs.
    const gwi_field_window
        *for_device; // Null, or the arrays in the device's memory that it is for.
    float *staging;

    // A flood with a deadline may be paused. It then goes on from its stage, and from a row of one
    // of the rectangles that are to be written.
    double deadline;
    enum { UNBEGUN, SEARCHING, WRITING } stage;
    size_t next_rect;
    int32_t next_row;
    double search_ms, ms; // So far: with the present strategy, and in all.
} flood;

static gw_status pause_if_late(const flood *job) {
    return job->deadline > 0 && gwi_now_ms() >= job->deadline ? GWI_PAUSED : GW_OK;
}

static gw_status probe(flood *job) {
    const gwi_points *cells = &job->probed;
    uint64_t *costs = gwi_reserve(cells->allocator, job->costs, cells->count, sizeof *costs);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    job->costs = costs;
    return cells->count ? job->strategy->probe(job->search, cells->items, cells->count, costs)
                        : GW_OK;
}

// ---- Sources and stops

gw_status gwi_find_field_sources(const gwi_request *request, gwi_field_sources *sources) {
    *sources = (gwi_field_sources){.found.cells.allocator = request->setup.engine->allocator};
    const gw_query *query = &request->query;
    gwi_points *cells = &sources->found.cells;
    GWI_TRY(gwi_find_goal_cells(request, NULL, &sources->found));
    if (!query->goal_costs)
        return GW_OK;
    sources->costs = gwi_alloc(cells->allocator, cells->count, sizeof *sources->costs);
    if (!sources->costs)
        return GW_OUT_OF_MEMORY;
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const double cost = query->goal_costs[sources->found.goals[i]];
        const double units = round((cost - request->base) * request->setup.layer->scale.unit);
        if (gwi_request_has(request, GW_LIMIT_COST) && cost > query->max_cost)
            continue;
        if (units > GWI_DEAREST_JUMP)
            return gwi_fail(
                GW_TOO_LARGE,
                "the goals' starting costs differ by %g, but beside these weights the most is %.3g",
                cost - request->base, GWI_DEAREST_JUMP / request->setup.layer->scale.unit);
        cells->items[kept] = cells->items[i];
        sources->found.goals[kept] = sources->found.goals[i];
        sources->costs[kept++] = (uint64_t)units;
    }
    cells->count = kept;
    return GW_OK;
}

void gwi_free_field_sources(gwi_field_sources *sources) {
    gwi_free_goal_cells(&sources->found);
    gwi_free(sources->costs);
}

gwi_task gwi_flood_from(gwi_request *request, const gwi_field_sources *sources) {
    return (gwi_task){.setup = &request->setup,
                      .sources = sources->found.cells.items,
                      .source_count = sources->found.cells.count,
                      .backward = !gwi_request_has(request, GW_OUTWARD),
                      .report = &request->report,
                      .source_costs = sources->costs};
}

// A stop that is known to have no way would only keep the flood going.
static gw_status list_stops(flood *job) {
    const gw_query *query = &job->request->query;
    gwi_layer *layer = job->request->setup.layer;
    const gw_point source = job->task.sources[0];
    const bool screens = job->task.source_count == 1;
    job->probed.count = 0;
    for (const gw_point *stop = query->stops; stop < query->stops + query->stop_count; stop++) {
        const gw_pair way =
            job->task.backward ? (gw_pair){*stop, source} : (gw_pair){source, *stop};
        if (gwi_layer_cell(layer, *stop) && (!screens || gwi_layer_screen(layer, way) == GW_FOUND))
            GWI_TRY(gwi_points_add(&job->probed, *stop));
    }
    return GW_OK;
}

// Costs only fall, so once every stop has one, no cell that is dearer than them all can matter.
static gw_status run_to_stops(flood *job) {
    const gwi_setup *setup = &job->request->setup;
    const bool stops_early = job->probed.count && job->strategy->lower_limit;
    gwi_budget budget = gwi_full_budget(setup);
    if (stops_early)
        budget.ms = fmin(budget.ms, STOPPING_MS + STOPPING_MS_PER_STOP * (double)job->probed.count);
    for (bool done = false, first = true; !done; first = false) {
        GWI_TRY(first ? GW_OK : pause_if_late(job));
        GWI_TRY(gwi_check_cancelled(setup));
        GWI_TRY(job->strategy->advance(job->search, budget, &done));
        if (!job->probed.count || (!done && !stops_early))
            continue;
        GWI_TRY(probe(job));
        uint64_t dearest = 0;
        size_t reached = 0;
        for (size_t i = 0; i < job->probed.count; i++)
            if (job->costs[i] != GWI_NO_COST && job->costs[i] <= setup->limit) {
                dearest = GWI_MAX(dearest, job->costs[i]);
                reached++;
            }
        if (done && reached)
            job->whole->all.limit = dearest;
        else if (reached == job->probed.count)
            job->strategy->lower_limit(job->search, dearest);
    }
    return GW_OK;
}

// ---- Links

// Calls `visit` for each link that leads on from a tile that has been written.
static gw_status each_possible_link(flood *job, gw_status (*visit)(flood *job, const gwi_link *link,
                                                                   size_t number)) {
    const gwi_links *links = gwi_layer_links(job->request->setup.layer);
    const gwi_whole_field *whole = job->whole;
    size_t number = 0;
    for (const gw_rect *rect = whole->written.items;
         rect < whole->written.items + whole->written.count; rect++)
        for (int32_t y = rect->y & -GWI_SMALL_TILE; y < rect->y + rect->height;
             y += GWI_SMALL_TILE) {
            const gwi_link *end =
                gwi_links_in_tile(links, whole->outward, (gw_point){rect->x + rect->width - 1, y})
                    .end;
            for (const gwi_link *link =
                     gwi_links_in_tile(links, whole->outward, (gw_point){rect->x, y}).first;
                 link < end; link++)
                GWI_TRY(visit(job, link, number++));
        }
    return GW_OK;
}

static gw_status list_ends(flood *job, const gwi_link *link, size_t number) {
    (void)number;
    return gwi_append_points(&job->probed,
                             (gw_point[]){gwi_point_of(link->here), gwi_point_of(link->there)}, 2);
}

gw_status gwi_take_link_if_optimal(gwi_whole_field *whole, const gwi_link *link, uint64_t here,
                                   uint64_t there) {
    if (here == GWI_NO_COST || here > whole->all.limit || there > here ||
        here - there != link->cost)
        return GW_OK;
    uint8_t *direction = &whole->all.directions[gwi_field_index(whole, gwi_point_of(link->here))];
    if (*direction != GW_NO_DIRECTION)
        return GW_OK;
    *direction = link->direction;
    return link->direction == GW_LINK_DIRECTION
               ? gwi_key_table_set(&whole->links, link->here, link->there)
               : GW_OK;
}

static gw_status take_if_optimal(flood *job, const gwi_link *link, size_t number) {
    return gwi_take_link_if_optimal(job->whole, link, job->costs[2 * number],
                                    job->costs[2 * number + 1]);
}

static gw_status point_along_links(flood *job) {
    job->probed.count = 0;
    GWI_TRY(each_possible_link(job, list_ends));
    GWI_TRY(probe(job));
    return each_possible_link(job, take_if_optimal);
}

// ---- The flood

// A field for the device is written there only by a GPU's strategy, whole, and if the host has
// nothing to add to it.
static bool stays_on_device(const flood *job) {
    const gwi_layer *layer = job->request->setup.layer;
    return job->for_device && job->strategy->info.needs_gpu && !gwi_request_blur(job->request) &&
           !(job->for_device->directions &&
             (layer->link_set || gwi_straightens_fields(&layer->kind)));
}

// Else it is made in the host's memory, and uploaded.
static gw_status stage_on_host(flood *job) {
    gwi_field_window *all = &job->whole->all;
    if (!job->for_device || job->staging)
        return GW_OK;
    const size_t cells = all->pitch * (size_t)all->rect.height;
    job->staging = gwi_alloc(job->probed.allocator, cells, sizeof(float) + 1);
    if (!job->staging)
        return GW_OUT_OF_MEMORY;
    all->on_device = false;
    all->float_costs = all->float_costs ? job->staging : NULL;
    all->directions = all->directions ? (uint8_t *)(job->staging + cells) : NULL;
    return GW_OK;
}

static gw_status upload(const flood *job) {
    gw_engine *engine = job->request->setup.engine;
    const gwi_field_window *from = &job->whole->all, *to = job->for_device;
    const size_t cells = from->pitch * (size_t)from->rect.height;
    gwi_stream *stream = NULL;
    gw_status status = gwi_stream_acquire(engine->device, &stream);
    if (status == GW_OK && to->float_costs)
        status =
            gwi_upload(engine, stream, to->float_costs, from->float_costs, cells * sizeof(float));
    if (status == GW_OK && to->directions)
        status = gwi_upload(engine, stream, to->directions, from->directions, cells);
    gwi_stream_release(stream);
    return status;
}

// Chooses the rectangles to write, and leaves them as the field's `written`.
static gw_status clear_arrays(flood *job) {
    gwi_whole_field *whole = job->whole;
    const gwi_layer *layer = job->request->setup.layer;
    GWI_TRY(stage_on_host(job));
    gwi_rects rects = {{gwi_layer_rect(layer)}, 1};
    if (whole->all.limit != GWI_NO_COST) {
        const gwi_rects reached = gwi_flood_extent(&job->task, job->search);
        double cells = 0;
        for (size_t i = 0; i < reached.count; i++)
            cells += (double)reached.items[i].width * reached.items[i].height;
        if (2 * cells < (double)layer->width * layer->height)
            rects = reached;
    }
    if (gwi_request_has(job->request, GW_CROP_FIELD))
        GWI_TRY(gwi_lay_out_field(whole, job->request, gwi_bounds_of(&rects)));
    if (whole->keeps_plain_costs && !whole->plain_costs) {
        whole->plain_costs =
            gwi_alloc(job->probed.allocator, gwi_field_cells(whole), sizeof(double));
        if (!whole->plain_costs)
            return GW_OUT_OF_MEMORY;
        whole->written = (gwi_rects){{whole->all.rect}, 1};
    }
    gwi_clear_field(whole, &rects);
    return GW_OK;
}

// The CPU's strategies can write floats and doubles in one pass, if those have the same base.
static gw_status write_part(const flood *job, gw_rect part, bool has_ties) {
    const gwi_whole_field *whole = job->whole;
    gwi_field_window window = gwi_part_of_window(whole->all, part);
    window.choices = has_ties;
    if (whole->plain_costs) {
        const gwi_field_window plain = gwi_part_of_window(gwi_closest_costs(whole), part);
        if (job->strategy->info.needs_gpu || window.costs || window.base != 0)
            GWI_TRY(job->strategy->field(job->search, &plain));
        else
            window.costs = plain.costs;
    }
    return job->strategy->field(job->search, &window);
}

static gw_status write_rows(flood *job, bool has_ties) {
    const gwi_whole_field *whole = job->whole;
    for (; job->next_rect < whole->written.count; job->next_rect++, job->next_row = 0) {
        const gw_rect rect = whole->written.items[job->next_rect];
        const int32_t bands = 1 + GWI_SLICE_CELLS / 2 / GWI_SMALL_TILE / (rect.width + 1);
        const int32_t most = job->deadline > 0 ? bands * GWI_SMALL_TILE : rect.height;
        while (job->next_row < rect.height) {
            const int32_t rows = GWI_MIN(most, rect.height - job->next_row);
            GWI_TRY(write_part(job, (gw_rect){rect.x, rect.y + job->next_row, rect.width, rows},
                               has_ties));
            job->next_row += rows;
            GWI_TRY(pause_if_late(job));
        }
    }
    return GW_OK;
}

static gw_status write_field(flood *job) {
    gwi_whole_field *whole = job->whole;
    const gwi_layer *layer = job->request->setup.layer;
    const gwi_rects rects = whole->written;
    const bool has_ties = gwi_field_has_ties(whole, layer);
    GWI_TRY(write_rows(job, has_ties));
    if (has_ties)
        GWI_TRY(gwi_straighten_field(&job->task, &whole->all, &rects,
                                     whole->keeps_ties ? &whole->ties : NULL));
    return layer->link_set && whole->all.directions ? point_along_links(job) : GW_OK;
}

static gw_status search_and_write(flood *job) {
    if (job->stage == SEARCHING) {
        GWI_TRY(run_to_stops(job));
        if (stays_on_device(job))
            return job->strategy->field(job->search, &job->whole->all);
        GWI_TRY(clear_arrays(job));
        job->stage = WRITING;
    }
    return write_field(job);
}

static void end_search(flood *job) {
    if (job->stage != UNBEGUN)
        job->strategy->end(job->search);
    job->stage = UNBEGUN;
}

static gw_status run(flood *job) {
    if (job->stage == UNBEGUN) {
        job->strategy = job->request->setup.strategy;
        job->whole->all.limit = job->request->setup.limit;
        job->search_ms = 0;
        job->next_rect = 0;
        job->next_row = 0;
        GWI_TRY(list_stops(job));
        GWI_TRY(job->strategy->begin(&job->task, &job->search));
        job->stage = SEARCHING;
    }
    const gw_status status = search_and_write(job);
    if (status != GWI_PAUSED)
        end_search(job);
    return status;
}

static gw_status run_with_any_strategy(flood *job) {
    gwi_request *request = job->request;
    const gwi_setup *setup = &request->setup;
    const gw_point size = {setup->layer->width, setup->layer->height};
    const double spread = sqrt((double)job->task.source_count);
    const double distance =
        fmin(spread * gwi_work_distance(setup, (gw_point){0, 0}, size), size.x + size.y);
    const gwi_workload workload = {.layer = setup->layer,
                                   .count = 1,
                                   .distance = distance,
                                   .flood = true,
                                   .for_device = job->for_device != NULL};
    gw_status status = GW_OK;
    do {
        if (job->stage == UNBEGUN)
            gwi_choose(&request->choice, &request->setup, &workload);
        const double began = gwi_now_ms();
        status = run(job);
        job->search_ms += gwi_now_ms() - began;
        if (status == GW_OK && !request->query.stop_count)
            gwi_learn(&request->choice, &request->setup, job->search_ms);
    } while (gwi_request_falls_back(request, status));
    return status;
}

// ---- What is read off the arrays

typedef struct inheritance {
    const flood *job;
    gw_rect rect;
    bool wraps;
    ptrdiff_t offsets[GWI_DIRECTIONS]; // Of each step, in the field's arrays.
} inheritance;

// Threads may give a cell the same goal at once, which is harmless.
static _Atomic uint32_t *goal_at(const gwi_whole_field *whole, size_t index) {
    return (_Atomic uint32_t *)&whole->nearest[index];
}

static inline size_t index_after(const inheritance *work, const gwi_whole_field *whole, size_t at) {
    const gwi_field_window *all = &whole->all;
    if (!work->wraps && all->directions[at] < GWI_DIRECTIONS)
        return at + (size_t)work->offsets[all->directions[at]];
    const gw_point cell = {all->rect.x + (int32_t)((uint32_t)at % (uint32_t)all->pitch),
                           all->rect.y + (int32_t)((uint32_t)at / (uint32_t)all->pitch)};
    return gwi_field_index(whole, gwi_follow_direction(whole, cell, all->directions[at]));
}

// The cell has no goal yet. Its way is walked twice: to find one, and to pass it back.
static void inherit_goal(const inheritance *work, const gwi_whole_field *whole, size_t at) {
    size_t end = at;
    uint32_t goal = GW_NO_GOAL;
    while (goal == GW_NO_GOAL) {
        end = index_after(work, whole, end);
        goal = gwi_load_relaxed(goal_at(whole, end));
    }
    for (; at != end; at = index_after(work, whole, at))
        gwi_store_relaxed(goal_at(whole, at), goal);
}

static gw_status inherit_in_band(void *context, size_t band, size_t worker) {
    (void)worker;
    const inheritance *work = context;
    const gwi_whole_field *whole = work->job->whole;
    const gw_rect rect = work->rect;
    const int32_t top = rect.y + (int32_t)band * GWI_BAND_ROWS;
    for (int32_t y = top; y < GWI_MIN(top + GWI_BAND_ROWS, rect.y + rect.height); y++) {
        const size_t first = gwi_field_index(whole, (gw_point){rect.x, y});
        for (size_t at = first; at < first + (size_t)rect.width; at++)
            if (gwi_load_relaxed(goal_at(whole, at)) == GW_NO_GOAL &&
                whole->all.directions[at] != GW_NO_DIRECTION)
                inherit_goal(work, whole, at);
    }
    return gwi_check_cancelled(&work->job->request->setup);
}

static gw_status find_nearest_goals(const flood *job) {
    const gwi_whole_field *whole = job->whole;
    for (size_t i = job->task.source_count; i-- > 0;) {
        if (job->task.source_costs && job->task.source_costs[i] > whole->all.limit)
            continue;
        const size_t index = gwi_field_index(whole, job->task.sources[i]);
        if (whole->all.directions[index] == GW_NO_DIRECTION)
            whole->nearest[index] = job->sources.found.goals[i];
    }
    inheritance work = {job, .wraps = job->request->rules.wrap != GW_WRAP_NONE};
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        work.offsets[d] = gwi_dy(d) * (ptrdiff_t)whole->all.pitch + gwi_dx(d);
    for (size_t i = 0; i < whole->written.count; i++) {
        const gw_rect rect = work.rect = whole->written.items[i];
        GWI_TRY(gwi_parallel_if(job->request->setup.engine,
                                rect.width * rect.height >= GWI_CELLS_WORTH_SHARING / 4,
                                (size_t)(rect.height / GWI_BAND_ROWS) + 1, inherit_in_band, &work));
    }
    return GW_OK;
}

static int compare_lefts(const void *a, const void *b) {
    return ((const gw_rect *)a)->x - ((const gw_rect *)b)->x;
}

// The written rectangles may overlap, so each row goes through them from left to right.
gw_status gwi_list_field_cells(const gwi_whole_field *whole, gw_rect rows, gwi_points *cells) {
    gwi_rects rects = whole->written;
    const int32_t top = rows.y, bottom = rows.y + rows.height;
    qsort(rects.items, rects.count, sizeof *rects.items, compare_lefts);
    if (!gwi_points_extend(cells, 0))
        return GW_OUT_OF_MEMORY;
    for (gw_point cell = {0, top}; cell.y < bottom; cell = (gw_point){0, cell.y + 1})
        for (const gw_rect *rect = rects.items; rect < rects.items + rects.count; rect++) {
            if (cell.y < rect->y || cell.y >= rect->y + rect->height)
                continue;
            for (cell.x = GWI_MAX(cell.x, rect->x); cell.x < rect->x + rect->width; cell.x++)
                if (isfinite(gwi_field_cost(whole, gwi_field_index(whole, cell))))
                    GWI_TRY(gwi_points_add(cells, cell));
        }
    return GW_OK;
}

// ---- Costs that must be found again in finer units: see rules/units.h

static gw_status fill_arrays(gwi_request *request, gwi_whole_field *whole);

// The ways of the finer field never leave it, so no way comes to lead round in a circle.
static gw_status overlay(gwi_whole_field *whole, const gwi_whole_field *finer) {
    const gw_rect rect = finer->all.rect;
    const gwi_field_window *all = &whole->all;
    for (gw_point cell = {rect.x, rect.y}; cell.y < rect.y + rect.height; cell.y++)
        for (cell.x = rect.x; cell.x < rect.x + rect.width; cell.x++) {
            const size_t from = gwi_field_index(finer, cell), to = gwi_field_index(whole, cell);
            const double cost = finer->all.costs[from];
            if (isinf(cost) || !gwi_rect_holds(all->rect, cell))
                continue;
            if (all->costs)
                all->costs[to] = cost;
            if (all->float_costs)
                all->float_costs[to] = (float)cost;
            if (!all->directions)
                continue;
            all->directions[to] = finer->all.directions[from];
            if (all->directions[to] != GW_LINK_DIRECTION)
                continue;
            const gwi_position here = gwi_position_of(cell);
            GWI_TRY(gwi_key_table_set(&whole->links, here, gwi_key_value(&finer->links, here)));
        }
    return GW_OK;
}

static gw_status overlay_low_costs(gwi_request *zoomed, gwi_whole_field *whole) {
    zoomed->query.stop_count = 0;
    zoomed->query.flags &=
        ~(uint64_t)(GW_FLOAT_COSTS | GW_NO_COSTS | GW_NEAREST_GOALS | GW_LIST_CELLS);
    zoomed->query.flags &= whole->all.directions ? ~(uint64_t)GW_NO_DIRECTIONS : UINT64_MAX;
    zoomed->query.flags |= GW_CROP_FIELD;
    gw_field *finer = NULL;
    gw_status status = gwi_shape_field(zoomed, &finer);
    if (status == GW_OK)
        status = fill_arrays(zoomed, (gwi_whole_field *)finer);
    if (status == GW_OK)
        status = overlay(whole, (gwi_whole_field *)finer);
    gw_field_free(finer);
    return status;
}

// A field whose limit is low is `replaced` altogether. Any other holds all the cells that cost
// under half of the blur, however many free steps their ways have.
static gw_status zoom(const flood *job, bool replaced) {
    gwi_whole_field *whole = job->whole;
    gwi_request zoomed = gwi_request_zoom(job->request, replaced ? 2 : 0.5);
    gw_status status = gwi_request_open(&zoomed);
    if (status == GW_OK && replaced && whole->links.count)
        status = gwi_key_table_reset(&whole->links, 0);
    if (status == GW_OK)
        status = replaced ? fill_arrays(&zoomed, whole) : overlay_low_costs(&zoomed, whole);
    gwi_request_count_part(job->request, &zoomed);
    gwi_request_close(&zoomed);
    return status;
}

// ---- The whole field

static gw_status fill(flood *job) {
    if (job->stage == UNBEGUN) {
        GWI_TRY(gwi_find_field_sources(job->request, &job->sources));
        job->task = gwi_flood_from(job->request, &job->sources);
        job->whole->all.limit = job->request->setup.limit;
        job->whole->source_count = job->task.source_count;
    }
    if (job->task.source_count) {
        GWI_TRY(run_with_any_strategy(job));
    } else {
        GWI_TRY(stage_on_host(job));
        gwi_clear_field(job->whole, &(gwi_rects){0});
    }
    const uint64_t blur = job->task.source_count ? gwi_request_blur(job->request) : 0;
    const bool replaced = job->whole->all.limit < blur;
    if (blur)
        GWI_TRY(zoom(job, replaced));
    job->whole->zoomed = blur > 0;
    if (job->staging)
        return upload(job);
    if (replaced)
        return GW_OK;
    if (job->whole->nearest)
        GWI_TRY(find_nearest_goals(job));
    return gwi_request_has(job->request, GW_LIST_CELLS)
               ? gwi_list_field_cells(job->whole, gwi_bounds_of(&job->whole->written),
                                      &job->whole->cells)
               : GW_OK;
}

static gw_status go_on(flood *job) {
    const double began = gwi_now_ms();
    const gw_status status = fill(job);
    job->whole->flood_ms = job->ms += gwi_now_ms() - began;
    return status;
}

static void end_flood(flood *job) {
    end_search(job);
    gwi_free(job->staging);
    gwi_free_field_sources(&job->sources);
    gwi_free(job->probed.items);
    gwi_free(job->costs);
}

static gw_status fill_arrays(gwi_request *request, gwi_whole_field *whole) {
    flood job = {request, whole, .probed = {.allocator = request->setup.engine->allocator}};
    const gwi_field_window arrays = whole->all;
    job.for_device = arrays.on_device ? &arrays : NULL;
    const gw_status status = go_on(&job);
    end_flood(&job);
    return status;
}

gw_status gwi_advance_field(gwi_request *request, double deadline, gwi_field_work **paused,
                            gw_field **field) {
    if (!*paused) {
        gwi_allocator *allocator = request->setup.engine->allocator;
        GWI_TRY(gwi_shape_field(request, field));
        *paused = gwi_alloc(allocator, 1, sizeof(flood));
        if (!*paused)
            return GW_OUT_OF_MEMORY;
        **paused = (flood){request, (gwi_whole_field *)*field, .probed = {.allocator = allocator}};
    }
    (*paused)->deadline = deadline;
    GWI_TRY(go_on(*paused));
    gwi_show_field((*paused)->whole, request);
    return GW_OK;
}

void gwi_free_field_work(gwi_field_work *paused) {
    if (paused)
        end_flood(paused);
    gwi_free(paused);
}

gw_status gwi_answer_field(gwi_request *request, gw_field **field) {
    GWI_TRY(gwi_shape_field(request, field));
    gwi_whole_field *whole = (gwi_whole_field *)*field;
    GWI_TRY(fill_arrays(request, whole));
    gwi_show_field(whole, request);
    return GW_OK;
}

gw_status gwi_write_field(gwi_request *request, gwi_field_window arrays) {
    GWI_ASSERT(!gwi_request_has(request, GW_NEAREST_GOALS | GW_LIST_CELLS | GW_CROP_FIELD));
    GWI_ASSERT(!arrays.on_device || !arrays.costs);
    gwi_whole_field whole = {.all = arrays,
                             .written = {{arrays.rect}, 1},
                             .outward = gwi_request_has(request, GW_OUTWARD),
                             .links = {.allocator = request->setup.engine->allocator}};
    const gw_status status = fill_arrays(request, &whole);
    gwi_free(whole.links.values);
    return status;
}

gw_status gw_build_field(gw_map *map, const gw_query *query, gw_field **field) {
    GWI_REQUIRE(field);
    gwi_whole_field *reused = (gwi_whole_field *)*field;
    if (reused) {
        reused->keeps_plain_costs = reused->keeps_ties = false;
        gwi_drop_extras(reused);
    }
    gwi_request request;
    gw_status status = gwi_request_begin(&request, GWI_FOR_FIELD, map, query);
    if (status == GW_OK)
        status = gwi_answer_field(&request, field);
    gwi_request_close(&request);
    if (status != GW_OK) {
        gw_field_free(*field);
        *field = NULL;
    }
    return status;
}
