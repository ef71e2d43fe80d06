// gridwave info: what a map was read as.
#include "info.h"

#include "report.h"

#include <inttypes.h>
#include <math.h>

enum { POINTS_SHOWN = 8 };

static size_t count_open(const gw_grid *grid) {
    size_t open = 0;
    for (size_t i = 0, count = count_cells(grid); i < count; i++)
        open += grid->weights[i] != 0;
    return open;
}

static json_t *points_to_json(const gw_point *points, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append_json(array, json_pack("[i, i]", points[i].x, points[i].y));
    return array;
}

static json_t *colours_to_json(const gw_grid *grid) {
    json_t *array = json_array();
    for (size_t i = 0; i < grid->colour_count; i++)
        array = append_json(array, json_pack("{s:o, s:f}", "colour",
                                             json_sprintf("#%06" PRIx32, grid->colours[i].rgb),
                                             "share", round(grid->colours[i].share * 1e6) / 1e6));
    return array;
}

static int print_info_json(const gw_grid *grid, size_t regions) {
    return print_json(json_pack(
        "{s:i, s:i, s:I, s:I, s:i, s:[i, i], s:o, s:o, s:o, s:o}", "width", grid->width, "height",
        grid->height, "open", (json_int_t)count_open(grid), "regions", (json_int_t)regions,
        "max_weight", heaviest_weight(grid), "origin", grid->origin.x, grid->origin.y, "starts",
        points_to_json(grid->starts, grid->start_count), "goals",
        points_to_json(grid->goals, grid->goal_count), "openings",
        points_to_json(grid->openings, grid->opening_count), "colours", colours_to_json(grid)));
}

static void list_points(const char *label, const gw_point *points, size_t count) {
    if (count == 0)
        return;
    printf("%-10s", label);
    for (size_t i = 0; i < count && i < POINTS_SHOWN; i++)
        printf(" %d,%d", points[i].x, points[i].y);
    if (count > POINTS_SHOWN)
        printf(" and %zu more", count - POINTS_SHOWN);
    putchar('\n');
}

static void describe_grid(const gw_grid *grid, size_t regions) {
    const size_t open = count_open(grid);
    printf("size       %d x %d\n", grid->width, grid->height);
    printf("open       %zu (%.1f%%)\n", open, 100 * (double)open / (double)count_cells(grid));
    printf("regions    %zu\n", regions);
    printf("max weight %d\n", heaviest_weight(grid));
    if (grid->origin.x || grid->origin.y)
        list_points("cropped at", &grid->origin, 1);
    list_points("start", grid->starts, grid->start_count);
    list_points("goal", grid->goals, grid->goal_count);
    list_points("openings", grid->openings, grid->opening_count);
    for (size_t i = 0; i < grid->colour_count; i++)
        printf("%-10s #%06" PRIx32 " %5.1f%%\n", i ? "" : "colours", grid->colours[i].rgb,
               100.0 * grid->colours[i].share);
}

static int run_info(invocation *asked) {
    TRY(load_grid(asked));
    TRY(open_map(asked, NO_SEARCH));
    gw_query rules = gw_default_query();
    rules.moves = asked->chosen.query.moves;
    rules.agent_size = asked->chosen.query.agent_size;
    size_t regions = 0;
    TRY(check_status(gw_map_count_regions(asked->map, &rules, &regions)));
    if (asked->json)
        return print_info_json(asked->grid, regions);
    describe_grid(asked->grid, regions);
    return EXIT_OK;
}

const command info_command = {
    .name = "info",
    .summary = "show a map's size, regions, dots and colours",
    .usage = "MAP [OPTION]...",
    .about = "Shows what a map is read as. Regions follow --moves and --agent-size.",
    .notes = MAP_NOTES,
    .operands = {"a map"},
    .run = run_info};
