// The options that the programs share, and the library's structs that they fill.
#ifndef COMMON_SETTINGS_H
#define COMMON_SETTINGS_H

#include "common/options.h"
#include "common/values.h"

// An option that names a cell, or a file of edges or step costs. Those are read once the map is
// known.
typedef enum place_kind {
    PLACE_START,
    PLACE_GOAL,
    PLACE_OCCUPIED,
    PLACE_STOP,
    PLACE_EDGES,
    PLACE_STEP_COSTS
} place_kind;

typedef struct typed_place {
    place_kind kind;
    const char *option, *text;
    gw_edge_kind edge_kind;
    double goal_cost;
} typed_place;

// It points into itself and into argv: do not copy one.
typedef struct settings {
    gw_load_options load;
    gw_engine_options engine;
    gw_query query;
    legend *legend;
    gw_cost costs[MAX_COSTS];
    bool in_metres, has_goal_costs;
    bool has_start;   // --from was given.
    gw_ground ground; // What the options say of it. The map gives the rest.
    typed_place *places;
    size_t place_count;

    // read_places() fills these in, and points the query at those that it needs.
    gw_point *goals; // One for each --to: the top left cell, if that is a rectangle.
    gw_rect *areas;
    double *goal_costs;
    size_t goal_count;
    gw_point *occupied, *stops;
    gw_edge *edges;
    size_t edge_count, edge_capacity;
    float *step_costs; // Null, or those of the whole map.
} settings;

void init_settings(settings *chosen);
void free_settings(settings *chosen);

// Groups for a command_line. One that is marked + has no title, and is listed after another.
option_group image_options(settings *chosen);    // --threshold --weights --legend and the like
option_group engine_options(settings *chosen);   // --device --threads
option_group rule_options(settings *chosen);     // --moves --agent-size
option_group model_options(settings *chosen);    // + --costs --wrap --links --avoid and the like
option_group strategy_options(settings *chosen); // + --strategy --reproducible
option_group start_options(settings *chosen);    // + --from
option_group goal_options(settings *chosen);     // + --to
option_group limit_options(settings *chosen);    // + --max-cost --within --walk-out
option_group path_options(settings *chosen);     // + --partial --smooth --move-start
option_group field_options(settings *chosen);    // + --goal-cost --stop

// For a command_line's notes: what MAP may be.
#define MAP_NOTES                                                                                  \
    "MAP is an image (PNG, BMP, TGA, GIF, JPEG, PNM), a robot map's .yaml, a\n"                    \
    "Moving AI .map, a grid of numbers (CSV or ESRI ASCII) or of characters, or a\n"               \
    "generated map KIND:SIZE[:SEED]. KIND is open, scatter, terrain, maze or rooms."

#endif
