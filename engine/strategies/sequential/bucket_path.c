// A*, with a ring of buckets for its queue (Dial, 1969). Each is as wide as the lightest weight.
// Within one, cells come in any order, and a cell that gains again is expanded again.
#include "bucket_path.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"
#include "engine/rules/position.h"

#include <math.h>

// A step raises f by at most its weight and the lightest, which must be less than the whole ring.
enum { WAYS = 4, BUCKETS = 512, WIDEST_RATIO = BUCKETS - 4 };

typedef struct entry {
    gwi_position position;
    uint32_t next; // In the same bucket. Entry 0 ends every list.
} entry;

// The arrays have a wall between rows, and a row of walls above and below.
struct gwi_bucket_path {
    gwi_workspace workspace;
    int32_t width, height, pitch;
    float lightest;
    float *weights; // A wall's is 0.
    double *costs;  // A wall's is 0, so that no step lowers it.
    bool *expanded; // At its present cost.
    entry *entries;
    uint32_t capacity;
};

static void destroy(gwi_workspace *workspace) {
    gwi_free(workspace);
}

static size_t padded_cells(const gwi_bucket_path *search) {
    return (size_t)search->pitch * (size_t)(search->height + 2);
}

static size_t lay_out(gwi_bucket_path *search, char *block) {
    const size_t cells = padded_cells(search);
    gwi_layout layout = {block, 0};
    gwi_layout_add(&layout, 1, sizeof *search);
    search->weights = gwi_layout_add(&layout, cells, sizeof(float));
    search->costs = gwi_layout_add(&layout, cells, sizeof(double));
    search->expanded = gwi_layout_add(&layout, cells, sizeof(bool));
    search->capacity = (uint32_t)(WAYS * cells);
    search->entries = gwi_layout_add(&layout, search->capacity + WAYS, sizeof(entry));
    return layout.bytes;
}

gw_status gwi_bucket_path_take(gw_engine *engine, int32_t width, int32_t height,
                               gwi_bucket_path **search) {
    gwi_bucket_path wanted = {{destroy, NULL}, width, height, .pitch = width + 1};
    void *block = gwi_workspace_of_size(engine, destroy, lay_out(&wanted, NULL));
    if (!block)
        return GW_OUT_OF_MEMORY;
    lay_out(&wanted, block);
    memset(wanted.weights, 0, padded_cells(&wanted) * sizeof(float));
    *search = block;
    **search = wanted;
    return GW_OK;
}

void gwi_bucket_path_keep(gw_engine *engine, gwi_bucket_path *search) {
    if (search)
        gwi_workspace_keep(engine, &search->workspace);
}

static int32_t index_of(const gwi_bucket_path *search, gw_point cell) {
    return (cell.y + 1) * search->pitch + cell.x;
}

static bool load(gwi_bucket_path *search, const void *weights, bool real) {
    const int32_t width = search->width;
    for (int32_t y = 0; y < search->height; y++) {
        float *restrict row = search->weights + index_of(search, (gw_point){0, y});
        const float *restrict floats = (const float *)weights + (real ? y * width : 0);
        const uint8_t *restrict bytes = (const uint8_t *)weights + y * width;
        for (int32_t x = 0; real && x < width; x++)
            row[x] = floats[x] == INFINITY ? 0 : floats[x];
        for (int32_t x = 0; !real && x < width; x++)
            row[x] = bytes[x];
    }
    // Floats that are not negative are in the same order as their bits.
    const size_t cells = padded_cells(search);
    const float *restrict const padded = search->weights;
    double *restrict const costs = search->costs;
    int32_t lowest = INT32_MAX, highest = 0, signs = 0;
    for (size_t i = 0; i < cells; i++) {
        int32_t bits = 0;
        memcpy(&bits, padded + i, sizeof bits);
        lowest = GWI_MIN(lowest, (int32_t)(((uint32_t)bits - 1) & INT32_MAX));
        highest = GWI_MAX(highest, bits);
        signs |= bits;
        costs[i] = bits ? INFINITY : 0;
    }
    if (signs <= 0)
        return false;
    const int32_t bits[3] = {lowest + 1, highest, lowest + 1};
    gwi_weight_range range;
    memcpy(&range, bits, sizeof range);
    search->lightest = range.lightest;
    return range.lightest >= GWI_LIGHTEST_WEIGHT && gwi_is_valid_weight(range.heaviest) &&
           range.heaviest <= range.lightest * WIDEST_RATIO;
}

