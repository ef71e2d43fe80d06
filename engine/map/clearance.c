// The point of a wall that is nearest to a cell's centre is always an end or the middle of one of
// its sides. All such points lie on a lattice of whole numbers, so distances come from an exact
// transform of that lattice, in linear time (Felzenszwalb and Huttenlocher, "Distance Transforms of
// Sampled Functions", 2012). A line is tested against the sides that lie along it.
#include "clearance.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"

#include <math.h>

// No part of a cell is farther than this from its centre.
static const double CELL_RADIUS = 0.7072;

// A unit may touch a wall, so rounding must not count against it.
static double least_distance(const gwi_layer_kind *kind) {
    return fmax(kind->radius * (1 - 1e-9), 1e-9);
}

// Lines of hexes are a little less than 1 apart.
static int32_t in_cells(gw_moves rule, double distance) {
    return (int32_t)ceil(gwi_is_hex(rule) ? 1.2 * distance + 1 : distance + 0.5);
}

int32_t gwi_radius_in_cells(const gwi_layer_kind *kind) {
    return kind->radius > 0 ? in_cells(kind->moves, kind->radius) : 0;
}

// ---- The lattice

typedef struct lattice {
    gw_moves rule;
    gw_point cell;    // How far apart the columns of cells are on it, and the rows.
    gw_point squares; // A distance squared is x * x times the first, plus y * y times the second,
    double unit;      // all times the square of this.
    double across, down; // The real length of 1 each way.
} lattice;

static lattice lattice_of(gw_moves rule) {
    static const double QUARTER = 0.25, TWELFTH = 0.14433756729740644; // Of the root of 3.
    if (!gwi_is_hex(rule))
        return (lattice){rule, {2, 2}, {1, 1}, 0.5, 0.5, 0.5};
    return gwi_has_hex_rows(rule) ? (lattice){rule, {4, 6}, {3, 1}, TWELFTH, QUARTER, TWELFTH}
                                  : (lattice){rule, {6, 4}, {1, 3}, TWELFTH, TWELFTH, QUARTER};
}

static inline gw_point centre_of(const lattice *grid, gw_point cell) {
    const int shift = gwi_is_hex(grid->rule) ? 2 * gwi_hex_shift(grid->rule, cell.x, cell.y) : 0;
    const bool rows = gwi_has_hex_rows(grid->rule);
    return (gw_point){cell.x * grid->cell.x + (rows ? shift : 0),
                      cell.y * grid->cell.y + (rows ? 0 : shift)};
}

// A large unit's centre is that of its square.
static inline gw_point centre_of_unit(const lattice *grid, const gwi_layer_kind *kind,
                                      gw_point cell) {
    const gw_point first = centre_of(grid, cell);
    return (gw_point){first.x + kind->agent_size - 1, first.y + kind->agent_size - 1};
}

// A bit for each direction in which a cell shares a side with another.
static inline uint32_t sides_of(const lattice *grid, gw_point cell) {
    return gwi_neighbours(gwi_is_hex(grid->rule) ? grid->rule : GW_MOVES_FOUR, cell.x, cell.y);
}

typedef struct side {
    gw_point ends[2];
} side;

// Squares that meet only at a corner have a side of no length there.
static inline side side_of(const lattice *grid, gw_point cell, int direction) {
    const gw_point a = centre_of(grid, cell), b = centre_of(grid, gwi_step(cell, direction));
    const gw_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    gw_point half = {grid->cell.y == 6 ? (a.y - b.y) / 6 : (a.y - b.y) / 2,
                     grid->cell.x == 6 ? (b.x - a.x) / 6 : (b.x - a.x) / 2};
    if (direction % 2 && !gwi_is_hex(grid->rule))
        half = (gw_point){0, 0};
    return (side){{{middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y}}};
}

// ---- Reading the walls

static inline int32_t wrapped(int32_t at, int32_t length, bool wraps) {
    GWI_ASSERT(length > 0);
    return wraps && (uint32_t)at >= (uint32_t)length ? (at % length + length) % length : at;
}

static inline gw_point on_map(const gwi_walls *walls, gw_point cell) {
    const gwi_weights *map = walls->snapshot.weights;
    return (gw_point){wrapped(cell.x, map->width, walls->kind->wrap & GW_WRAP_X),
                      wrapped(cell.y, map->height, walls->kind->wrap & GW_WRAP_Y)};
}

