// The launchers of the wave search's kernels. search.cuh has the idea.
#ifndef GWI_KERNELS_WAVES_WAVES_H
#define GWI_KERNELS_WAVES_WAVES_H

#include "state.h"

GWI_BEGIN_C

// Writes the neighbour lists of a whole layer.
void gwi_waves_list_neighbours(gwi_stream *stream, const gwi_cell *cells, int32_t pitch,
                               int32_t rows, gwi_position *neighbours);

// The control block and the bits must be zero.
void gwi_waves_seed(gwi_stream *stream, const gwi_waves *waves);
// Tells the tally and the host how the search stands, before a wave of this phase.
void gwi_waves_report(gwi_stream *stream, const gwi_waves *waves, unsigned phase);
void gwi_waves_mark(gwi_stream *stream, const gwi_waves *waves, uint8_t *marks);

// Many waves in one resident kernel, which reports when it stops.
void gwi_waves_run_resident(gwi_stream *stream, const gwi_waves *waves, uint64_t steps, double ms);

// One wave in one kernel, or an eighth of one. After the search is done, these do nothing.
void gwi_waves_run_all_directions(gwi_stream *stream, const gwi_waves *waves, unsigned phase);
void gwi_waves_run_direction(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                             int direction);

GWI_END_C

#endif
