// GridwaveBatch: the answers to many queries. A path is made an object only when it is asked for.
#ifndef GD_BATCH_H
#define GD_BATCH_H

#include "classes.h"
#include "layout.h"

extern const gd_class gd_batch_class;

// Takes the batch.
gd_variant gd_wrap_batch(const gd_layout *layout, gw_batch *found, bool smoothed);

#endif
