// A path with four neighbours on a small weighted map. Like the searches of breadth_first.h, it
// works on plain weights, since making a layer would take as long as it does.
#ifndef GWI_SEQUENTIAL_BUCKET_PATH_H
#define GWI_SEQUENTIAL_BUCKET_PATH_H

#include "engine/search/strategy.h"

// On a larger map, sweeping tiles is the quicker.
enum { GWI_MOST_BUCKET_PATH_CELLS = 1 << 14 };

// One thread's memory, for maps of one size.
typedef struct gwi_bucket_path gwi_bucket_path;

gw_status gwi_bucket_path_take(gw_engine *engine, int32_t width, int32_t height,
                               gwi_bucket_path **search);
void gwi_bucket_path_keep(gw_engine *engine, gwi_bucket_path *search); // Takes null.

// Gives an optimal path, which need not be the canonical one. It leaves *done false if the weights
// are not allowed or have too wide a range, or if an end is not an open cell.
gw_status gwi_find_bucket_path(gwi_bucket_path *search, const void *weights, bool real,
                               bool mean_step, gw_pair pair, gwi_answer *answer, bool *done);

#endif
