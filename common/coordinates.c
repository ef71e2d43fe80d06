#include "common/coordinates.h"

#include "common/numbers.h"

#include <math.h>
#include <stdio.h>

// A map that is used in metres has a frame, and the programs read only finite numbers. So the
// library's conversions cannot fail here.
gw_point cell_of_metres(const coordinates *frame, spot metres) {
    gw_point cell = {-1, -1};
    gw_frame_to_cells(&frame->world, (double[]){metres.x, metres.y}, 1, &cell);
    return cell;
}

gw_rect cells_of_metres(const coordinates *frame, spot corner, spot size) {
    // The far corner is drawn in a little, so that a side on a cell's side does not take that cell
    // in.
    const double inset = 1e-5 * frame->world.resolution, yaw = frame->world.yaw;
    const spot run = {fmax(size.x - inset, 0), fmax(size.y - inset, 0)};
    const gw_point first = cell_of_metres(frame, corner);
    const gw_point last =
        cell_of_metres(frame, (spot){corner.x + run.x * cos(yaw) - run.y * sin(yaw),
                                     corner.y + run.x * sin(yaw) + run.y * cos(yaw)});
    return (gw_rect){first.x, last.y, last.x - first.x + 1, first.y - last.y + 1};
}

// To a micrometre, and never -0.
static double rounded(double metres) {
    return round(metres * 1e6) / 1e6 + 0.0;
}

point_text write_point(const coordinates *frame, gw_point cell, char between) {
    point_text written;
    if (!frame->in_metres) {
        char *end = put_whole(written.text, cell.x);
        *end = between;
        *put_whole(end + 1, cell.y) = '\0';
        return written;
    }
    double at[2] = {0, 0};
    gw_frame_to_metres(&frame->world, &cell, 1, at);
    snprintf(written.text, sizeof written.text, "%.15g%c%.15g", rounded(at[0]), between,
             rounded(at[1]));
    return written;
}
