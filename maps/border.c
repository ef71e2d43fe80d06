// A maze's outer wall: the margin round it, and the gaps in it.
#include "border.h"

#include "engine/core/memory.h"
#include "engine/core/status.h"

// A border counts as a maze's outer wall if more than this share of it is wall. Warning of a margin
// and trimming a ragged edge need the higher share.
static const double walled = 0.5;
static const double plainly_walled = 0.75;

// The smallest rectangle that holds every wall. Its width is 0 if there is none.
static gw_rect bound_walls(const gwi_grid *grid) {
    const int32_t width = grid->view.width;
    gw_point low = {width, 0};
    gw_point high = {-1, -1};
    for (int32_t y = 0; y < grid->view.height; y++) {
        const uint8_t *row = &grid->weights[gwi_grid_index(grid, (gw_point){0, y})];
        const uint8_t *first = memchr(row, 0, (size_t)width);
        if (!first)
            continue;
        int32_t last = width - 1;
        while (last > high.x && row[last])
            last--;
        low = (gw_point){GWI_MIN(low.x, (int32_t)(first - row)), high.y < 0 ? y : low.y};
        high = (gw_point){last, y};
    }
    if (high.y < 0)
        return (gw_rect){0, 0, 0, 0};
    return (gw_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

// A rectangle too thin to have an inside has no border.
static int32_t border_length(gw_rect rect) {
    return rect.width < 3 || rect.height < 3 ? 0 : 2 * (rect.width + rect.height - 2);
}

// The border's cell at `index`, counting clockwise from the top left. An index past the end wraps
// round.
static gw_point border_cell(gw_rect rect, int32_t index) {
    const int32_t across = rect.width - 1;
    const int32_t half = across + rect.height - 1;
    const int32_t along = index % half;
    const gw_point cell = {GWI_MIN(along, across), GWI_MAX(along - across, 0)};
    if (index / half % 2 == 0)
        return (gw_point){rect.x + cell.x, rect.y + cell.y};
    return (gw_point){rect.x + across - cell.x, rect.y + rect.height - 1 - cell.y};
}

static bool border_is_open(const gwi_grid *grid, gw_rect rect, int32_t index) {
    return grid->weights[gwi_grid_index(grid, border_cell(rect, index))] != 0;
}

// Counts the gaps in a border that is more than this share wall. `middles` may be null.
static size_t list_gaps(const gwi_grid *grid, gw_rect rect, double wall_share, gw_point *middles) {
    const int32_t length = border_length(rect);
    int32_t walls = 0;
    int32_t last_wall = 0;
    for (int32_t i = 0; i < length; i++)
        if (!border_is_open(grid, rect, i)) {
            walls++;
            last_wall = i;
        }
    if (walls <= wall_share * length)
        return 0;
    size_t count = 0;
    const int32_t end = last_wall + length;
    for (int32_t i = last_wall + 1; i <= end; i++) {
        if (border_is_open(grid, rect, i))
            continue;
        if (i > last_wall + 1 && middles)
            middles[count] = border_cell(rect, (last_wall + i) / 2);
        count += i > last_wall + 1;
        last_wall = i;
    }
    return count;
}

gw_status gwi_find_openings(gwi_grid *grid) {
    const size_t count = list_gaps(grid, gwi_grid_rect(grid), walled, NULL);
    if (!count)
        return GW_OK;
    gw_point *openings = gwi_alloc(grid->allocator, count, sizeof *openings);
    if (!openings)
        return GW_OUT_OF_MEMORY;
    grid->view.openings = openings;
    grid->view.opening_count = list_gaps(grid, gwi_grid_rect(grid), walled, openings);
    // A maze is entered at the top or on the left.
    if (count == 2 && openings[1].x + openings[1].y < openings[0].x + openings[0].y) {
        const gw_point exit = openings[0];
        openings[0] = openings[1];
        openings[1] = exit;
    }
    return GW_OK;
}

// Whether a line has fewer walls than the next one inwards.
static bool is_fringe(const gwi_grid *grid, gw_rect line, gw_point inwards) {
    const gw_rect next = {line.x + inwards.x, line.y + inwards.y, line.width, line.height};
    return gwi_count_walls(grid, line) < gwi_count_walls(grid, next);
}

// A resized maze's outer wall can have a grey edge, which the threshold leaves ragged. That is
// margin too, if the wall without it has the two gaps of a maze.
static gw_rect bound_maze(const gwi_grid *grid) {
    const gw_rect all = bound_walls(grid);
    if (!border_length(all) || list_gaps(grid, all, plainly_walled, NULL) == 2)
        return all;
    const gw_point last = {all.x + all.width - 1, all.y + all.height - 1};
    const bool left = is_fringe(grid, (gw_rect){all.x, all.y, 1, all.height}, (gw_point){1, 0});
    const bool top = is_fringe(grid, (gw_rect){all.x, all.y, all.width, 1}, (gw_point){0, 1});
    const bool right = is_fringe(grid, (gw_rect){last.x, all.y, 1, all.height}, (gw_point){-1, 0});
    const bool bottom = is_fringe(grid, (gw_rect){all.x, last.y, all.width, 1}, (gw_point){0, -1});
    const gw_rect solid = {all.x + left, all.y + top, all.width - left - right,
                           all.height - top - bottom};
    return list_gaps(grid, solid, plainly_walled, NULL) == 2 ? solid : all;
}

void gwi_suggest_crop(gwi_grid *grid) {
    const gw_rect walls = bound_maze(grid);
    const bool has_margin = walls.width < grid->view.width || walls.height < grid->view.height;
    // One thick wall with a door has two such gaps too, but hardly any floor.
    if (has_margin && list_gaps(grid, walls, plainly_walled, NULL) == 2 &&
        4 * gwi_count_walls(grid, walls) < 3 * (size_t)walls.width * (size_t)walls.height)
        gwi_grid_warn(grid, "this looks like a maze with a margin, which lets a path walk round "
                            "the outside: GW_LOAD_CROP trims it");
}

// The number of bodies of wall less the number of holes in them, which is the Euler number. It is
// the count of wall cells, less that of touching pairs, plus that of 2x2 blocks.
static int64_t count_bodies_less_holes(const gwi_grid *grid) {
    const size_t width = (size_t)grid->view.width;
    const uint8_t *cell = grid->weights;
    int64_t count = 0;
    for (int32_t y = 0; y < grid->view.height; y++)
        for (size_t x = 0; x < width; x++, cell++) {
            const bool left = x && !cell[-1], above = y && !*(cell - width);
            if (!*cell)
                count += 1 - left - above + (left && above && !*(cell - width - 1));
        }
    return count;
}

bool gwi_looks_inside_out(const gwi_grid *grid) {
    const gw_rect map = gwi_grid_rect(grid);
    const size_t cells = gwi_grid_cells(grid), walls = gwi_count_walls(grid, map);
    if (4 * walls > 3 * cells)
        return true;
    const int32_t length = border_length(map);
    int32_t open = 0, entrances = 0;
    for (int32_t i = 0; i < length; i++) {
        open += border_is_open(grid, map, i);
        entrances += border_is_open(grid, map, i) && !border_is_open(grid, map, i + 1);
    }
    if (open <= plainly_walled * length || entrances > 2)
        return false;
    const gw_rect body = bound_walls(grid);
    return 3 * (size_t)body.width * (size_t)body.height >= cells && 5 * walls >= cells &&
           count_bodies_less_holes(grid) <= 1;
}

// Moves a dot in the margin to the nearest open cell of the border, and returns its position in the
// cropped grid.
static gw_point bring_inside(const gwi_grid *grid, gw_rect kept, gw_point dot) {
    gw_point best = {GWI_MIN(GWI_MAX(dot.x, kept.x), kept.x + kept.width - 1),
                     GWI_MIN(GWI_MAX(dot.y, kept.y), kept.y + kept.height - 1)};
    int32_t nearest = INT32_MAX;
    for (int32_t i = 0; i < border_length(kept) && !gwi_rect_holds(kept, dot); i++) {
        const gw_point cell = border_cell(kept, i);
        const gw_point apart = {cell.x - dot.x, cell.y - dot.y};
        const int32_t distance = apart.x * apart.x + apart.y * apart.y;
        if (distance < nearest && border_is_open(grid, kept, i)) {
            nearest = distance;
            best = cell;
        }
    }
    return (gw_point){best.x - kept.x, best.y - kept.y};
}

static gw_status crop_edges(gwi_grid *grid, gw_rect kept) {
    for (size_t i = 0; i < grid->view.edge_count; i++) {
        gw_edge *edge = &grid->edges[i];
        if (!gwi_rect_holds(kept, edge->from) || !gwi_rect_holds(kept, edge->to))
            return gwi_fail(GW_BAD_ARGUMENT,
                            "GW_LOAD_CROP would cut off the edge from %d,%d to %d,%d", edge->from.x,
                            edge->from.y, edge->to.x, edge->to.y);
        edge->from = (gw_point){edge->from.x - kept.x, edge->from.y - kept.y};
        edge->to = (gw_point){edge->to.x - kept.x, edge->to.y - kept.y};
    }
    return GW_OK;
}

static void crop_cells(const gwi_grid *grid, gw_rect kept, void *cells, size_t size,
                       size_t planes) {
    const size_t row = (size_t)kept.width * size;
    char *to = cells;
    for (size_t plane = 0; cells && plane < planes; plane++) {
        const char *from = (char *)cells + plane * gwi_grid_cells(grid) * size;
        for (int32_t y = kept.y; y < kept.y + kept.height; y++, to += row)
            memmove(to, from + gwi_grid_index(grid, (gw_point){kept.x, y}) * size, row);
    }
}

gw_status gwi_crop(gwi_grid *grid) {
    const gw_rect kept = bound_maze(grid);
    if (!kept.width)
        return GW_OK;
    GWI_TRY(crop_edges(grid, kept));
    for (size_t i = 0; i < grid->view.start_count; i++)
        grid->starts[i] = bring_inside(grid, kept, grid->starts[i]);
    for (size_t i = 0; i < grid->view.goal_count; i++)
        grid->goals[i] = bring_inside(grid, kept, grid->goals[i]);
    crop_cells(grid, kept, grid->weights, 1, 1);
    crop_cells(grid, kept, grid->real_weights, sizeof(float), 1);
    crop_cells(grid, kept, grid->heights, sizeof(float), 1);
    crop_cells(grid, kept, grid->step_costs, sizeof(float), GWI_DIRECTIONS);
    gw_frame *frame = &grid->view.frame;
    GWI_ASSERT(frame->yaw == 0); // Only a robot map is turned, and that cannot be cropped.
    frame->x += kept.x * frame->resolution;
    frame->y += (grid->view.height - kept.y - kept.height) * frame->resolution;
    frame->height = kept.height;
    grid->view.width = kept.width;
    grid->view.height = kept.height;
    grid->view.origin = (gw_point){kept.x, kept.y};
    return gwi_grid_settle_weights(grid);
}
