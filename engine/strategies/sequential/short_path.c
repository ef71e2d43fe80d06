// A*, with a ring of buckets for its queue (Dial, 1969), on a copy of a window of the map. Within a
// bucket cells come in any order, and a cell that gains again is expanded again.
//
// The estimate uses the whole map's lightest weight. So a search that ends without expanding a cell
// on the window's border has proved that no way out of the window is cheaper. One that does reach
// the border starts again in a larger window.
#include "short_path.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/processor.h"
#include "engine/rules/position.h"
#include "engine/rules/units.h"

#include <math.h>

#ifdef GWI_X86
#define WITH_AVX2 GWI_TARGET("avx2")
#else
#define WITH_AVX2
#endif

enum {
    BUCKETS = 512,
    // With four moves, this search is the quicker for any path on a map of up to this many cells.
    SMALL_MAP_CELLS = 1 << 14,
    MOST_WINDOW_CELLS = 1 << 19
};

static size_t cells_of(gw_rect rect) {
    return (size_t)rect.width * (size_t)rect.height;
}

static gw_rect rect_of(const gwi_plain_map *map) {
    return (gw_rect){0, 0, map->width, map->height};
}

// ---- The survey

typedef struct extremes {
    double lowest, highest;
} extremes;

// Comparisons pass over NaN. Taking 1 from the bits of 0 makes it NaN, and so does adding 1 to the
// bits of infinity, while any other number only moves to the one beside it. Each of several lanes
// keeps its own extremes, so that the compiler may use vectors.
#define DEFINE_SURVEY(name, real, bits, next_after)                                                \
    static GWI_ALWAYS_INLINE extremes name(const real *weights, size_t count) {                    \
        enum { LANES = 128 / sizeof(real) };                                                       \
        real lowest[LANES], highest[LANES], rest[LANES] = {0};                                     \
        for (size_t lane = 0; lane < LANES; lane++) {                                              \
            lowest[lane] = INFINITY;                                                               \
            highest[lane] = 0;                                                                     \
        }                                                                                          \
        const size_t whole = count - count % LANES;                                                \
        memcpy(rest, weights + whole, (count - whole) * sizeof(real));                             \
        for (size_t first = 0; first <= whole; first += LANES) {                                   \
            const real *some = first < whole ? weights + first : rest;                             \
            GWI_UNROLL(8)                                                                          \
            for (size_t lane = 0; lane < LANES; lane++) {                                          \
                union {                                                                            \
                    real number;                                                                   \
                    bits word;                                                                     \
                } below = {some[lane]}, above = below;                                             \
                below.word--;                                                                      \
                above.word++;                                                                      \
                lowest[lane] = GWI_MIN(below.number, lowest[lane]);                                \
                highest[lane] = GWI_MAX(above.number, highest[lane]);                              \
            }                                                                                      \
        }                                                                                          \
        for (size_t lane = 1; lane < LANES; lane++) {                                              \
            lowest[0] = GWI_MIN(lowest[0], lowest[lane]);                                          \
            highest[0] = GWI_MAX(highest[0], highest[lane]);                                       \
        }                                                                                          \
        return (extremes){next_after(lowest[0], INFINITY), next_after(highest[0], 0)};             \
    }

DEFINE_SURVEY(survey_floats, float, uint32_t, nextafterf)
DEFINE_SURVEY(survey_doubles, double, uint64_t, nextafter)

static GWI_ALWAYS_INLINE extremes survey(const gwi_plain_map *map) {
    const size_t count = cells_of(rect_of(map));
    if (map->weight_size > 1)
        return map->weight_size == sizeof(float) ? survey_floats(map->weights, count)
                                                 : survey_doubles(map->weights, count);
    const gwi_weight_range range = gwi_range_of_bytes(map->weights, count);
    return (extremes){range.lightest, range.heaviest};
}

WITH_AVX2 static extremes survey_with_avx2(const gwi_plain_map *map) {
    return survey(map);
}

bool gwi_survey_plain_map(gwi_plain_map *map) {
    const extremes found =
        gwi_best_vector_level() >= GWI_AVX2 ? survey_with_avx2(map) : survey(map);
    if (!(found.lowest >= GWI_LIGHTEST_WEIGHT && found.lowest <= found.highest &&
          found.highest <= GWI_HEAVIEST_WEIGHT))
        return false;
    map->lightest = (float)found.lowest;
    map->heaviest = (float)found.highest;
    return gwi_range_is_allowed((gwi_weight_range){map->lightest, map->heaviest, map->lightest});
}

