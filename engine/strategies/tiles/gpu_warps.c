#include "gpu_warps.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "kernels/tiles/warps.h"
#include "landmark_choice.h"
#include "landmarks.h"

#include <math.h>

enum { QUERIES_PER_SHARE = 64 };

// Launches are short, so that the host can let more warps in, and take the last queries away.
static const double LAUNCH_MS = 4;
// What a team of blocks takes for a long query, for each cell of the map.
static const double TEAM_MS_PER_CELL = 6e-8;

// The most that the arrays of one width of warps may take. The kernel indexes them with 32 bits,
// and a map of 2048 by 2048 cells with its landmarks then brings the total to just under 2 GiB.
static const size_t MOST_BYTES = (size_t)7 << 28;

int32_t gwi_radius_of_reach(int64_t reach) {
    return (int32_t)(sqrt((double)reach) / 2);
}

static size_t page_bytes(const gwi_warp_work *work) {
    return GWI_PAGE_COSTS * (work->wide ? sizeof(uint64_t) : sizeof(uint32_t));
}

// ---- Links

// The cap on a query's estimate, and what its landmarks' offsets owe to links, are left to the
// host, which has the lists that they need.
typedef struct link_survey {
    const gwi_warp_run *run;
    const gwi_warp_work *work;
    int32_t *potentials;
    size_t rows;
} link_survey;

static gw_rect goal_box(const link_survey *survey, gwi_warp_query query) {
    const int32_t radius = survey->work->radius;
    return gwi_rect_grow(gwi_rect_at(gwi_point_of(query.goal)), radius, radius,
                         gwi_layer_rect(survey->run->setup->layer));
}

// Declares `cell`, and runs what follows for one in each tile that meets a rectangle.
#define EACH_TILE_OF(box)                                                                          \
    for (gw_point cell = {0, (box).y & -GWI_SMALL_TILE}; cell.y < (box).y + (box).height;          \
         cell.y += GWI_SMALL_TILE)                                                                 \
        for (cell.x = (box).x & -GWI_SMALL_TILE; cell.x < (box).x + (box).width;                   \
             cell.x += GWI_SMALL_TILE)

static gw_status survey_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const link_survey *survey = context;
    const gwi_warp_run *run = survey->run;
    gwi_layer *layer = run->setup->layer;
    for (size_t i = share * QUERIES_PER_SHARE;
         i < GWI_MIN((share + 1) * QUERIES_PER_SHARE, run->count); i++) {
        gwi_warp_query *query = &run->queries[i];
        const gw_rect box = goal_box(survey, *query);
        const gw_point corners[] = {{box.x, box.y},
                                    {box.x + box.width - 1, box.y + box.height - 1}};
        query->cap = gwi_layer_heuristic(layer, corners, GWI_COUNT(corners)).cap;
        for (int k = 0; query->link_row && k < GWI_MOST_GRID_LANDMARKS; k++) {
            int32_t highest = -GWI_NO_NARROW_COST;
            if (survey->work->landmarks.items[k])
                EACH_TILE_OF(box) {
                    const int32_t in_tile = gwi_highest_link_end(
                        layer, gwi_landmark_potentials(layer, k), k, cell, NULL);
                    highest = GWI_MAX(highest, in_tile);
                }
            survey
                ->potentials[(size_t)(query->link_row - 1) * GWI_MOST_GRID_LANDMARKS + (size_t)k] =
                highest;
        }
    }
    return GW_OK;
}

static gw_status survey_links(link_survey *survey) {
    const gwi_warp_run *run = survey->run;
    const gwi_links *links = gwi_layer_links(run->setup->layer);
    for (gwi_warp_query *query = run->queries;
         survey->work->has_landmarks && query < run->queries + run->count; query++) {
        const gw_rect box = goal_box(survey, *query);
        EACH_TILE_OF(box) {
            const gwi_link_range range = gwi_links_in_tile(links, true, cell);
            query->link_row = query->link_row || range.first == range.end
                                  ? query->link_row
                                  : (uint32_t)++survey->rows;
        }
    }
    survey->potentials = gwi_alloc(run->setup->engine->allocator, survey->rows + 1,
                                   GWI_MOST_GRID_LANDMARKS * sizeof(int32_t));
    if (!survey->potentials)
        return GW_OUT_OF_MEMORY;
    return gwi_parallel(run->setup->engine, (run->count - 1) / QUERIES_PER_SHARE + 1, survey_share,
                        survey);
}