// Where the map wraps, the nearest copy of any wall is within half a side.
static void widen(int32_t *first, int32_t *count, int32_t cells, int32_t length, bool wraps) {
    cells = wraps ? GWI_MIN(cells, length / 2 + 2) : cells;
    const int32_t end = wraps ? *first + *count + cells : GWI_MIN(*first + *count + cells, length);
    *first = wraps ? *first - cells : GWI_MAX(*first - cells, 0);
    *count = GWI_MAX(end - *first, 0);
}

// The cells whose walls may be within some distance of a unit's centre, at any cell of a rectangle.
static gw_rect ground_near(const gwi_walls *walls, gw_rect rect, double distance) {
    const gwi_layer_kind *kind = walls->kind;
    const gwi_weights *map = walls->snapshot.weights;
    const int32_t cells = in_cells(kind->moves, distance);
    const int32_t middle = (kind->agent_size - 1) / 2, even = 1 - kind->agent_size % 2;
    rect = (gw_rect){rect.x + middle, rect.y + middle, rect.width + even, rect.height + even};
    widen(&rect.x, &rect.width, cells, map->width, kind->wrap & GW_WRAP_X);
    widen(&rect.y, &rect.height, cells, map->height, kind->wrap & GW_WRAP_Y);
    return rect;
}

enum { IS_WALL = 1, IS_OCCUPIED = 2 };

static void read_stretch(const gwi_walls *walls, gw_point first, int32_t count,
                         uint8_t *restrict solid) {
    const uint8_t *restrict from = gwi_weight_address(walls->snapshot.weights, first.x, first.y);
    const float *table = walls->kind->table;
    if (walls->snapshot.weights->real)
        for (int32_t x = 0; x < count; x++)
            solid[x] = ((const float *)from)[x] == 0;
    else if (table)
        for (int32_t x = 0; x < count; x++)
            solid[x] = table[from[x]] == 0;
    else
        for (int32_t x = 0; x < count; x++)
            solid[x] = from[x] == 0;
    const gwi_occupied *occupied = walls->snapshot.occupied;
    const gwi_position start = gwi_position_of(first);
    for (size_t i = occupied ? gwi_first_occupied(occupied, first) : 0;
         occupied && i < occupied->count && occupied->items[i] - start < (uint32_t)count; i++)
        solid[occupied->items[i] - start] = IS_OCCUPIED;
}

// Says of each cell in part of a row whether it is a wall, is occupied, or else gives it 0.
static void read_row(const gwi_walls *walls, gw_point first, int32_t count, uint8_t *solid) {
    GWI_COUNT_WORK(count / 8);
    for (int32_t done = 0, part = 0; done < count; done += part) {
        const gw_point at = on_map(walls, (gw_point){first.x + done, first.y});
        part = GWI_MIN(count - done, walls->snapshot.weights->width - at.x);
        read_stretch(walls, at, part, solid + done);
    }
}

uint8_t gwi_with_twins(const gwi_walls *walls, gw_point cell, uint32_t bits) {
    uint8_t all = 0;
    for (; bits; bits &= bits - 1)
        for (int d = 0; d < GWI_DIRECTIONS; d++) {
            const gw_point to = on_map(walls, gwi_step(cell, gwi_lowest_bit(bits)));
            all |= (uint8_t)(gwi_same_point(on_map(walls, gwi_step(cell, d)), to) << d);
        }
    return all;
}

static inline bool is_blank(const uint8_t *solid, int32_t count) {
    uint8_t any = 0;
    for (int32_t x = 0; x < count; x++)
        any |= solid[x];
    return !any;
}

// It is sure of a stretch of a row only if that does not cross the wrap.
static bool may_have_thin_walls(const gwi_walls *walls, gw_point first, int32_t count) {
    const gwi_weights *map = walls->snapshot.weights;
    const gw_point at = on_map(walls, first);
    const uint8_t *row = gwi_barrier_address(map, GW_EDGE_THIN_WALL, 0, at.y);
    return row && (at.x + count > map->width || !is_blank(row + at.x, count));
}

// A bit for each thin wall that is kept with a cell of such a row, and has a neighbour beyond it.
static uint32_t thin_walls_of(const gwi_walls *walls, gw_point cell) {
    const gwi_weights *map = walls->snapshot.weights;
    const gw_moves rule = walls->kind->moves;
    cell = on_map(walls, cell);
    uint32_t bits = *gwi_barrier_address(map, GW_EDGE_THIN_WALL, cell.x, cell.y);
    if (bits && GWI_MIN(map->width, map->height) <= 2)
        bits = gwi_with_twins(walls, cell, bits);
    for (uint32_t rest = bits; rest; rest &= rest - 1)
        if (!gwi_rect_holds((gw_rect){0, 0, map->width, map->height},
                            on_map(walls, gwi_step(cell, gwi_lowest_bit(rest)))))
            bits &= ~(1U << gwi_lowest_bit(rest));
    return gwi_is_hex(rule) ? bits & gwi_neighbours(rule, cell.x, cell.y) : bits;
}