// ---- The window

typedef struct entry {
    gwi_position position;
    uint32_t next; // In the same bucket. Entry 0 ends every list.
} entry;

// Points count from the window's top left. The arrays have a wall between rows, and a row of walls
// above and below.
typedef struct window {
    const gwi_layer_kind *rules;
    gw_rect rect;  // On the map.
    gw_rect inner; // The cells from which no step on the map leaves the window.
    gw_pair pair;
    int32_t pitch;
    // What a step of length 1 pays for a cell: its weight, or half with the mean step. A wall's is
    // 0.
    float *shares;
    double *costs;  // A wall's is 0, so that no step lowers it.
    bool *expanded; // At its present cost.
    entry *entries;
    uint32_t capacity;
} window;

static void destroy(gwi_workspace *workspace) {
    gwi_free(workspace);
}

static size_t padded_cells(const window *own) {
    return (size_t)own->pitch * (size_t)(own->rect.height + 2) + 1;
}

static size_t lay_out(window *own, char *block) {
    gwi_layout layout = {block, 0};
    gwi_layout_add(&layout, 1, sizeof(gwi_workspace));
    own->shares = gwi_layout_add(&layout, padded_cells(own), sizeof(float));
    own->costs = gwi_layout_add(&layout, padded_cells(own), sizeof(double));
    own->expanded = gwi_layout_add(&layout, padded_cells(own), sizeof(bool));
    own->entries = gwi_layout_add(&layout, own->capacity + GWI_DIRECTIONS + 2, sizeof(entry));
    return layout.bytes;
}

static int32_t index_of(const window *own, gw_point cell) {
    return (cell.y + 1) * own->pitch + cell.x + 1;
}

static float share_at(const window *own, gw_point cell) {
    return own->shares[index_of(own, cell)];
}

static GWI_ALWAYS_INLINE void load(window *own, const gwi_plain_map *map) {
    const gw_rect rect = own->rect;
    const size_t cells = padded_cells(own), size = map->weight_size;
    float *restrict const shares = own->shares;
    memset(shares, 0, cells * sizeof *shares);
    memset(own->expanded, 0, cells * sizeof(bool));
    for (int32_t y = 0; y < rect.height; y++) {
        float *restrict row = shares + index_of(own, (gw_point){0, y});
        const size_t first = (size_t)(rect.y + y) * (size_t)map->width + (size_t)rect.x;
        const void *given = (const char *)map->weights + first * size;
        if (size == sizeof(float))
            memcpy(row, given, (size_t)rect.width * size);
        for (int32_t x = 0; size == 1 && x < rect.width; x++)
            row[x] = ((const uint8_t *)given)[x];
        for (int32_t x = 0; size == sizeof(double) && x < rect.width; x++)
            row[x] = (float)((const double *)given)[x];
    }
    // Floats that are not negative are in the same order as their bits, and NaN is past infinity.
    const uint32_t infinite = 0x7F800000;
    const float part = own->rules->mean_step ? 0.5F : 1;
    double *restrict const costs = own->costs;
    for (size_t i = 0; i < cells; i++) {
        uint32_t bits = 0;
        memcpy(&bits, shares + i, sizeof bits);
        const uint32_t open = 0U - (bits - 1 < infinite - 1),
                       words[2] = {bits & open, infinite & open};
        float weight = 0, cost = 0;
        memcpy(&weight, &words[0], sizeof weight);
        memcpy(&cost, &words[1], sizeof cost);
        shares[i] = weight * part;
        costs[i] = cost;
    }
}

WITH_AVX2 static void load_with_avx2(window *own, const gwi_plain_map *map) {
    load(own, map);
}

// ---- The search

static double diagonal_length(const gwi_layer_kind *rules) {
    return rules->equal_diagonals ? 1 : GWI_ROOT_TWO;
}

// A bit for each direction in which the move rule lets a step go from a cell, if it ends on ground.
static inline uint8_t allowed_moves(const window *own, int32_t at) {
    if (own->rules->moves == GW_MOVES_ALL)
        return UINT8_MAX;
    const float *here = own->shares + at;
    const int beside = (here[-own->pitch] > 0) << GWI_NORTH | (here[1] > 0) << GWI_EAST |
                       (here[own->pitch] > 0) << GWI_SOUTH | (here[-1] > 0) << GWI_WEST;
    return gwi_legal_moves(own->rules->moves, (uint8_t)(beside | 0xAA));
}

