// Contraction (Geisberger and others, 2008). When a corner is taken out, a short cut joins each two
// of its neighbours whose shortest path may have needed it. The corners that need the fewest go
// first.
//
// A corner on open ground has hundreds of neighbours, which is too many to search between. But most
// pairs of its edges meet at an angle that no shortest path takes, and for the other pairs it is
// enough to look for another way of one or two edges. A needless short cut does no harm but to
// speed.
#include "contraction.h"

#include "cancellable.h"
#include "engine/core/engine_state.h"
#include "engine/core/min_heap.h"
#include "engine/core/status.h"

enum { STRETCHES = 64, RECENT_STRETCHES = 4, READS_BETWEEN_CHECKS = 1 << 16 };

// Two edges of the corner that was last tried, by their places in its list.
typedef struct edge_pair {
    uint32_t first, second;
} edge_pair;

typedef struct contractor {
    gwi_contraction *made;
    const gwi_setup *setup;
    gwi_allocator *allocator;
    uint32_t edge_count; // With the gaps that lists leave when they move.
    uint64_t reads, most_reads;
    uint64_t next_check; // In reads.

    uint32_t *lengths;  // From one corner to its neighbours, and GWI_FAR to all the others.
    uint32_t *levels;   // The longest chain of corners that have been taken out below each.
    gwi_min_heap queue; // Of corners, by their priorities.
    edge_pair *short_cuts;
    uint32_t short_cut_count;
    gwi_ranked_edge *returning; // For each edge of the corner being taken out, its other end's.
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

static gwi_ranked_edge *edges_of(const contractor *work, uint32_t corner) {
    return work->made->edges + work->made->lists[corner].first;
}

// ---- Lists of edges

static gw_status move_list(contractor *work, gwi_corner_edges *list, uint32_t capacity) {
    if (capacity > UINT32_MAX - work->edge_count)
        return give_up();
    void *block = work->made->edges;
    const size_t size = sizeof(gwi_ranked_edge);
    GWI_TRY(gwi_cancellable_reserve(work->setup, &block, work->edge_count * size,
                                    gwi_size_product((size_t)work->edge_count + capacity, size)));
    gwi_ranked_edge *edges = block;
    memcpy(edges + work->edge_count, edges + list->first, list->count * sizeof *edges);
    work->made->edges = edges;
    *list = (gwi_corner_edges){work->edge_count, list->count, capacity};
    work->edge_count += capacity;
    return GW_OK;
}

static gw_status copy_edges(contractor *work, const gwi_corner_graph *graph, uint32_t corner) {
    const gwi_exits exits = gwi_arc_exits(graph, gwi_whole_arc(corner));
    gwi_corner_edges *list = &work->made->lists[corner];
    GWI_TRY(move_list(work, list, exits.count));
    const gwi_position here = graph->positions[corner];
    for (; list->count < exits.count; list->count++) {
        const gwi_edge edge = gwi_exit(graph, exits, list->count);
        const uint32_t to = gwi_arc_corner(edge.arc);
        const gwi_leg inward = gwi_leg_between(graph->positions[to], here);
        const int sector = (gwi_leg_sector(inward) + GWI_SECTORS / 2) % GWI_SECTORS;
        edges_of(work, corner)[list->count] = (gwi_ranked_edge){
            to, edge.length, (uint16_t)gwi_arc_sectors(gwi_edge_along(graph, inward, here).arc),
            (uint16_t)(1U << sector)};
    }
    return GW_OK;
}

// The edge must be there, or else the result is the end of the list.
static gwi_ranked_edge *find_edge(contractor *work, uint32_t from, uint32_t to) {
    gwi_ranked_edge *edge = edges_of(work, from);
    const gwi_ranked_edge *end = edge + work->made->lists[from].count;
    work->reads += work->made->lists[from].count;
    while (edge < end && edge->to != to)
        edge++;
    return edge;
}

// Adds an edge, in place of any longer one between the same corners.
static gw_status put_edge(contractor *work, uint32_t from, gwi_ranked_edge edge) {
    gwi_corner_edges *list = &work->made->lists[from];
    const size_t place = (size_t)(find_edge(work, from, edge.to) - edges_of(work, from));
    if (place == list->capacity)
        GWI_TRY(move_list(work, list, list->count + list->count / 2 + 2));
    list->count += place == list->count;
    edges_of(work, from)[place] = edge;
    return GW_OK;
}

// ---- Trying a corner

static void note_lengths(contractor *work, uint32_t from, bool noted) {
    const gwi_ranked_edge *edges = edges_of(work, from);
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
    const gwi_ranked_edge *edges = edges_of(work, to);
    const uint32_t count = work->made->lists[to].count;
    work->reads += count;
    for (uint32_t i = 0; i < count; i++)
        if (lengths[edges[i].to] + edges[i].length <= cost)
            return true;
    return false;
}

// Lists the short cuts that taking a corner out would need.
static gw_status find_short_cuts(contractor *work, uint32_t corner) {
    const gwi_ranked_edge *edges = edges_of(work, corner);
    const uint32_t count = work->made->lists[corner].count;
    work->short_cut_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        work->reads += count - i;
        GWI_TRY(check_effort(work));
        const gwi_ranked_edge in = edges[i];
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
    gwi_ranked_edge *returning =
        gwi_reserve(work->allocator, work->returning, count, sizeof *returning);
    if (!returning)
        return GW_OUT_OF_MEMORY;
    work->returning = returning;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t neighbour = edges_of(work, corner)[i].to;
        gwi_ranked_edge *back = find_edge(work, neighbour, corner);
        GWI_ASSERT(back->to == corner);
        returning[i] = *back;
        *back = edges_of(work, neighbour)[--work->made->lists[neighbour].count];
        work->levels[neighbour] = GWI_MAX(work->levels[neighbour], work->levels[corner] + 1);
    }
    for (uint32_t i = 0; i < work->short_cut_count; i++) {
        GWI_TRY(check_effort(work));
        const edge_pair pair = work->short_cuts[i];
        gwi_ranked_edge there = returning[pair.first];
        gwi_ranked_edge back = returning[pair.second];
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

// ---- The order

// The edges that were read in each of the last few stretches of the order.
typedef struct reading_pace {
    uint64_t reads; // In all, at the end of the last.
    double recent[RECENT_STRETCHES];
    uint32_t stretches;
} reading_pace;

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
static gw_status rank_corners(contractor *work, uint32_t count) {
    gwi_min_heap *queue = &work->queue;
    for (uint32_t corner = 0; corner < count; corner++) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        GWI_TRY(find_short_cuts(work, corner));
        gwi_min_heap_push(queue, priority_of(work, corner), GWI_BEHIND_TIES);
    }
    const uint32_t stretch = count / STRETCHES + 1;
    reading_pace pace = {.reads = work->reads};
    for (uint32_t rank = 0; rank < count;) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        const uint32_t corner = gwi_min_heap_pop(queue).item;
        GWI_TRY(find_short_cuts(work, corner));
        const gwi_keyed priority = priority_of(work, corner);
        if (queue->count > 0 && priority.key > queue->entries->key) {
            gwi_min_heap_push(queue, priority, GWI_BEHIND_TIES);
            continue;
        }
        work->made->order[rank++] = corner;
        GWI_TRY(take_out(work, corner));
        if (rank % stretch == 0 &&
            forecast_reads(&pace, work->reads, (count - rank) / stretch) > (double)work->most_reads)
            return give_up();
    }
    return GW_OK;
}

