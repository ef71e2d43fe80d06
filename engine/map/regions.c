// Labels runs of open cells rather than cells, joining each row's runs to the last row's.
#include "regions.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "layer_cache.h"

struct gwi_regions {
    size_t count;
    uint32_t *first_run; // For each row, and one more.
    uint32_t *labels;    // For each run. While building, its parent, which is never a later run.
    uint16_t *edges;     // For each run, its first x and the x after its last.
};

static size_t count_runs(const gwi_layer *layer) {
    const gwi_cell west = (gwi_cell)gwi_move_bit(GWI_WEST);
    size_t runs = 0;
    for (int32_t y = 0; y < layer->height; y++) {
        const gwi_cell *row = layer->cells + (size_t)y * (size_t)layer->pitch;
        uint16_t in_row = 0;
        for (int32_t x = 0; x < layer->width; x++)
            in_row = (uint16_t)(in_row + ((row[x] != 0) & ((row[x] & west) == 0)));
        runs += in_row;
    }
    return runs;
}

// A bit for each open cell of a tile's row.
static uint32_t open_bits(const gwi_cell *cells) {
    uint8_t open[GWI_TILE];
    for (int x = 0; x < GWI_TILE; x++)
        open[x] = cells[x] != 0;
    uint32_t bits = 0;
    for (int x = 0; x < GWI_TILE; x += 8)
        bits |= gwi_gather_bits(open + x) << x;
    return bits;
}

// Returns the number of runs. It may write one edge past them.
static uint32_t find_runs(const gwi_cell *row, int32_t width, uint16_t *edges) {
    uint32_t count = 0, before = 0;
    for (int32_t x = 0; x < width; x += GWI_TILE) {
        const uint32_t open = open_bits(row + x);
        for (uint32_t changes = open ^ (open << 1 | before); changes; changes &= changes - 1)
            edges[count++] = (uint16_t)(x + gwi_lowest_bit(changes));
        before = open >> (GWI_TILE - 1);
    }
    edges[count] = (uint16_t)width;
    return (count + 1) / 2;
}