// ---- The distance transform

// Far beyond any row of the lattice, and yet safe to subtract.
enum { NO_ROW = 1 << 29 };

// The nearest point of the outline in one column, as a row sees it.
typedef struct parabola {
    int64_t column, height; // The second is its distance squared from the row's column 0.
} parabola;

typedef struct transform {
    const gwi_walls *walls;
    lattice grid;
    gw_rect rect, ground;
    gw_point origin; // On the lattice. The points of the outline count from here.
    int32_t columns, words;
    uint64_t *outline;      // For each column, that many words of bits.
    int32_t *above, *below; // In each column, the points on either side of the row in hand.
    parabola *envelope;
    uint8_t
        *solid[2]; // For the even rows of the ground, and the odd. Eight bytes spare follow each.
} transform;

static void draw_side(const transform *job, gw_point cell, int direction) {
    const side edge = side_of(&job->grid, cell, direction);
    for (int32_t half = 0; half <= 2; half++) {
        const int32_t x = (edge.ends[0].x * (2 - half) + edge.ends[1].x * half) / 2 - job->origin.x;
        const int32_t y = (edge.ends[0].y * (2 - half) + edge.ends[1].y * half) / 2 - job->origin.y;
        GWI_ASSERT(x >= 0 && x < job->columns && y >= 0 && y / 64 < job->words);
        job->outline[(ptrdiff_t)x * job->words + y / 64] |= (uint64_t)1 << y % 64;
    }
}

// Draws the sides between a row's cells and those before them, where one is a wall and one is not.
static void draw_row(const transform *job, int32_t y) {
    const gw_rect ground = job->ground;
    const uint8_t *row = job->solid[y & 1];
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const bool is_before = d == GWI_WEST || (gwi_dy(d) < 0 && y > ground.y);
        if (!is_before || (d % 2 && !gwi_is_hex(job->grid.rule)))
            continue;
        const uint8_t *beside = job->solid[(y + gwi_dy(d)) & 1];
        const int32_t dx = gwi_dx(d), end = ground.width - (dx > 0);
        for (int32_t first = dx < 0; first < end; first += 8) {
            uint8_t differs[8];
            for (int i = 0; i < 8; i++)
                differs[i] = row[first + i] != beside[first + i + dx];
            for (uint32_t rest = gwi_gather_bits(differs, 0); rest; rest &= rest - 1) {
                const int32_t x = first + gwi_lowest_bit(rest);
                if (x < end && sides_of(&job->grid, (gw_point){ground.x + x, y}) >> d & 1)
                    draw_side(job, (gw_point){ground.x + x, y}, d);
            }
        }
    }
    if (!may_have_thin_walls(job->walls, (gw_point){ground.x, y}, ground.width))
        return;
    for (gw_point cell = {ground.x, y}; cell.x < ground.x + ground.width; cell.x++)
        for (uint32_t rest = thin_walls_of(job->walls, cell); rest; rest &= rest - 1)
            draw_side(job, cell, gwi_lowest_bit(rest));
}

// The first point of a column at or after a row.
static int32_t next_point(const transform *job, int32_t column, int32_t y) {
    const uint64_t *words = job->outline + (ptrdiff_t)column * job->words;
    for (int32_t word = y / 64; word < job->words; word++) {
        const uint64_t bits = word == y / 64 ? words[word] >> y % 64 << y % 64 : words[word];
        if (bits)
            return 64 * word + gwi_lowest_bit64(bits);
    }
    return NO_ROW;
}

// Keeps those of the columns' points that are the nearest to some part of a row, and no farther
// above or below it than `most`. Returns how many. The rows must come in order.
static size_t find_envelope(const transform *job, int32_t y, int32_t most) {
    const gw_point squares = job->grid.squares;
    parabola *kept = job->envelope;
    size_t count = 0;
    for (int32_t x = 0; x < job->columns; x++) {
        while (job->below[x] < y) {
            job->above[x] = job->below[x];
            job->below[x] = next_point(job, x, job->below[x] + 1);
        }
        const int64_t gap = GWI_MIN(y - job->above[x], job->below[x] - y);
        if (gap > most)
            continue;
        const parabola next = {x, squares.x * (int64_t)x * x + squares.y * gap * gap};
        for (; count > 1; count--) {
            const parabola a = kept[count - 2], b = kept[count - 1];
            if ((next.height - b.height) * (b.column - a.column) >
                (b.height - a.height) * (next.column - b.column))
                break;
        }
        kept[count++] = next;
    }
    return count;
}