// A straight step raises f by at most its weight and the lightest.
static bool fits_ring(const gwi_plain_map *map) {
    return map->heaviest <= map->lightest * (BUCKETS - 4);
}

// Buckets as wide as the lightest step seldom expand a cell twice. Where weights differ by more
// than the ring could then span, the ground at the ends is a better guide.
static double bucket_width(const window *own, const gwi_plain_map *map) {
    const float at_ends = fminf(share_at(own, own->pair.start), share_at(own, own->pair.goal));
    return fits_ring(map) ? map->lightest : fmaxf(map->lightest, at_ends / 8);
}

// The queue counts in these parts of a bucket.
enum { PARTS = 1024 };

// The cost between two cells over the lightest ground. A diagonal step saves on two straight ones.
static inline int32_t estimate(gw_point from, gw_point to, int32_t straight, int32_t saving) {
    const int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    return (across + down) * straight - GWI_MIN(across, down) * saving;
}

// The cost after a step, given those of the cell that it leaves and of the cell that it enters. The
// search and the trace must round it alike.
static inline double after_step(double so_far, double leaving, double entering, int direction,
                                double diagonal) {
    return direction & 1 ? so_far + (leaving + entering) * diagonal : so_far + leaving + entering;
}

typedef enum ending { SETTLED, AT_BORDER, TOO_LONG } ending;

// It counts the entries that it uses off own->capacity. The two flags are constants: `narrow` says
// that buckets are as wide as the lightest weight, and that no step leads past the ring.
static GWI_ALWAYS_INLINE ending settle(window *own, const gwi_plain_map *map, bool diagonals,
                                       bool narrow, uint64_t *expansions) {
    const float *restrict const shares = own->shares;
    double *restrict const costs = own->costs;
    bool *restrict const expanded = own->expanded;
    entry *restrict const entries = own->entries;
    const gw_point goal = own->pair.goal;
    const gw_rect inner = own->inner;
    const int32_t pitch = own->pitch, last = index_of(own, goal);
    const uint32_t capacity = own->capacity;
    const float leaving = own->rules->mean_step;
    const double width = bucket_width(own, map), per_cost = (narrow ? 1 : PARTS) / width;
    const double diagonal = diagonal_length(own->rules);
    const int32_t straight = narrow ? 1 : (int32_t)(PARTS * (map->lightest / width));
    const int32_t saving = diagonals ? 2 * straight - (int32_t)(diagonal * straight) : 0;
    const int32_t parts = narrow ? 1 : PARTS;
    // With equal diagonals the trace chooses among ties, so they must all be settled.
    const double slack = own->rules->equal_diagonals && diagonals ? 1 + 1e-12 : 1;
    // The upper half is never read. It takes the entries of neighbours that do not gain.
    uint32_t heads[2 * BUCKETS] = {0}, used = 2, taken = 1;
    int32_t bucket = estimate(own->pair.start, goal, straight, saving) / parts;
    heads[bucket % BUCKETS] = 1;
    entries[1] = (entry){gwi_position_of(own->pair.start), 0};
    costs[index_of(own, own->pair.start)] = 0;
    ending end = SETTLED;
    while (taken < used && bucket * width < costs[last] * slack) {
        uint32_t *const head = &heads[(uint32_t)bucket % BUCKETS];
        if (!*head) {
            bucket++;
            continue;
        }
        const entry first = entries[*head];
        *head = first.next;
        taken++;
        const gw_point cell = gwi_point_of(first.position);
        const int32_t at = index_of(own, cell);
        if (expanded[at])
            continue;
        if (used >= capacity || !gwi_rect_holds(inner, cell)) {
            end = used >= capacity ? TOO_LONG : AT_BORDER;
            break;
        }
        expanded[at] = true;
        ++*expansions;
        const double so_far = costs[at], own_share = leaving * shares[at];
        double offers[GWI_DIRECTIONS];
        uint32_t gaining = 0;
        GWI_UNROLL(8)
        for (int d = 0; d < GWI_DIRECTIONS; d++) {
            const int32_t next = at + gwi_dy(d) * pitch + gwi_dx(d);
            if (!diagonals && d & 1)
                continue;
            offers[d] = after_step(so_far, own_share, shares[next], d, diagonal);
            gaining |= (uint32_t)(offers[d] < costs[next]) << d;
        }
        // Of eight neighbours few gain, so only those are visited. Of four, it is quicker to write
        // each and count it in if it gains, than to predict which do.
        uint32_t ways = diagonals ? gaining & allowed_moves(own, at) : 0x55;
        GWI_UNROLL(4)
        for (; ways; ways &= ways - 1) {
            const int d = gwi_lowest_bit(ways);
            const gw_point to = gwi_step(cell, d);
            const int32_t next = at + gwi_dy(d) * pitch + gwi_dx(d);
            const double cost = offers[d];
            const bool gains = diagonals || cost < costs[next];
            const int64_t f = (int64_t)(cost * per_cost) + estimate(to, goal, straight, saving);
            // An entry may come early, but rounding must not put it in a bucket that is past.
            const int64_t latest = narrow ? f : GWI_MIN(f / PARTS, bucket + BUCKETS - 1);
            const int32_t key = GWI_MAX((int32_t)latest, bucket);
            uint32_t *const list = &heads[((uint32_t)key % BUCKETS) | (uint32_t)!gains * BUCKETS];
            costs[next] = GWI_MIN(cost, costs[next]);
            expanded[next] &= !gains;
            entries[used] = (entry){gwi_position_of(to), *list};
            *list = used;
            used += gains;
        }
    }
    own->capacity -= GWI_MIN(used, capacity);
    return end;
}

