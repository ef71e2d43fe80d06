// The corners are ranked by contraction (Geisberger and others, 2008), and the table and the hubs
// are then read off the ranks. When a corner is taken out, a short cut joins each two
// of its neighbours whose shortest path may have needed it. The corners that need the fewest go
// first.
//
// A corner on open ground has hundreds of neighbours, which is too many to search between. But most
// pairs of its edges meet at an angle that no shortest path takes, and for the other pairs it is
// enough to look for another way of one or two edges. A needless short cut does no harm but to
// speed.
#include "hierarchy.h"

#include "engine/core/engine_state.h"
#include "engine/core/min_heap.h"
#include "engine/core/status.h"
#include "engine/rules/corner_query.h"
#include "engine/search/strategy.h"

enum { BYTES_BETWEEN_CHECKS = 1 << 17 };

// As gwi_reserve(), for a block of which only `used` bytes matter. It looks out for a cancel as it
// copies them. A failure leaves the block as it was.
static gw_status reserve_gently(const gwi_setup *setup, void **block, size_t used, size_t wanted) {
    if (*block && wanted <= gwi_block_bytes(*block))
        return GW_OK;
    char *larger = gwi_alloc(setup->engine->allocator, 2, wanted);
    gw_status status = larger ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t at = 0; *block && at < used && status == GW_OK; at += BYTES_BETWEEN_CHECKS) {
        memcpy(larger + at, (char *)*block + at, GWI_MIN(used - at, BYTES_BETWEEN_CHECKS));
        status = gwi_check_cancelled(setup);
    }
    gwi_free(status == GW_OK ? *block : larger);
    *block = status == GW_OK ? larger : *block;
    return status;
}

// ---- Ranking the corners

// An edge of the graph or a short cut over several, as one of its ends holds it.
typedef struct ranked_edge {
    uint32_t to, length;
    uint16_t onward; // A bit for each sector by which a shortest path that came by this can go on.
    uint16_t sector; // The bit of the sector by which this edge leaves.
} ranked_edge;

typedef struct edge_list {
    uint32_t first, count, capacity;
} edge_list;

// Each corner keeps only its edges to higher corners. Any two corners that a path joins have a
// shortest one that only rises and then only falls.
typedef struct ranking {
    uint32_t *order; // The corners, from the lowest rank to the highest.
    edge_list *lists;
    ranked_edge *edges;
} ranking;

static inline const ranked_edge *edges_up(const ranking *ranked, uint32_t corner) {
    return ranked->edges + ranked->lists[corner].first;
}

enum { STRETCHES = 64, RECENT_STRETCHES = 4, READS_BETWEEN_CHECKS = 1 << 16 };

// Two edges of the corner that was last tried, by their places in its list.
typedef struct edge_pair {
    uint32_t first, second;
} edge_pair;

// The edges that were read in each of the last few stretches of the order.
typedef struct reading_pace {
    uint64_t reads; // In all, at the end of the last.
    double recent[RECENT_STRETCHES];
    uint32_t stretches;
} reading_pace;

typedef struct contractor {
    ranking *made;
    const gwi_setup *setup;
    gwi_allocator *allocator;
    uint32_t edge_count; // With the gaps that lists leave when they move.
    uint64_t reads, most_reads;
    uint64_t next_check; // In reads.
    reading_pace reading;
    // How many corners have had their edges copied, have been queued, and have been ranked.
    uint32_t copied, queued, ranked;

    uint32_t *lengths;  // From one corner to its neighbours, and GWI_FAR to all the others.
    uint32_t *levels;   // The longest chain of corners that have been taken out below each.
    gwi_min_heap queue; // Of corners, by their priorities.
    edge_pair *short_cuts;
    uint32_t short_cut_count;
    ranked_edge *returning; // For each edge of the corner being taken out, its other end's.
} contractor;

static gw_status give_up(void) {
    return gwi_fail(GW_UNSUPPORTED, "this map has no useful hierarchy of corners");
}

// Every loop that reads edges calls this, since one corner of a dense graph can take milliseconds.
static gw_status check_effort(contractor *work) {
    if (work->reads < work->next_check)
        return GW_OK;
    work->next_check = work->reads + READS_BETWEEN_CHECKS;
    return work->reads > work->most_reads ? give_up() : gwi_check_cancelled(work->setup);
}

static ranked_edge *edges_of(const contractor *work, uint32_t corner) {
    return work->made->edges + work->made->lists[corner].first;
}

