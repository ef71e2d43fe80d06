// An update asks a strategy to repair the costs and directions of the tiles that edits bear on, and
// then mends what a build reads off those: ties, links, nearest goals and the list of cells. At any
// point it may give up, and build the field again.
#include "field_update.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/search/field_ties.h"
#include "engine/search/near_sources.h"
#include "field_build.h"

// A repair gives up once it has taken about this share of a build's time. A visit takes as long as
// building this many cells on one core, and passing a goal or an aim to one cell as this many.
static const double SHARE_OF_BUILD = 0.3;
enum { CELLS_PER_VISIT = 256, CELLS_PER_PASSING = 4, FEWEST_VISITS = 64 };

typedef struct update {
    gwi_request *request;
    gwi_whole_field *whole;
    gwi_field_sources sources;
    gwi_task flood;
    const gwi_strategy *repairer;
    gwi_repair_task repair;
    gwi_points turned;  // Cells outside the repaired tiles whose directions have changed.
    gwi_points waiting; // Room for a list.
    int64_t allowance;  // How many more cells may be passed a goal or an aim. Under 0, it gives up.
} update;

static uint64_t whole_cost(const update *job, gw_point cell) {
    return gwi_whole_cost(&job->repair.exact, job->whole->scale.unit, cell);
}

// ---- Costs and directions

// Whether its whole numbers still mean what they did.
static bool may_repair(const gwi_request *request, const gwi_whole_field *whole) {
    const gwi_layer *layer = request->setup.layer;
    return !whole->spoilt && !whole->zoomed && !gwi_request_blur(request) &&
           !gwi_is_excerpt(layer) &&
           gwi_weights_are_alike(whole->asked.snapshot.weights, request->snapshot.weights) &&
           gwi_same_kind(&whole->asked.rules, &layer->kind) &&
           whole->scale.unit == layer->scale.unit && whole->scale.fine == layer->scale.fine &&
           whole->asked_limit == request->setup.limit;
}

// At any angle, the cells near a source start with costs that depend on the ground between. That
// may lie in the next tile.
static void spread_to_neighbours(const gwi_layer *layer, gwi_tile_set from, gwi_tile_set to) {
    for (size_t word = 0; word < gwi_tile_set_words(layer); word++)
        for (uint64_t bits = from.words[word]; bits; bits &= bits - 1)
            gwi_add_tiles(to,
                          gwi_tile_in(gwi_layer_rect(layer), gwi_lowest_tile(from, word, bits), 1));
}

// Gives how many there are.
static gw_status find_edited_tiles(update *job, uint64_t *count) {
    gwi_layer *layer = job->request->setup.layer;
    const size_t words = gwi_tile_set_words(layer);
    gwi_tile_set *edited = &job->repair.edited;
    *edited =
        (gwi_tile_set){gwi_alloc_zeroed(layer->engine->allocator, 2 * words, sizeof(uint64_t)),
                       gwi_tile_set_pitch(layer)};
    if (!edited->words)
        return GW_OUT_OF_MEMORY;
    const gwi_tile_set differing = {edited->words + (layer->steps.any_angle ? words : 0),
                                    edited->pitch};
    GWI_TRY(gwi_add_differences(layer, job->whole->asked.snapshot, gwi_layer_snapshot(layer),
                                differing));
    if (layer->steps.any_angle)
        spread_to_neighbours(layer, differing, *edited);
    for (size_t word = 0; word < words; word++)
        *count += (uint64_t)gwi_bit_count64(edited->words[word]);
    return GW_OK;
}

static void set_budget(update *job) {
    const gwi_rects *written = &job->whole->written;
    double cells = 0;
    for (size_t i = 0; i < written->count; i++)
        cells += SHARE_OF_BUILD * written->items[i].width * written->items[i].height;
    job->repair.most_visits = FEWEST_VISITS + (uint64_t)cells / CELLS_PER_VISIT;
    job->repair.deadline = gwi_now_ms() + SHARE_OF_BUILD * job->whole->flood_ms;
    job->allowance = (int64_t)(FEWEST_VISITS * CELLS_PER_VISIT + cells) / CELLS_PER_PASSING;
}

