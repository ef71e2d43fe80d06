// GridwavePath: one path, with its outcome and its cost.
#ifndef GD_PATH_H
#define GD_PATH_H

#include "classes.h"
#include "layout.h"

#define GD_OUTCOME_TYPE {GD_INT, "GridwavePath.Outcome"}
#define GD_PATH_TYPE {GD_OBJECT, "GridwavePath"}

extern const gd_class gd_path_class;

// Takes the path. The cells of a smoothed one are not what a unit walks, so they are left out.
gd_variant gd_wrap_path(const gd_layout *layout, gw_path *found, bool smoothed);

// Copies the waypoints of one query of a batch that was smoothed.
gd_variant gd_wrap_smoothed_row(const gd_layout *layout, const gw_batch *batch, size_t index);

#endif