// ---- Memory

// Returns the size of the arrays that must start as zeros, which come first. Wide warps that go on
// from narrow ones share those warps' queries and answers.
static size_t lay_out(gwi_warp_work *work, bool widens, gwi_layout *layout) {
    const size_t warps = work->warps;
    work->states = gwi_layout_add(layout, warps, sizeof *work->states);
    work->directories = gwi_layout_add(
        layout, warps * (size_t)(work->across * work->directory_rows), sizeof(uint32_t));
    work->page_flags = gwi_layout_add(layout, work->page_count, sizeof(uint32_t));
    size_t zeros = layout->bytes;
    if (widens) {
        work->narrow = gwi_layout_add(layout, 1, sizeof *work);
    } else {
        work->tally = gwi_layout_add(layout, 1, sizeof *work->tally);
        work->answers = gwi_layout_add(layout, work->count, sizeof *work->answers);
        zeros = layout->bytes;
        work->queries = gwi_layout_add(layout, work->count, sizeof *work->queries);
        work->outgrown = gwi_layout_add(layout, work->count, sizeof *work->outgrown);
    }
    work->near_costs =
        gwi_layout_add(layout, work->steps.any_angle ? warps : 0, sizeof *work->near_costs);
    work->queues = gwi_layout_add(layout, warps * work->queue_capacity, sizeof *work->queues);
    work->page_lists = gwi_layout_add(layout, warps * work->page_capacity, sizeof(uint32_t));
    work->paths = gwi_layout_add(layout, warps * work->path_words, sizeof(uint32_t));
    work->pages = gwi_layout_add(layout, work->page_count, page_bytes(work));
    return zeros;
}

static uint64_t unguided_visits(const gwi_layer *layer, gwi_warp_query query) {
    return gwi_unguided_visits(layer, gwi_point_of(query.source), gwi_point_of(query.goal));
}

// The pages that a query is expected to hold. One that needs more usually finds them spare.
static uint32_t pages_for(const gwi_warp_run *run, const gwi_warp_work *work, uint32_t query) {
    const uint64_t visits = unguided_visits(run->setup->layer, run->queries[query]);
    // Landmarks say less at any angle, and on a map that wraps.
    const uint64_t guided = visits / (work->steps.any_angle          ? 4
                                      : run->setup->layer->kind.wrap ? 6
                                                                     : 12);
    const uint64_t tiles =
        (work->has_landmarks ? guided : visits * 4 / 5) * (uint64_t)sqrt(run->growth);
    return (uint32_t)GWI_MIN(tiles / GWI_PAGE_TILES + 1, work->page_capacity);
}

// Chooses the lists' lengths, and as many warps and pages as that many bytes allow.
static void size_work(const gwi_warp_run *run, gwi_warp_work *work, bool widens, uint32_t resident,
                      size_t bytes) {
    const uint32_t tiles = (uint32_t)(work->across * work->down);
    const uint32_t span = (uint32_t)(work->across + work->down) * run->growth;
    const uint32_t kept = (uint32_t)(work->across * work->directory_rows);
    work->queue_capacity = GWI_MIN(GWI_MIN(8 * span, tiles), UINT16_MAX);
    work->page_capacity = GWI_MIN((kept - 1) / GWI_PAGE_TILES + 1, GWI_MOST_WARP_PAGES);
    work->path_words = run->waypoints ? span * GWI_SMALL_TILE / 2 : 0;

    gwi_layout without = {0}, with = {0};
    work->warps = work->page_count = 0;
    lay_out(work, widens, &without);
    work->warps = 64; // Enough that the padding of the arrays does not count.
    lay_out(work, widens, &with);
    const size_t lists = (with.bytes - without.bytes) / 64,
                 page = page_bytes(work) + sizeof(uint32_t);
    bytes -= GWI_MIN(bytes, without.bytes);
    const size_t usual = lists + pages_for(run, work, work->count / 2) * page;
    work->warps = (uint32_t)GWI_MAX(GWI_MIN(bytes / usual, GWI_MIN(resident, work->count)), 1);
    const size_t pages = (bytes - GWI_MIN(bytes, work->warps * lists)) / page;
    const size_t wanted =
        (size_t)work->warps * GWI_MIN(6 * pages_for(run, work, 0) + 1, work->page_capacity + 1);
    work->page_count = (uint32_t)GWI_MAX(GWI_MIN(pages, wanted), work->warps);
}