// Nearly every root is within two steps, so taking those first makes the loop easy to predict.
static uint32_t root_of(uint32_t *parents, uint32_t run) {
    run = parents[run] = parents[parents[run]];
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static int32_t run_start(const gwi_regions *regions, uint32_t run) {
    return regions->edges[2 * (size_t)run];
}

static int32_t run_end(const gwi_regions *regions, uint32_t run) {
    return regions->edges[2 * (size_t)run + 1];
}

// With a slack of 1, runs that touch at a corner are joined too.
static void join_to_row_above(const gwi_regions *regions, int32_t y, int32_t slack) {
    const uint32_t first = regions->first_run[y], end = regions->first_run[y + 1];
    uint32_t *parents = regions->labels;
    uint32_t leftmost = regions->first_run[y - 1];
    for (uint32_t run = first; run < end; run++) {
        const int32_t left = run_start(regions, run) - slack, right = run_end(regions, run) + slack;
        while (leftmost < first && run_end(regions, leftmost) <= left)
            leftmost++;
        uint32_t root = run;
        for (uint32_t above = leftmost; above < first && run_start(regions, above) < right;
             leftmost = above++) {
            const uint32_t other = root_of(parents, above);
            parents[GWI_MAX(root, other)] = GWI_MIN(root, other);
            root = GWI_MIN(root, other);
        }
    }
}

static gw_status build(gwi_layer *layer, void *context, void **index) {
    (void)context;
    const size_t runs = count_runs(layer);
    const size_t rows = (size_t)layer->height + 1;
    gwi_regions *regions = gwi_alloc(layer->engine->heap, 1,
                                     sizeof *regions + (rows + 2 * runs + 1) * sizeof(uint32_t));
    if (!regions)
        return GW_OUT_OF_MEMORY;
    uint32_t *first = (uint32_t *)(regions + 1);
    *regions = (gwi_regions){0, first, first + rows, (uint16_t *)(first + rows + runs)};
    for (uint32_t run = 0; run < runs; run++)
        regions->labels[run] = run;

    // Under every other rule, a legal diagonal step can also be made as two straight ones.
    const int32_t slack = layer->moves == GW_MOVES_ALL;
    first[0] = 0;
    for (int32_t y = 0; y < layer->height; y++) {
        first[y + 1] = first[y] + find_runs(layer->cells + (size_t)y * (size_t)layer->pitch,
                                            layer->width, regions->edges + 2 * (size_t)first[y]);
        if (y > 0)
            join_to_row_above(regions, y, slack);
    }
    GWI_ASSERT(first[layer->height] == runs);
    for (uint32_t run = 0; run < runs; run++) {
        regions->count += regions->labels[run] == run;
        regions->labels[run] = regions->labels[regions->labels[run]];
    }
    *index = regions;
    return GW_OK;
}

static void destroy(gw_engine *engine, void *index) {
    (void)engine;
    gwi_free(index);
}

static const gwi_index_kind labels = {.build = build, .destroy = destroy};

gw_status gwi_layer_label(gwi_layer *layer, const gwi_regions **regions) {
    void *index = NULL;
    GWI_TRY(gwi_layer_index(layer, &labels, NULL, &index));
    if (regions)
        *regions = index;
    return GW_OK;
}

bool gwi_layer_has_labels(gwi_layer *layer) {
    return gwi_layer_peek_index(layer, &labels) != NULL;
}

static gw_status open_account(gwi_layer *layer, void *context, void **index) {
    (void)context;
    *index = gwi_alloc_zeroed(layer->engine->heap, 1, sizeof(_Atomic uint64_t));
    return *index ? GW_OK : GW_OUT_OF_MEMORY;
}

// A failure is ignored, since answers are only slower without labels.
void gwi_layer_relabel_if_repaid(gwi_layer *layer, double wasted_us, double price_us) {
    static const gwi_index_kind account = {.build = open_account, .destroy = destroy};
    void *wasted = NULL;
    if (gwi_layer_has_labels(layer) || gwi_layer_index(layer, &account, NULL, &wasted) != GW_OK)
        return;
    const uint64_t before = atomic_fetch_add((_Atomic uint64_t *)wasted, (uint64_t)wasted_us);
    if ((double)before + wasted_us >= price_us)
        (void)gwi_layer_label(layer, NULL);
}

size_t gwi_region_count(const gwi_regions *regions) {
    return regions->count;
}

// The first run of the row that ends after x, or else the next row's first.
static uint32_t run_from(const gwi_regions *regions, gw_point point) {
    uint32_t low = regions->first_run[point.y];
    uint32_t high = regions->first_run[point.y + 1];
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (run_end(regions, middle) > point.x)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

uint32_t gwi_region_of(const gwi_regions *regions, gw_point open_cell) {
    const uint32_t run = run_from(regions, open_cell);
    GWI_ASSERT(run_start(regions, run) <= open_cell.x && open_cell.x < run_end(regions, run));
    return regions->labels[run];
}

int32_t gwi_region_scan(const gwi_regions *regions, uint32_t region, gw_point from, int step) {
    const int64_t first = regions->first_run[from.y];
    const int64_t end = regions->first_run[from.y + 1];
    int64_t run = run_from(regions, from);
    if (step < 0 && (run == end || run_start(regions, (uint32_t)run) > from.x))
        run--;
    for (; run >= first && run < end; run += step)
        if (regions->labels[run] == region)
            return step > 0 ? GWI_MAX(from.x, run_start(regions, (uint32_t)run))
                            : GWI_MIN(from.x, run_end(regions, (uint32_t)run) - 1);
    return -1;
}

static bool separates(gwi_layer *layer, gw_point a, gw_point b) {
    const gwi_regions *regions = gwi_layer_peek_index(layer, &labels);
    return regions && regions->count > 1 && gwi_region_of(regions, a) != gwi_region_of(regions, b);
}

gw_outcome gwi_layer_screen(gwi_layer *layer, gw_pair pair) {
    if (!gwi_layer_contains(layer, pair.start) || !gwi_layer_contains(layer, pair.goal))
        return GW_OUTSIDE_MAP;
    if (!gwi_layer_cell(layer, pair.start))
        return GW_START_BLOCKED;
    if (!gwi_layer_cell(layer, pair.goal))
        return GW_GOAL_BLOCKED;
    return separates(layer, pair.start, pair.goal) ? GW_NO_PATH : GW_FOUND;
}
