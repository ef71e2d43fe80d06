// Large copies between the device and ordinary host memory. CUDA passes those through a pinned
// buffer on one thread, which is several times slower than the bus. These use all the threads.
#ifndef GWI_DEVICE_TRANSFER_H
#define GWI_DEVICE_TRANSFER_H

#include "stream.h"

// Both wait for the stream's earlier work, and for the copy.
gw_status gwi_upload(gw_engine *engine, gwi_stream *stream, void *to, const void *from,
                     size_t bytes);
gw_status gwi_download(gw_engine *engine, gwi_stream *stream, void *to, const void *from,
                       size_t bytes);

// Leaves their buffer in the device's pool, since pinning memory takes milliseconds.
void gwi_warm_transfers(gw_engine *engine);

#endif
