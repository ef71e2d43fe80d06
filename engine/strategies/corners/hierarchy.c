#include "hierarchy.h"

#include "cancellable.h"
#include "contraction.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { CORNERS_BETWEEN_CHECKS = 4096, ROWS_BETWEEN_CHECKS = 64 };

typedef struct builder {
    const gwi_setup *setup;
    gwi_allocator *allocator;
    uint32_t count;
    gwi_corner_table *table;
    gwi_contraction ranked;
    uint32_t *numbers; // Each corner's number as a hub.

    // These serve the search for hubs, and go by the numbers of hubs.
    gwi_hub_range *ranges; // In `found`, which is in order of falling rank.
    gwi_hub *found;
    size_t found_count;
    uint32_t *costs;     // From the corner in hand. GWI_FAR but for the candidates.
    gwi_hub *candidates; // Those of the top from the front, and the lower ones from the back.
} builder;

static gw_status check_now_and_then(const builder *work, size_t item, size_t period) {
    return item % period ? GW_OK : gwi_check_cancelled(work->setup);
}

// Within the top and within the rest, hubs keep the order of their corners. So those that are close
// on the map are close in a row of the table.
static gw_status number_hubs(builder *work) {
    const uint32_t side = work->table->side;
    for (uint32_t rank = 0; rank < work->count; rank++) {
        GWI_TRY(check_now_and_then(work, rank, CORNERS_BETWEEN_CHECKS));
        work->numbers[work->ranked.order[rank]] = rank < work->count - side;
    }
    uint32_t next[2] = {0, side};
    for (uint32_t corner = 0; corner < work->count; corner++) {
        GWI_TRY(check_now_and_then(work, corner, CORNERS_BETWEEN_CHECKS));
        work->numbers[corner] = next[work->numbers[corner]]++;
    }
    return GW_OK;
}

// ---- The costs between the corners at the top

// A few columns are filled at once, by a sweep up the hierarchy and a sweep down it (PHAST: Delling
// and others, 2011). They are few enough to stay in the cache.
enum { COLUMNS = 32, UNREACHED = 1 << 30 };

typedef struct row_part {
    int32_t costs[COLUMNS];
} row_part;

static inline void relax_part(row_part *restrict to, const row_part *restrict from,
                              uint32_t length) {
    for (int i = 0; i < COLUMNS; i++)
        to->costs[i] = GWI_MIN(to->costs[i], from->costs[i] + (int32_t)length);
}

static gw_status sweep(const builder *work, row_part *parts, bool *reached, bool upward) {
    const uint32_t side = work->table->side;
    for (uint32_t i = 0; i < side; i++) {
        GWI_TRY(check_now_and_then(work, i, ROWS_BETWEEN_CHECKS));
        const uint32_t corner = work->ranked.order[work->count - (upward ? side - i : i + 1)];
        const uint32_t row = work->numbers[corner];
        if (upward && !reached[row])
            continue;
        const gwi_ranked_edge *edges = gwi_edges_up(&work->ranked, corner);
        row_part own = parts[row];
        for (uint32_t j = 0; j < work->ranked.lists[corner].count; j++) {
            const uint32_t higher = work->numbers[edges[j].to];
            if (upward) {
                relax_part(&parts[higher], &own, edges[j].length);
                reached[higher] = true;
            } else {
                relax_part(&own, &parts[higher], edges[j].length);
            }
        }
        parts[row] = own;
    }
    return GW_OK;
}

// `parts` has a part for each row, and then a flag for each.
static gw_status fill_from(const builder *work, size_t first, row_part *parts) {
    const size_t side = work->table->side;
    const size_t columns = GWI_MIN(side - first, COLUMNS);
    bool *reached = (bool *)(parts + side);
    for (size_t row = 0; row < side; row++) {
        for (size_t i = 0; i < COLUMNS; i++)
            parts[row].costs[i] = UNREACHED;
        reached[row] = row >= first && row < first + columns;
        if (reached[row])
            parts[row].costs[row - first] = 0;
    }
    GWI_TRY(sweep(work, parts, reached, true));
    GWI_TRY(sweep(work, parts, reached, false));
    for (size_t row = 0; row < side; row++) {
        GWI_TRY(check_now_and_then(work, row, ROWS_BETWEEN_CHECKS));
        uint32_t *costs = work->table->costs + row * side + first;
        for (size_t i = 0; i < columns; i++)
            costs[i] = parts[row].costs[i] < UNREACHED ? (uint32_t)parts[row].costs[i] : GWI_FAR;
    }
    return GW_OK;
}