static inline int64_t squared_at(const transform *job, parabola point, int64_t x) {
    return point.height + job->grid.squares.x * x * (x - 2 * point.column);
}

// Measures every `stride`th cell of a row from the first, which all lie level with it.
static void measure_row(const transform *job, gw_point first, int32_t stride, double farthest,
                        double less, float *row) {
    const gw_point centre = centre_of_unit(&job->grid, job->walls->kind, first);
    const size_t count =
        find_envelope(job, centre.y - job->origin.y, (int32_t)(farthest / job->grid.down) + 1);
    const parabola *nearest = job->envelope, *end = nearest + count;
    int64_t x = centre.x - job->origin.x;
    GWI_COUNT_WORK(job->columns);
    for (int32_t i = first.x - job->rect.x; i < job->rect.width && count;
         i += stride, x += (int64_t)stride * job->grid.cell.x) {
        while (nearest + 1 < end && squared_at(job, nearest[1], x) < squared_at(job, *nearest, x))
            nearest++;
        const double distance = sqrt((double)squared_at(job, *nearest, x)) * job->grid.unit;
        if (distance <= farthest && row[i] > 0)
            row[i] = (float)(distance - less);
    }
}

static void *lay_out(transform *job) {
    void *block = NULL;
    for (gwi_layout layout = {0};; layout = (gwi_layout){block, 0}) {
        const size_t columns = (size_t)job->columns;
        job->outline = gwi_layout_add(&layout, columns, (size_t)job->words * sizeof(uint64_t));
        job->above = gwi_layout_add(&layout, columns, sizeof *job->above);
        job->below = gwi_layout_add(&layout, columns, sizeof *job->below);
        job->envelope = gwi_layout_add(&layout, columns, sizeof *job->envelope);
        for (int i = 0; i < 2; i++)
            job->solid[i] = gwi_layout_add(&layout, (size_t)job->ground.width + 8, 1);
        if (block)
            return block;
        block = gwi_alloc_zeroed(job->walls->snapshot.weights->engine->allocator, 1, layout.bytes);
        if (!block)
            return NULL;
    }
}

// The outline cannot tell which side of it is wall, so this marks the units whose centres lie
// there.
static void mark_inside(const transform *job, int32_t y, double less, float *distances) {
    const int32_t middle = (job->walls->kind->agent_size - 1) / 2;
    const gw_rect rect = job->rect, ground = job->ground;
    if (y - middle < rect.y || y - middle >= rect.y + rect.height)
        return;
    float *row = distances + (ptrdiff_t)(y - middle - rect.y) * rect.width;
    const uint8_t *solid = job->solid[y & 1];
    const int32_t shift = rect.x + middle - ground.x;
    const float inside = (float)(0 - less);
    for (int32_t x = GWI_MAX(-shift, 0); x < GWI_MIN(rect.width, ground.width - shift); x++)
        row[x] = solid[x + shift] ? inside : row[x];
}

// Gives the distance of a unit's centre at each cell, with `less` taken from it. Any that is over
// `farthest` is infinite.
static gw_status measure(const gwi_walls *walls, gw_rect rect, double farthest, double less,
                         float *distances) {
    const lattice grid = lattice_of(walls->kind->moves);
    const gw_rect ground = ground_near(walls, rect, farthest);
    transform job = {walls,
                     grid,
                     rect,
                     ground,
                     {(ground.x - 1) * grid.cell.x, (ground.y - 1) * grid.cell.y},
                     (ground.width + 2) * grid.cell.x,
                     .words = (ground.height + 2) * grid.cell.y / 64 + 1};
    void *block = lay_out(&job);
    if (!block)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < (size_t)rect.width * (size_t)rect.height; i++)
        distances[i] = INFINITY;
    for (int32_t y = ground.y; y < ground.y + ground.height; y++) {
        read_row(walls, (gw_point){ground.x, y}, ground.width, job.solid[y & 1]);
        draw_row(&job, y);
        mark_inside(&job, y, less, distances);
    }
    for (int32_t x = 0; x < job.columns; x++) {
        job.above[x] = -NO_ROW;
        job.below[x] = next_point(&job, x, 0);
    }
    // In columns of hexes, every other cell of a row lies lower.
    const int32_t stride = grid.cell.x == 6 ? 2 : 1;
    const int32_t higher = stride > 1 ? gwi_hex_shift(grid.rule, rect.x, 0) : 0;
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t turn = 0; turn < stride; turn++)
            measure_row(&job, (gw_point){rect.x + (turn ^ higher), rect.y + y}, stride, farthest,
                        less, distances + (ptrdiff_t)y * rect.width);
    gwi_free(block);
    return GW_OK;
}

