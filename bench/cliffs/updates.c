#include "bench/cliffs/updates.h"

#include "bench/timing.h"
#include "bench/verifier.h"
#include "common/progress.h"

#include <math.h>
#include <string.h>

enum { SIDE = 3, USUAL_EDITS = 400 };

typedef struct series {
    const task *job;
    row *line;
    gw_query query;
    gw_map *map;
    gw_field *field, *fresh;
    samples updates, builds;
} series;

static void write_weights(series *own, gw_rect rect, const float *weights, size_t stride) {
    uint8_t bytes[SIDE * SIDE];
    if (own->job->on->plain.real) {
        succeeded(own->line, gw_map_edit_real(own->map, rect, weights, stride));
        return;
    }
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            bytes[y * SIDE + x] =
                (uint8_t)fminf(weights[(size_t)y * stride + (size_t)x], UINT8_MAX);
    succeeded(own->line, gw_map_edit(own->map, rect, bytes, SIDE));
}

static bool same_arrays(const void *a, const void *b, size_t bytes) {
    return a && b ? memcmp(a, b, bytes) == 0 : a == b;
}

static void update_and_compare(series *own, gw_point edited) {
    const double began = now_ms();
    succeeded(own->line, gw_update_field(own->map, &own->field));
    const double updated = now_ms();
    succeeded(own->line, gw_build_field(own->map, &own->query, &own->fresh));
    add_sample(&own->builds, now_ms() - updated);
    add_sample(&own->updates, updated - began);
    if (!is_ok(own->line))
        return;
    const gw_field *a = own->field, *b = own->fresh;
    const size_t cells = (size_t)a->width * (size_t)a->height;
    if (!same_arrays(a->float_costs, b->float_costs, cells * sizeof(float)) ||
        !same_arrays(a->directions, b->directions, cells) ||
        !same_arrays(a->nearest, b->nearest, cells * sizeof(uint32_t)))
        add_mismatch(own->line, (gw_pair){edited, own->query.goal},
                     "after an edit at the start, the field is not a fresh one's equal");
}

// A square with a wall in its middle is opened. Any other is walled up, or has its weights doubled.
static void edit_and_take_back(series *own, bool walls) {
    ground *on = own->job->on;
    const int width = on->plain.width, height = on->plain.height;
    const gw_point drawn = draw_cell(on);
    const gw_rect rect = {drawn.x, drawn.y, (int)fmin(SIDE, width - drawn.x),
                          (int)fmin(SIDE, height - drawn.y)};
    const float *old = on->plain.weights + (ptrdiff_t)rect.y * width + rect.x;
    const bool opens = old[rect.height / 2 * width + rect.width / 2] == 0;
    const float floor = on->plain.weights[index_of(&on->rules, own->query.goal)];
    float weights[SIDE * SIDE] = {0};
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            weights[y * SIDE + x] = opens ? floor : walls ? 0 : 2 * old[y * width + x];
    write_weights(own, rect, weights, SIDE);
    update_and_compare(own, drawn);
    write_weights(own, rect, old, (size_t)width);
    update_and_compare(own, drawn);
}

static void sum_up(series *own) {
    row *line = own->line, builds = *line;
    const double mean_ms = own->updates.total_ms / (double)own->updates.count;
    summarise(&own->builds, &builds);
    summarise(&own->updates, line);
    line->over_plain = mean_ms / builds.median_ms;
    set_text(line->note, "over a build of %.3g ms: mean 1/%.0f, worst %.2f", builds.median_ms,
             1 / line->over_plain, line->highest_ms / builds.median_ms);
}

void time_updates(const task *job, row *line) {
    series own = {job, line, .query = job->on->query};
    line->mismatches = 0;
    own.query.flags |= GW_FLOAT_COSTS | (own.query.goal_count ? GW_NEAREST_GOALS : 0);
    if (succeeded(line, create_map(job->on, job->engine, &own.map)) &&
        succeeded(line, gw_build_field(own.map, &own.query, &own.field)))
        edit_and_take_back(&own, true);
    // Some fields' first update is a build, which keeps more for the later ones.
    line->first_ms = own.updates.count ? own.updates.ms[0] : (double)NAN;
    own.updates.total_ms = 0;
    own.updates.count = 0;
    const size_t edits = job->run->asked->runs ? job->run->asked->runs : USUAL_EDITS;
    for (size_t i = 0; 2 * i < edits && is_ok(line); i++)
        edit_and_take_back(&own, i % 3 != 2);
    if (is_ok(line))
        check_ground_field(job->on, line, own.field->float_costs, own.field->directions,
                           job->run->info.threads);
    sum_up(&own);
    gw_field_free(own.field);
    gw_field_free(own.fresh);
    gw_map_destroy(own.map);
}
