// A set lists its links three times: as the map has them, followed by the steps across the wrap; by
// where they start; and by where they end. The last two are made from the first by counting sorts,
// first within tiles and then by tile.
#include "link_set.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

#include <math.h>

// The stages. Sorting takes four.
enum { COMPARING, LISTING_OWN, LISTING_WRAPS, SUMMING, SORTING };
enum { DONE = SORTING + 4 };

// A link's place within a tile is decided by its cell and its direction.
enum { PLACES = GWI_SMALL_TILE * GWI_SMALL_TILE * (GW_LINK_DIRECTION + 1) };

// One item of any stage takes about as long as deriving this many cells.
enum { CELLS_PER_ITEM = 64 };

gwi_link_set *gwi_link_set_retain(gwi_link_set *set) {
    if (set)
        atomic_fetch_add(&set->references, 1);
    return set;
}

void gwi_link_set_release(gwi_link_set *set) {
    if (set && atomic_fetch_sub(&set->references, 1) == 1)
        gwi_free(set);
}

// ---- Links, as they are listed where they start

static gwi_link link_of_step(const gwi_layer *layer, gw_point from, int direction) {
    const gw_point to = gwi_layer_wrap(layer, gwi_step(from, direction));
    return (gwi_link){gwi_position_of(from), gwi_position_of(to),
                      gwi_any_step_cost(&layer->steps, layer->cells, gwi_layer_offset(layer, from),
                                        gwi_layer_offset(layer, to), direction ^ 4, false),
                      gwi_real_step_cost(layer, from, to, direction), (uint8_t)direction};
}

// A float holds 0.1 only to seven digits, so a cost of up to three decimals is made exact again.
static gwi_link link_of_edge(const gwi_layer *layer, const gw_edge *edge) {
    const double cost =
        gwi_is_whole(edge->cost, 1000) ? round(edge->cost * 1000.0) / 1000 : edge->cost;
    return (gwi_link){gwi_position_of(edge->from), gwi_position_of(edge->to),
                      (uint64_t)fmin(fmax(round(cost * layer->scale.unit), 1), GWI_DEAREST_JUMP),
                      cost, GW_LINK_DIRECTION};
}

static const gw_edge *next_edge(gwi_relinking *job) {
    for (; job->link == gwi_link_count(job->weights->bands[job->band].edges); job->link = 0)
        job->band++;
    return &job->weights->bands[job->band].edges->links[job->link++];
}

// A link sleeps while either end is a wall.
static bool is_awake(const gwi_layer *layer, const gw_edge *edge) {
    return gwi_layer_cell(layer, edge->from) && gwi_layer_cell(layer, edge->to);
}

// ---- Comparing

static uint64_t ends_of(gwi_position from, gwi_position to) {
    return (uint64_t)from << 32 | to;
}

// Whether the layer has that link already. Its own are in the same order as the map's.
static bool is_listed(gwi_relinking *job, const gw_edge *edge) {
    const gwi_link_set *set = job->layer->link_set;
    const uint64_t ends = ends_of(gwi_position_of(edge->from), gwi_position_of(edge->to));
    for (; set && job->old < set->own_count; job->old++) {
        const gwi_link *old = &set->own[job->old];
        if (ends_of(old->here, old->there) >= ends)
            return ends_of(old->here, old->there) == ends &&
                   ((float)old->real_cost == edge->cost ||
                    old->real_cost == link_of_edge(job->layer, edge).real_cost);
    }
    return false;
}

static void compare_edge(gwi_relinking *job, const gw_edge *edge) {
    const bool listed = is_listed(job, edge);
    const bool untouched =
        !gwi_has_tile_of(job->derived, edge->from) && !gwi_has_tile_of(job->derived, edge->to);
    if (!(listed && untouched) && !is_awake(job->layer, edge))
        return;
    job->awake++;
    if (listed)
        return;
    job->differs = true;
    gwi_rects_add(&job->new_ends, gwi_rect_at(edge->from));
    gwi_rects_add(&job->new_ends, gwi_rect_at(edge->to));
}

// ---- Making a set

static size_t tile_count(const gwi_layer *layer) {
    return (size_t)gwi_small_tiles(layer->width) * (size_t)gwi_small_tiles(layer->height);
}

static gw_status allocate_set(gwi_relinking *job) {
    const gwi_layer *layer = job->layer;
    size_t count = job->awake;
    for (size_t i = 0; i < gwi_border_length(layer); i++)
        count += (size_t)gwi_bit_count64(layer->wrap_moves[i]);
    if (!count)
        return GW_OK;
    const size_t firsts = tile_count(layer) + 2;
    if (!job->order)
        job->order =
            gwi_alloc(layer->engine->allocator, 2 * (PLACES + 1) + count, sizeof(uint32_t));
    gwi_link_set *set = job->made =
        job->order
            ? gwi_alloc(layer->engine->allocator, 1,
                        sizeof *set + 3 * count * sizeof(gwi_link) + 2 * firsts * sizeof(uint32_t))
            : NULL;
    if (!set)
        return GW_OUT_OF_MEMORY;
    const gwi_link *links = (const gwi_link *)(set + 1);
    uint32_t *first = memset((gwi_link *)links + 3 * count, 0, 2 * firsts * sizeof *first);
    memset(job->order, 0, sizeof(uint32_t[2][PLACES + 1]));
    const gwi_links lists = {0,
                             gwi_small_tiles(layer->width),
                             {{links + count, first}, {links + 2 * count, first + firsts}}};
    *set = (gwi_link_set){1, lists, links, job->awake, UINT64_MAX, layer->scale.unit};
    return GW_OK;
}