// Of the best ways into a cell it takes the one that keeps its heading or, with equal diagonals,
// the one that is nearest to the straight line between the ends.
static int best_way_back(const window *own, gw_point cell, int heading) {
    const gwi_layer_kind *rules = own->rules;
    const gw_point start = own->pair.start, goal = own->pair.goal;
    const uint8_t allowed = allowed_moves(own, index_of(own, cell));
    double lowest = INFINITY;
    int32_t least_fault = 0;
    int best = -1;
    for (int d = 0; d < GWI_DIRECTIONS; d += rules->moves == GW_MOVES_FOUR ? 2 : 1) {
        const gw_point from = gwi_step(cell, d);
        if (!(allowed >> d & 1) || share_at(own, from) == 0)
            continue;
        const double cost =
            after_step(own->costs[index_of(own, from)], rules->mean_step ? share_at(own, from) : 0,
                       share_at(own, cell), d, diagonal_length(rules));
        const int32_t fault = rules->equal_diagonals ? abs((from.x - start.x) * (goal.y - start.y) -
                                                           (from.y - start.y) * (goal.x - start.x))
                                                     : d != heading;
        if (cost < lowest || (cost == lowest && fault < least_fault)) {
            lowest = cost;
            least_fault = fault;
            best = d;
        }
    }
    GWI_ASSERT(best >= 0 && lowest <= own->costs[index_of(own, cell)]);
    return best;
}

static gw_status trace(const window *own, gwi_points *waypoints) {
    const size_t first = waypoints->count;
    gw_point cell = own->pair.goal;
    for (int heading = -1, way = 0; way >= 0; heading = way) {
        way = gwi_same_point(cell, own->pair.start) ? -2 : best_way_back(own, cell, heading);
        if (way != heading)
            GWI_TRY(
                gwi_points_add(waypoints, (gw_point){own->rect.x + cell.x, own->rect.y + cell.y}));
        cell = way >= 0 ? gwi_step(cell, way) : cell;
    }
    gwi_reverse_points(waypoints, first);
    return GW_OK;
}

// ---- Choosing windows

// How many entries may be queued in all, before a map would have been the quicker.
static uint32_t most_entries(const gwi_plain_map *map, const gwi_layer_kind *rules) {
    const uint32_t cells = (uint32_t)GWI_MIN(cells_of(rect_of(map)), 16 * MOST_WINDOW_CELLS);
    if (rules->moves == GW_MOVES_FOUR)
        return cells <= SMALL_MAP_CELLS ? 8 * cells : SMALL_MAP_CELLS / 2 + cells / 8;
    return 512 + cells / 16;
}

static int32_t distance_of(gw_pair pair) {
    return GWI_MAX(abs(pair.goal.x - pair.start.x), abs(pair.goal.y - pair.start.y));
}

bool gwi_may_be_short(const gwi_plain_map *map, const gwi_layer_kind *rules, gw_pair pair) {
    if (gwi_is_hex(rules->moves) || rules->table || rules->wrap || !gwi_is_small_unit(rules) ||
        !gwi_rect_holds(rect_of(map), pair.start) || !gwi_rect_holds(rect_of(map), pair.goal))
        return false;
    const uint32_t distance = (uint32_t)distance_of(pair);
    return (rules->moves == GW_MOVES_FOUR && cells_of(rect_of(map)) <= SMALL_MAP_CELLS) ||
           2 * distance * distance <= most_entries(map, rules);
}

