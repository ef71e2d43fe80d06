#include "plugin.h"

#include "waves.h"

void gwi_waves_select(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                      const gwi_selection *selection) {
    gwi_stream_launch(
        stream, waves->planes.wide ? &gwi_select_cells_wide : &gwi_select_cells_narrow,
        gwi_wave_shape(stream, &waves->planes, 1), &(gwi_half_wave){*waves, *selection, phase});
}

void gwi_waves_collect(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                       const gwi_selection *selection) {
    gwi_stream_launch(stream,
                      waves->planes.wide ? &gwi_collect_gains_wide : &gwi_collect_gains_narrow,
                      gwi_wave_shape(stream, &waves->planes, GWI_DIRECTIONS),
                      &(gwi_half_wave){*waves, *selection, phase});
}
