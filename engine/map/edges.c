#include "edges.h"

#include "engine/core/geometry.h"
#include "engine/core/status.h"
#include "engine/rules/moves.h"

#include <float.h>
#include <math.h>

static const char *const kind_names[GWI_EDGE_KINDS] = {"link", "blocked step", "thin wall"};

int gwi_compare_edges(const gw_edge *a, const gw_edge *b) {
    const int by_start = gwi_compare_points(&a->from, &b->from);
    if (by_start || a->kind != b->kind)
        return by_start ? by_start : (int)a->kind - (int)b->kind;
    return gwi_compare_points(&a->to, &b->to);
}

static int compare_with_costs(const void *first, const void *second) {
    const gw_edge *a = first, *b = second;
    const int order = gwi_compare_edges(a, b);
    return order ? order : (a->cost > b->cost) - (a->cost < b->cost);
}

static bool touches_along(int32_t from, int32_t to, int32_t side) {
    return abs(to - from) <= 1 || abs(to - from) == side - 1;
}

static gw_status check_edge(gw_point size, gw_edge edge, bool adding) {
    if ((size_t)edge.kind >= GWI_EDGE_KINDS)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown kind of edge %d", (int)edge.kind);
    const gw_point from = edge.from, to = edge.to;
    const gw_rect map = {0, 0, size.x, size.y};
    if (!gwi_rect_holds(map, from) || !gwi_rect_holds(map, to))
        gwi_set_message("is outside the %s map", gwi_size_text(size.x, size.y).text);
    else if (edge.kind == GW_EDGE_LINK && adding && !(edge.cost > 0 && isfinite(edge.cost)))
        gwi_set_message("costs %g, but needs a finite cost above 0", (double)edge.cost);
    else if (edge.kind != GW_EDGE_LINK &&
             (gwi_same_point(from, to) || !touches_along(from.x, to.x, size.x) ||
              !touches_along(from.y, to.y, size.y)))
        gwi_set_message("is not between two cells that touch");
    else
        return GW_OK;
    return gwi_fail(GW_BAD_ARGUMENT, "the %s from %s to %s %s", kind_names[edge.kind],
                    gwi_point_text(from).text, gwi_point_text(to).text, gw_error_message());
}

gw_status gwi_sort_edges(gwi_allocator *allocator, gw_point size, const gw_edge *edges,
                         size_t *count, bool adding, gw_edge **sorted) {
    for (size_t i = 0; i < *count; i++)
        GWI_TRY(check_edge(size, edges[i], adding));
    gw_edge *copy = *sorted = gwi_alloc(allocator, *count, sizeof *copy);
    if (!copy)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < *count; i++) {
        const gw_edge edge = edges[i];
        const bool turned =
            edge.kind == GW_EDGE_THIN_WALL && gwi_compare_points(&edge.from, &edge.to) > 0;
        copy[i] = (gw_edge){turned ? edge.to : edge.from, turned ? edge.from : edge.to, edge.kind,
                            edge.kind == GW_EDGE_LINK && adding ? edge.cost : 0};
    }
    qsort(copy, *count, sizeof *copy, compare_with_costs);
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (kept == 0 || gwi_compare_edges(&copy[kept - 1], &copy[i]) != 0)
            copy[kept++] = copy[i];
    *count = kept;
    return GW_OK;
}

bool gwi_is_whole(double cost, double unit) {
    const double units = cost * unit;
    return fabs(units - round(units)) <= fabs(units) * FLT_EPSILON;
}

void gwi_add_edge_summary(gwi_edge_summary *total, const gwi_edge_summary *part) {
    for (size_t kind = 0; kind < GWI_EDGE_KINDS; kind++)
        total->counts[kind] += part->counts[kind];
    total->dearest_link = GWI_MAX(total->dearest_link, part->dearest_link);
    total->fractional_links |= part->fractional_links;
}

// ---- A band's edges

static void append_link(gwi_edges *edges, gw_edge link) {
    gwi_edge_summary *summary = &edges->summary;
    GWI_ASSERT(!gwi_link_count(edges) ||
               gwi_compare_edges(&edges->links[gwi_link_count(edges) - 1], &link) < 0);
    edges->links[summary->counts[GW_EDGE_LINK]++] = link;
    summary->dearest_link = GWI_MAX(summary->dearest_link, link.cost);
    summary->fractional_links |= !gwi_is_whole(link.cost, GWI_STRAIGHT);
}

// Cells that are further apart than one touch across the sides of the map.
static int step_along(int32_t from, int32_t to) {
    return abs(to - from) <= 1 ? to - from : to < from ? 1 : -1;
}

// Returns whether that changed anything.
static bool write_barrier(gwi_edges *edges, int32_t width, gw_edge edge, bool adding) {
    const int direction =
        gwi_direction(step_along(edge.from.x, edge.to.x), step_along(edge.from.y, edge.to.y));
    uint8_t *bits = edges->barriers[edge.kind] + edge.from.y % GWI_BAND_ROWS * width + edge.from.x;
    if ((*bits >> direction & 1) == adding)
        return false;
    *bits ^= (uint8_t)(1 << direction);
    edges->summary.counts[edge.kind] += adding ? 1 : SIZE_MAX;
    return true;
}

