#include "camera.h"

#include <math.h>

enum { MARGIN = 12, MOST_ZOOM = 96 };

static double fitting_zoom(const camera *viewpoint, box viewport) {
    const box inner = box_inset(viewport, MARGIN, MARGIN);
    return fmin(fmin(inner.width / viewpoint->extent.x, inner.height / viewpoint->extent.y),
                MOST_ZOOM);
}

void camera_follow(camera *viewpoint, box viewport, const lattice *cells) {
    viewpoint->moves = cells->moves;
    viewpoint->extent = lattice_extent(cells);
    if (!viewpoint->fitted)
        return;
    viewpoint->centre = (spot){viewpoint->extent.x / 2, viewpoint->extent.y / 2};
    viewpoint->zoom = fitting_zoom(viewpoint, viewport);
}

void camera_zoom(camera *viewpoint, box viewport, spot anchor, double factor) {
    const spot place = camera_to_map(viewpoint, viewport, anchor);
    viewpoint->zoom =
        fmin(fmax(viewpoint->zoom * factor, fitting_zoom(viewpoint, viewport) / 2), MOST_ZOOM);
    const spot drifted = camera_to_window(viewpoint, viewport, place);
    camera_pan(viewpoint, anchor.x - drifted.x, anchor.y - drifted.y);
}

void camera_pan(camera *viewpoint, double x, double y) {
    // The centre stays on the map, so the map cannot be lost.
    viewpoint->centre.x =
        fmin(fmax(viewpoint->centre.x - x / viewpoint->zoom, 0), viewpoint->extent.x);
    viewpoint->centre.y =
        fmin(fmax(viewpoint->centre.y - y / viewpoint->zoom, 0), viewpoint->extent.y);
    viewpoint->fitted = false;
}

spot camera_to_map(const camera *viewpoint, box viewport, spot at) {
    const spot middle = box_centre(viewport);
    return (spot){viewpoint->centre.x + (at.x - middle.x) / viewpoint->zoom,
                  viewpoint->centre.y + (at.y - middle.y) / viewpoint->zoom};
}

spot camera_to_window(const camera *viewpoint, box viewport, spot place) {
    const spot middle = box_centre(viewport);
    return (spot){middle.x + (place.x - viewpoint->centre.x) * viewpoint->zoom,
                  middle.y + (place.y - viewpoint->centre.y) * viewpoint->zoom};
}

gw_point camera_cell(const camera *viewpoint, box viewport, spot at) {
    return cell_at(viewpoint->moves, camera_to_map(viewpoint, viewport, at));
}