static gw_status move_list(contractor *work, edge_list *list, uint32_t capacity) {
    if (capacity > UINT32_MAX - work->edge_count)
        return give_up();
    void *block = work->made->edges;
    const size_t size = sizeof(ranked_edge);
    GWI_TRY(reserve_gently(work->setup, &block, work->edge_count * size,
                           gwi_size_product((size_t)work->edge_count + capacity, size)));
    ranked_edge *edges = block;
    memcpy(edges + work->edge_count, edges + list->first, list->count * sizeof *edges);
    work->made->edges = edges;
    *list = (edge_list){work->edge_count, list->count, capacity};
    work->edge_count += capacity;
    return GW_OK;
}

static gw_status copy_edges(contractor *work, const gwi_corner_graph *graph, uint32_t corner) {
    const gwi_exits exits = gwi_arc_exits(graph, gwi_whole_arc(corner));
    edge_list *list = &work->made->lists[corner];
    GWI_TRY(move_list(work, list, exits.count));
    const gwi_position here = graph->positions[corner];
    for (; list->count < exits.count; list->count++) {
        const gwi_edge edge = gwi_exit(graph, exits, list->count);
        const uint32_t to = gwi_arc_corner(edge.arc);
        const gwi_leg inward = gwi_leg_between(graph->positions[to], here);
        const int sector = (gwi_leg_sector(inward) + GWI_SECTORS / 2) % GWI_SECTORS;
        edges_of(work, corner)[list->count] = (ranked_edge){
            to, edge.length, (uint16_t)gwi_arc_sectors(gwi_edge_along(graph, inward, here).arc),
            (uint16_t)(1U << sector)};
    }
    return GW_OK;
}

// The edge must be there, or else the result is the end of the list.
static ranked_edge *find_edge(contractor *work, uint32_t from, uint32_t to) {
    ranked_edge *edge = edges_of(work, from);
    const ranked_edge *end = edge + work->made->lists[from].count;
    work->reads += work->made->lists[from].count;
    while (edge < end && edge->to != to)
        edge++;
    return edge;
}

// Adds an edge, in place of any longer one between the same corners.
static gw_status put_edge(contractor *work, uint32_t from, ranked_edge edge) {
    edge_list *list = &work->made->lists[from];
    const size_t place = (size_t)(find_edge(work, from, edge.to) - edges_of(work, from));
    if (place == list->capacity)
        GWI_TRY(move_list(work, list, list->count + list->count / 2 + 2));
    list->count += place == list->count;
    edges_of(work, from)[place] = edge;
    return GW_OK;
}

static void note_lengths(contractor *work, uint32_t from, bool noted) {
    const ranked_edge *edges = edges_of(work, from);
    const uint32_t count = work->made->lists[from].count;
    for (uint32_t i = 0; i < count; i++)
        work->lengths[edges[i].to] = noted ? edges[i].length : GWI_FAR;
    work->reads += count;
}

// Whether one or two edges lead from the corner whose lengths are noted, for no more than `cost`.
static bool has_other_way(contractor *work, uint32_t to, uint32_t cost) {
    const uint32_t *lengths = work->lengths;
    if (lengths[to] <= cost)
        return true;
    const ranked_edge *edges = edges_of(work, to);
    const uint32_t count = work->made->lists[to].count;
    work->reads += count;
    for (uint32_t i = 0; i < count; i++)
        if (lengths[edges[i].to] + edges[i].length <= cost)
            return true;
    return false;
}

// Lists the short cuts that taking a corner out would need.
static gw_status find_short_cuts(contractor *work, uint32_t corner) {
    const ranked_edge *edges = edges_of(work, corner);
    const uint32_t count = work->made->lists[corner].count;
    work->short_cut_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        work->reads += count - i;
        GWI_TRY(check_effort(work));
        const ranked_edge in = edges[i];
        bool noted = false;
        for (uint32_t j = i + 1; j < count; j++) {
            if (!(in.onward & edges[j].sector) || !(edges[j].onward & in.sector))
                continue;
            if (!noted) {
                edge_pair *pairs =
                    gwi_reserve(work->allocator, work->short_cuts,
                                (size_t)work->short_cut_count + count, sizeof *pairs);
                if (!pairs)
                    return GW_OUT_OF_MEMORY;
                work->short_cuts = pairs;
                note_lengths(work, in.to, true);
                work->lengths[corner] = GWI_FAR;
                noted = true;
            }
            if (!has_other_way(work, edges[j].to, in.length + edges[j].length))
                work->short_cuts[work->short_cut_count++] = (edge_pair){i, j};
        }
        if (noted)
            note_lengths(work, in.to, false);
    }
    return GW_OK;
}