// The warps that have one width of costs.
typedef struct warp_set {
    gwi_warp_work work;
    void *block; // Null until they are needed.
    size_t bytes;
} warp_set;

// There are at most `work.count` queries for them.
static gw_status allocate_set(const gwi_warp_run *run, warp_set *set, bool widens,
                              gwi_stream *stream) {
    gwi_warp_work *work = &set->work;
    const uint32_t resident = gwi_resident_tile_warps(stream, work);
    size_t bytes = GWI_MIN(gwi_device_available(stream->device) / 8 * 7, MOST_BYTES);
    gw_status status = GW_OK;
    do {
        size_work(run, work, widens, resident, bytes);
        gwi_layout layout = {0};
        lay_out(work, widens, &layout);
        set->bytes = layout.bytes;
        status = gwi_device_alloc(stream->device, GWI_ON_DEVICE, set->bytes, &set->block);
        bytes = set->bytes / 2;
    } while (status == GW_OUT_OF_MEMORY && work->warps > 1);
    GWI_TRY(status);
    gwi_stream_fill(stream, set->block, 0, lay_out(work, widens, &(gwi_layout){set->block, 0}));
    return GW_OK;
}

static gw_status allocate_pinned(gwi_warp_run *run, gwi_warp_work *work, gwi_warp_tally **tally) {
    uint64_t steps = 0;
    for (const gwi_warp_query *query = run->queries; query < run->queries + run->count; query++)
        steps += gwi_octile(gwi_position_x(query->goal) - gwi_position_x(query->source),
                            gwi_position_y(query->goal) - gwi_position_y(query->source)) /
                     GWI_STRAIGHT +
                 16;
    // A path seldom turns as often as its ends are cells apart. Sizes are rounded up to a power of
    // two, so that the next batch finds this one's block in the pool.
    const uint64_t words = GWI_MIN(steps * run->growth / 4 + work->path_words, 1U << 25);
    work->run_words = run->waypoints ? 2U << gwi_highest_bit((uint32_t)words) : 0;
    for (int pass = 0; pass < 2; pass++) {
        gwi_layout layout = {run->pinned, 0};
        *tally = gwi_layout_add(&layout, 1, sizeof **tally);
        run->answers = gwi_layout_add(&layout, run->count, sizeof *run->answers);
        run->runs = work->runs =
            run->waypoints ? gwi_layout_add(&layout, work->run_words, sizeof(uint32_t)) : NULL;
        if (pass == 0)
            GWI_TRY(gwi_device_alloc(run->setup->engine->device, GWI_PINNED, layout.bytes,
                                     &run->pinned));
    }
    return GW_OK;
}

// ---- Launches

typedef struct launcher {
    gwi_warp_run *run;
    gwi_stream *stream;
    // Those that take the queries, and any wide ones that go on from them.
    warp_set first, second;
    gwi_warp_tally *tally; // Pinned, and as the last launch left it.
    gwi_time_limit time;
    double waited_ms;
} launcher;

static gwi_warp_counts counts_of(const launcher *all, const warp_set *set) {
    return set->work.wide ? all->tally->wide : all->tally->narrow;
}

static uint32_t unanswered(const launcher *all) {
    return all->run->count - all->tally->narrow.answered - all->tally->wide.answered;
}

