// The host's allocator refuses each block in turn. This needs no emulator, so it is linked with the
// real library too.
#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

START_TEST(making_an_engine_survives_each_refusal) {
    ck_assert_uint_gt(sweep_engine_creation(&host_fault), 0);
}

START_TEST(every_use_survives_each_refusal) {
    ck_assert_uint_gt(sweep_uses(_i, &host_fault), 0);
}

// Generates a map, saves it and loads it again.
static gw_status round_trip(gw_engine *engine, const char *source, const char *file) {
    gw_map *map;
    gw_status status = gw_map_load(engine, source, NULL, &map);
    if (status != GW_OK) {
        ck_assert_ptr_null(map);
        return status;
    }
    status = gw_map_save(map, file);
    gw_map_destroy(map);
    if (status != GW_OK)
        return status;
    status = gw_map_load(engine, file, NULL, &map);
    ck_assert(status == GW_OK ? gw_map_width(map) == 20 : !map);
    gw_map_destroy(map);
    return status;
}

static void sweep_round_trip(gw_engine *engine, const char *source, const char *file) {
    uint64_t skipped = 0;
    for (bool struck = true; struck; skipped++) {
        host_fault.arm(skipped);
        const gw_status status = round_trip(engine, source, file);
        struck = host_fault.disarm();
        expect_no_fault_at(file, source, skipped, out_of_memory_fault(status, struck));
    }
    ck_assert_uint_gt(skipped, 1);
    ck_assert_int_eq(remove(file), 0);
}

START_TEST(making_saving_and_loading_maps_survive_each_refusal) {
    const size_t bytes_before = counted_host_bytes();
    const gw_engine_options options = counted_engine_options();
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    char folder[] = "host-faults-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    char picture[64], text[64];
    (void)snprintf(picture, sizeof picture, "%s/saved.png", folder);
    (void)snprintf(text, sizeof text, "%s/saved.map", folder);
    sweep_round_trip(engine, "terrain:20", picture);
    sweep_round_trip(engine, "maze:20", text);
    ck_assert_msg(rmdir(folder) == 0, "a failed save left a file behind");
    gw_engine_destroy(engine);
    ck_assert_uint_eq(counted_host_bytes(), bytes_before);
}

// The first cell can only be left by a one-way step, and the second is cut off from the third. A
// link leads to a fourth, which is alone among walls.
static gw_status ask_among_edges(gw_map *map) {
    static const gw_edge edges[] = {{{1, 0}, {0, 0}, GW_EDGE_BLOCKED_STEP, 0},
                                    {{1, 0}, {2, 0}, GW_EDGE_THIN_WALL, 0},
                                    {{1, 0}, {200, 200}, GW_EDGE_LINK, 5}};
    gw_query query = gw_default_query();
    size_t regions = 0;
    gw_path *path = NULL;
    gw_status status = gw_map_add_edges(map, edges, COUNT_OF(edges));
    if (status == GW_OK)
        status = gw_map_count_regions(map, &query, &regions);
    ck_assert(status != GW_OK || regions == 4);
    // These rules have no layer, so the short path gets an excerpt.
    query.flags = GW_MEAN_STEP;
    query.start.x = 100;
    query.goal.x = 103;
    if (status == GW_OK)
        status = gw_find_path(map, &query, &path);
    ck_assert(status != GW_OK || path->cost == 3);
    gw_path_free(path);
    return status;
}

START_TEST(a_layer_with_edges_is_right_after_each_refusal) {
    const size_t bytes_before = counted_host_bytes();
    gw_engine_options options = counted_engine_options();
    options.device = GW_DEVICE_CPU;
    bool struck = true;
    for (uint64_t skipped = 0; struck; skipped++) {
        gw_engine *engine;
        gw_map *map;
        expect_ok(gw_engine_create(&options, &engine));
        expect_ok(gw_map_create(engine, 256, 256, NULL, &map));
        expect_ok(gw_map_fill(map, (gw_rect){0, 1, 256, 255}, 0));
        expect_ok(gw_map_fill(map, (gw_rect){200, 200, 1, 1}, 1));
        host_fault.arm(skipped);
        const gw_status status = ask_among_edges(map);
        struck = host_fault.disarm();
        expect_no_fault_at("auto", "edges", skipped, out_of_memory_fault(status, struck));
        expect_ok(ask_among_edges(map));
        gw_map_destroy(map);
        gw_engine_destroy(engine);
    }
    ck_assert_uint_eq(counted_host_bytes(), bytes_before);
}

static Suite *host_faults_suite(void) {
    return make_suite("host-faults",
                      TESTS(making_an_engine_survives_each_refusal,
                            a_layer_with_edges_is_right_after_each_refusal,
                            making_saving_and_loading_maps_survive_each_refusal),
                      TESTS(every_use_survives_each_refusal));
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {host_faults_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