// A small rectangle first tries the ground round it.
gw_status gwi_wall_distances(const gwi_walls *walls, gw_rect rect, float *distances) {
    const gwi_weights *map = walls->snapshot.weights;
    const size_t count = (size_t)rect.width * (size_t)rect.height;
    const int32_t whole = map->width + map->height;
    for (int32_t farthest = 16 + (int32_t)(2 * sqrt((double)count)); count; farthest *= 4) {
        GWI_TRY(measure(walls, rect, farthest, 0, distances));
        size_t found = 0;
        while (found < count && distances[found] < INFINITY)
            found++;
        if (found == count || farthest >= whole)
            break;
    }
    return GW_OK;
}

// ---- Lines

typedef struct vector {
    double x, y;
} vector;

// The track of a unit's centre, in real lengths from where it starts.
typedef struct track {
    lattice grid;
    gw_point start; // On the lattice.
    vector end;
    double length_squared, radius;
} track;

static inline vector seen_from(const track *line, gw_point point) {
    return (vector){(point.x - line->start.x) * line->grid.across,
                    (point.y - line->start.y) * line->grid.down};
}

static track track_of(const gwi_layer_kind *kind, gw_point from, gw_point to) {
    track line = {lattice_of(kind->moves), .radius = least_distance(kind)};
    line.start = centre_of_unit(&line.grid, kind, from);
    line.end = seen_from(&line, centre_of_unit(&line.grid, kind, to));
    line.length_squared = line.end.x * line.end.x + line.end.y * line.end.y;
    return line;
}

static inline bool passes_within(const track *line, vector point, double distance) {
    const double along = point.x * line->end.x + point.y * line->end.y;
    const double share = along <= 0                      ? 0
                         : along >= line->length_squared ? 1
                                                         : along / line->length_squared;
    const double x = point.x - share * line->end.x, y = point.y - share * line->end.y;
    return x * x + y * y < distance * distance;
}

// Whether a point lies to the left of a line, or to the right, by its sign.
static inline double turn_of(vector from, vector to, vector point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static bool meets_side(const track *line, side edge) {
    const vector a = seen_from(line, edge.ends[0]), b = seen_from(line, edge.ends[1]);
    const vector start = {0, 0}, middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    return passes_within(line, a, line->radius) || passes_within(line, b, line->radius) ||
           passes_within(line, middle, line->radius) ||
           (turn_of(start, line->end, a) * turn_of(start, line->end, b) < 0 &&
            turn_of(a, b, start) * turn_of(a, b, line->end) < 0);
}

// Whether the unit runs into any of some sides of a cell.
static bool meets_sides(const track *line, gw_point cell, uint32_t sides) {
    if (!passes_within(line, seen_from(line, centre_of(&line->grid, cell)),
                       line->radius + CELL_RADIUS))
        return false;
    for (; sides; sides &= sides - 1)
        if (meets_side(line, side_of(&line->grid, cell, gwi_lowest_bit(sides))))
            return true;
    return false;
}

enum { CHUNK = 128 };

static bool meets_row(const gwi_walls *walls, const track *line, gw_point first, int32_t end) {
    for (uint8_t solid[CHUNK]; first.x < end; first.x += CHUNK) {
        const int32_t count = GWI_MIN(end - first.x, CHUNK);
        const bool has_thin = may_have_thin_walls(walls, first, count);
        read_row(walls, first, count, solid);
        if (!has_thin && is_blank(solid, count))
            continue;
        for (int32_t x = 0; x < count; x++) {
            const gw_point cell = {first.x + x, first.y};
            const uint32_t sides = solid[x]   ? sides_of(&line->grid, cell)
                                   : has_thin ? thin_walls_of(walls, cell)
                                              : 0;
            if (sides && meets_sides(line, cell, sides))
                return true;
        }
    }
    return false;
}

static bool meets_box(const gwi_walls *walls, track line, gw_rect box) {
    const lattice *grid = &line.grid;
    // Only a band along the line matters. A hex may lie half a cell from where its numbers put it.
    const double width = grid->cell.x * grid->across;
    const double reach = line.radius + CELL_RADIUS + (gwi_is_hex(grid->rule) ? 0.5 : 0);
    const bool is_level = line.end.y == 0;
    const double slope = is_level ? 0 : line.end.x / line.end.y;
    const double half = is_level ? 4.0 * GW_MAX_SIDE : reach * sqrt(1 + slope * slope) / width;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const double down = (y * grid->cell.y - line.start.y) * grid->down;
        const double middle = (line.start.x * grid->across + slope * down) / width;
        // Counted from the box's left side these are not negative, so they are rounded down.
        const double left = middle - half - box.x, right = middle + half + 1 - box.x;
        if (left < box.width && right > 0 &&
            meets_row(walls, &line, (gw_point){box.x + (int32_t)GWI_MAX(left, 0), y},
                      box.x + (int32_t)GWI_MIN(right, box.width)))
            return true;
    }
    return false;
}