// One warp is slow, and a few queries take ten times the usual visits. They are left unfinished
// once the wait for them has lasted as long as teams of blocks would need, which is more if
// the paths wind.
static bool should_stop_waiting(launcher *all, double launch_ms) {
    const gwi_warp_run *run = all->run;
    const gwi_layer *layer = run->setup->layer;
    const uint32_t left = unanswered(all);
    if (counts_of(all, &all->first).tickets < run->count ||
        left >= (uint32_t)gwi_device_gpu(layer->engine->device)->multiprocessors)
        return false;
    all->waited_ms += launch_ms;
    const double each =
        (double)gwi_layer_area(layer) * TEAM_MS_PER_CELL * (layer->steps.any_angle ? 3 : 1);
    return all->waited_ms > sqrt(run->growth) * (LAUNCH_MS + left * each);
}

// The wide warps have a turn once a quarter of the narrow searches wait for them, or those hold up
// the rest.
static bool is_turn_of_second(const launcher *all) {
    const gwi_warp_tally *tally = all->tally;
    if (tally->outgrown == 0)
        return false;
    const uint32_t waiting = tally->outgrown - tally->widened;
    const uint32_t searching = tally->narrow.tickets - tally->narrow.answered - tally->outgrown;
    if (waiting == 0)
        return searching == 0 && tally->narrow.tickets == all->run->count;
    return 3 * waiting >= searching || gwi_is_crowded(&all->first.work, tally->narrow.pages_taken);
}

static void set_width(gwi_warp_work *work, const gwi_setup *setup, bool wide) {
    const uint64_t dearest = setup->layer->dearest_step;
    const uint64_t horizon = wide ? (uint64_t)GWI_DEAREST_PATH : gwi_narrow_horizon(dearest);
    const uint64_t across_tile = dearest * (GWI_SMALL_TILE * GWI_SMALL_TILE + 1);
    work->wide = wide;
    work->limit = GWI_MIN(setup->limit, horizon - 1);
    work->brim = setup->limit < horizon ? GWI_NO_COST : horizon - GWI_MIN(across_tile, horizon);
    work->ledge = gwi_narrow_ledge(dearest);
}

// Without plenty of room for both sets, it is quicker to leave all the rest to wide warps alone.
static gw_status open_second(launcher *all) {
    gwi_warp_run *run = all->run;
    run->wide = true;
    run->cramped = gwi_device_available(all->stream->device) < all->first.bytes;
    if (run->cramped)
        return GW_OK;
    gwi_warp_work *work = &all->second.work;
    *work = all->first.work;
    work->count = unanswered(all);
    set_width(work, run->setup, true);
    const gw_status status = allocate_set(run, &all->second, true, all->stream);
    run->cramped = status == GW_OUT_OF_MEMORY;
    if (status == GW_OK)
        gwi_stream_copy(all->stream, (void *)work->narrow, &all->first.work, sizeof *work);
    return run->cramped ? GW_OK : status;
}

static void launch(launcher *all, warp_set *set, double ms) {
    gwi_warp_work *work = &set->work;
    const gwi_warp_counts counts = counts_of(all, set);
    // The queries get shorter, so ever more warps can have pages for theirs.
    const uint32_t more =
        pages_for(all->run, work, GWI_MIN(counts.tickets, all->run->count - 1)) - 1;
    work->takers = more ? GWI_MAX((work->page_count - work->warps) / more, 1) : work->warps;
    work->count = work->narrow ? all->tally->outgrown : work->count;
    work->time = gwi_renew_limit(&all->time, ms);
    gwi_launch_tile_warps(all->stream, work, counts);
}

static void copy_answers(const launcher *all) {
    gwi_stream_copy(all->stream, (void *)all->run->answers, all->first.work.answers,
                    all->run->count * sizeof *all->run->answers);
}

static gw_status launch_until_done(launcher *all) {
    gwi_warp_run *run = all->run;
    const double launch_ms = fmin(gwi_full_budget(run->setup).ms, LAUNCH_MS);
    while (unanswered(all) && !should_stop_waiting(all, launch_ms)) {
        GWI_TRY(gwi_check_cancelled(run->setup));
        warp_set *set = is_turn_of_second(all) ? &all->second : &all->first;
        if (!set->block)
            GWI_TRY(open_second(all));
        if (run->cramped)
            break;
        launch(all, set, launch_ms);
        if (run->receive && unanswered(all) < run->count)
            GWI_TRY(run->receive(run->context));
        gwi_stream_copy(all->stream, all->tally, set->work.tally, sizeof *all->tally);
        if (run->receive)
            copy_answers(all);
        GWI_TRY(gwi_stream_wait(all->stream));
        run->report->launches++;
    }
    if (run->receive)
        return run->receive(run->context);
    copy_answers(all);
    return gwi_stream_wait(all->stream);
}

