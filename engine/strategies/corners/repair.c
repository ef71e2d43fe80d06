// An edge depends only on the cells of the shortest paths between its ends. If an edit has changed
// one of those, then either an end lies in the edit, or the first of the cells that touches the
// edit has that end in direct reach. So a look outwards from the rim of the edit finds every sector
// of every corner whose edges may differ. Those are found afresh, and the rest are copied with the
// corners' new numbers. The earlier graph is only read, since a search may still be using it.
#include "repair.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { ALL_SECTORS = (1 << GWI_SECTORS) - 1 };

enum {
    COPYING_STRIPS,
    MARKING,
    JOINING,
    RENUMBERING,
    FINDING_STALE,
    FINDING_FRESH,
    WRITING,
    NOTING_SECTORS,
    REPAIRED
};

// What one step takes of its pass.
enum {
    STRIPS_TO_COPY = 4096,
    STRIPS_TO_MARK = 128,
    STRIPS_TO_RENUMBER = 512,
    LINES_TO_JOIN = 8,
    CELLS_TO_LOOK_FROM = 8,
    CORNERS_TO_SCAN = 4096,
    CORNERS_TO_WRITE = 128
};

// A pass over the changed cells takes the rectangles in turn, and `count` is of the one in hand.
static gwi_span take_of_rect(gwi_graph_repair *work, size_t count, size_t most) {
    const gwi_span span = gwi_take_items(&work->progress, count, most);
    if (span.end == count) {
        work->rect = (work->rect + 1) % work->changed.count;
        work->progress.pass -= work->rect != 0;
    }
    return span;
}

// ---- Corners

static void copy_strips(gwi_graph_repair *work) {
    const size_t strips = gwi_row_strips(work->graph);
    const gwi_span span = gwi_take_items(&work->progress, strips, STRIPS_TO_COPY);
    const size_t count = span.end - span.first;
    memcpy(work->graph->strips + 2 * span.first, work->before->strips + 2 * span.first,
           2 * count * sizeof(gwi_strip));
    memcpy(work->graph->corner_bits + span.first, work->before->corner_bits + span.first,
           count * sizeof(uint32_t));
}

// Marks the whole of every tile that the rectangle touches.
static void mark_stops(gwi_graph_repair *work, gw_rect rect) {
    const int left = rect.x / GWI_STRIP * GWI_STRIP;
    const int top = rect.y / GWI_STRIP;
    const int across = (rect.x + rect.width - left + GWI_STRIP - 1) / GWI_STRIP * GWI_STRIP;
    const int down = (rect.y + rect.height - 1) / GWI_STRIP + 1 - top;
    const gwi_span span = take_of_rect(work, (size_t)across * (size_t)down, STRIPS_TO_MARK);
    for (int i = (int)span.first; i < (int)span.end; i++)
        gwi_mark_stops(work->graph,
                       (uint32_t)((top + i / across) * work->graph->pitch + left + i % across));
}

static void join_strips(gwi_graph_repair *work, gw_rect rect) {
    const gwi_span span =
        take_of_rect(work, (size_t)rect.height + (size_t)rect.width, LINES_TO_JOIN);
    for (int i = (int)span.first; i < (int)span.end; i++)
        gwi_join_strips(work->graph, i < rect.height
                                         ? rect.y + i
                                         : work->graph->rows + rect.x + i - rect.height);
}

static uint32_t count_edges(const gwi_corner_graph *graph, uint32_t corner) {
    const uint32_t *firsts = graph->first_edge + (size_t)corner * GWI_SECTORS;
    return firsts[GWI_SECTORS] - firsts[0];
}

static void renumber_strip(gwi_graph_repair *work, uint32_t strip) {
    const uint32_t was = work->before->corner_bits[strip];
    const uint32_t is = work->graph->corner_bits[strip];
    uint32_t earlier = work->before->first_corner[strip];
    uint32_t corner = work->graph->first_corner[strip];
    for (uint32_t bits = was | is; bits; bits &= bits - 1) {
        const uint32_t bit = bits & (0 - bits);
        if (was & bit)
            work->successors[earlier] = is & bit ? corner : GWI_NEW_CORNER;
        if (is & bit)
            work->changes.origins[corner++] = was & bit ? earlier : GWI_NEW_CORNER;
        else
            work->replaced_count += count_edges(work->before, earlier);
        earlier += (was & bit) != 0;
    }
    work->graph->first_corner[strip + 1] = corner;
    if (is)
        gwi_locate_corners(work->graph, strip);
}

