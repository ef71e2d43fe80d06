// Each kind of query has one function that reads its arguments into a request. Its blocking method
// then answers the request, and its _async method submits it.
#include "queries.h"

#include "batch.h"
#include "crowd.h"
#include "field.h"
#include "grid.h"
#include "job.h"
#include "path.h"
#include "plain_path.h"
#include "rules.h"
#include "shared_engine.h"
#include "step_costs.h"

#include <stdlib.h>

typedef struct request {
    gd_work work;
    gd_grid *grid;
    gw_map *map;
    const gd_layout *layout;
    gw_pair *pairs;
    size_t pair_count;
    gd_query made;
} request;

typedef bool reader(gd_grid *grid, const gd_value *arguments, request *asked);

static bool begin(gd_grid *grid, const gd_value *options, request *asked) {
    if (!gd_grid_is_ready(grid))
        return false;
    asked->grid = grid;
    asked->layout = &grid->points->layout;
    asked->made.query.flags |= grid->reproducible.flag ? GW_REPRODUCIBLE : 0;
    return gd_apply_options(options ? &options->variant : NULL, asked->layout, &asked->made) &&
           (asked->map = gd_apply_rules(grid, &asked->made));
}

static void clear(request *asked, gd_work work) {
    asked->work = work;
    asked->layout = NULL;
    asked->pairs = NULL;
    gd_clear_query(&asked->made);
}

static void end(request *asked) {
    gd_free_query(&asked->made);
    free(asked->pairs);
}

// ---- Reading arguments

static bool read_ends(const gd_value *arguments, request *asked) {
    return gd_find_cell(asked->layout, arguments[0].id, &asked->made.query.start) &&
           gd_find_cell(asked->layout, arguments[1].id, &asked->made.query.goal);
}

static bool read_goals(const gd_value *ids, request *asked) {
    gd_query *made = &asked->made;
    made->query.goals = made->goals =
        gd_find_cells(asked->layout, &ids->variant, "to_ids", &made->query.goal_count);
    return made->goals && (made->query.goal_count || GD_FAIL("to_ids is empty."));
}

static bool read_path(gd_grid *grid, const gd_value *arguments, request *asked) {
    return begin(grid, &arguments[2], asked) && read_ends(arguments, asked);
}

static bool read_path_to_any(gd_grid *grid, const gd_value *arguments, request *asked) {
    return begin(grid, &arguments[2], asked) &&
           gd_find_cell(asked->layout, arguments[0].id, &asked->made.query.start) &&
           read_goals(&arguments[1], asked);
}

// A point outside the region spoils only its own query.
static bool read_batch_end(const request *asked, const gd_value *ids, size_t index,
                           gw_point *cell) {
    gw_point id;
    if (!gd_unwrap(gd_element(&ids->variant, index), GD_TYPE(VECTOR2I), &id))
        return GD_FAIL("Query %lld has an end that is not a Vector2i.", (long long)index);
    *cell =
        gd_rect_has(asked->layout->region, id) ? gd_cell_of(asked->layout, id) : (gw_point){-1, -1};
    return true;
}

static bool read_batch(gd_grid *grid, const gd_value *arguments, request *asked) {
    const size_t count = gd_size(&arguments[0].variant), goals = gd_size(&arguments[1].variant);
    if (count != goals)
        return GD_FAIL("from_ids has %lld points, but to_ids has %lld.", (long long)count,
                       (long long)goals);
    if (!begin(grid, &arguments[2], asked) || !(asked->pairs = gd_allocate(count, sizeof(gw_pair))))
        return false;
    asked->made.query.flags |= GW_WAYPOINTS;
    asked->pair_count = count;
    for (size_t i = 0; i < count; i++)
        if (!read_batch_end(asked, &arguments[0], i, &asked->pairs[i].start) ||
            !read_batch_end(asked, &arguments[1], i, &asked->pairs[i].goal))
            return false;
    return true;
}

static bool read_flow_field(gd_grid *grid, const gd_value *arguments, request *asked) {
    if (!begin(grid, &arguments[1], asked) || !read_goals(&arguments[0], asked))
        return false;
    if (asked->made.query.goal_count > 1)
        asked->made.query.flags |= GW_NEAREST_GOALS;
    return true;
}

// The unit stands on one cell, however near to a goal its options let it stop.
static bool read_range(gd_grid *grid, const gd_value *arguments, request *asked) {
    gw_query *query = &asked->made.query;
    if (!begin(grid, &arguments[2], asked))
        return false;
    query->flags |= GW_OUTWARD | GW_LIMIT_COST;
    query->max_cost = arguments[1].number;
    query->within = 0;
    return gd_find_cell(asked->layout, arguments[0].id, &query->goal);
}

static bool read_preparation(gd_grid *grid, const gd_value *arguments, request *asked) {
    return begin(grid, &arguments[0], asked);
}

// ---- Answering

static bool is_smoothed(const request *asked) {
    return asked->made.query.flags & (GW_SMOOTH | GW_ANY_ANGLE);
}