// Corners with many edges stay till late, since many paths pass them. The level spreads the work
// evenly over the map. The weights gave the fewest hubs on maps of streets, coasts and rooms.
static gwi_keyed priority_of(const contractor *work, uint32_t corner) {
    const uint64_t added = work->short_cut_count;
    const uint64_t removed = work->made->lists[corner].count;
    const uint64_t priority =
        400 * added / (removed + 1) + 5 * removed + 15 * (uint64_t)work->levels[corner];
    return (gwi_keyed){GWI_MIN(priority, INT32_MAX) << 32 | corner, corner}; // Ties go by number.
}

static gw_status take_out(contractor *work, uint32_t corner) {
    const uint32_t count = work->made->lists[corner].count;
    ranked_edge *returning =
        gwi_reserve(work->allocator, work->returning, count, sizeof *returning);
    if (!returning)
        return GW_OUT_OF_MEMORY;
    work->returning = returning;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t neighbour = edges_of(work, corner)[i].to;
        ranked_edge *back = find_edge(work, neighbour, corner);
        GWI_ASSERT(back->to == corner);
        returning[i] = *back;
        *back = edges_of(work, neighbour)[--work->made->lists[neighbour].count];
        work->levels[neighbour] = GWI_MAX(work->levels[neighbour], work->levels[corner] + 1);
    }
    for (uint32_t i = 0; i < work->short_cut_count; i++) {
        GWI_TRY(check_effort(work));
        const edge_pair pair = work->short_cuts[i];
        ranked_edge there = returning[pair.first];
        ranked_edge back = returning[pair.second];
        there.to = edges_of(work, corner)[pair.second].to;
        back.to = edges_of(work, corner)[pair.first].to;
        there.length = back.length = there.length + back.length;
        if (there.length > GWI_TABLE_CEILING)
            return give_up();
        GWI_TRY(put_edge(work, back.to, there));
        GWI_TRY(put_edge(work, there.to, back));
    }
    return GW_OK;
}

// Guesses the reads that the whole order will take, at the end of a stretch. Among scattered
// obstacles the last corners take nearly all, so the guess allows for the pace's recent growth.
static double forecast_reads(reading_pace *pace, uint64_t reads, uint32_t stretches_left) {
    double *oldest = &pace->recent[pace->stretches++ % RECENT_STRETCHES];
    const double latest = (double)(reads - pace->reads);
    const double growth =
        pace->stretches > STRETCHES / 2 && latest > *oldest ? latest / (*oldest + 1) : 1;
    *oldest = latest;
    pace->reads = reads;
    return (double)reads + latest * growth * stretches_left;
}

// A priority is brought up to date only when its corner comes to the front.
static gw_status rank_next(contractor *work, uint32_t count) {
    gwi_min_heap *queue = &work->queue;
    const uint32_t corner = gwi_min_heap_pop(queue).item;
    GWI_TRY(find_short_cuts(work, corner));
    const gwi_keyed priority = priority_of(work, corner);
    if (queue->count > 0 && priority.key > queue->entries->key) {
        gwi_min_heap_push(queue, priority, GWI_BEHIND_TIES);
        return GW_OK;
    }
    work->made->order[work->ranked++] = corner;
    GWI_TRY(take_out(work, corner));
    const uint32_t stretch = count / STRETCHES + 1, left = count - work->ranked;
    if (work->ranked % stretch == 0 &&
        forecast_reads(&work->reading, work->reads, left / stretch) > (double)work->most_reads)
        return give_up();
    return GW_OK;
}

// Any two corners of a region are joined through its highest one, so no shortest path costs more
// than twice the dearest way up.
static gw_status check_costs(const contractor *work, uint32_t count) {
    uint32_t *climbs = work->lengths;
    for (uint32_t rank = count; rank-- > 0;) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        const uint32_t corner = work->made->order[rank];
        const ranked_edge *edges = edges_of(work, corner);
        const uint32_t edge_count = work->made->lists[corner].count;
        climbs[corner] = edge_count ? GWI_FAR : 0;
        for (uint32_t i = 0; i < edge_count; i++)
            climbs[corner] = GWI_MIN(climbs[corner], edges[i].length + climbs[edges[i].to]);
        if (climbs[corner] > GWI_TABLE_CEILING / 2)
            return give_up();
    }
    return GW_OK;
}