static void renumber_corners(gwi_graph_repair *work) {
    const gwi_corner_graph *graph = work->graph;
    const gwi_span span =
        gwi_take_items(&work->progress, gwi_row_strips(graph), STRIPS_TO_RENUMBER);
    graph->first_corner[0] = 0;
    for (size_t strip = span.first; strip < span.end; strip++)
        renumber_strip(work, (uint32_t)strip);
    const uint32_t first = graph->first_corner[span.first];
    const uint32_t end = graph->first_corner[span.end];
    GWI_ASSERT(span.end < gwi_row_strips(graph) || end == graph->count);
    memset(work->stale + first, 0, (end - first) * sizeof *work->stale);
    memset(work->seen_from + first, 0, (end - first) * sizeof *work->seen_from);
}

// ---- Stale sectors

// Appends the edges of a sector to `fresh`, without counting them in.
static gw_status find_sector(gwi_graph_repair *work, gwi_position from, int sector,
                             uint32_t *count) {
    const size_t most = (size_t)GWI_MIN(work->graph->pitch, work->graph->rows);
    gwi_edge *fresh =
        gwi_reserve(work->allocator, work->fresh, work->fresh_count + most, sizeof *fresh);
    if (!fresh)
        return GW_OUT_OF_MEMORY;
    work->fresh = fresh;
    *count = gwi_find_edges(work->graph, from, sector, fresh + work->fresh_count);
    return GW_OK;
}

static bool step_leaves(gw_rect rect, int x, int y, int direction) {
    return (uint32_t)(x + gwi_dx(direction) - rect.x) >= (uint32_t)rect.width ||
           (uint32_t)(y + gwi_dy(direction) - rect.y) >= (uint32_t)rect.height;
}

// A cell on the border between two sectors lies on the edges of both.
static gw_status look_outwards(gwi_graph_repair *work, gw_rect rect, int x, int y) {
    for (int sector = 0; sector < GWI_SECTORS; sector++) {
        if (!step_leaves(rect, x, y, sector / 2) ||
            !step_leaves(rect, x, y, (sector + 1) / 2 % GWI_DIRECTIONS))
            continue;
        uint32_t count = 0;
        GWI_TRY(find_sector(work, gwi_position_at(x, y), sector, &count));
        const uint32_t back = (sector % 2 ? 2U : 7U)
                              << (sector + GWI_SECTORS / 2 - 1) % GWI_SECTORS;
        for (uint32_t i = 0; i < count; i++)
            work->stale[gwi_arc_corner(work->fresh[i].arc)] |=
                (uint16_t)(back | back >> GWI_SECTORS);
    }
    return GW_OK;
}

static gw_status find_stale_sectors(gwi_graph_repair *work, gw_rect changed) {
    const gwi_corner_graph *graph = work->graph;
    const gw_rect rect = gwi_rect_grow(changed, 1, 1, (gw_rect){0, 0, graph->pitch, graph->rows});
    const gwi_span span =
        take_of_rect(work, (size_t)rect.width * (size_t)rect.height, CELLS_TO_LOOK_FROM);
    for (int i = (int)span.first; i < (int)span.end; i++) {
        const int x = rect.x + i % rect.width;
        const int y = rect.y + i / rect.width;
        const uint32_t cell = gwi_cell_at(graph, gwi_position_at(x, y));
        if (gwi_is_corner(cell))
            work->stale[gwi_corner_at(graph, gwi_position_at(x, y))] = ALL_SECTORS;
        if (cell && (x == rect.x || x == rect.x + rect.width - 1 || y == rect.y ||
                     y == rect.y + rect.height - 1))
            GWI_TRY(look_outwards(work, rect, x, y));
    }
    return GW_OK;
}

// ---- Edges