static gw_status run_all(launcher *all) {
    gwi_warp_run *run = all->run;
    gwi_warp_work *work = &all->first.work;
    GWI_TRY(allocate_set(run, &all->first, false, all->stream));
    GWI_TRY(allocate_pinned(run, work, &all->tally));
    *all->tally = (gwi_warp_tally){0};
    all->time.starts = work->tally->launch_starts;
    gwi_stream_copy(all->stream, (void *)work->queries, run->queries,
                    run->count * sizeof *run->queries);
    GWI_TRY(launch_until_done(all));
    const gwi_layer *layer = run->setup->layer;
    const size_t bytes = gwi_layer_bytes(layer) +
                         (work->has_landmarks ? gwi_landmark_bytes(layer) : 0) + all->first.bytes +
                         (all->second.block ? all->second.bytes : 0);
    run->report->device_bytes = GWI_MAX(run->report->device_bytes, bytes);
    run->report->steps += all->tally->visits;
    run->report->expanded += all->tally->visits * GWI_SMALL_TILE * GWI_SMALL_TILE;
    return GW_OK;
}

gw_status gwi_run_warps(gwi_warp_run *run) {
    const gwi_setup *setup = run->setup;
    gwi_layer *layer = setup->layer;
    const gwi_heuristic heuristic = gwi_layer_heuristic(layer, &(gw_point){0, 0}, 1);
    gwi_device_layer copy;
    GWI_TRY(gwi_layer_on_device(layer, &copy));
    gwi_warp_work work = {
        .cells = copy.cells,
        .entries = copy.entries,
        .steps = copy.steps,
        .links = copy.links,
        .width = layer->width,
        .height = layer->height,
        .pitch = layer->pitch,
        .across = gwi_small_tiles(layer->width),
        .down = gwi_small_tiles(layer->height),
        .straight = heuristic.straight,
        .saving = heuristic.saving,
        .reach = (int32_t)(run->reach / 4),
        .radius = gwi_radius_of_reach(run->reach),
        .irregular = layer->irregular,
        .count = run->count,
    };
    run->wide |= gwi_blends_need_wide(&layer->steps, layer->dearest_step);
    set_width(&work, setup, run->wide);
    const int32_t keepers = (int32_t)((copy.links.count + GWI_RIM - 1) / GWI_RIM);
    work.directory_rows = work.down + (keepers + work.across - 1) / work.across;
    // The host's threads may repair landmarks for as long as the device would take without them,
    // and the device makes this many visits while they make one.
    const uint64_t speed_up = 16;
    const uint64_t visits = unguided_visits(layer, run->queries[run->count / 2]) * run->count;
    work.has_landmarks = gwi_ready_landmarks(setup, visits / speed_up, &work.landmarks) > 0;

    gwi_device *device = setup->engine->device;
    link_survey survey = {.run = run, .work = &work};
    launcher all = {.run = run};
    gw_status status = layer->link_set ? survey_links(&survey) : GW_OK;
    const size_t bytes = survey.rows * GWI_MOST_GRID_LANDMARKS * sizeof(int32_t);
    if (status == GW_OK && bytes)
        status = gwi_device_alloc(device, GWI_ON_DEVICE, bytes, (void **)&work.link_potentials);
    if (status == GW_OK)
        status = gwi_stream_acquire(device, &all.stream);
    if (status == GW_OK) {
        gwi_stream_copy(all.stream, (void *)work.link_potentials, survey.potentials, bytes);
        all.first.work = work;
        status = run_all(&all);
    }
    gwi_stream_release(all.stream);
    gwi_device_free(device, all.first.block);
    gwi_device_free(device, all.second.block);
    gwi_device_free(device, (void *)work.link_potentials);
    gwi_free(survey.potentials);
    return status;
}