// Any two corners of a region are joined through its highest one, so no shortest path costs more
// than twice the dearest way up.
static gw_status check_costs(const contractor *work, uint32_t count) {
    uint32_t *climbs = work->lengths;
    for (uint32_t rank = count; rank-- > 0;) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        const uint32_t corner = work->made->order[rank];
        const gwi_ranked_edge *edges = edges_of(work, corner);
        const uint32_t edge_count = work->made->lists[corner].count;
        climbs[corner] = edge_count ? GWI_FAR : 0;
        for (uint32_t i = 0; i < edge_count; i++)
            climbs[corner] = GWI_MIN(climbs[corner], edges[i].length + climbs[edges[i].to]);
        if (climbs[corner] > GWI_TABLE_CEILING / 2)
            return give_up();
    }
    return GW_OK;
}

static gw_status contract(contractor *work, const gwi_corner_graph *graph) {
    const size_t count = graph->count;
    gwi_contraction *made = work->made;
    made->order = gwi_alloc(work->allocator, count, sizeof *made->order);
    made->lists = gwi_alloc(work->allocator, count, sizeof *made->lists);
    made->edges =
        gwi_alloc(work->allocator, graph->first_edge[count * GWI_SECTORS], 2 * sizeof *made->edges);
    work->lengths = gwi_alloc(work->allocator, count, sizeof *work->lengths);
    work->levels = gwi_alloc(work->allocator, count, sizeof *work->levels);
    if (!made->order || !made->lists || !made->edges || !work->lengths || !work->levels)
        return GW_OUT_OF_MEMORY;
    GWI_TRY(gwi_min_heap_reserve(&work->queue, work->allocator, count));
    for (uint32_t corner = 0; corner < count; corner++) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        made->lists[corner] = (gwi_corner_edges){0};
        work->lengths[corner] = GWI_FAR;
        work->levels[corner] = 0;
        GWI_TRY(copy_edges(work, graph, corner));
    }
    GWI_TRY(rank_corners(work, graph->count));
    return check_costs(work, graph->count);
}

gw_status gwi_contract(const gwi_setup *setup, const gwi_corner_graph *graph, uint64_t most_reads,
                       gwi_contraction *result) {
    *result = (gwi_contraction){0};
    contractor work = {.made = result,
                       .setup = setup,
                       .allocator = setup->engine->allocator,
                       .most_reads = most_reads};
    const gw_status status = contract(&work, graph);
    gwi_free(work.lengths);
    gwi_free(work.levels);
    gwi_free(work.queue.entries);
    gwi_free(work.short_cuts);
    gwi_free(work.returning);
    return status;
}

void gwi_contraction_free(gwi_contraction *contraction) {
    gwi_free(contraction->order);
    gwi_free(contraction->lists);
    gwi_free(contraction->edges);
}
