// The cells and the files of edges that options name, read once the map is known.
#ifndef COMMON_PLACES_H
#define COMMON_PLACES_H

#include "common/coordinates.h"
#include "common/messages.h"
#include "common/settings.h"
#include "maps/table.h"

// Also sets `frame` to the way in which the user writes points. Call it once.
gw_status read_places(settings *chosen, const gw_grid *grid, coordinates *frame, problem *why);

// Makes the map with the edges and step costs that read_places() found. Destroy it even if this
// fails.
gw_status make_map(gw_engine *engine, const gw_grid *grid, const settings *chosen, gw_map **map);

// The form of rows that begin from_x,from_y,to_x,to_y, with a cost after that or not.
gwi_table_form form_of_pairs(const char *row_name, bool has_cost);

// The cells of such a row.
gw_status read_pair(const gwi_table *table, const coordinates *frame, gw_pair *pair);

// Words such as "is outside the map, which runs from 0,0 to 9,9".
problem outside_map(const gw_grid *grid, const coordinates *frame);

#endif
