#include "edge_list.h"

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
    if ((uint32_t)from.x >= (uint32_t)size.x || (uint32_t)from.y >= (uint32_t)size.y ||
        (uint32_t)to.x >= (uint32_t)size.x || (uint32_t)to.y >= (uint32_t)size.y)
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

static void append(gwi_edge_list *list, gw_edge edge) {
    list->items[list->count++] = edge;
    list->summary.counts[edge.kind]++;
    if (edge.kind != GW_EDGE_LINK)
        return;
    list->summary.dearest_link = GWI_MAX(list->summary.dearest_link, edge.cost);
    list->summary.fractional_links |= !gwi_is_whole(edge.cost, GWI_STRAIGHT);
}

gw_status gwi_edge_list_change(gwi_allocator *allocator, gwi_edge_list *old, const gw_edge *edges,
                               size_t count, bool adding, gwi_edge_list **changed) {
    const size_t old_count = old ? old->count : 0;
    gwi_edge_list *list =
        gwi_alloc(allocator, 1,
                  gwi_size_sum(sizeof *list, gwi_size_product(old_count + count, sizeof *edges)));
    if (!list)
        return GW_OUT_OF_MEMORY;
    *list = (gwi_edge_list){.references = 1};
    bool differs = false;
    for (size_t kept = 0, given = 0; kept < old_count || given < count;) {
        const int order = kept == old_count ? 1
                          : given == count  ? -1
                                            : gwi_compare_edges(&old->items[kept], &edges[given]);
        if (order < 0 || adding)
            append(list, order < 0 ? old->items[kept] : edges[given]);
        differs |= order == 0 ? !adding || old->items[kept].cost != edges[given].cost
                              : order > 0 && adding;
        kept += order <= 0;
        given += order >= 0;
    }
    *changed = !differs ? gwi_edge_list_retain(old) : list->count ? list : NULL;
    if (*changed != list)
        gwi_free(list);
    return GW_OK;
}

gwi_edge_list *gwi_edge_list_retain(gwi_edge_list *list) {
    if (list)
        atomic_fetch_add(&list->references, 1);
    return list;
}

void gwi_edge_list_release(gwi_edge_list *list) {
    if (list && atomic_fetch_sub(&list->references, 1) == 1)
        gwi_free(list);
}

size_t gwi_first_edge_from(const gwi_edge_list *list, gw_point cell) {
    size_t low = 0, high = list->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (gwi_compare_points(&list->items[middle].from, &cell) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
