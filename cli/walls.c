// gridwave walls: every cell's distance from the nearest wall.
#include "commands.h"
#include "common/numbers.h"
#include "common/output.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>

typedef struct distance_grid {
    const float *distances;
    int32_t width, height;
    double scale; // The length of a cell.
} distance_grid;

// `context` is a distance_grid.
static void print_distances(FILE *stream, const void *context) {
    const distance_grid *grid = context;
    const float *next = grid->distances;
    for (int32_t y = 0; y < grid->height && !ferror(stream); y++)
        for (int32_t x = 0; x < grid->width; x++) {
            print_cost(stream, *next++ * grid->scale);
            fputc(x + 1 < grid->width ? ',' : '\n', stream);
        }
}

static int present_distances(const invocation *asked, const distance_grid *grid) {
    problem why;
    if (asked->output && strcmp(asked->output, "-") == 0) {
        print_distances(stdout, grid);
        return flush_output();
    }
    if (asked->output && !save_text(asked->output, print_distances, grid, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    size_t best = 0;
    for (size_t i = 0, count = count_cells(asked->grid); i < count; i++)
        best = grid->distances[i] > grid->distances[best] ? i : best;
    const double farthest = grid->distances[best] * grid->scale;
    const gw_point cell = {(int32_t)best % grid->width, (int32_t)best / grid->width};
    if (asked->json)
        return print_json(json_pack("{s:i, s:i, s:o, s:o}", "width", grid->width, "height",
                                    grid->height, "farthest", point_to_json(&asked->frame, cell),
                                    "distance", cost_to_json(farthest)));
    if (isinf(farthest))
        puts("the map has no walls");
    else
        printf("%s is the farthest from any wall, at %.6f\n",
               write_point(&asked->frame, cell, ',').text, farthest);
    return EXIT_OK;
}

static int run_walls(invocation *asked) {
    if (!asked->output || strcmp(asked->output, "-") != 0)
        TRY(check_output(asked, (const char *[]){".csv", NULL}));
    else if (asked->json)
        return fail(EXIT_BAD_INPUT, "--json and -o - both want standard output");
    TRY(load_grid(asked));
    TRY(open_map(asked, NO_SEARCH));
    const gw_grid *grid = asked->grid;
    float *distances = calloc(count_cells(grid), sizeof *distances);
    if (!distances)
        return fail(EXIT_NO_RESOURCES, "out of memory for the distances");
    const gw_rect whole = {0, 0, grid->width, grid->height};
    const distance_grid table = {distances, grid->width, grid->height,
                                 asked->frame.in_metres ? grid->frame.resolution : 1};
    int code =
        check_status(gw_map_wall_distances(asked->map, &asked->chosen.query, whole, distances));
    if (code == EXIT_OK)
        code = present_distances(asked, &table);
    free(distances);
    return code;
}

const command walls_command = {
    .name = "walls",
    .summary = "find every cell's distance from the nearest wall",
    .usage = "MAP [-o FILE.csv] [OPTION]...",
    .about = "Finds the distance from each cell's centre to the nearest wall's square or hex.",
    .notes =
        MAP_NOTES "\n\nThe CSV has a line for each row of the map. The map's border is no wall.",
    .operands = {"a map"},
    .options = (const option_spec[]){{"output", 'o', "FILE", "write a .csv; - prints it"}, {0}},
    .run = run_walls};
