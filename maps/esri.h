// Reads ESRI ASCII grids, the text form of a raster that ArcGIS, QGIS and GDAL write.
#ifndef GWI_MAPS_ESRI_H
#define GWI_MAPS_ESRI_H

#include "symbols.h"

bool gwi_is_esri_header(gwi_text line);

// Begins at the current line, which is the header's first. `row` holds GW_MAX_SIDE weights.
gw_status gwi_read_esri(gwi_grid *grid, gwi_lines *lines, const gwi_symbols *symbols, float *row);

#endif
