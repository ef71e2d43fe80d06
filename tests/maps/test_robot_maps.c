// The YAML of robot maps as its writers lay it out, and frames in metres.
#include "fixtures.h"

#define REST "resolution: 0.5\noccupied_thresh: 0.6\nfree_thresh: 0.2\n"
#define ORIGIN "origin: [-1, 2, 0]\n"
#define WHOLE "image: a b.pgm\n" REST ORIGIN

// Its greys are free, at free_thresh, just past it, at occupied_thresh, and occupied.
static void write_robot(const char *yaml) {
    static const char *const images[] = {"a b.pgm", "it's #1.pgm"};
    for (int i = 0; i < COUNT(images); i++)
        write_file(images[i], text("P2 5 1 255 254 204 203 102 0"));
    write_file("robot.yaml", text(yaml));
}

static const char *const same_maps[] = {
    WHOLE,
    "\xEF\xBB\xBF%YAML 1.2\r\n---\r\n# A comment: [\r\n" WHOLE
    "negate: no # So it's not.\n...\nimage: x",
    "image: 'it''s #1.pgm'\n" REST "origin:\n- -1.0\n- 2\n- .nan\nnegate: Off\n",
    "origin:\n  - -1\n  - \"2\"\n  - 0\nimage: a\n  b.pgm\n" REST,
    "image: >-\n  a b.pgm\n" REST "origin: &at [-1,\n2e0, -nan]\nmode: !!str Trinary\n",
    "{\"image\": \"a\\x20\\u0062.pgm\", \"resolution\": 0.5, \"origin\": [-1, 2, 0],\n \"notes\": "
    "{\"a\": [1, \"}\"]},\n \"free_thresh\": 0.2, \"occupied_thresh\": 0.6}",
    "robot:\n  image: other.png\n  negate: 1\nnote: |\n  Ann's map, [draft\n" WHOLE};

START_TEST(every_layout_gives_the_same_map) {
    write_robot(same_maps[_i]);
    gw_grid *grid = load("robot.yaml", NULL);
    expect_cells(grid, "..###");
    expect_warning(grid, NULL);
    const gw_frame frame = grid->frame;
    ck_assert(frame.resolution == 0.5 && frame.x == -1 && frame.y == 2 && frame.yaw == 0);
    gw_grid_free(grid);
}
END_TEST

static const char *const negations[] = {WHOLE "negate: yes", WHOLE "negate: ON", WHOLE "negate: 2"};

START_TEST(a_map_is_negated) {
    write_robot(negations[_i]);
    gw_grid *grid = load("robot.yaml", NULL);
    expect_cells(grid, "####.");
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *yaml, *phrase;
} refusals[] = {{WHOLE "negate: maybe", "line 6: negate must be"},
                {WHOLE "resolution: 1", "line 6: resolution is given twice"},
                {WHOLE "  negate: 1", "line 5: origin must be"},
                {WHOLE "negate 1", "line 6: this is not YAML"},
                {"image: a b.pgm\n" REST "origin: [nan, 2, 0]", "origin must be"},
                {"image: robot.yaml\n" REST ORIGIN, "its image: robot.yaml"}};

START_TEST(a_doubtful_map_is_refused) {
    write_robot(refusals[_i].yaml);
    gw_grid *grid = NULL;
    expect_failure(gw_grid_load(NULL, "robot.yaml", NULL, &grid), GW_BAD_FILE, refusals[_i].phrase);
}
END_TEST

START_TEST(cropping_keeps_cells_where_they_lie) {
    gw_grid *grid = decode(
        text("ncols 3\nnrows 3\nxllcenter 101\nyllcenter 201\ncellsize 2\n1 0 1 1 1 1 1 1 1"),
        OPTIONS(.flags = GW_LOAD_CROP));
    double metres[2];
    gw_point cell = {0, 0};
    OK(gw_frame_to_metres(&grid->frame, &cell, 1, metres));
    ck_assert(metres[0] == 103 && metres[1] == 205);
    OK(gw_frame_to_cells(&grid->frame, (double[]){104, 203}, 1, &cell));
    expect_point(cell, 1, 1);
    gw_grid_free(grid);
}
END_TEST

void add_robot_map_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_layout_gives_the_same_map, 0, COUNT(same_maps));
    tcase_add_loop_test(tests, a_map_is_negated, 0, COUNT(negations));
    tcase_add_loop_test(tests, a_doubtful_map_is_refused, 0, COUNT(refusals));
    tcase_add_test(tests, cropping_keeps_cells_where_they_lie);
}
