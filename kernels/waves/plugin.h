// The launchers of the kernels that go round a plugin's.
#ifndef GWI_KERNELS_WAVES_PLUGIN_H
#define GWI_KERNELS_WAVES_PLUGIN_H

#include "state.h"

GWI_BEGIN_C

// What a plugin's search needs besides.
typedef struct gwi_selection {
    uint32_t *cells; // The indexes of the cells that this wave expands.
    uint32_t *count;
    void *known; // A copy of the costs, by which the plugin's changes are found.
} gwi_selection;

// The two halves of a wave that go round a plugin's kernels. The selection's count starts at zero.
void gwi_waves_select(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                      const gwi_selection *selection);
void gwi_waves_collect(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                       const gwi_selection *selection);

GWI_END_C

#endif
