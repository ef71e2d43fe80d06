// The options that the programs share, and the library's structs that they fill.
#ifndef COMMON_SETTINGS_H
#define COMMON_SETTINGS_H

#include "common/options.h"

#include <gridwave/gridwave.h>

enum { MAX_LEGEND_COLOURS = 256 };

// It points into itself and into argv: do not copy one.
typedef struct settings {
    gw_load_options load;
    gw_engine_options engine;
    gw_query query;
    bool has_start;  // --from has set query.start.
    gw_point *goals; // One for each --to.
    size_t goal_count;
    gw_legend_entry legend[MAX_LEGEND_COLOURS];
} settings;

void init_settings(settings *chosen);
void free_settings(settings *chosen);

// Groups for a command_line. One that is marked + has no title, and is listed after another.
option_group image_options(settings *chosen);    // --threshold --weights --legend --invert --crop
option_group engine_options(settings *chosen);   // --device --threads
option_group rule_options(settings *chosen);     // --moves --agent-size
option_group strategy_options(settings *chosen); // + --strategy --reproducible
option_group start_options(settings *chosen);    // + --from
option_group goal_options(settings *chosen);     // + --to
option_group limit_options(settings *chosen);    // + --max-cost
option_group path_options(settings *chosen);     // + --partial --smooth --move-start

// For a command_line's notes: what MAP may be.
#define MAP_NOTES                                                                                  \
    "MAP is an image (PNG, BMP, TGA, GIF, JPEG, PNM), a Moving AI .map, or a\n"                    \
    "generated map KIND:SIZE[:SEED]. KIND is open, scatter, terrain, maze or rooms."

#endif
