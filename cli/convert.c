// gridwave convert: a map, saved in a form that reopens exactly.
#include "commands.h"
#include "report.h"

static int run_convert(invocation *asked) {
    if (!asked->output)
        return fail(EXIT_BAD_INPUT, "convert needs -o FILE.png, -o FILE.csv or -o FILE.map");
    TRY(check_output(asked, (const char *[]){".csv", ".png", ".map", NULL}));
    TRY(load_grid(asked));
    TRY(open_map(asked, NO_SEARCH));
    const gw_query *query = &asked->chosen.query;
    if (query->cost_count || query->occupied_count)
        say("warning: --costs and --avoid belong to a query, and are not saved with the map");
    TRY(check_status(gw_map_save(asked->map, asked->output)));
    const gw_grid *grid = asked->grid;
    if (asked->json)
        return print_json(json_pack("{s:i, s:i}", "width", grid->width, "height", grid->height));
    return EXIT_OK;
}

const command convert_command = {
    .name = "convert",
    .summary = "save a map as a .png, a .csv or a Moving AI .map",
    .usage = "MAP -o FILE.png | FILE.csv | FILE.map [OPTION]...",
    .about = "Saves a map's weights and edges. The file reopens as the same map, with no option.",
    .notes = MAP_NOTES "\n\nOnly a .png holds links, blocked steps, thin walls and step costs, and "
                       "a .map\nholds no weight but 1. No form keeps the dots.",
    .operands = {"a map"},
    .options =
        (const option_spec[]){{"output", 'o', "FILE", "the .png, .csv or .map to write"}, {0}},
    .run = run_convert};
