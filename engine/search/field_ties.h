// Points a field's cells along the straightest of their optimal ways: see tie_lines.h.
#ifndef GWI_SEARCH_FIELD_TIES_H
#define GWI_SEARCH_FIELD_TIES_H

#include "strategy.h"

// Turns the `choices` that a flood has written in some rectangles into directions. The rest of the
// field has no ways.
gw_status gwi_straighten_field(const gwi_task *flood, const gwi_field_window *field,
                               const gwi_rects *written);

#endif
