// gridwave convert: a map, saved in a form that reopens exactly.
#include "convert.h"

#include "report.h"

static int run_convert(invocation *asked) {
    if (!asked->output)
        return fail(EXIT_BAD_INPUT, "convert needs -o FILE.png or -o FILE.map");
    TRY(check_output(asked, ".png", ".map"));
    TRY(load_grid(asked));
    const gw_grid *grid = asked->grid;
    TRY(check_status(
        gw_save_weights(NULL, asked->output, grid->width, grid->height, grid->weights)));
    if (asked->json)
        return print_json(json_pack("{s:i, s:i}", "width", grid->width, "height", grid->height));
    return EXIT_OK;
}

const command convert_command = {
    .name = "convert",
    .summary = "save a map as a .png or a Moving AI .map",
    .usage = "MAP -o FILE.png | FILE.map [OPTION]...",
    .about = "Saves a map's weights. The file reopens as the same map, with no option.",
    .notes = MAP_NOTES "\n\nA .map cannot hold weights above 1. Neither form keeps the dots.",
    .operands = {"a map"},
    .options = (const option_spec[]){{"output", 'o', "FILE", "the .png or .map to write"}, {0}},
    .run = run_convert};