static gd_variant answer(const request *asked) {
    const gw_query *query = &asked->made.query;
    gw_path *path = NULL;
    gw_batch *batch = NULL;
    if (asked->work == GD_PATH && gd_find_path(asked->grid, query, &path))
        return gd_wrap_path(asked->layout, path, is_smoothed(asked));
    if (asked->work == GD_BATCH &&
        gd_worked(gw_find_paths(asked->map, query, asked->pairs, asked->pair_count, &batch)))
        return gd_wrap_batch(asked->layout, batch, is_smoothed(asked));
    if (asked->work == GD_PREPARATION)
        gd_worked(gw_map_prepare(asked->map, query, NULL));
    return (gd_variant){0};
}

static gw_job *submit(const request *asked) {
    const gw_query *query = &asked->made.query;
    gw_job *job = NULL;
    if (asked->work == GD_PATH)
        gd_worked(gw_submit_path(asked->map, query, &job));
    else if (asked->work == GD_BATCH)
        gd_worked(gw_submit_batch(asked->map, query, asked->pairs, asked->pair_count, &job));
    else
        gd_worked(gw_submit_prepare(asked->map, query, &job));
    return job;
}

static gd_variant build_field(request *asked, bool as_job) {
    gd_variant field = gd_make_field(asked->layout, &asked->made);
    if (!as_job && gd_update_field(asked->grid, &field))
        return field;
    const gd_variant job = as_job ? gd_start_update(asked->grid, &field) : (gd_variant){0};
    gd_free(&field);
    return job;
}

static gd_variant ask(gd_grid *grid, const gd_value *arguments, reader *read, gd_work work,
                      bool as_job) {
    request asked;
    clear(&asked, work);
    const bool valid = read(grid, arguments, &asked);
    gd_variant result = {0};
    if (valid && work == GD_FIELD)
        result = build_field(&asked, as_job);
    else if (as_job)
        result =
            gd_wrap_job(asked.layout, work, valid ? submit(&asked) : NULL, is_smoothed(&asked));
    else if (valid)
        result = answer(&asked);
    end(&asked);
    return result;
}

#define BLOCKING_AND_ASYNC(name, read, work)                                                       \
    static void name(void *self, const gd_value *arguments, gd_value *result) {                    \
        result->variant = ask(self, arguments, read, work, false);                                 \
    }                                                                                              \
    static void name##_async(void *self, const gd_value *arguments, gd_value *result) {            \
        result->variant = ask(self, arguments, read, work, true);                                  \
    }

BLOCKING_AND_ASYNC(find_path, read_path, GD_PATH)
BLOCKING_AND_ASYNC(find_path_to_any, read_path_to_any, GD_PATH)
BLOCKING_AND_ASYNC(find_paths, read_batch, GD_BATCH)
BLOCKING_AND_ASYNC(build_flow_field, read_flow_field, GD_FIELD)
BLOCKING_AND_ASYNC(build_range, read_range, GD_FIELD)
BLOCKING_AND_ASYNC(prepare, read_preparation, GD_PREPARATION)

static void update_field(void *self, const gd_value *arguments, gd_value *result) {
    gd_update_field(self, &arguments[0].variant);
}

static void update_field_async(void *self, const gd_value *arguments, gd_value *result) {
    result->variant = gd_start_update(self, &arguments[0].variant);
}

// ---- Crowds

static void create_crowd(void *self, const gd_value *arguments, gd_value *result) {
    const gw_crowd_options options = gd_crowd_options_of(&arguments[0].variant);
    request asked;
    clear(&asked, GD_PATH);
    if (begin(self, &arguments[0], &asked))
        result->variant = gd_make_crowd(self, asked.map, &asked.made, &options);
    end(&asked);
}

// ---- AStarGrid2D's two queries

static gd_variant plain_path(gd_grid *grid, const gd_value *arguments, gd_array_maker *make) {
    request asked;
    clear(&asked, GD_PATH);
    gd_variant array = {0};
    if (begin(grid, NULL, &asked) && read_ends(arguments, &asked))
        array = gd_plain_path(grid, &asked.made.query, arguments[2].flag, make);
    end(&asked);
    return array;
}

static void get_id_path(void *self, const gd_value *arguments, gd_value *result) {
    result->variant = plain_path(self, arguments, gd_id_array);
}

static void get_point_path(void *self, const gd_value *arguments, gd_value *result) {
    result->variant = plain_path(self, arguments, gd_position_array);
}

// ---- Questions

typedef gw_status question(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                           bool *holds);

static bool holds(gd_grid *grid, const gd_value *arguments, question *put) {
    request asked;
    clear(&asked, GD_PATH);
    const gw_query *query = &asked.made.query;
    bool yes = false;
    if (read_path(grid, arguments, &asked))
        gd_worked(put(asked.map, query, query->start, query->goal, &yes));
    end(&asked);
    return yes;
}

static void is_reachable(void *self, const gd_value *arguments, gd_value *result) {
    result->flag = holds(self, arguments, gw_map_reachable);
}

static void has_line_of_sight(void *self, const gd_value *arguments, gd_value *result) {
    result->flag = holds(self, arguments, gw_map_line_of_sight);
}