static gw_rect box_round(gw_point a, gw_point b) {
    return gwi_rect_join(gwi_rect_at(a), gwi_rect_at(b));
}

bool gwi_keeps_clear(const gwi_walls *walls, gw_point from, gw_point to) {
    const track line = track_of(walls->kind, from, to);
    return !meets_box(walls, line, ground_near(walls, box_round(from, to), line.radius));
}

// The unit fits at the centre of each cell that it crosses. So a wall that it comes too near is
// still nearly a radius away, straight to its left or its right.
bool gwi_keeps_clear_between(const gwi_walls *walls, gw_pair ends, gw_point first, gw_point last) {
    static const double SLACK = 1.5;
    const track line = track_of(walls->kind, ends.start, ends.goal);
    const gw_rect part = box_round(first, last);
    if (line.radius < 2 * SLACK)
        return !meets_box(walls, line, ground_near(walls, part, line.radius + 1));
    const double share = line.radius / sqrt(line.length_squared);
    const gw_point aside = {(int32_t)lround(line.end.y * share),
                            (int32_t)lround(-line.end.x * share)};
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        const gw_rect beside = {part.x + sign * aside.x, part.y + sign * aside.y, part.width,
                                part.height};
        if (meets_box(walls, line, ground_near(walls, beside, SLACK)))
            return false;
    }
    return true;
}

// ---- Round units

// A step is nearest to a wall at one of its ends or at its middle. So it can be too near only if
// both ends have little room to spare.
static void find_grazing(const gwi_walls *walls, gw_rect rect, const float *spare, size_t at,
                         uint8_t *grazing) {
    enum { ONWARD = 1 << GWI_EAST | 1 << GWI_SOUTH_EAST | 1 << GWI_SOUTH | 1 << GWI_SOUTH_WEST };
    const gw_point cell = {rect.x + (int32_t)at % rect.width, rect.y + (int32_t)at / rect.width};
    for (uint32_t rest = ONWARD & gwi_neighbours(walls->kind->moves, cell.x, cell.y); rest;
         rest &= rest - 1) {
        const int d = gwi_lowest_bit(rest);
        const size_t next = at + (size_t)(gwi_dy(d) * rect.width + gwi_dx(d));
        if (!gwi_rect_holds(rect, gwi_step(cell, d)) || spare[next] < 0 ||
            spare[next] == INFINITY || gwi_keeps_clear(walls, cell, gwi_step(cell, d)))
            continue;
        grazing[at] |= (uint8_t)(1 << d);
        grazing[next] |= (uint8_t)(1 << (d ^ 4));
    }
}

static gw_status fit_by_distances(const gwi_walls *walls, gw_rect rect, uint8_t *fits,
                                  uint8_t *grazing) {
    const size_t count = (size_t)rect.width * (size_t)rect.height;
    float *spare = gwi_alloc(walls->snapshot.weights->engine->allocator, count, sizeof *spare);
    if (!spare)
        return GW_OUT_OF_MEMORY;
    const double radius = least_distance(walls->kind);
    const gw_status status = measure(walls, rect, sqrt(radius * radius + 0.501), radius, spare);
    for (size_t i = 0; status == GW_OK && i < count; i++) {
        fits[i] = spare[i] >= 0;
        if (fits[i] && spare[i] < INFINITY)
            find_grazing(walls, rect, spare, i, grazing);
    }
    gwi_free(spare);
    return status;
}

