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

// ---- The kernels

typedef struct gwi_half_wave {
    gwi_waves waves;
    gwi_selection selection;
    unsigned phase;
} gwi_half_wave;

GWI_KERNEL(gwi_select_cells_narrow, gwi_half_wave);
GWI_KERNEL(gwi_select_cells_wide, gwi_half_wave);
GWI_KERNEL(gwi_collect_gains_narrow, gwi_half_wave);
GWI_KERNEL(gwi_collect_gains_wide, gwi_half_wave);

GWI_END_C

#endif