GWI_FLATTEN static gw_status fill_columns(void *context, size_t share, size_t worker) {
    (void)worker;
    const builder *work = context;
    row_part *parts = gwi_alloc(work->allocator, work->table->side, sizeof *parts + sizeof(bool));
    const gw_status status = parts ? fill_from(work, share * COLUMNS, parts) : GW_OUT_OF_MEMORY;
    gwi_free(parts);
    return status;
}

// ---- Hubs. A corner's are among those of its higher neighbours, so they are found from the top.

typedef struct candidate_counts {
    uint32_t top, lower;
} candidate_counts;

static gwi_hub *lower_candidate(const builder *work, uint32_t index) {
    return &work->candidates[work->count - 1 - index];
}

static candidate_counts gather_candidates(const builder *work, uint32_t corner) {
    candidate_counts counts = {0, 0};
    const gwi_ranked_edge *edges = gwi_edges_up(&work->ranked, corner);
    for (uint32_t i = 0; i < work->ranked.lists[corner].count; i++) {
        const gwi_hub_range range = work->ranges[work->numbers[edges[i].to]];
        for (uint32_t at = range.first; at < range.end; at++) {
            const gwi_hub hub = work->found[at];
            const uint32_t cost = edges[i].length + hub.cost;
            const uint32_t known = work->costs[hub.number];
            if (cost >= known || cost > GWI_TABLE_CEILING)
                continue;
            work->costs[hub.number] = cost;
            if (known == GWI_FAR && at < range.lower)
                work->candidates[counts.top++].number = hub.number;
            else if (known == GWI_FAR)
                lower_candidate(work, counts.lower++)->number = hub.number;
        }
    }
    return counts;
}

// Keeps the nearest candidate of the top, drops those that it leads to as cheaply, and repeats.
static void keep_top_hubs(builder *work, uint32_t count) {
    gwi_hub *left = work->candidates;
    for (uint32_t i = 0; i < count; i++) {
        left[i].cost = work->costs[left[i].number];
        work->costs[left[i].number] = GWI_FAR;
    }
    while (count > 0) {
        gwi_hub nearest = left[0];
        for (uint32_t i = 1; i < count; i++)
            nearest = left[i].cost < nearest.cost ? left[i] : nearest;
        work->found[work->found_count++] = nearest;
        const uint32_t *row = gwi_table_row(work->table, nearest.number);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            left[kept] = left[i];
            kept += nearest.cost + row[left[i].number] > left[i].cost;
        }
        count = kept;
    }
}

// Whether a way to a lower candidate through some higher corner is as cheap as the one that was
// found. Costs to the top are worked out when first needed, and listed so that they can be cleared.
static bool is_outranked(const builder *work, gwi_hub_range own, gwi_hub candidate,
                         uint32_t *looked_up) {
    const gwi_hub_range range = work->ranges[candidate.number];
    for (uint32_t at = range.first; at < range.end - 1; at++) { // The last is the candidate itself.
        const gwi_hub hub = work->found[at];
        uint32_t *cost = &work->costs[hub.number];
        if (at < range.lower && *cost == GWI_FAR && own.first < own.lower) {
            for (const gwi_hub *entry = work->found + own.first; entry < work->found + own.lower;
                 entry++)
                *cost = GWI_MIN(*cost, entry->cost +
                                           gwi_table_row(work->table, entry->number)[hub.number]);
            GWI_ASSERT(*cost != GWI_FAR);
            work->candidates[(*looked_up)++].number = hub.number;
        }
        if (*cost + hub.cost <= candidate.cost)
            return true;
    }
    return false;
}

static void keep_lower_hubs(builder *work, gwi_hub_range own, uint32_t count) {
    uint32_t looked_up = 0;
    for (uint32_t i = 0; i < count; i++) {
        gwi_hub candidate = *lower_candidate(work, i);
        candidate.cost = work->costs[candidate.number];
        if (!is_outranked(work, own, candidate, &looked_up))
            work->found[work->found_count++] = candidate;
    }
    for (uint32_t i = 0; i < count; i++)
        work->costs[lower_candidate(work, i)->number] = GWI_FAR;
    for (uint32_t i = 0; i < looked_up; i++)
        work->costs[work->candidates[i].number] = GWI_FAR;
}

