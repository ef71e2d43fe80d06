// The calls that `compare` times. features.gd and the C# suite's Features.cs make the same ones.
#include <gridwave/gridwave.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 9, ROUND_US = 1500, LARGE = 1024, MOST_UNITS = 20000, STEPS = 8 };

static gw_map *map;
static int32_t side, turn;
static size_t units;
static gw_query plain, round_unit, any_angle;
static gw_field *field;
static gw_crowd *crowd;
static gw_point cells[MOST_UNITS], goals[MOST_UNITS], seen[MOST_UNITS];
static gw_vector points[MOST_UNITS], headings[MOST_UNITS];
static float heights[LARGE * LARGE], floats[STEPS * LARGE * LARGE];

static void check(gw_status status) {
    if (status == GW_OK)
        return;
    (void)fprintf(stderr, "%s\n", gw_error_message());
    abort();
}

static double now_us(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

// The least processor time of some rounds, each of which is long enough to time.
static void time_call(const char *name, void (*call)(void)) {
    double best = INFINITY;
    for (int calls = 1, round = 0; round < ROUNDS;) {
        const double began = now_us();
        for (int i = 0; i < calls; i++, turn++)
            call();
        const double took = now_us() - began;
        best = took >= ROUND_US && took / calls < best ? took / calls : best;
        round += took >= ROUND_US;
        calls *= took >= ROUND_US ? 1 : 2;
    }
    (void)printf("%d,%s,%.2f\n", side, name, best);
}

static void find_path(gw_query query, int32_t reach) {
    gw_path *path = NULL;
    query.goal = (gw_point){reach, reach};
    check(gw_find_path(map, &query, &path));
    gw_path_free(path);
}

static void round_path(void) {
    find_path(round_unit, side - 1);
}

static void any_angle_path(void) {
    find_path(any_angle, side - 1);
}

static void any_angle_field(void) {
    check(gw_build_field(map, &any_angle, &field));
}

static void wall_distance(void) {
    check(gw_map_wall_distances(map, &plain, (gw_rect){3, 3, 1, 1}, floats));
}

static void wall_distances(void) {
    check(gw_map_wall_distances(map, &plain, (gw_rect){0, 0, side, side}, floats));
}

static void heading(void) {
    check(gw_field_headings(field, points + 9, 1, headings));
}

static void all_headings(void) {
    check(gw_field_headings(field, points, units, headings));
}

static void edit(void) {
    check(gw_map_fill(map, (gw_rect){side - 4, side - 4, 1, 1}, (uint8_t)(turn % 3)));
}

static void update(void) {
    edit();
    check(gw_update_field(map, &field));
}

static void update_as_job(void) {
    gw_job *job = NULL;
    edit();
    check(gw_submit_update(map, &field, &job));
    check(gw_job_take_field(job, &field));
    gw_job_free(job);
}

static void make_crowd(void) {
    gw_crowd_destroy(crowd);
    check(gw_crowd_create(map, NULL, NULL, &crowd));
    check(gw_crowd_add(crowd, cells, goals, units, NULL));
}

static void read_crowd(void) {
    memcpy(seen, gw_crowd_units(crowd)->cells, units * sizeof *seen);
}

static void run_crowd(void) {
    make_crowd();
    for (int step = 0; step < STEPS; step++) {
        check(gw_crowd_step(crowd));
        read_crowd();
    }
}

static void load_ground(void) {
    gw_ground ground = gw_default_ground();
    ground.cell_width = 30 + turn % 2;
    ground.heights = heights;
    check(gw_ground_steps(&ground, side, side, floats));
    check(gw_map_edit_steps(map, (gw_rect){0, 0, side, side}, floats));
    find_path(plain, 5);
}

static void set_step_cost(void) {
    const float costs[STEPS] = {30, 30, (float)(30 + turn % 2), 30, 30, 30, 30, 30};
    check(gw_map_edit_steps(map, (gw_rect){2, 2, 1, 1}, costs));
    find_path(plain, 5);
}

// Walls with gaps, on ground of three weights. Units stand on every other cell from the top.
static void make_map(gw_engine *engine) {
    static uint8_t weights[LARGE * LARGE];
    for (int32_t i = 0; i < side * side; i++) {
        const int32_t x = i % side, y = i / side;
        weights[i] = (uint8_t)(x % 16 == 8 && y % 8 > 2 ? 0 : 1 + (x / 8 + y / 8) % 3);
        heights[i] = (float)(x % 7 + y % 5);
    }
    for (int32_t i = 0; i < (int32_t)units; i++) {
        cells[i] = (gw_point){(2 * i + 1) % side, 2 * i / side};
        goals[i] = (gw_point){side - 1, side - 1};
        points[i] = (gw_vector){(float)cells[i].x + 0.25F, (float)cells[i].y};
    }
    check(gw_map_create(engine, side, side, weights, &map));
}

int main(void) {
    gw_engine *engine = NULL;
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    check(gw_engine_create(&options, &engine));
    plain = gw_default_query();
    plain.flags = GW_REPRODUCIBLE;
    round_unit = any_angle = plain;
    round_unit.radius = 0.9;
    any_angle.flags |= GW_ANY_ANGLE;
    for (side = 32; side <= LARGE; side *= 32) {
        units = side == LARGE ? MOST_UNITS : 50;
        make_map(engine);
        check(gw_map_prepare(map, &round_unit, NULL));
        check(gw_map_prepare(map, &any_angle, NULL));
        time_call("a round unit's path", round_path);
        time_call("an any-angle path", any_angle_path);
        time_call("an any-angle field", any_angle_field);
        time_call("one wall distance", wall_distance);
        time_call("all wall distances", wall_distances);
        time_call("one heading", heading);
        time_call("all units' headings", all_headings);
        check(gw_build_field(map, &plain, &field));
        time_call("an edit and an update", update);
        time_call("the same as a job", update_as_job);
        time_call("making a crowd", make_crowd);
        time_call("reading its units", read_crowd);
        time_call("making it and eight steps", run_crowd);
        time_call("ground and a short path", load_ground);
        time_call("a step cost and a short path", set_step_cost);
        gw_map_destroy(map);
    }
    gw_crowd_destroy(crowd);
    gw_field_free(field);
    gw_engine_destroy(engine);
    return 0;
}
