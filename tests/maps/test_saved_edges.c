// Version 2 of our PNG.
#include "fixtures.h"

#include "maps/codec.h"

static const gw_edge edges[] = {{{1, 1}, {2, 2}, GW_EDGE_LINK, 0.1F},
                                {{1, 1}, {2, 1}, GW_EDGE_THIN_WALL, 0},
                                {{2, 2}, {1, 2}, GW_EDGE_BLOCKED_STEP, 0}};

// It has walls from 1,1 to 3,3, for GW_LOAD_CROP.
static void save_map(const char *file, size_t edge_count, gw_status expected) {
    static const uint8_t weights[] = {1, 1, 1, 1, 1, 1, 5, 0, 1, 0, 1, 1, 1, 1, 1, 0};
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    OK(gw_engine_create(
        &(gw_engine_options){.size = sizeof(gw_engine_options), .device = GW_DEVICE_CPU}, &engine));
    OK(gw_map_create(engine, 4, 4, weights, &map));
    OK(gw_map_add_edges(map, edges, edge_count));
    ck_assert_int_eq(gw_map_save(map, file), expected);
    gw_map_destroy(map);
    if (expected == GW_OK) {
        gw_edge read[COUNT(edges)] = {0};
        size_t count = 0;
        OK(gw_map_load(engine, file, NULL, &map));
        OK(gw_map_read_edges(map, read, COUNT(read), &count));
        ck_assert_uint_eq(count, edge_count);
        for (size_t i = 0; i < edge_count; i++) {
            expect_point(read[i].from, edges[i].from.x, edges[i].from.y);
            expect_point(read[i].to, edges[i].to.x, edges[i].to.y);
            ck_assert(read[i].kind == edges[i].kind && read[i].cost == edges[i].cost);
        }
        gw_map_destroy(map);
    }
    gw_engine_destroy(engine);
}

static char *find(bytes file, const char *words) {
    for (size_t at = 0; at + strlen(words) <= file.size; at++)
        if (memcmp(file.at + at, words, strlen(words)) == 0)
            return (char *)file.at + at;
    return NULL;
}

START_TEST(only_a_png_keeps_edges) {
    save_map("edges.png", COUNT(edges), GW_OK);
    ck_assert(find(read_file("edges.png"), "max-weight=9\nversion=2\nsize=4,4\nlink=1,1,2,2,0.1\n"
                                           "thin-wall=1,1,2,1\nblocked-step=2,2,1,2"));
    save_map("edges.csv", 1, GW_UNSUPPORTED);
    save_map("edges.map", 1, GW_UNSUPPORTED);
}
END_TEST

START_TEST(a_map_without_edges_is_version_1) {
    save_map("plain.png", 0, GW_OK);
    static const char chunk[] = "\0\0\0\x15tEXtGridwave\0max-weight=9";
    ck_assert_mem_eq(read_file("plain.png").at + 33, chunk, sizeof chunk - 1);
}
END_TEST

START_TEST(cropping_moves_the_edges) {
    save_map("edges.png", COUNT(edges), GW_OK);
    gw_grid *grid = load("edges.png", OPTIONS(.flags = GW_LOAD_CROP));
    expect_point(grid->edges[0].from, 0, 0);
    expect_point(grid->edges[0].to, 1, 1);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *before, *after, *phrase;
} changes[] = {{"version=2", "version=4", "needs a later Gridwave"},
               {"size=4,4", "size=8,8", "the image is now 4x4"},
               {"link=1,1,2,2", "link=1,1,2,7", "outside the 4x4 map"},
               {"link=1,1,2,2", "link=1,1,2,x", "is no link"},
               {"thin-wall=1,1", "thin-wall=0,1", "touch"},
               {"thin-wall", "thin-well", "is unknown"},
               {"size=4,4\nlink=1,1,2,2,0.1", "weights=real\n\n\n\n\n\n\n\n\n\n\n\n\n",
                "real weights are missing"}};

START_TEST(wrong_text_is_refused) {
    save_map("edges.png", COUNT(edges), GW_OK);
    const bytes file = read_file("edges.png");
    memcpy(find(file, changes[_i].before), changes[_i].after, strlen(changes[_i].before));
    expect_refusal(file, GW_BAD_FILE, "a checksum fails");
    uint8_t *type = (uint8_t *)find(file, "tEXt");
    const size_t length = 4 + (size_t)type[-1];
    const uint32_t checksum = gwi_png_checksum(type, length);
    for (size_t i = 0; i < 4; i++)
        type[length + i] = (uint8_t)(checksum >> (24 - 8 * i));
    expect_refusal(file, GW_BAD_FILE, changes[_i].phrase);
}
END_TEST

START_TEST(no_flipped_bit_of_the_text_changes_the_weights_silently) {
    save_map("plain.png", 0, GW_OK);
    const bytes file = read_file("plain.png");
    char *type = find(file, "tEXt");
    for (int bit = 0; bit < 8 * (4 + type[-1] + 4); bit++) {
        type[bit / 8] = (char)(type[bit / 8] ^ 1 << bit % 8);
        expect_refusal(file, GW_BAD_FILE, "a checksum fails");
        type[bit / 8] = (char)(type[bit / 8] ^ 1 << bit % 8);
    }
}
END_TEST

void add_saved_edge_tests(TCase *tests) {
    tcase_add_test(tests, only_a_png_keeps_edges);
    tcase_add_test(tests, a_map_without_edges_is_version_1);
    tcase_add_test(tests, cropping_moves_the_edges);
    tcase_add_loop_test(tests, wrong_text_is_refused, 0, COUNT(changes));
    tcase_add_test(tests, no_flipped_bit_of_the_text_changes_the_weights_silently);
}
