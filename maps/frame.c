// Converts between a map's cells and the metres of its frame.
#include "engine/core/status.h"

#include <math.h>

// A point that is typed on a cell's side, such as 0.15 among cells of 0.05, must not fall short.
static const double slack = 1e-6;

static gw_status check_frame(const gw_frame *frame, const void *metres, const void *cells,
                             size_t count) {
    if (!frame || (count && (!metres || !cells)))
        return gwi_fail(GW_BAD_ARGUMENT, "the frame or a list of points is null");
    if (!(frame->resolution > 0))
        return gwi_fail(
            GW_BAD_ARGUMENT,
            "the map has no frame in metres: only a robot map's .yaml or an ESRI grid gives one");
    return GW_OK;
}

static int32_t whole_cells(double cells) {
    return (int32_t)fmin(fmax(floor(cells + slack), -1e9), 1e9);
}

gw_status gw_frame_to_cells(const gw_frame *frame, const double *metres, size_t count,
                            gw_point *cells) {
    GWI_TRY(check_frame(frame, metres, cells, count));
    const double cosine = cos(frame->yaw), sine = sin(frame->yaw);
    for (size_t i = 0; i < count; i++, metres += 2) {
        if (!isfinite(metres[0]) || !isfinite(metres[1]))
            return gwi_fail(GW_BAD_ARGUMENT, "point %zu is not finite", i);
        const double x = (metres[0] - frame->x) / frame->resolution;
        const double y = (metres[1] - frame->y) / frame->resolution;
        cells[i] = (gw_point){whole_cells(x * cosine + y * sine),
                              frame->height - 1 - whole_cells(y * cosine - x * sine)};
    }
    return GW_OK;
}

gw_status gw_frame_to_metres(const gw_frame *frame, const gw_point *cells, size_t count,
                             double *metres) {
    GWI_TRY(check_frame(frame, metres, cells, count));
    const double cosine = cos(frame->yaw), sine = sin(frame->yaw);
    for (size_t i = 0; i < count; i++, metres += 2) {
        const double x = (cells[i].x + 0.5) * frame->resolution;
        const double y = ((double)frame->height - cells[i].y - 0.5) * frame->resolution;
        metres[0] = frame->x + x * cosine - y * sine;
        metres[1] = frame->y + x * sine + y * cosine;
    }
    return GW_OK;
}