static gw_status find_hubs(builder *work, uint32_t corner) {
    const uint32_t number = work->numbers[corner];
    const bool top = number < work->table->side;
    const candidate_counts counts = top ? (candidate_counts){0} : gather_candidates(work, corner);
    const size_t most = work->found_count + counts.top + counts.lower + 1;
    void *block = work->found;
    GWI_TRY(gwi_cancellable_reserve(work->setup, &block, work->found_count * sizeof(gwi_hub),
                                    gwi_size_product(most, sizeof(gwi_hub))));
    gwi_hub *found = work->found = block;
    gwi_hub_range range = {.first = (uint32_t)work->found_count};
    keep_top_hubs(work, counts.top);
    range.lower = (uint32_t)work->found_count + top;
    keep_lower_hubs(work, range, counts.lower);
    found[work->found_count++] = (gwi_hub){number, 0};
    range.end = (uint32_t)work->found_count;
    work->ranges[number] = range;
    return GW_OK;
}

// Puts the hubs in the order of their corners.
static gw_status pack_hubs(const builder *work) {
    gwi_corner_table *table = work->table;
    table->hubs = gwi_alloc(work->allocator, work->found_count, sizeof *table->hubs);
    if (!table->hubs)
        return GW_OUT_OF_MEMORY;
    uint32_t *bounds = table->hub_bounds;
    bounds[0] = 0;
    for (uint32_t corner = 0; corner < work->count; corner++, bounds += 2) {
        GWI_TRY(check_now_and_then(work, corner, ROWS_BETWEEN_CHECKS));
        const gwi_hub_range range = work->ranges[work->numbers[corner]];
        bounds[1] = bounds[0] + range.lower - range.first;
        bounds[2] = bounds[0] + range.end - range.first;
        memcpy(table->hubs + bounds[0], work->found + range.first,
               (range.end - range.first) * sizeof(gwi_hub));
    }
    return GW_OK;
}

static gw_status list_hubs(builder *work, size_t hub_bytes) {
    work->ranges = gwi_alloc(work->allocator, work->count, sizeof *work->ranges);
    work->costs = gwi_alloc(work->allocator, work->count, sizeof *work->costs);
    work->candidates = gwi_alloc(work->allocator, work->count, sizeof *work->candidates);
    if (!work->ranges || !work->costs || !work->candidates)
        return GW_OUT_OF_MEMORY;
    GWI_TRY(gwi_cancellable_fill(work->setup, work->costs, GWI_FAR_BYTE,
                                 work->count * sizeof *work->costs));
    for (uint32_t rank = work->count; rank-- > 0;) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        GWI_TRY(find_hubs(work, work->ranked.order[rank]));
        if (work->found_count > GWI_MIN(hub_bytes / sizeof(gwi_hub), INT32_MAX))
            return gwi_fail(GW_UNSUPPORTED, "the corners' hubs do not fit in %zu bytes", hub_bytes);
    }
    return pack_hubs(work);
}

static gw_status build(builder *work, const gwi_corner_graph *graph, size_t hub_bytes,
                       uint64_t most_reads) {
    gwi_corner_table *table = work->table;
    GWI_TRY(gwi_contract(work->setup, graph, most_reads, &work->ranked));
    const bool full = table->side == work->count;
    const size_t costs = (size_t)table->side * table->side;
    work->numbers = gwi_alloc(work->allocator, work->count, sizeof *work->numbers);
    table->costs = gwi_alloc(work->allocator, costs + (full ? 0 : 2 * (size_t)work->count + 1),
                             sizeof(uint32_t));
    if (!work->numbers || !table->costs)
        return GW_OUT_OF_MEMORY;
    table->hub_bounds = full ? NULL : table->costs + costs;
    GWI_TRY(number_hubs(work));
    GWI_TRY(gwi_parallel(work->setup->engine, (table->side + COLUMNS - 1) / COLUMNS, fill_columns,
                         work));
    return full ? GW_OK : list_hubs(work, hub_bytes);
}

gw_status gwi_build_hierarchy(const gwi_setup *setup, const gwi_corner_graph *graph, uint32_t side,
                              size_t hub_bytes, uint64_t most_reads, gwi_corner_table *table) {
    GWI_ASSERT(side > 0 && side <= graph->count);
    *table = (gwi_corner_table){.side = side};
    builder work = {.setup = setup,
                    .allocator = setup->engine->allocator,
                    .count = graph->count,
                    .table = table};
    const gw_status status = build(&work, graph, hub_bytes, most_reads);
    gwi_contraction_free(&work.ranked);
    gwi_free(work.numbers);
    gwi_free(work.ranges);
    gwi_free(work.found);
    gwi_free(work.costs);
    gwi_free(work.candidates);
    if (status != GW_OK) {
        gwi_free(table->costs);
        gwi_free(table->hubs);
    }
    return status;
}
