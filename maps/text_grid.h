// Reads and writes plain grids: numbers as CSV or as an ESRI ASCII grid, or a character for each
// cell.
#ifndef GWI_MAPS_TEXT_GRID_H
#define GWI_MAPS_TEXT_GRID_H

#include "symbols.h"

// Fails, saying what can be read, if the source's first lines hold no row of a grid.
gw_status gwi_read_text_grid(gwi_grid *grid, gwi_source *source, gwi_symbols *symbols);

// Writes the real weights if there are any, and else the bytes.
void gwi_write_csv(FILE *stream, const gw_grid *grid);

#endif