static gw_status begin_ranking(contractor *work, const gwi_corner_graph *graph) {
    const size_t count = graph->count;
    ranking *made = work->made;
    made->order = gwi_alloc(work->allocator, count, sizeof *made->order);
    made->lists = gwi_alloc(work->allocator, count, sizeof *made->lists);
    made->edges =
        gwi_alloc(work->allocator, graph->first_edge[count * GWI_SECTORS], 2 * sizeof *made->edges);
    work->lengths = gwi_alloc(work->allocator, count, sizeof *work->lengths);
    work->levels = gwi_alloc(work->allocator, count, sizeof *work->levels);
    if (!made->order || !made->lists || !made->edges || !work->lengths || !work->levels)
        return GW_OUT_OF_MEMORY;
    return gwi_min_heap_reserve(&work->queue, work->allocator, count);
}

// It may be paused.
static gw_status contract(contractor *work, const gwi_corner_graph *graph) {
    const gwi_pace *pace = &work->setup->pace;
    if (!work->copied)
        GWI_TRY(begin_ranking(work, graph));
    while (work->copied < graph->count) {
        const uint32_t corner = work->copied++;
        work->made->lists[corner] = (edge_list){0};
        work->lengths[corner] = GWI_FAR;
        work->levels[corner] = 0;
        GWI_TRY(copy_edges(work, graph, corner));
        GWI_TRY(gwi_pace_check(pace));
    }
    while (work->queued < graph->count) {
        GWI_TRY(find_short_cuts(work, work->queued));
        gwi_min_heap_push(&work->queue, priority_of(work, work->queued++), GWI_BEHIND_TIES);
        work->reading.reads = work->reads;
        GWI_TRY(gwi_pace_check(pace));
    }
    while (work->ranked < graph->count) {
        GWI_TRY(rank_next(work, graph->count));
        GWI_TRY(gwi_pace_check(pace));
    }
    return check_costs(work, graph->count);
}

// The ranking stays.
static void end_contraction(contractor *work) {
    gwi_free(work->lengths);
    gwi_free(work->levels);
    gwi_free(work->queue.entries);
    gwi_free(work->short_cuts);
    gwi_free(work->returning);
    *work = (contractor){0};
}

// ---- The table

enum { CORNERS_BETWEEN_CHECKS = 4096, ROWS_BETWEEN_CHECKS = 64 };

typedef struct gwi_hierarchy {
    const gwi_setup *setup;
    gwi_allocator *allocator;
    uint32_t count;
    gwi_corner_table table;
    contractor contraction;
    ranking ranked;
    uint32_t *numbers;    // Each corner's number as a hub. Null until they are ranked.
    size_t shares_filled; // Of the table's columns.
    uint32_t corners_with_hubs;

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
    const uint32_t side = work->table.side;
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
    const uint32_t side = work->table.side;
    for (uint32_t i = 0; i < side; i++) {
        GWI_TRY(check_now_and_then(work, i, ROWS_BETWEEN_CHECKS));
        const uint32_t corner = work->ranked.order[work->count - (upward ? side - i : i + 1)];
        const uint32_t row = work->numbers[corner];
        if (upward && !reached[row])
            continue;
        const ranked_edge *edges = edges_up(&work->ranked, corner);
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
    const size_t side = work->table.side;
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
        uint32_t *costs = work->table.costs + row * side + first;
        for (size_t i = 0; i < columns; i++)
            costs[i] = parts[row].costs[i] < UNREACHED ? (uint32_t)parts[row].costs[i] : GWI_FAR;
    }
    return GW_OK;
}