static void get_wall_distance(void *self, const gd_value *arguments, gd_value *result) {
    request asked;
    clear(&asked, GD_PATH);
    gw_point cell;
    float distance = 0;
    if (begin(self, &arguments[1], &asked) && gd_find_cell(asked.layout, arguments[0].id, &cell))
        gd_worked(gw_map_wall_distances(asked.map, &asked.made.query,
                                        (gw_rect){cell.x, cell.y, 1, 1}, &distance));
    result->number = distance;
    end(&asked);
}

// `part` lays out some of the grid's points. If it is skewed, they are picked from the cells round
// them.
static bool measure_walls(const request *asked, const gd_layout *part, float *distances) {
    const gw_rect ids = part->region,
                  cells = {part->origin.x - asked->layout->origin.x,
                           part->origin.y - asked->layout->origin.y, part->width, part->height};
    if (!part->skewed)
        return gd_worked(gw_map_wall_distances(asked->map, &asked->made.query, cells, distances));
    float *all = gd_allocate(gd_cell_count(part), sizeof *all);
    const bool worked =
        all && gd_worked(gw_map_wall_distances(asked->map, &asked->made.query, cells, all));
    for (int32_t y = ids.y; worked && y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++)
            *distances++ = all[gd_cell_index(part, gd_cell_of(part, (gw_point){x, y}))];
    free(all);
    return worked;
}

static void get_wall_distances(void *self, const gd_value *arguments, gd_value *result) {
    request asked;
    clear(&asked, GD_PATH);
    if (begin(self, &arguments[1], &asked)) {
        gd_layout part = *asked.layout;
        if (arguments[0].rect.width || arguments[0].rect.height)
            part.region = gd_rect_overlap(arguments[0].rect, part.region);
        float *distances =
            gd_make_array(GD_TYPE(PACKED_FLOAT32_ARRAY),
                          (size_t)part.region.width * (size_t)part.region.height, &result->variant);
        if (distances && !(gd_finish_layout(&part) && measure_walls(&asked, &part, distances)))
            gd_free(&result->variant);
    }
    end(&asked);
}

static void get_device_name(void *self, const gd_value *arguments, gd_value *result) {
    gw_engine *engine = gd_shared_engine();
    gw_engine_info info = gw_default_engine_info();
    if (engine && gd_worked(gw_engine_get_info(engine, &info)))
        result->variant = gd_wrap_text(info.device);
}

// ---- The table

#define FROM                                                                                       \
    {                                                                                              \
        "from_id", {                                                                               \
            GD_ID                                                                                  \
        }                                                                                          \
    }
#define TO                                                                                         \
    {                                                                                              \
        "to_id", {                                                                                 \
            GD_ID                                                                                  \
        }                                                                                          \
    }
#define GOALS                                                                                      \
    {                                                                                              \
        "to_ids", {                                                                                \
            GD_ARRAY                                                                               \
        }                                                                                          \
    }
#define PARTIAL {"allow_partial_path", {GD_BOOL}, GD_EMPTY}
#define OPTIONS {"options", {GD_OBJECT, "GridwaveOptions"}, GD_EMPTY}
#define BOTH(function, kind, class, ...)                                                           \
    {.name = #function, function, {kind, class}, {__VA_ARGS__}}, {                                 \
        .name = #function "_async", function##_async, {GD_OBJECT, "GridwaveJob"}, {                \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

const gd_method gd_query_methods[] = {
    {GD_METHOD(get_id_path), {GD_IDS}, {FROM, TO, PARTIAL}},
    {GD_METHOD(get_point_path), {GD_VECTORS}, {FROM, TO, PARTIAL}},
    BOTH(find_path, GD_OBJECT, "GridwavePath", FROM, TO, OPTIONS),
    BOTH(find_path_to_any, GD_OBJECT, "GridwavePath", FROM, GOALS, OPTIONS),
    BOTH(find_paths, GD_OBJECT, "GridwaveBatch", {"from_ids", {GD_ARRAY}}, GOALS, OPTIONS),
    BOTH(build_flow_field, GD_OBJECT, "GridwaveField", GOALS, OPTIONS),
    BOTH(build_range, GD_OBJECT, "GridwaveField", FROM, {"max_cost", {GD_FLOAT}}, OPTIONS),
    BOTH(update_field, GD_NOTHING, NULL, {"field", {GD_OBJECT, "GridwaveField"}}),
    BOTH(prepare, GD_NOTHING, NULL, OPTIONS),
    {GD_METHOD(is_reachable), {GD_BOOL}, {FROM, TO, OPTIONS}},
    {GD_METHOD(has_line_of_sight), {GD_BOOL}, {FROM, TO, OPTIONS}},
    {GD_METHOD(get_wall_distance), {GD_FLOAT}, {{"id", {GD_ID}}, OPTIONS}},
    {GD_METHOD(get_wall_distances), {GD_SINGLES}, {{"region", {GD_RECT}, GD_EMPTY}, OPTIONS}},
    {GD_METHOD(create_crowd), {GD_OBJECT, "GridwaveCrowd"}, {OPTIONS}},
    {GD_METHOD(get_device_name), {GD_STRING}},
    {0},
};