static gw_status repair_costs(update *job) {
    gwi_whole_field *whole = job->whole;
    const gwi_layer *layer = job->request->setup.layer;
    gwi_repair_task *repair = &job->repair;
    whole->keeps_ties = repair->field.choices = gwi_field_has_ties(whole, layer);
    if (!gwi_exact_below(&repair->exact, layer->scale.unit))
        repair->outcome = GWI_TOO_COARSE;
    if (repair->outcome == GWI_TOO_COARSE || (whole->keeps_ties && !whole->ties))
        return GW_OK;
    set_budget(job);
    uint64_t edited = 0;
    GWI_TRY(find_edited_tiles(job, &edited));
    if (edited > repair->most_visits)
        return GW_OK;
    GWI_TRY(gwi_find_field_sources(job->request, &job->sources));
    job->flood = gwi_flood_from(job->request, &job->sources);
    if (!job->flood.source_count || !whole->source_count ||
        gwi_near_radius(layer, job->flood.source_count) !=
            gwi_near_radius(layer, whole->source_count))
        return GW_OK;
    const gwi_strategy *const *strategy = layer->engine->built_in;
    while (!(*strategy)->repair)
        strategy++;
    job->repairer = *strategy;
    return job->repairer->repair(repair);
}

// Whether a fresh flood would stop at the cost that this one did.
static bool stops_as_before(const update *job) {
    const gw_query *query = &job->request->query;
    const uint64_t limit = job->whole->all.limit;
    uint64_t dearest = 0;
    bool any_reached = false, all_reached = true;
    for (const gw_point *stop = query->stops; stop != query->stops + query->stop_count; stop++) {
        const uint64_t cost = whole_cost(job, *stop);
        if (cost != GWI_NO_COST)
            dearest = GWI_MAX(dearest, cost);
        any_reached |= cost != GWI_NO_COST;
        all_reached &= cost != GWI_NO_COST || !gwi_layer_cell(job->request->setup.layer, *stop);
    }
    const bool stopped_early = limit != job->whole->asked_limit;
    return any_reached ? dearest == limit && (all_reached || !stopped_early) : !stopped_early;
}

static gw_status point_along_links(update *job) {
    const gwi_links *links = gwi_layer_links(job->request->setup.layer);
    const gwi_points *tiles = &job->repair.tiles;
    for (size_t i = 0; i < tiles->count; i++) {
        const gwi_link_range range = gwi_links_in_tile(links, job->whole->outward, tiles->items[i]);
        for (const gwi_link *link = range.first; link < range.end; link++)
            GWI_TRY(gwi_take_link_if_optimal(job->whole, link,
                                             whole_cost(job, gwi_point_of(link->here)),
                                             whole_cost(job, gwi_point_of(link->there))));
    }
    return GW_OK;
}

// ---- Nearest goals
//
// A cell's goal is that of the next, so one that changes is passed back along all the ways that
// lead through it. A cell may first get one that is out of date, and then gets the right one later.

static gw_status pass_to(update *job, gw_point from, gw_point cell, uint32_t goal) {
    const gwi_whole_field *whole = job->whole;
    if (!gwi_rect_holds(whole->all.rect, from))
        return GW_OK;
    const size_t index = gwi_field_index(whole, from);
    if (whole->nearest[index] == goal || whole->all.directions[index] == GW_NO_DIRECTION ||
        !gwi_same_point(gwi_follow_direction(whole, from, whole->all.directions[index]), cell))
        return GW_OK;
    whole->nearest[index] = goal;
    return gwi_points_add(&job->waiting, from);
}

static gw_status give_goal(update *job, gw_point cell, uint32_t goal) {
    const gwi_whole_field *whole = job->whole;
    const gwi_layer *layer = job->request->setup.layer;
    const gwi_cell *departures = gwi_layer_departures(layer, !whole->outward);
    whole->nearest[gwi_field_index(whole, cell)] = goal;
    job->waiting.count = 0;
    while (--job->allowance >= 0) {
        for (uint32_t rest = (uint32_t)departures[gwi_layer_offset(layer, cell)] >> 8; rest;
             rest &= rest - 1)
            GWI_TRY(pass_to(job, gwi_step(cell, gwi_lowest_bit(rest)), cell, goal));
        const gwi_link_range range =
            layer->link_set ? gwi_links_at(gwi_layer_links(layer), !whole->outward, cell)
                            : (gwi_link_range){0};
        for (const gwi_link *link = range.first; link != range.end; link++)
            GWI_TRY(pass_to(job, gwi_point_of(link->there), cell, goal));
        if (!job->waiting.count)
            break;
        cell = job->waiting.items[--job->waiting.count];
    }
    return GW_OK;
}

