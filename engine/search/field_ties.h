// Points a field's cells along the straightest of their optimal ways: see tie_lines.h.
#ifndef GWI_SEARCH_FIELD_TIES_H
#define GWI_SEARCH_FIELD_TIES_H

#include "strategy.h"

// Turns the `choices` that a flood has written in some rectangles into directions. The rest of the
// field has no ways. Unless `kept` is null, what was worked out stays in the block that it points
// to. That is made if it is null, takes 6 bytes a cell, and is the caller's to free.
gw_status gwi_straighten_field(const gwi_task *flood, const gwi_field_window *field,
                               const gwi_rects *written, void **kept);

// The same for the tiles that a repair has written. It also steers every other cell whose aim has
// moved, and lists those that turn unless `turned` is null. Each of those cells takes 1 from the
// allowance, and it stops once that is under 0.
gw_status gwi_straighten_tiles(const gwi_task *flood, const gwi_field_window *field, void *kept,
                               const gwi_points *tiles, gwi_points *turned, int64_t *allowance);

#endif