static const uint32_t *earlier_sectors(const gwi_graph_repair *work, uint32_t corner) {
    GWI_ASSERT(work->changes.origins[corner] != GWI_NEW_CORNER);
    return work->before->first_edge + (size_t)work->changes.origins[corner] * GWI_SECTORS;
}

// Notes which of a corner's fresh edges, from `first` on, it did not have before.
static gw_status note_added_edges(gwi_graph_repair *work, uint32_t corner, size_t first) {
    gwi_graph_changes *changes = &work->changes;
    gwi_added_edge *added =
        gwi_reserve(work->allocator, changes->added,
                    changes->added_count + work->fresh_count - first, sizeof *added);
    if (!added)
        return GW_OUT_OF_MEMORY;
    changes->added = added;
    if (changes->origins[corner] != GWI_NEW_CORNER) {
        const uint32_t *firsts = earlier_sectors(work, corner);
        for (uint32_t i = firsts[0]; i < firsts[GWI_SECTORS]; i++) {
            const uint32_t to = work->successors[gwi_arc_corner(work->before->edges[i].arc)];
            if (to != GWI_NEW_CORNER)
                work->seen_from[to] = corner + 1;
        }
    }
    for (size_t i = first; i < work->fresh_count; i++)
        if (work->seen_from[gwi_arc_corner(work->fresh[i].arc)] != corner + 1)
            added[changes->added_count++] = (gwi_added_edge){corner, work->fresh[i]};
    return GW_OK;
}

// Leaves the count of each stale sector's edges in first_edge.
static gw_status find_fresh_edges(gwi_graph_repair *work, uint32_t corner) {
    const size_t first = work->fresh_count;
    for (uint32_t sectors = work->stale[corner]; sectors; sectors &= sectors - 1) {
        const int sector = gwi_lowest_bit(sectors);
        uint32_t *count = work->graph->first_edge + (size_t)corner * GWI_SECTORS + sector;
        GWI_TRY(find_sector(work, work->graph->positions[corner], sector, count));
        work->fresh_count += *count;
        if (work->changes.origins[corner] != GWI_NEW_CORNER) {
            const uint32_t *earlier = earlier_sectors(work, corner) + sector;
            work->replaced_count += earlier[1] - earlier[0];
        }
    }
    return note_added_edges(work, corner, first);
}

// A step goes as far as the next stale corner. After the last, the count of edges is known.
static gw_status find_next_edges(gwi_graph_repair *work, const gwi_setup *setup) {
    const size_t count = work->graph->count;
    const size_t first = work->progress.next;
    size_t corner = first;
    while (corner < GWI_MIN(first + CORNERS_TO_SCAN, count) && !work->stale[corner])
        corner++;
    if (corner < count && work->stale[corner])
        GWI_TRY(find_fresh_edges(work, (uint32_t)corner));
    if (gwi_take_items(&work->progress, count, corner + 1 - first).end < count)
        return GW_OK;
    const size_t earlier = work->before->first_edge[(size_t)work->before->count * GWI_SECTORS];
    return gwi_corners_allocate_edges(setup, work->stored,
                                      earlier - work->replaced_count + work->fresh_count);
}

// Copies some consecutive sectors, to start at edge `at`. Returns the end of their edges.
static uint32_t copy_sectors(const gwi_graph_repair *work, const uint32_t *restrict from,
                             uint32_t *restrict to, size_t sectors, uint32_t at) {
    const uint32_t shift = at - from[0];
    for (size_t i = 0; i < sectors; i++)
        to[i] = from[i] + shift;
    const gwi_edge *source = work->before->edges + from[0];
    gwi_edge *edges = work->graph->edges + at;
    const uint32_t *successors = work->successors;
    const uint32_t count = from[sectors] - from[0];
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = source[i];
        const uint32_t corner = successors[gwi_arc_corner(edge.arc)];
        GWI_ASSERT(corner != GWI_NEW_CORNER);
        edges[i] = (gwi_edge){corner << 8 | (edge.arc & 255), edge.length};
    }
    return at + count;
}