// Returns false if it runs out of entries.
static bool settle(gwi_bucket_path *search, gw_pair pair, uint64_t *expansions) {
    const float *restrict const weights = search->weights;
    double *restrict const costs = search->costs;
    bool *restrict const expanded = search->expanded;
    entry *restrict const entries = search->entries;
    const double lightest = search->lightest, per_bucket = 1 / lightest;
    const int32_t pitch = search->pitch, goal = index_of(search, pair.goal);
    // The upper half is never read. It takes the entries of neighbours that do not gain.
    uint32_t heads[2 * BUCKETS] = {0}, used = 2, taken = 1;
    int32_t bucket = abs(pair.goal.x - pair.start.x) + abs(pair.goal.y - pair.start.y);
    entries[1] = (entry){gwi_position_of(pair.start), 0};
    heads[bucket % BUCKETS] = 1;
    costs[index_of(search, pair.start)] = 0;
    while (taken < used && bucket * lightest < costs[goal]) {
        uint32_t *const head = &heads[(uint32_t)bucket % BUCKETS];
        if (!*head) {
            bucket++;
            continue;
        }
        const entry first = entries[*head];
        *head = first.next;
        taken++;
        const gw_point cell = gwi_point_of(first.position);
        const int32_t at = index_of(search, cell);
        if (expanded[at])
            continue;
        if (used >= search->capacity)
            return false;
        expanded[at] = true;
        ++*expansions;
        const double own = costs[at];
        // Which neighbours gain is hard to predict, so each is written, and counted in if it does.
        GWI_UNROLL(4)
        for (int d = 0; d < GWI_DIRECTIONS; d += 2) {
            const gw_point to = gwi_step(cell, d);
            const int32_t next = at + gwi_dy(d) * pitch + gwi_dx(d);
            const double cost = own + weights[next], known = costs[next];
            const bool gains = cost < known;
            const int32_t f =
                (int32_t)(cost * per_bucket) + abs(pair.goal.x - to.x) + abs(pair.goal.y - to.y);
            // Rounding must not put it in a bucket that has been passed.
            uint32_t *const list =
                &heads[((uint32_t)GWI_MAX(f, bucket) % BUCKETS) | (uint32_t)!gains * BUCKETS];
            costs[next] = cost < known ? cost : known;
            expanded[next] &= !gains;
            entries[used] = (entry){gwi_position_of(to), *list};
            *list = used;
            used += gains;
        }
    }
    return true;
}

// A step pays for the cell that it enters, so the cheapest neighbour is the best way in.
static gw_status trace(const gwi_bucket_path *search, gw_pair pair, gwi_points *waypoints) {
    const size_t first = waypoints->count;
    gw_point cell = pair.goal;
    for (int heading = -1; !gwi_same_point(cell, pair.start);) {
        double lowest = INFINITY;
        int best = 0;
        for (int direction = 0; direction < GWI_DIRECTIONS; direction += 2) {
            const int32_t at = index_of(search, gwi_step(cell, direction));
            const double cost = search->weights[at] > 0 ? search->costs[at] : INFINITY;
            best = cost < lowest || (cost == lowest && direction == heading) ? direction : best;
            lowest = GWI_MIN(lowest, cost);
        }
        if (best != heading)
            GWI_TRY(gwi_points_add(waypoints, cell));
        heading = best;
        cell = gwi_step(cell, best);
    }
    GWI_TRY(gwi_points_add(waypoints, cell));
    gwi_reverse_points(waypoints, first);
    return GW_OK;
}

static bool is_open(const gwi_bucket_path *search, gw_point cell) {
    return gwi_rect_holds((gw_rect){0, 0, search->width, search->height}, cell) &&
           search->weights[index_of(search, cell)] > 0;
}

gw_status gwi_find_bucket_path(gwi_bucket_path *search, const void *weights, bool real,
                               bool mean_step, gw_pair pair, gwi_answer *answer, bool *done) {
    uint64_t expansions = 0;
    memset(search->expanded, 0, padded_cells(search) * sizeof(bool));
    *done = load(search, weights, real) && is_open(search, pair.start) &&
            is_open(search, pair.goal) && settle(search, pair, &expansions);
    answer->report->expanded += expansions;
    answer->report->steps += expansions;
    if (!*done)
        return GW_OK;
    answer->cost = search->costs[index_of(search, pair.goal)];
    // The mean step pays for half of each end, and so changes every path's cost alike.
    if (mean_step)
        answer->cost += ((double)search->weights[index_of(search, pair.start)] -
                         search->weights[index_of(search, pair.goal)]) /
                        2;
    answer->outcome = isfinite(answer->cost) ? GW_FOUND : GW_NO_PATH;
    return answer->outcome == GW_FOUND && answer->waypoints ? trace(search, pair, answer->waypoints)
                                                            : GW_OK;
}
