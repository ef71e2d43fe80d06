// Updated fields, against fresh ones. fields.c holds those to the reference.
#include "fields.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

enum { EDITS = 5 };

// Where a cell is in a field's arrays, or -1.
static ptrdiff_t place_in(const gw_field *field, gw_point cell) {
    const gw_rect window = field->window;
    const int x = cell.x - window.x, y = cell.y - window.y;
    return x >= 0 && x < window.width && y >= 0 && y < window.height
               ? (ptrdiff_t)y * window.width + x
               : -1;
}

typedef struct contents {
    double cost, float_cost;
    int64_t direction, nearest;
    gw_point next;
} contents;

static contents contents_of(const gw_field *field, gw_point cell) {
    const ptrdiff_t at = place_in(field, cell);
    return (contents){at >= 0 && field->costs ? field->costs[at] : INFINITY,
                      at >= 0 && field->float_costs ? field->float_costs[at] : INFINITY,
                      at >= 0 && field->directions ? field->directions[at] : GW_NO_DIRECTION,
                      at >= 0 && field->nearest ? field->nearest[at] : GW_NO_GOAL,
                      gw_field_next(field, cell)};
}

static void check_against_fresh(world *own, const gw_query *query, const gw_field *field) {
    gw_field *fresh = NULL;
    expect_ok(gw_build_field(own->map, query, &fresh));
    expect(own, field->report->map_version == gw_map_version(own->map));
    expect(own, (query->flags & GW_CROP_FIELD) ||
                    (!field->costs == !fresh->costs && !field->nearest == !fresh->nearest &&
                     !field->float_costs == !fresh->float_costs &&
                     !field->directions == !fresh->directions));
    for (gw_point cell = {0, 0}; cell.y < field->height; cell.y++)
        for (cell.x = 0; cell.x < field->width; cell.x++) {
            const contents a = contents_of(field, cell), b = contents_of(fresh, cell);
            expect(own, a.cost == b.cost && a.float_cost == b.float_cost);
            expect(own, a.direction == b.direction && a.next.x == b.next.x && a.next.y == b.next.y);
            expect(own, a.nearest == b.nearest);
        }
    expect(own, field->cell_count == fresh->cell_count && !field->cells == !fresh->cells);
    expect(own, !field->cells || !fresh->cells ||
                    memcmp(field->cells, fresh->cells, field->cell_count * sizeof(gw_point)) == 0);
    for (int i = 0; i < 8; i++) {
        const gw_vector point = {(float)(fraction(own) * field->width),
                                 (float)(fraction(own) * field->height)};
        gw_vector a, b;
        expect_ok(gw_field_headings(field, &point, 1, &a));
        expect_ok(gw_field_headings(fresh, &point, 1, &b));
        expect(own, a.x == b.x && a.y == b.y);
    }
    gw_field_free(fresh);
}

static void update_as_job(gw_map *map, gw_field **field) {
    gw_job *job = NULL;
    expect_ok(gw_submit_update(map, field, &job));
    ck_assert(!*field);
    expect_ok(gw_job_take_field(job, field));
    gw_job_free(job);
}

static void try_updates(world *own) {
    static const uint64_t forms[] = {0, 0, GW_FLOAT_COSTS, GW_NO_COSTS, GW_NO_DIRECTIONS};
    if (own->seed % 4 == 3)
        turn_to_any_angle(own);
    gw_query query = field_query(own);
    query.flags |= forms[below(own, COUNT_OF(forms))] | (one_in(own, 4) ? GW_CROP_FIELD : 0);
    query.max_cost *= one_in(own, 2) ? 8 : 1;
    gw_field *field = NULL;
    expect_ok(gw_build_field(own->map, &query, &field));
    const gw_field before = *field;
    for (int i = 0; i < EDITS; i++) {
        for (int left = (int[]){1, 1, 1, 0, 3}[below(own, 5)]; left > 0; left--)
            edit_world(own);
        if (one_in(own, 8))
            update_as_job(own->map, &field);
        else
            expect_ok(gw_update_field(own->map, &field));
        check_against_fresh(own, &query, field);
        expect(own, (query.flags & GW_CROP_FIELD) ||
                        (field->costs == before.costs && field->float_costs == before.float_costs &&
                         field->directions == before.directions));
    }
    gw_field_free(field);
}

// The strategy only builds the field, so two are enough.
START_TEST(updated_fields_equal_fresh_ones) {
    const char *name = strategy_at(_i)->name;
    if (strcmp(name, "auto") == 0 || strcmp(name, "tiles") == 0)
        try_worlds(_i, 700000, try_updates);
}

// ---- Maps on which a repair has room to go far

enum { WIDE = 400, HIGH = 304 };