// Among whole squares a quicker way serves, in vectors of bytes. It finds how many rows away the
// nearest wall is in each column, and then looks at the columns within the unit's reach.
enum { WIDEST_IN_BYTES = 128 };

// Each cell gets at most one more than the cell beside it in the other row.
static void pass_on(uint8_t *restrict row, const uint8_t *restrict other, ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; x++)
        row[x] = GWI_MIN(row[x], (uint8_t)(other[x] + 1));
}

static void count_rows_to_walls(const gwi_walls *walls, gw_rect window, gw_rect ground,
                                uint8_t *rows) {
    const ptrdiff_t width = window.width;
    memset(rows, 0, (size_t)width * (size_t)window.height);
    for (int32_t y = 0; y < window.height; y++) {
        uint8_t *row = rows + y * width;
        if (window.y + y >= ground.y && window.y + y < ground.y + ground.height)
            read_row(walls, (gw_point){ground.x, window.y + y}, ground.width,
                     row + (ground.x - window.x));
        for (ptrdiff_t x = 0; x < width; x++)
            row[x] = row[x] ? 0 : WIDEST_IN_BYTES + 1;
        if (y > 0)
            pass_on(row, row - width, width);
    }
    for (int32_t y = window.height - 2; y >= 0; y--)
        pass_on(rows + y * width, rows + (y + 1) * width, width);
}

// Of a wall that is so many columns and rows from a unit's middle cell, or from the nearest of its
// middle four if its size is even.
static bool is_within(double radius, int32_t columns, int32_t rows, bool even) {
    const double across = even || !columns ? columns : columns - 0.5;
    const double down = even || !rows ? rows : rows - 0.5;
    return across * across + down * down < radius * radius;
}

static gw_status fit_among_squares(const gwi_walls *walls, gw_rect rect, uint8_t *restrict found) {
    const double radius = least_distance(walls->kind);
    const int32_t reach = in_cells(walls->kind->moves, radius);
    const int32_t size = walls->kind->agent_size, middle = (size - 1) / 2, even = 1 - size % 2;
    const gw_rect window = {rect.x + middle - reach, rect.y + middle - reach,
                            rect.width + even + 2 * reach, rect.height + even + 2 * reach};
    const ptrdiff_t pitch = window.width, count = pitch * rect.height;
    uint8_t *rows = gwi_alloc(walls->snapshot.weights->engine->allocator, (size_t)pitch,
                              (size_t)window.height + (size_t)rect.height);
    if (!rows)
        return GW_OUT_OF_MEMORY;
    count_rows_to_walls(walls, window, ground_near(walls, rect, radius), rows);
    // The rectangle's rows are taken as one, with the margins between them.
    uint8_t *nearest = rows + reach * pitch, *restrict fits = rows + pitch * window.height;
    for (ptrdiff_t i = 0; even && i < count; i++)
        nearest[i] = GWI_MIN(nearest[i], nearest[i + pitch]);
    memset(fits, true, (size_t)count);
    uint8_t fewest = (uint8_t)(reach + 1); // The rows that a wall in those columns must be away.
    for (int32_t columns = 0; is_within(radius, columns, 0, even); columns++) {
        while (!is_within(radius, columns, fewest - 1, even))
            fewest--;
        const uint8_t *left = nearest + reach - columns, *right = nearest + reach + even + columns;
        for (ptrdiff_t i = 0; i < count - 2 * reach - even; i++)
            fits[i] = GWI_MIN(left[i], right[i]) < fewest ? false : fits[i];
    }
    for (ptrdiff_t y = 0; y < rect.height; y++)
        memcpy(found + y * rect.width, fits + y * pitch, (size_t)rect.width);
    gwi_free(rows);
    return GW_OK;
}

static bool has_only_squares(const gwi_walls *walls, gw_rect rect) {
    if (gwi_is_hex(walls->kind->moves))
        return false;
    const gw_rect ground = ground_near(walls, rect, walls->kind->radius + 1);
    for (int32_t y = ground.y; y < ground.y + ground.height; y++)
        if (may_have_thin_walls(walls, (gw_point){ground.x, y}, ground.width))
            return false;
    return true;
}

