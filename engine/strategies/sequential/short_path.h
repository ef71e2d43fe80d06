// A short path on plain weights. Making a map and its layer takes time for every cell, and this
// search takes time only for a window round the path's ends.
#ifndef GWI_SEQUENTIAL_SHORT_PATH_H
#define GWI_SEQUENTIAL_SHORT_PATH_H

#include "engine/search/strategy.h"

// Weights in the caller's memory, row by row. NaN is a wall.
typedef struct gwi_plain_map {
    const void *weights;
    size_t weight_size; // That of a byte, a float or a double.
    int32_t width, height;
    float lightest, heaviest; // Of its open cells, once it has been surveyed.
} gwi_plain_map;

// Reads every weight. Returns false if some are free, or not allowed, or if no cell is open.
bool gwi_survey_plain_map(gwi_plain_map *map);

// Whether the search serves these rules, and the ends are near enough for it to be worth trying.
bool gwi_may_be_short(const gwi_plain_map *map, const gwi_layer_kind *rules, gw_pair pair);

// Gives an optimal path on a surveyed map, which need not be the canonical one. It leaves *done
// false if an end is blocked, or once it has done about the work that making a map would take.
gw_status gwi_find_short_path(gw_engine *engine, const gwi_plain_map *map,
                              const gwi_layer_kind *rules, gw_pair pair, gwi_answer *answer,
                              bool *done);

#endif