static gw_status inherit_goals(update *job, gw_rect rect) {
    const gwi_whole_field *whole = job->whole;
    for (gw_point cell = {rect.x, rect.y}; cell.y < rect.y + rect.height; cell.y++)
        for (cell.x = rect.x; cell.x < rect.x + rect.width; cell.x++) {
            const size_t index = gwi_field_index(whole, cell);
            const int direction = whole->all.directions[index];
            if (direction == GW_NO_DIRECTION)
                continue;
            const uint32_t goal =
                whole
                    ->nearest[gwi_field_index(whole, gwi_follow_direction(whole, cell, direction))];
            if (goal != GW_NO_GOAL && goal != whole->nearest[index])
                GWI_TRY(give_goal(job, cell, goal));
        }
    return GW_OK;
}

static void forget_goals_at_ends(const gwi_whole_field *whole, gw_rect rect) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const size_t first = gwi_field_index(whole, (gw_point){rect.x, y});
        for (size_t at = first; at < first + (size_t)rect.width; at++)
            if (whole->all.directions[at] == GW_NO_DIRECTION)
                whole->nearest[at] = GW_NO_GOAL;
    }
}

static gw_status mend_nearest_goals(update *job) {
    const gwi_whole_field *whole = job->whole;
    const gwi_points *tiles = &job->repair.tiles;
    const gwi_task *flood = &job->flood;
    for (size_t i = 0; i < tiles->count; i++)
        forget_goals_at_ends(whole, gwi_tile_in(whole->all.rect, tiles->items[i], 0));
    for (size_t i = 0; i < flood->source_count; i++) {
        if (flood->source_costs && flood->source_costs[i] > whole->all.limit)
            continue;
        const size_t index = gwi_field_index(whole, flood->sources[i]);
        if (whole->nearest[index] == GW_NO_GOAL && whole->all.directions[index] == GW_NO_DIRECTION)
            GWI_TRY(give_goal(job, flood->sources[i], job->sources.found.goals[i]));
    }
    for (size_t i = 0; i < tiles->count; i++)
        GWI_TRY(inherit_goals(job, gwi_tile_in(whole->all.rect, tiles->items[i], 0)));
    for (size_t i = 0; i < job->turned.count; i++)
        GWI_TRY(inherit_goals(job, gwi_rect_at(job->turned.items[i])));
    return GW_OK;
}

// ---- The list of cells

