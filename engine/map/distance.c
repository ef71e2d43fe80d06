#include "distance.h"

// The cells between two stretches of one side of the map, plus one; or 0 if they overlap.
static int64_t gap(int32_t a, int32_t a_count, int32_t b, int32_t b_count, int32_t wraps_at) {
    const int32_t direct = GWI_MAX(GWI_MAX(a - (b + b_count - 1), b - (a + a_count - 1)), 0);
    const int32_t span = GWI_MAX(a + a_count, b + b_count) - 1 - GWI_MIN(a, b);
    return wraps_at ? GWI_MIN(direct, wraps_at - span) : direct;
}

static int32_t period(const gwi_layer *layer, gw_wrap axis) {
    return !(layer->kind.wrap & axis) ? 0 : axis == GW_WRAP_X ? layer->width : layer->height;
}

int64_t gwi_distance_at_least(const gwi_layer *layer, gw_rect a, gw_rect b) {
    const int64_t across = gap(a.x, a.width, b.x, b.width, period(layer, GW_WRAP_X));
    const int64_t down = gap(a.y, a.height, b.y, b.height, period(layer, GW_WRAP_Y));
    if (!gwi_is_hex(layer->kind.moves))
        return 4 * (across * across + down * down);
    const bool rows = gwi_has_hex_rows(layer->kind.moves);
    const int64_t lines = rows ? down : across, halves = GWI_MAX(2 * (rows ? across : down) - 1, 0);
    return halves * halves + 3 * lines * lines;
}

// Lines of hexes are half of the root of 3 apart. Places along them are counted in half cells.
static int64_t distance_on_hexes(const gwi_layer *layer, gw_point cell, gw_rect rect) {
    const gw_moves rule = layer->kind.moves;
    const bool rows = gwi_has_hex_rows(rule);
    const int32_t line = rows ? cell.y : cell.x, first = rows ? rect.y : rect.x;
    const int32_t last = first + (rows ? rect.height : rect.width) - 1;
    const int32_t place = 2 * (rows ? cell.x : cell.y) + gwi_hex_shift(rule, line, line);
    // The nearest line of each shift is beside the cell's own, or at an end of the rectangle.
    const int32_t tried[] = {line - 1, line, line + 1, first, first + 1, last - 1, last};
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < GWI_COUNT(tried); i++) {
        const int32_t other = GWI_MIN(GWI_MAX(tried[i], first), last);
        const int shift = gwi_hex_shift(rule, other, other);
        const int64_t lines = gap(line, 1, other, 1, period(layer, rows ? GW_WRAP_Y : GW_WRAP_X));
        int64_t halves = gap(place, 1, 2 * (rows ? rect.x : rect.y) + shift,
                             2 * (rows ? rect.width : rect.height) - 1,
                             2 * period(layer, rows ? GW_WRAP_X : GW_WRAP_Y));
        halves = GWI_MAX(halves, (place ^ shift) & 1);
        least = GWI_MIN(least, halves * halves + 3 * lines * lines);
    }
    return least;
}

int64_t gwi_distance_to(const gwi_layer *layer, gw_point cell, gw_rect rect) {
    return gwi_is_hex(layer->kind.moves)
               ? distance_on_hexes(layer, cell, rect)
               : gwi_distance_at_least(layer, (gw_rect){cell.x, cell.y, 1, 1}, rect);
}

size_t gwi_fold(const gwi_layer *layer, gw_wrap axis, gwi_stretch stretch, gwi_stretch on_map[2]) {
    const int32_t side = axis == GW_WRAP_X ? layer->width : layer->height;
    const int32_t first = stretch.first, end = stretch.end;
    const bool wraps = layer->kind.wrap & axis;
    if (wraps && end - first < side && (first < 0 || end > side)) {
        on_map[0] = (gwi_stretch){0, first < 0 ? end : end - side};
        on_map[1] = (gwi_stretch){first < 0 ? first + side : first, side};
        return 2;
    }
    on_map[0] = wraps && end - first >= side ? (gwi_stretch){0, side}
                                             : (gwi_stretch){GWI_MAX(first, 0), GWI_MIN(end, side)};
    return 1;
}
