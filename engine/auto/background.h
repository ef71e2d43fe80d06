// Builds indexes on a thread of their own, or else in slices, so that no query waits for one.
#ifndef GWI_AUTO_BACKGROUND_H
#define GWI_AUTO_BACKGROUND_H

#include "engine/search/strategy.h"

// Builds the next index of the setup's strategy, here and now. It may be paused.
gw_status gwi_improve_index(const gwi_setup *setup);

// Starts to do so in the background. False if the engine is building another, or cannot. An index
// that is not `lasting` is given up when queries go on to a later version of the map.
bool gwi_improve_in_background(const gwi_setup *setup, bool lasting);

#endif