// Among whole squares, only a diagonal step that cuts a corner can be nearer to a wall than both
// its ends. It is so at its middle, which is where a unit one cell larger has its centre.
static gw_status bar_cut_corners(const gwi_walls *walls, gw_rect rect, uint8_t *restrict grazing) {
    gwi_layer_kind larger = *walls->kind;
    larger.agent_size++;
    const gw_rect corners = {rect.x - 1, rect.y - 1, rect.width + 1, rect.height + 1};
    uint8_t *fits = gwi_alloc(walls->snapshot.weights->engine->allocator, (size_t)corners.width,
                              (size_t)corners.height);
    const gw_status status =
        fits ? fit_among_squares(&(gwi_walls){&larger, walls->snapshot}, corners, fits)
             : GW_OUT_OF_MEMORY;
    for (ptrdiff_t y = 0; status == GW_OK && y < rect.height; y++, grazing += rect.width) {
        const uint8_t *above = fits + y * corners.width, *below = above + corners.width;
        for (int32_t x = 0; x < rect.width; x++)
            grazing[x] = (uint8_t)(!above[x] << GWI_NORTH_WEST | !above[x + 1] << GWI_NORTH_EAST |
                                   !below[x] << GWI_SOUTH_WEST | !below[x + 1] << GWI_SOUTH_EAST);
    }
    gwi_free(fits);
    return status;
}

gw_status gwi_fit_round_unit(const gwi_walls *walls, gw_rect rect, uint8_t *fits,
                             uint8_t *grazing) {
    const gw_moves rule = walls->kind->moves;
    memset(grazing, 0, (size_t)rect.width * (size_t)rect.height);
    if (gwi_radius_in_cells(walls->kind) > WIDEST_IN_BYTES || !has_only_squares(walls, rect))
        return fit_by_distances(walls, rect, fits, grazing);
    GWI_TRY(fit_among_squares(walls, rect, fits));
    const bool cuts_corners = rule == GW_MOVES_ONE_CORNER || rule == GW_MOVES_ALL;
    return cuts_corners ? bar_cut_corners(walls, rect, grazing) : GW_OK;
}

// Whether a round unit at some cell of a rectangle would be too near a wall at another cell.
static bool lies_under(const gwi_layer_kind *kind, gw_rect places, gw_point cell) {
    const int32_t middle = (kind->agent_size - 1) / 2;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const gw_point near = gwi_step((gw_point){cell.x - middle, cell.y - middle}, d);
        const gw_point place = {GWI_MIN(GWI_MAX(near.x, places.x), places.x + places.width - 1),
                                GWI_MIN(GWI_MAX(near.y, places.y), places.y + places.height - 1)};
        const track still = track_of(kind, place, place);
        if (meets_sides(&still, cell, sides_of(&still.grid, cell)))
            return true;
    }
    return false;
}

static gw_status list_cells_under(const gwi_walls *walls, gw_rect places, gwi_points *cells) {
    const gw_rect box = ground_near(walls, places, walls->kind->radius);
    uint8_t solid[CHUNK];
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = 0; x < box.width; x++) {
            const gw_point cell = {box.x + x, y};
            if (x % CHUNK == 0)
                read_row(walls, cell, GWI_MIN(box.width - x, CHUNK), solid);
            if (solid[x % CHUNK] == IS_OCCUPIED && lies_under(walls->kind, places, cell))
                GWI_TRY(gwi_points_add(cells, on_map(walls, cell)));
        }
    return GW_OK;
}

gw_status gwi_vacate_under(gwi_snapshot *snapshot, const gwi_layer_kind *kind,
                           const gw_rect *places, size_t count) {
    if (!snapshot->occupied)
        return GW_OK;
    gwi_points cells = {.allocator = snapshot->weights->engine->allocator};
    gw_status status = GW_OK;
    for (size_t i = 0; kind->radius > 0 && status == GW_OK && i < count; i++)
        status = list_cells_under(&(gwi_walls){kind, *snapshot}, places[i], &cells);
    gw_rect *rects =
        status == GW_OK ? gwi_alloc(cells.allocator, count + cells.count, sizeof *rects) : NULL;
    const int32_t more = kind->agent_size - 1;
    for (size_t i = 0; rects && i < count + cells.count; i++)
        rects[i] = i < count ? (gw_rect){places[i].x, places[i].y, places[i].width + more,
                                         places[i].height + more}
                             : gwi_rect_at(cells.items[i - count]);
    status = rects ? gwi_snapshot_vacate(snapshot, rects, count + cells.count, kind->wrap)
                   : GW_OUT_OF_MEMORY;
    gwi_free(rects);
    gwi_free(cells.items);
    return status;
}