static gwi_link seen_from(bool end, gwi_link link) {
    const uint8_t back = link.direction == GW_LINK_DIRECTION ? link.direction : link.direction ^ 4;
    return end ? (gwi_link){link.there, link.here, link.cost, link.real_cost, back} : link;
}

// These two give a link's counters for one list. While links are counted, each counts in the next
// one up. Once they are summed, each says where the next link of its place or tile goes.

static uint32_t *place_counter(const gwi_relinking *job, bool end, gwi_link link) {
    const gw_point cell = gwi_point_of(link.here);
    const int in_tile = cell.y % GWI_SMALL_TILE * GWI_SMALL_TILE + cell.x % GWI_SMALL_TILE;
    return &job->order[end * (PLACES + 1) + in_tile * (GW_LINK_DIRECTION + 1) + link.direction];
}

static uint32_t *tile_counter(const gwi_relinking *job, bool end, gwi_link link) {
    const size_t tile = gwi_rim_index(job->layer->width, gwi_point_of(link.here)) / GWI_RIM;
    return (uint32_t *)job->made->links.lists[end].first + tile + 1;
}

static void add_link(gwi_relinking *job, gwi_link link) {
    gwi_link_set *set = job->made;
    ((gwi_link *)set->own)[set->links.count++] = link;
    if (link.direction == GW_LINK_DIRECTION)
        set->cheapest_own = GWI_MIN(set->cheapest_own, link.cost);
    for (int end = 0; end < 2; end++) {
        place_counter(job, end, seen_from(end, link))[1]++;
        tile_counter(job, end, seen_from(end, link))[1]++;
    }
}

static void sum_counters(gwi_relinking *job, size_t at) {
    for (size_t end = 0; end < 2; end++) {
        uint32_t *places = job->order + end * (PLACES + 1);
        uint32_t *tiles = (uint32_t *)job->made->links.lists[end].first;
        if (at < PLACES)
            places[at + 1] += places[at];
        if (at <= tile_count(job->layer))
            tiles[at + 1] += tiles[at];
    }
}

// Each list takes two passes: one that orders the links by place, and one that deals them to tiles.
static void sort_link(gwi_relinking *job, int pass, size_t at) {
    const bool end = pass / 2;
    uint32_t *by_place = job->order + 2 * (size_t)(PLACES + 1);
    const gwi_link link = seen_from(end, job->made->own[pass % 2 ? by_place[at] : at]);
    if (pass % 2)
        ((gwi_link *)job->made->links.lists[end].items)[(*tile_counter(job, end, link))++] = link;
    else
        by_place[(*place_counter(job, end, link))++] = (uint32_t)at;
}

// ---- Stages

static size_t items_in_stage(const gwi_relinking *job) {
    return job->stage <= LISTING_OWN     ? job->weights->edges.counts[GW_EDGE_LINK]
           : job->stage == LISTING_WRAPS ? gwi_border_length(job->layer)
           : job->stage == SUMMING       ? GWI_MAX(PLACES, tile_count(job->layer) + 1)
                                         : job->made->links.count;
}

static void do_item(gwi_relinking *job, size_t at) {
    const gwi_layer *layer = job->layer;
    if (job->stage == COMPARING) {
        compare_edge(job, next_edge(job));
    } else if (job->stage == LISTING_OWN) {
        const gw_edge *edge = next_edge(job);
        if (job->awake == job->weights->edges.counts[GW_EDGE_LINK] || is_awake(layer, edge))
            add_link(job, link_of_edge(layer, edge));
    } else if (job->stage == LISTING_WRAPS) {
        for (uint32_t moves = layer->wrap_moves[at]; moves; moves &= moves - 1)
            add_link(job, link_of_step(layer, gwi_border_cell(layer, at), gwi_lowest_bit(moves)));
    } else if (job->stage == SUMMING) {
        sum_counters(job, at);
    } else {
        sort_link(job, job->stage - SORTING, at);
    }
}

static gw_status end_stage(gwi_relinking *job) {
    const gwi_link_set *old = job->layer->link_set;
    if (job->stage == COMPARING) {
        job->differs |=
            old && (old->own_count != job->awake || old->unit != job->layer->scale.unit);
        if (job->differs)
            GWI_TRY(allocate_set(job));
    }
    job->stage = job->made ? job->stage + 1 : DONE;
    job->at = job->band = job->link = 0;
    if (job->stage < DONE || !job->differs)
        return GW_OK;
    GWI_ASSERT(!job->made ||
               job->made->links.lists[1].first[tile_count(job->layer)] == job->made->links.count);
    job->differs = old || job->made;
    gwi_link_set_release(job->layer->link_set);
    job->layer->link_set = job->made;
    job->made = NULL;
    return GW_OK;
}

gw_status gwi_relink(gwi_relinking *job, size_t cells, bool *done) {
    for (size_t items = cells / CELLS_PER_ITEM; job->stage < DONE && items;) {
        const size_t all = items_in_stage(job), count = GWI_MIN(all - job->at, items);
        GWI_COUNT_WORK(CELLS_PER_ITEM * count);
        for (size_t i = 0; i < count; i++)
            do_item(job, job->at++);
        items -= count;
        if (job->at == all)
            GWI_TRY(end_stage(job));
    }
    *done = job->stage == DONE;
    return GW_OK;
}

void gwi_end_relinking(gwi_relinking *job) {
    gwi_free(job->made);
    gwi_free(job->order);
}
