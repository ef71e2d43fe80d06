#include "camera.h"

#include <math.h>

enum { MARGIN = 12, MOST_ZOOM = 96 };

static double fitting_zoom(const camera *lens, box viewport) {
    const box inner = box_inset(viewport, MARGIN, MARGIN);
    return fmin(fmin(inner.width / lens->extent.x, inner.height / lens->extent.y), MOST_ZOOM);
}

void camera_fit(camera *lens, box viewport, int32_t width, int32_t height) {
    lens->extent = (spot){width, height};
    lens->centre = (spot){width / 2.0, height / 2.0};
    lens->zoom = fitting_zoom(lens, viewport);
    lens->fitted = true;
}

void camera_zoom(camera *lens, box viewport, spot anchor, double factor) {
    const spot place = camera_to_map(lens, viewport, anchor);
    lens->zoom = fmin(fmax(lens->zoom * factor, fitting_zoom(lens, viewport) / 2), MOST_ZOOM);
    const spot drifted = camera_to_window(lens, viewport, place);
    camera_pan(lens, anchor.x - drifted.x, anchor.y - drifted.y);
}

void camera_pan(camera *lens, double x, double y) {
    // The centre stays on the map, so the map cannot be lost.
    lens->centre.x = fmin(fmax(lens->centre.x - x / lens->zoom, 0), lens->extent.x);
    lens->centre.y = fmin(fmax(lens->centre.y - y / lens->zoom, 0), lens->extent.y);
    lens->fitted = false;
}

spot camera_to_map(const camera *lens, box viewport, spot at) {
    const spot middle = box_centre(viewport);
    return (spot){lens->centre.x + (at.x - middle.x) / lens->zoom,
                  lens->centre.y + (at.y - middle.y) / lens->zoom};
}

spot camera_to_window(const camera *lens, box viewport, spot place) {
    const spot middle = box_centre(viewport);
    return (spot){middle.x + (place.x - lens->centre.x) * lens->zoom,
                  middle.y + (place.y - lens->centre.y) * lens->zoom};
}

gw_point camera_cell(const camera *lens, box viewport, spot at) {
    const spot place = camera_to_map(lens, viewport, at);
    return (gw_point){(int32_t)floor(place.x), (int32_t)floor(place.y)};
}
