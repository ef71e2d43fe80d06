// Does the GPU's first-time work ahead of the first query. Failures are ignored: the caller notices
// a lost device, and any other failure will recur.
#ifndef GWI_QUERY_WARM_UP_H
#define GWI_QUERY_WARM_UP_H

#include "engine/map/layer.h"

// Runs each GPU strategy on a tiny map, since CUDA loads a kernel when it is first launched.
void gwi_warm_kernels(gw_engine *engine);

// Uploads the layer and leaves a workspace for it in the device's pool, if there is a GPU.
void gwi_warm_layer(gwi_layer *layer);

#endif