static uint32_t write_stale_corner(gwi_graph_repair *work, uint32_t corner, uint32_t at) {
    uint32_t *firsts = work->graph->first_edge + (size_t)corner * GWI_SECTORS;
    for (int sector = 0; sector < GWI_SECTORS; sector++) {
        if (!(work->stale[corner] >> sector & 1)) {
            at = copy_sectors(work, earlier_sectors(work, corner) + sector, firsts + sector, 1, at);
            continue;
        }
        const uint32_t count = firsts[sector];
        memcpy(work->graph->edges + at, work->fresh + work->fresh_written,
               count * sizeof(gwi_edge));
        firsts[sector] = at;
        work->fresh_written += count;
        at += count;
    }
    return at;
}

// Runs of corners that the edit has left alone are copied together.
static void write_edges(gwi_graph_repair *work) {
    const gwi_corner_graph *graph = work->graph;
    const uint32_t *origins = work->changes.origins;
    const gwi_span span = gwi_take_items(&work->progress, graph->count, CORNERS_TO_WRITE);
    uint32_t at = work->written;
    for (uint32_t corner = (uint32_t)span.first, run = 1; corner < span.end;
         corner += run, run = 1) {
        if (work->stale[corner]) {
            at = write_stale_corner(work, corner, at);
            continue;
        }
        while (corner + run < span.end && !work->stale[corner + run] &&
               origins[corner + run] == origins[corner] + run)
            run++;
        at = copy_sectors(work, earlier_sectors(work, corner),
                          graph->first_edge + (size_t)corner * GWI_SECTORS,
                          (size_t)run * GWI_SECTORS, at);
        memcpy(graph->sectors + corner, work->before->sectors + origins[corner],
               run * sizeof *graph->sectors);
    }
    GWI_ASSERT(span.end < graph->count || at == work->stored->index.edge_count);
    work->written = graph->first_edge[(size_t)graph->count * GWI_SECTORS] = at;
}

static void note_sectors(gwi_graph_repair *work) {
    const gwi_span span = gwi_take_items(&work->progress, work->graph->count, CORNERS_TO_SCAN);
    for (size_t corner = span.first; corner < span.end; corner++)
        if (work->stale[corner])
            gwi_note_sectors(work->graph, (uint32_t)corner);
}

// ---- The passes

gw_status gwi_begin_graph_repair(gwi_graph_repair *work, gw_engine *engine,
                                 const gwi_corner_graph *before, const gwi_rects *changed,
                                 gwi_stored_index *stored) {
    *work = (gwi_graph_repair){.allocator = engine->allocator,
                               .before = before,
                               .stored = stored,
                               .graph = &stored->index.graph,
                               .changed = *changed};
    // The passes over the changed cells need at least one.
    if (changed->count == 0)
        gwi_rects_add(&work->changed, (gw_rect){0, 0, 1, 1});
    const size_t count = work->graph->count;
    const size_t words = before->count + 2 * count + (count + 1) / 2;
    void *block = NULL;
    GWI_TRY(stored->backend->allocate(engine, words * sizeof(uint32_t), &block));
    work->successors = block;
    work->changes.origins = work->successors + before->count;
    work->seen_from = work->changes.origins + count;
    work->stale = (uint16_t *)(work->seen_from + count);
    return GW_OK;
}

gw_status gwi_step_graph_repair(gwi_graph_repair *work, const gwi_setup *setup) {
    const gw_rect rect = work->changed.items[work->rect];
    switch (work->progress.pass) {
    case COPYING_STRIPS:
        copy_strips(work);
        break;
    case MARKING:
        mark_stops(work, rect);
        break;
    case JOINING:
        join_strips(work, rect);
        break;
    case RENUMBERING:
        renumber_corners(work);
        break;
    case FINDING_STALE:
        return find_stale_sectors(work, rect);
    case FINDING_FRESH:
        return find_next_edges(work, setup);
    case WRITING:
        write_edges(work);
        break;
    default:
        note_sectors(work);
    }
    return GW_OK;
}

bool gwi_graph_is_repaired(const gwi_graph_repair *work) {
    return work->progress.pass == REPAIRED;
}

void gwi_end_graph_repair(gwi_graph_repair *work) {
    gwi_free(work->successors);
    gwi_free(work->fresh);
    gwi_free(work->changes.added);
    *work = (gwi_graph_repair){0};
}
