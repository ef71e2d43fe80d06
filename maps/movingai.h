// Reads and writes Moving AI maps.
#ifndef GWI_MAPS_MOVINGAI_H
#define GWI_MAPS_MOVINGAI_H

#include "grid.h"
#include "symbols.h"

// Whether the source's first bytes are those of a Moving AI map. It takes none of them.
gw_status gwi_is_movingai(const gwi_source *source, bool *is_map);
gw_status gwi_read_movingai(gwi_grid *grid, gwi_source *source, const gwi_symbols *symbols);
void gwi_write_movingai(FILE *stream, int32_t width, int32_t height, const uint8_t *weights);

#endif
