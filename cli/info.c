// gridwave info: what a map was read as.
#include "commands.h"
#include "common/palette.h"
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { POINTS_SHOWN = 8 };

typedef struct map_counts {
    size_t open, regions;
    bool has_steps;
    size_t edges[GW_EDGE_THIN_WALL + 1];
} map_counts;

static size_t count_open(const gw_grid *grid, const gw_query *query) {
    float weights[UINT8_MAX + 1];
    weigh_bytes(query, weights);
    size_t open = 0;
    for (size_t i = 0, count = count_cells(grid); i < count; i++)
        open += weights[grid->weights[i]] != 0;
    return open;
}

static json_t *points_to_json(const coordinates *frame, const gw_point *points, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append_json(array, point_to_json(frame, points[i]));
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

// A float is given as the short decimal that it was read from.
static json_t *weight_to_json(const gw_grid *grid, double weight) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", weight);
    return grid->real_weights ? json_real(strtod(digits, NULL)) : json_integer((json_int_t)weight);
}

static int print_info_json(const gw_grid *grid, const coordinates *frame,
                           const map_counts *counts) {
    return print_json(json_pack(
        "{s:i, s:i, s:I, s:I, s:o, s:[i, i], s:o, s:o, s:o, s:o, s:b, s:I, s:I, s:I, s:b, s:o}",
        "width", grid->width, "height", grid->height, "open", (json_int_t)counts->open, "regions",
        (json_int_t)counts->regions, "max_weight", weight_to_json(grid, heaviest_weight(grid)),
        "origin", grid->origin.x, grid->origin.y, "starts",
        points_to_json(frame, grid->starts, grid->start_count), "goals",
        points_to_json(frame, grid->goals, grid->goal_count), "openings",
        points_to_json(frame, grid->openings, grid->opening_count), "colours",
        colours_to_json(grid), "real", grid->real_weights != NULL, "links",
        (json_int_t)counts->edges[GW_EDGE_LINK], "blocked_steps",
        (json_int_t)counts->edges[GW_EDGE_BLOCKED_STEP], "thin_walls",
        (json_int_t)counts->edges[GW_EDGE_THIN_WALL], "step_costs", counts->has_steps, "resolution",
        grid->frame.resolution > 0 ? json_real(grid->frame.resolution) : json_null()));
}

static void list_points(const char *label, const coordinates *frame, const gw_point *points,
                        size_t count) {
    if (count == 0)
        return;
    printf("%-10s", label);
    for (size_t i = 0; i < count && i < POINTS_SHOWN; i++)
        printf(" %s", write_point(frame, points[i], ',').text);
    if (count > POINTS_SHOWN)
        printf(" and %zu more", count - POINTS_SHOWN);
    putchar('\n');
}

static void describe_grid(const gw_grid *grid, const coordinates *frame, const map_counts *counts) {
    const size_t open = counts->open;
    const size_t *edges = counts->edges;
    printf("size       %d x %d\n", grid->width, grid->height);
    printf("open       %zu (%.1f%%)\n", open, 100 * (double)open / (double)count_cells(grid));
    printf("regions    %zu\n", counts->regions);
    printf("max weight %.7g%s\n", heaviest_weight(grid),
           grid->real_weights ? " (real weights)" : "");
    if (edges[GW_EDGE_LINK] || edges[GW_EDGE_BLOCKED_STEP] || edges[GW_EDGE_THIN_WALL])
        printf("edges      %zu link%s, %zu blocked step%s, %zu thin wall%s\n", edges[GW_EDGE_LINK],
               plural(edges[GW_EDGE_LINK]), edges[GW_EDGE_BLOCKED_STEP],
               plural(edges[GW_EDGE_BLOCKED_STEP]), edges[GW_EDGE_THIN_WALL],
               plural(edges[GW_EDGE_THIN_WALL]));
    if (counts->has_steps)
        puts("steps      each has a cost of its own");
    if (grid->frame.resolution > 0)
        printf("frame      %g m a cell, from %.10g,%.10g at the bottom left, yaw %g\n",
               grid->frame.resolution, grid->frame.x, grid->frame.y, grid->frame.yaw);
    if (grid->origin.x || grid->origin.y)
        list_points("cropped at", frame, &grid->origin, 1);
    list_points("start", frame, grid->starts, grid->start_count);
    list_points("goal", frame, grid->goals, grid->goal_count);
    list_points("openings", frame, grid->openings, grid->opening_count);
    for (size_t i = 0; i < grid->colour_count; i++)
        printf("%-10s #%06" PRIx32 " %5.1f%%\n", i ? "" : "colours", grid->colours[i].rgb,
               100.0 * grid->colours[i].share);
}

static int run_info(invocation *asked) {
    TRY(load_grid(asked));
    TRY(open_map(asked, NO_SEARCH));
    const gw_query *query = &asked->chosen.query;
    map_counts counts = {.open = count_open(asked->grid, query),
                         .has_steps = gw_map_has_steps(asked->map)};
    gw_query rules = *query;
    rules.strategy = NULL;
    TRY(check_status(gw_map_count_regions(asked->map, &rules, &counts.regions)));
    gw_edge *edges = NULL;
    size_t edge_count = 0;
    const int code = read_edges(asked, &edges, &edge_count);
    for (size_t i = 0; code == EXIT_OK && i < edge_count; i++)
        counts.edges[edges[i].kind]++;
    free(edges);
    TRY(code);
    if (asked->json)
        return print_info_json(asked->grid, &asked->frame, &counts);
    describe_grid(asked->grid, &asked->frame, &counts);
    return EXIT_OK;
}

const command info_command = {
    .name = "info",
    .summary = "show a map's size, regions, dots and colours",
    .usage = "MAP [OPTION]...",
    .about = "Shows what a map is read as. Regions follow the options for movement.",
    .notes = MAP_NOTES,
    .operands = {"a map"},
    .run = run_info};
