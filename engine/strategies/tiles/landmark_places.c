#include "landmark_places.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"
#include "engine/map/nearest.h"

enum {
    POINTS = GWI_MOST_GRID_LANDMARKS / 2, // Each has a table of both kinds.
    SAMPLES_ACROSS = 32
};

// A region's share of some evenly spread cells stands for its size. One with under a fiftieth of
// the open samples is small enough to search unaided.
gwi_landmark_places gwi_find_large_regions(gwi_layer *layer) {
    const gwi_regions *labels = gwi_layer_labels(layer);
    gwi_landmark_places places = {0};
    struct {
        gw_point cell;
        uint32_t region, samples;
    } found[SAMPLES_ACROSS * SAMPLES_ACROSS];
    size_t count = 0, open = 0;
    for (int32_t i = 0; i < SAMPLES_ACROSS * SAMPLES_ACROSS; i++) {
        // Each sample is shifted within its square, or they might all land on a regular wall.
        const int32_t x = i % SAMPLES_ACROSS * SAMPLES_ACROSS + i / SAMPLES_ACROSS;
        const gw_point cell = {x * layer->width / (SAMPLES_ACROSS * SAMPLES_ACROSS),
                               i * layer->height / (SAMPLES_ACROSS * SAMPLES_ACROSS)};
        if (!gwi_layer_cell(layer, cell))
            continue;
        found[count].cell = cell;
        found[count].region = gwi_region_of(labels, cell);
        found[count].samples = 0;
        size_t same = 0;
        while (found[same].region != found[count].region)
            same++;
        found[same].samples++;
        count += same == count;
        open++;
    }
    while (places.count < GWI_MIN(count, GWI_MOST_LANDMARK_REGIONS)) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = found[i].samples > found[largest].samples ? i : largest;
        if ((size_t)found[largest].samples * 50 < open)
            break;
        found[largest].samples = 0;
        places.cells[places.count++] = found[largest].cell;
    }
    return places;
}

// Landmarks are spread round the border, since a landmark serves best when it lies beyond
// either end. Their numbers are bit-reversed, so that any run of them is spread evenly too.
static gw_point ideal_landmark(const gwi_layer *layer, int number) {
    int reversed = 0;
    for (int bit = 1; bit < POINTS; bit *= 2)
        reversed = 2 * reversed + ((number & bit) != 0);
    // A map that wraps has no border, so there they go over a lattice that covers it.
    if (layer->kind.wrap)
        return (gw_point){layer->width * reversed / POINTS,
                          layer->height * (reversed * 7 % POINTS) / POINTS};
    const int32_t right = layer->width - 1, bottom = layer->height - 1;
    const int32_t along = 2 * (right + bottom) * reversed / POINTS;
    const int32_t half = along % GWI_MAX(right + bottom, 1);
    const gw_point point = {GWI_MIN(half, right), GWI_MAX(half - right, 0)};
    return along == half ? point : (gw_point){right - point.x, bottom - point.y};
}

gw_status gwi_place_landmark(gwi_layer *layer, int number, gwi_landmark_places *places) {
    const gw_rect ideal = gwi_rect_at(ideal_landmark(layer, number / 2));
    gwi_points cells = {.allocator = layer->engine->allocator};
    gw_status status = GW_OK;
    for (size_t i = 0; i < places->count && status == GW_OK; i++) {
        status = gwi_nearest_reachable(&(gwi_nearest){layer, &ideal, 1, INT64_MAX, &cells},
                                       gwi_layer_labels(layer), places->cells[i]);
        if (status == GW_OK)
            places->cells[i] = cells.items[0];
    }
    gwi_free(cells.items);
    return status;
}