// Puts the window round the ends, with a margin. Returns false if it would be too large.
static bool place(window *own, const gwi_plain_map *map, gw_pair pair, int32_t margin) {
    const gw_rect whole = rect_of(map);
    const gw_rect ends = {GWI_MIN(pair.start.x, pair.goal.x), GWI_MIN(pair.start.y, pair.goal.y),
                          abs(pair.goal.x - pair.start.x) + 1, abs(pair.goal.y - pair.start.y) + 1};
    gw_rect rect = gwi_rect_grow(ends, margin, margin, whole);
    if (3 * cells_of(rect) > cells_of(whole) && cells_of(whole) <= SMALL_MAP_CELLS)
        rect = whole;
    const int32_t left = rect.x > 0, right = rect.x + rect.width < map->width;
    const int32_t top = rect.y > 0, bottom = rect.y + rect.height < map->height;
    own->rect = rect;
    own->inner = (gw_rect){left, top, rect.width - left - right, rect.height - top - bottom};
    own->pair = (gw_pair){{pair.start.x - rect.x, pair.start.y - rect.y},
                          {pair.goal.x - rect.x, pair.goal.y - rect.y}};
    own->pitch = rect.width + 1;
    return cells_of(rect) <= MOST_WINDOW_CELLS;
}

static gw_status search_window(window *own, const gwi_plain_map *map, gwi_answer *answer,
                               ending *end) {
    if (gwi_best_vector_level() >= GWI_AVX2)
        load_with_avx2(own, map);
    else
        load(own, map);
    *end = TOO_LONG;
    if (share_at(own, own->pair.start) == 0 || share_at(own, own->pair.goal) == 0)
        return GW_OK;
    uint64_t expansions = 0;
    *end = own->rules->moves != GW_MOVES_FOUR ? settle(own, map, true, false, &expansions)
           : fits_ring(map)                   ? settle(own, map, false, true, &expansions)
                                              : settle(own, map, false, false, &expansions);
    answer->report->expanded += expansions;
    answer->report->steps += expansions;
    if (*end != SETTLED)
        return GW_OK;
    answer->cost = own->costs[index_of(own, own->pair.goal)];
    answer->outcome = isfinite(answer->cost) ? GW_FOUND : GW_NO_PATH;
    return answer->outcome == GW_FOUND && answer->waypoints ? trace(own, answer->waypoints) : GW_OK;
}

gw_status gwi_find_short_path(gw_engine *engine, const gwi_plain_map *map,
                              const gwi_layer_kind *rules, gw_pair pair, gwi_answer *answer,
                              bool *done) {
    GWI_ASSERT(map->lightest > 0 && gwi_may_be_short(map, rules, pair));
    // On a small map of one weight, the search of small_maps.c is quicker for all but near ends.
    const size_t cells = cells_of(rect_of(map)), distance = (size_t)distance_of(pair);
    *done = false;
    if (rules->moves == GW_MOVES_FOUR && map->lightest == map->heaviest &&
        cells <= 4 * SMALL_MAP_CELLS && distance > 16)
        return GW_OK;
    window own = {rules, .capacity = most_entries(map, rules)};
    // On ground of one weight, the estimate keeps the search between its ends. On other ground it
    // may spread as many steps from its start as the goal is, or a few more.
    const int32_t steps = rules->moves == GW_MOVES_FOUR
                              ? abs(pair.goal.x - pair.start.x) + abs(pair.goal.y - pair.start.y)
                              : distance_of(pair);
    int32_t margin = 4 + (map->lightest < map->heaviest ? steps + steps / 8 : 0);
    ending end = AT_BORDER;
    for (; end == AT_BORDER && place(&own, map, pair, margin); margin *= 3) {
        gwi_workspace *block = gwi_workspace_of_size(engine, destroy, lay_out(&own, NULL));
        if (!block)
            return GW_OUT_OF_MEMORY;
        *block = (gwi_workspace){destroy, NULL};
        lay_out(&own, (char *)block);
        const gw_status status = search_window(&own, map, answer, &end);
        gwi_workspace_keep(engine, block);
        GWI_TRY(status);
    }
    *done = end == SETTLED;
    return GW_OK;
}
