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
    expect(own, !field->cell_count ||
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

Suite *model_updates_suite(void) {
    return make_suite("updates", NULL, TESTS(updated_fields_equal_fresh_ones));
}