static const struct kind {
    uint64_t flags;
    gw_moves moves;
    gw_wrap wrap;
    size_t goal_count;
    float heaviest; // Of real weights, or 0 for bytes.
} kinds[] = {
    {0},
    {GW_FLOAT_COSTS | GW_OUTWARD, GW_MOVES_FOUR, .wrap = GW_WRAP_XY},
    {GW_NO_COSTS | GW_NEAREST_GOALS, GW_MOVES_HEX_ODD_ROWS, .goal_count = 3},
    {GW_EQUAL_DIAGONALS | GW_NEAREST_GOALS | GW_LIST_CELLS, .goal_count = 2},
    {GW_LIMIT_COST | GW_CROP_FIELD | GW_LIST_CELLS, .moves = GW_MOVES_HEX_EVEN_COLUMNS},
    {GW_ANY_ANGLE | GW_NEAREST_GOALS, .goal_count = 3},
    // Floats cannot give these whole numbers back, and the next outgrow 32 bits.
    {GW_FLOAT_COSTS | GW_MEAN_STEP, .heaviest = 20},
    {GW_ANY_ANGLE, .heaviest = 3000},
    {GW_NO_DIRECTIONS, .heaviest = 1e6F},
};

static void fill(gw_map *map, gw_rect rect, float weight) {
    float weights[HIGH];
    for (int i = 0; i < rect.width * rect.height; i++)
        weights[i] = weight;
    expect_ok(gw_map_is_real(map) ? gw_map_edit_real(map, rect, weights, 0)
                                  : gw_map_fill(map, rect, (uint8_t)weight));
}

// The map has a wall down its middle, with two doors.
static gw_map *map_of_kind(world *own, const struct kind *kind) {
    gw_map *map = NULL;
    if (kind->heaviest > 0) {
        float *weights = malloc(sizeof(float[HIGH][WIDE]));
        for (int i = 0; i < WIDE * HIGH; i++)
            weights[i] = i ? kind->heaviest * (float)(0.5 + fraction(own) / 2) : 1;
        expect_ok(gw_map_create_real(test_engine(), WIDE, HIGH, weights, &map));
        free(weights);
    } else {
        expect_ok(gw_map_create(test_engine(), WIDE, HIGH, NULL, &map));
    }
    fill(map, (gw_rect){WIDE - 60, 2, 1, HIGH - 4}, 0);
    return map;
}

static void fill_and_update(world *own, const gw_query *query, gw_field **field, gw_rect rect,
                            float weight) {
    fill(own->map, rect, weight);
    expect_ok(gw_update_field(own->map, field));
    check_against_fresh(own, query, *field);
}

START_TEST(an_update_takes_time_for_what_has_changed) {
    static const gw_point goals[] = {{40, 50}, {200, 250}, {90, 180}};
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        world own = {.seed = (uint64_t)(kind - kinds), .rules = {.strategy = "auto"}};
        own.map = map_of_kind(&own, kind);
        gw_query query = gw_default_query();
        query.flags = kind->flags;
        query.moves = kind->moves;
        query.wrap = kind->wrap;
        query.goal = goals[0];
        query.goals = goals;
        query.goal_count = kind->goal_count;
        query.max_cost = 300;
        gw_field *field = NULL;
        expect_ok(gw_build_field(own.map, &query, &field));
        const float floor = fmaxf(kind->heaviest, 1);
        // One door shuts, then the other, and the first opens again.
        fill_and_update(&own, &query, &field, (gw_rect){WIDE - 60, 0, 1, 2}, 0);
        fill_and_update(&own, &query, &field, (gw_rect){WIDE - 60, HIGH - 2, 1, 2}, 0);
        fill_and_update(&own, &query, &field, (gw_rect){WIDE - 60, 0, 1, 2}, floor);
        for (int i = 0; i < 6; i++)
            fill_and_update(&own, &query, &field,
                            (gw_rect){1 + below(&own, WIDE - 70), below(&own, HIGH - 3), 3, 3},
                            i % 2 ? 0 : 3 * floor);
        fill_and_update(&own, &query, &field, (gw_rect){300, 20, 3, 3}, 0);
        expect(&own, field->report->expanded < WIDE * HIGH / 8);
        gw_field_free(field);
        gw_map_destroy(own.map);
    }
}

START_TEST(an_update_follows_any_map_of_the_same_size) {
    world own = {.rules = {.strategy = "auto"}};
    const gw_query query = gw_default_query();
    gw_map *first = map_of_kind(&own, &kinds[0]), *small = NULL;
    gw_field *field = NULL;
    expect_ok(gw_build_field(first, &query, &field));
    gw_map_destroy(first);
    expect_ok(gw_map_create(test_engine(), 3, 3, NULL, &small));
    expect_status(gw_update_field(small, &field), GW_BAD_ARGUMENT, "is not of this");
    expect_status(gw_update_field(NULL, &field), GW_BAD_ARGUMENT, "map");
    expect_status(gw_update_field(small, &(gw_field *){NULL}), GW_BAD_ARGUMENT, "field");
    gw_map_destroy(small);
    for (size_t i = 0; i < 2; i++) {
        own.map = map_of_kind(&own, &kinds[i ? COUNT_OF(kinds) - 1 : 0]);
        fill_and_update(&own, &query, &field, (gw_rect){300, 200, 9, 9}, 0);
        gw_map_destroy(own.map);
    }
    gw_field_free(field);
}

Suite *model_updates_suite(void) {
    return make_suite("updates",
                      TESTS(an_update_takes_time_for_what_has_changed,
                            an_update_follows_any_map_of_the_same_size),
                      TESTS(updated_fields_equal_fresh_ones));
}