// Returns whether the edges now differ from the old ones, whose barriers they have already.
static bool merge(gwi_edges *edges, const gwi_edges *old, int32_t width, const gw_edge *given,
                  size_t count, bool adding) {
    bool differs = false;
    size_t kept = 0;
    for (const gw_edge *edge = given; edge < given + count; edge++) {
        if (edge->kind != GW_EDGE_LINK) {
            differs |= write_barrier(edges, width, *edge, adding);
            continue;
        }
        while (kept < gwi_link_count(old) && gwi_compare_edges(&old->links[kept], edge) < 0)
            append_link(edges, old->links[kept++]);
        const bool had = kept < gwi_link_count(old) && !gwi_compare_edges(&old->links[kept], edge);
        differs |= had ? !adding || old->links[kept].cost != edge->cost : adding;
        kept += had;
        if (adding)
            append_link(edges, *edge);
    }
    while (kept < gwi_link_count(old))
        append_link(edges, old->links[kept++]);
    return differs;
}

gw_status gwi_edges_change(gwi_allocator *allocator, int32_t width, gwi_edges *old,
                           const gw_edge *given, size_t count, bool adding, gwi_edges **changed) {
    const gwi_edge_summary had = old ? old->summary : (gwi_edge_summary){0};
    size_t counts[GWI_EDGE_KINDS] = {0}, planes = 0;
    for (size_t i = 0; i < count; i++)
        counts[given[i].kind]++;
    for (size_t kind = GW_EDGE_BLOCKED_STEP; kind < GWI_EDGE_KINDS; kind++)
        planes += had.counts[kind] || counts[kind];
    const size_t cells = GWI_BAND_ROWS * (size_t)width;
    const size_t most_links = gwi_link_count(old) + counts[GW_EDGE_LINK];
    gwi_edges *edges = gwi_alloc(
        allocator, 1,
        gwi_size_sum(sizeof *edges + planes * cells, gwi_size_product(most_links, sizeof *given)));
    if (!edges)
        return GW_OUT_OF_MEMORY;
    *edges = (gwi_edges){.references = 1};
    uint8_t *plane = (uint8_t *)(edges->links + most_links);
    for (size_t kind = GW_EDGE_BLOCKED_STEP; kind < GWI_EDGE_KINDS; kind++) {
        edges->summary.counts[kind] = had.counts[kind];
        if (old && had.counts[kind])
            edges->barriers[kind] = memcpy(plane, old->barriers[kind], cells);
        else if (counts[kind])
            edges->barriers[kind] = memset(plane, 0, cells);
        plane += edges->barriers[kind] ? cells : 0;
    }
    const bool differs = merge(edges, old, width, given, count, adding);
    *changed = !differs ? gwi_edges_retain(old) : gwi_edge_count(&edges->summary) ? edges : NULL;
    if (*changed != edges)
        gwi_free(edges);
    return GW_OK;
}

gwi_edges *gwi_edges_retain(gwi_edges *edges) {
    if (edges)
        atomic_fetch_add(&edges->references, 1);
    return edges;
}

void gwi_edges_release(gwi_edges *edges) {
    if (edges && atomic_fetch_sub(&edges->references, 1) == 1)
        gwi_free(edges);
}

static size_t list_barriers(const gwi_edges *edges, gw_point size, gw_point from, gw_edge *list) {
    const int32_t at = from.y % GWI_BAND_ROWS * size.x + from.x;
    size_t count = 0;
    for (int kind = GW_EDGE_BLOCKED_STEP; kind < GWI_EDGE_KINDS; kind++)
        for (uint32_t bits = edges->barriers[kind] ? edges->barriers[kind][at] : 0; bits;
             bits &= bits - 1) {
            const gw_point beyond = gwi_step(from, gwi_lowest_bit(bits));
            const gw_point to = {(beyond.x + size.x) % size.x, (beyond.y + size.y) % size.y};
            list[count++] = (gw_edge){from, to, (gw_edge_kind)kind, 0};
        }
    if (count > 1)
        qsort(list, count, sizeof *list, compare_with_costs);
    return count;
}

size_t gwi_list_edges(const gwi_edges *edges, gw_point size, int32_t top, gw_edge *list,
                      size_t capacity) {
    size_t count = 0, link = 0;
    for (int32_t at = 0; edges && at < GWI_BAND_ROWS * size.x && count < capacity; at++) {
        const gw_point from = {at % size.x, top + at / size.x};
        while (link < gwi_link_count(edges) && gwi_same_point(edges->links[link].from, from) &&
               count < capacity)
            list[count++] = edges->links[link++];
        gw_edge barriers[2 * GWI_DIRECTIONS];
        const size_t found = list_barriers(edges, size, from, barriers);
        for (size_t i = 0; i < found && count < capacity; i++)
            list[count++] = barriers[i];
    }
    return count;
}