static size_t first_in_row(const gwi_points *cells, int32_t y) {
    size_t low = 0, high = cells->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (cells->items[middle].y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gw_status list_rows_again(update *job, gw_rect rows) {
    gwi_points *cells = &job->whole->cells, *fresh = &job->waiting;
    fresh->count = 0;
    GWI_TRY(gwi_list_field_cells(job->whole, rows, fresh));
    const size_t first = first_in_row(cells, rows.y),
                 end = first_in_row(cells, rows.y + rows.height), after = cells->count - end;
    if (!gwi_points_extend(cells, fresh->count - GWI_MIN(fresh->count, end - first)))
        return GW_OUT_OF_MEMORY;
    if (first + fresh->count != end)
        memmove(cells->items + first + fresh->count, cells->items + end, after * sizeof(gw_point));
    memcpy(cells->items + first, fresh->items, fresh->count * sizeof(gw_point));
    cells->count = first + fresh->count + after;
    return GW_OK;
}

// ---- The whole update

// Returns the bounds of the tiles.
static gw_rect note_written(gwi_whole_field *whole, const gwi_points *tiles) {
    gw_rect bounds = gwi_tile_in(whole->all.rect, tiles->items[0], 0);
    for (size_t i = 0; i < tiles->count; i++) {
        const gw_rect tile = gwi_tile_in(whole->all.rect, tiles->items[i], 0);
        gwi_rects_add(&whole->written, tile);
        bounds = gwi_rect_join(bounds, tile);
    }
    return bounds;
}

static gw_status mend(update *job, bool *mended) {
    gwi_whole_field *whole = job->whole;
    const gwi_layer *layer = job->request->setup.layer;
    const gwi_points *tiles = &job->repair.tiles;
    const gw_status status = repair_costs(job);
    const gw_rect bounds = tiles->count ? note_written(whole, tiles) : (gw_rect){0};
    GWI_TRY(status);
    whole->keeps_plain_costs |= job->repair.outcome == GWI_TOO_COARSE;
    if (job->repair.outcome != GWI_REPAIRED || !stops_as_before(job))
        return GW_OK;
    if (whole->keeps_ties && tiles->count)
        GWI_TRY(gwi_straighten_tiles(&job->flood, &whole->all, whole->ties, tiles,
                                     whole->nearest ? &job->turned : NULL, &job->allowance));
    if (job->allowance < 0)
        return GW_OK;
    if (layer->link_set && whole->all.directions)
        GWI_TRY(point_along_links(job));
    if (whole->nearest)
        GWI_TRY(mend_nearest_goals(job));
    if (gwi_request_has(job->request, GW_LIST_CELLS))
        GWI_TRY(list_rows_again(job, bounds));
    *mended = job->allowance >= 0;
    return GW_OK;
}

static bool is_up_to_date(const gwi_request *request, const gwi_whole_field *whole) {
    return !whole->spoilt && request->snapshot.weights == whole->asked.snapshot.weights;
}

gw_status gwi_try_repair(gwi_request *request, gw_field *field, bool *mended) {
    gwi_whole_field *whole = (gwi_whole_field *)field;
    *mended = is_up_to_date(request, whole);
    if (*mended || !may_repair(request, whole))
        return GW_OK;
    const gwi_points no_points = {.allocator = request->setup.engine->allocator};
    update job = {request, whole, .turned = no_points, .waiting = no_points};
    job.repair =
        (gwi_repair_task){&job.flood, .field = whole->all, .exact = gwi_closest_costs(whole),
                          .outcome = GWI_TOO_MUCH_CHANGED, .tiles = no_points};
    const gw_status status = mend(&job, mended);
    gwi_free_field_sources(&job.sources);
    gwi_free(job.repair.edited.words);
    gwi_free(job.repair.tiles.items);
    gwi_free(job.turned.items);
    gwi_free(job.waiting.items);
    if (status != GW_OK || !*mended)
        return status;
    request->setup.strategy = job.repairer;
    gwi_show_field(whole, request);
    return GW_OK;
}

gw_status gwi_request_update(gwi_request *request, gw_map *map, const gw_field *field) {
    *request = (gwi_request){.kind = GWI_FOR_FIELD};
    GWI_REQUIRE(map);
    if (gw_map_width(map) != field->width || gw_map_height(map) != field->height)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s field is not of this %s map",
                        gwi_size_text(field->width, field->height).text,
                        gwi_size_text(gw_map_width(map), gw_map_height(map)).text);
    return gwi_request_make_again(request, GWI_FOR_FIELD, map,
                                  &((const gwi_whole_field *)field)->asked);
}

gw_status gwi_answer_update(gwi_request *request, gw_field *field) {
    gwi_whole_field *whole = (gwi_whole_field *)field;
    if (is_up_to_date(request, whole))
        return GW_OK;
    GWI_TRY(gwi_request_open_near(request));
    bool mended = false;
    gw_status status = gwi_try_repair(request, field, &mended);
    if (status == GW_OK && !mended)
        status = gwi_answer_field(request, &field);
    if (status != GW_OK)
        gwi_spoil_field(whole, request);
    return status;
}

gw_status gw_update_field(gw_map *map, gw_field **field) {
    GWI_REQUIRE(field);
    GWI_REQUIRE(*field);
    gwi_request request;
    gw_status status = gwi_request_update(&request, map, *field);
    if (status == GW_OK)
        status = gwi_answer_update(&request, *field);
    gwi_request_close(&request);
    return status;
}