GWI_FLATTEN static gw_status fill_columns(void *context, size_t share, size_t worker) {
    (void)worker;
    const builder *work = context;
    row_part *parts = gwi_alloc(work->allocator, work->table.side, sizeof *parts + sizeof(bool));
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
    const ranked_edge *edges = edges_up(&work->ranked, corner);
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
        const uint32_t *row = gwi_table_row(&work->table, nearest.number);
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
                                           gwi_table_row(&work->table, entry->number)[hub.number]);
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
    const bool top = number < work->table.side;
    const candidate_counts counts = top ? (candidate_counts){0} : gather_candidates(work, corner);
    const size_t most = work->found_count + counts.top + counts.lower + 1;
    void *block = work->found;
    GWI_TRY(reserve_gently(work->setup, &block, work->found_count * sizeof(gwi_hub),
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
static gw_status pack_hubs(builder *work) {
    gwi_corner_table *table = &work->table;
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

static gw_status begin_hubs(builder *work) {
    work->ranges = gwi_alloc(work->allocator, work->count, sizeof *work->ranges);
    work->costs = gwi_alloc(work->allocator, work->count, sizeof *work->costs);
    work->candidates = gwi_alloc(work->allocator, work->count, sizeof *work->candidates);
    if (!work->ranges || !work->costs || !work->candidates)
        return GW_OUT_OF_MEMORY;
    for (uint32_t corner = 0; corner < work->count; corner++) {
        GWI_TRY(check_now_and_then(work, corner, CORNERS_BETWEEN_CHECKS));
        work->costs[corner] = GWI_FAR;
    }
    return GW_OK;
}

static gw_status list_hubs(builder *work, size_t hub_bytes) {
    if (!work->corners_with_hubs)
        GWI_TRY(begin_hubs(work));
    while (work->corners_with_hubs < work->count) {
        GWI_TRY(find_hubs(work, work->ranked.order[work->count - ++work->corners_with_hubs]));
        if (work->found_count > GWI_MIN(hub_bytes / sizeof(gwi_hub), INT32_MAX))
            return gwi_fail(GW_UNSUPPORTED, "the corners' hubs do not fit in %zu bytes", hub_bytes);
        GWI_TRY(gwi_pace_check(&work->setup->pace));
    }
    return pack_hubs(work);
}

static gw_status begin_table(builder *work) {
    gwi_corner_table *table = &work->table;
    const bool full = table->side == work->count;
    const size_t costs = (size_t)table->side * table->side;
    work->numbers = gwi_alloc(work->allocator, work->count, sizeof *work->numbers);
    table->costs = gwi_alloc(work->allocator, costs + (full ? 0 : 2 * (size_t)work->count + 1),
                             sizeof(uint32_t));
    if (!work->numbers || !table->costs)
        return GW_OUT_OF_MEMORY;
    table->hub_bounds = full ? NULL : table->costs + costs;
    return number_hubs(work);
}

static gw_status build(builder *work, const gwi_corner_graph *graph, size_t hub_bytes) {
    if (!work->numbers) {
        GWI_TRY(contract(&work->contraction, graph));
        end_contraction(&work->contraction);
        GWI_TRY(begin_table(work));
    }
    GWI_TRY(gwi_pace_loop(&work->setup->pace, work->setup->engine->pool,
                          (work->table.side + COLUMNS - 1) / COLUMNS, &work->shares_filled,
                          fill_columns, work));
    return work->table.hub_bounds ? list_hubs(work, hub_bytes) : GW_OK;
}

gw_status gwi_build_hierarchy(const gwi_setup *setup, const gwi_corner_graph *graph, uint32_t side,
                              size_t hub_bytes, uint64_t most_reads, gwi_hierarchy **draft,
                              gwi_corner_table *table) {
    GWI_ASSERT(side > 0 && side <= graph->count);
    gwi_allocator *allocator = setup->engine->allocator;
    builder *work = *draft;
    if (!work) {
        work = *draft = gwi_alloc(allocator, 1, sizeof *work);
        if (!work)
            return GW_OUT_OF_MEMORY;
        *work = (builder){
            .allocator = allocator,
            .count = graph->count,
            .table = {.side = side},
            .contraction = {&work->ranked, .allocator = allocator, .most_reads = most_reads}};
    }
    work->setup = work->contraction.setup = setup;
    const gw_status status = build(work, graph, hub_bytes);
    if (status == GW_OK) {
        *table = work->table;
        work->table = (gwi_corner_table){0};
    }
    if (status != GWI_PAUSED)
        gwi_abandon_hierarchy(draft);
    return status;
}

void gwi_abandon_hierarchy(gwi_hierarchy **draft) {
    builder *work = *draft;
    if (!work)
        return;
    end_contraction(&work->contraction);
    gwi_free(work->ranked.order);
    gwi_free(work->ranked.lists);
    gwi_free(work->ranked.edges);
    gwi_free(work->numbers);
    gwi_free(work->ranges);
    gwi_free(work->found);
    gwi_free(work->costs);
    gwi_free(work->candidates);
    gwi_free(work->table.costs);
    gwi_free(work->table.hubs);
    gwi_free(work);
    *draft = NULL;
}
