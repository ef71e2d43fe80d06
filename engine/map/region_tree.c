#include "region_tree.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { SIDE = GWI_REGION_LEAF, NORTH = 0, EAST = 1, SOUTH = 2, WEST = 3 };

#define ENCLOSED UINT32_MAX

// Some one-way steps from a component of a leaf. They lead to another, or to a cell outside the
// leaf, which is then OUTSIDE plus its index in the square that is one cell larger all round.
typedef struct leaf_arc {
    uint16_t from, to;
} leaf_arc;

enum { OUTSIDE = SIDE * SIDE, OUTER_SIDE = SIDE + 2 };

typedef struct gwi_region_node {
    atomic_size_t references;
    gw_rect rect;
    uint32_t count; // Of its components.
    int32_t gain; // What it adds to the tree's count: its own, less those it has from its children.
    gwi_position *firsts; // Each component's first cell.
    bool *on_border;      // For each component.
    // For each cell of the north, east, south and west edges: its component and its moves. The root
    // has none.
    uint32_t *edges[GWI_EDGES];

    // In a leaf, the runs of cells that steps join along each row.
    const uint64_t *run_starts;
    const uint16_t *first_run, *run_components;
    leaf_arc *arcs; // In a block of their own, or null.
    uint32_t arc_count;
    // In any other, what each child's components have become, or ENCLOSED.
    uint32_t *joined[2];
} gwi_region_node;

// x and y count from the leaf's top left.
static uint32_t leaf_component(const gwi_region_node *leaf, int x, int y) {
    const int runs = gwi_bit_count64(leaf->run_starts[y] << (GWI_REGION_LEAF - 1 - x));
    return leaf->run_components[leaf->first_run[y] + runs - 1];
}

// An edge's entry has the cell's moves in its low byte, and above it one more than its component. A
// wall's is 0.
static uint32_t entry_for(uint32_t component, uint32_t moves) {
    return (component + 1) << 8 | moves;
}

static int32_t edge_length(gw_rect rect, int edge) {
    return edge % 2 ? rect.height : rect.width;
}

// `more` gets that many further bytes, aligned for anything. Index -1 of `on_border` is for walls.
static gwi_region_node *allocate(gwi_allocator *allocator, gw_rect rect, uint32_t count,
                                 bool is_root, size_t more_bytes, void **more) {
    const size_t border = is_root ? 0 : 2 * (size_t)(rect.width + rect.height);
    more_bytes = (more_bytes + 3) / 4 * 4;
    gwi_region_node *node = gwi_alloc(
        allocator, 1, sizeof *node + more_bytes + (count + border) * sizeof(uint32_t) + count + 1);
    if (!node)
        return NULL;
    *more = node + 1;
    uint32_t *words = (uint32_t *)((char *)(node + 1) + more_bytes);
    *node = (gwi_region_node){1, rect, count, (int32_t)count, .firsts = words};
    words += count;
    for (int edge = 0; edge < GWI_EDGES && !is_root; words += edge_length(rect, edge++))
        node->edges[edge] = words;
    node->on_border = (bool *)memset(words, 0, count + 1) + 1;
    return node;
}

// ---- Leaves

// A bit for each cell of a row that is open, and that can step each way.
typedef struct row_bits {
    uint64_t open, west, north, north_east, north_west;
} row_bits;

static uint64_t gather(const uint8_t bytes[SIDE], int bit) {
    uint64_t bits = 0;
    GWI_UNROLL(8)
    for (int x = 0; x < SIDE; x += 8)
        bits |= (uint64_t)gwi_gather_bits(bytes + x, bit) << x;
    return bits;
}

// The row is padded with walls to a whole number of tiles.
static row_bits read_row(const gwi_cell *cells, const gwi_cell *entries, int32_t width,
                         bool diagonals) {
    uint8_t open[SIDE] = {0}, moves[SIDE] = {0};
    for (int half = 0; half < width; half += GWI_TILE)
        for (int x = half; x < half + GWI_TILE; x++) {
            open[x] = cells[x] != 0;
            moves[x] = (uint8_t)((cells[x] & entries[x]) >> 8);
        }
    return (row_bits){gather(open, 0), gather(moves, GWI_WEST) & ~1ULL, gather(moves, GWI_NORTH),
                      diagonals ? gather(moves, GWI_NORTH_EAST) << 1 >> 1 : 0,
                      diagonals ? gather(moves, GWI_NORTH_WEST) & ~1ULL : 0};
}

typedef struct leaf_runs {
    uint64_t starts[SIDE];
    uint16_t first[SIDE + 1];
    uint16_t parents[SIDE * SIDE]; // A run's is never a later run.
} leaf_runs;

// Nearly every root is within two steps. Taking those blindly spares the processor a guess.
static inline uint16_t root_of_run(leaf_runs *runs, int x, int y) {
    uint16_t *parents = runs->parents;
    const int run = runs->first[y] + gwi_bit_count64(runs->starts[y] << (SIDE - 1 - x)) - 1;
    uint16_t root = parents[parents[run]];
    while (parents[root] != root)
        root = parents[root] = parents[parents[root]];
    return parents[run] = root;
}

// Joins the run of each of those cells to that of the cell `dx` along in the row above.
static void join_upwards(leaf_runs *runs, int y, uint64_t cells, int dx) {
    for (; cells; cells &= cells - 1) {
        const int x = gwi_lowest_bit64(cells);
        const uint16_t own = root_of_run(runs, x, y), above = root_of_run(runs, x + dx, y - 1);
        runs->parents[GWI_MAX(own, above)] = GWI_MIN(own, above);
    }
}

// A step is passed over if the step north from the cell beside it joins the same two runs.
static void find_runs(const gwi_layer *layer, gw_rect rect, leaf_runs *runs) {
    // Elsewhere a legal diagonal step can also be made as two straight ones.
    const bool diagonals =
        layer->irregular || layer->kind.moves == GW_MOVES_ALL || gwi_is_hex(layer->kind.moves);
    uint64_t west_above = 0;
    runs->first[0] = 0;
    for (int y = 0; y < rect.height; y++) {
        const ptrdiff_t at = gwi_layer_offset(layer, (gw_point){rect.x, rect.y + y});
        const row_bits row =
            read_row(layer->cells + at, layer->entries + at, rect.width, diagonals);
        runs->starts[y] = row.open & ~row.west;
        runs->first[y + 1] = (uint16_t)(runs->first[y] + gwi_bit_count64(runs->starts[y]));
        for (uint16_t run = runs->first[y]; run < runs->first[y + 1]; run++)
            runs->parents[run] = run;
        if (y > 0) {
            const uint64_t north = row.north;
            join_upwards(runs, y, north & ~(north << 1 & row.west & west_above), 0);
            join_upwards(runs, y,
                         row.north_east & ~(north & west_above >> 1) & ~((north & row.west) >> 1),
                         1);
            join_upwards(runs, y, row.north_west & ~(north & west_above) & ~(north << 1 & row.west),
                         -1);
        }
        west_above = row.west;
    }
}

static void write_leaf_edges(const gwi_layer *layer, gwi_region_node *leaf) {
    const gw_rect rect = leaf->rect;
    GWI_ASSERT(rect.width > 0 && rect.height > 0);
    for (int edge = 0; edge < GWI_EDGES; edge++)
        for (int i = 0, run = 0; i < edge_length(rect, edge); i++) {
            const int x = edge == EAST ? rect.width - 1 : edge == WEST ? 0 : i;
            const int y = edge == SOUTH ? rect.height - 1 : edge == NORTH ? 0 : i;
            const ptrdiff_t at = gwi_layer_offset(layer, (gw_point){rect.x + x, rect.y + y});
            const gwi_cell cell = layer->cells[at] & layer->entries[at];
            run += (int)(leaf->run_starts[y] >> x & 1);
            const int own = edge == EAST   ? leaf->first_run[y + 1] - 1
                            : edge == WEST ? leaf->first_run[y]
                                           : leaf->first_run[y] + run - 1;
            leaf->edges[edge][i] = cell ? entry_for(leaf->run_components[own], cell >> 8) : 0;
            leaf->on_border[(int32_t)(leaf->edges[edge][i] >> 8) - 1] = true;
        }
}

// Writes each cell's component, with a ring of the numbers that stand for cells outside the leaf.
static void spell_out(const gwi_region_node *leaf, uint16_t components[OUTER_SIDE * OUTER_SIDE]) {
    for (int i = 0; i < OUTER_SIDE * OUTER_SIDE; i++)
        components[i] = (uint16_t)(OUTSIDE + i);
    for (int y = 0; y < leaf->rect.height; y++)
        for (int x = 0, run = leaf->first_run[y] - 1; x < leaf->rect.width; x++) {
            run += (int)(leaf->run_starts[y] >> x & 1);
            components[(y + 1) * OUTER_SIDE + x + 1] = run < 0 ? 0 : leaf->run_components[run];
        }
}

// A ledge is many steps between the same two components, so most repeated arcs are left out.
static gw_status find_arcs(const gwi_layer *layer, gwi_region_node *leaf) {
    enum { REMEMBERED = 256 };
    const gw_rect rect = leaf->rect;
    uint16_t components[OUTER_SIDE * OUTER_SIDE];
    leaf_arc recent[REMEMBERED] = {{0}};
    GWI_COUNT_WORK(4 * rect.width * rect.height);
    spell_out(leaf, components);
    for (int y = 0; y < rect.height; y++) {
        const ptrdiff_t row = gwi_layer_offset(layer, (gw_point){rect.x, rect.y + y});
        for (int x = 0; x < rect.width; x++)
            for (uint32_t moves = (uint32_t)(layer->cells[row + x] & ~layer->entries[row + x]) >> 8;
                 moves; moves &= moves - 1) {
                const uint16_t *own = &components[(y + 1) * OUTER_SIDE + x + 1];
                const int d = gwi_lowest_bit(moves);
                const leaf_arc arc = {*own, own[gwi_dy(d) * OUTER_SIDE + gwi_dx(d)]};
                leaf_arc *last = &recent[(7U * arc.from + arc.to) % REMEMBERED];
                if (arc.from == arc.to || (last->from == arc.from && last->to == arc.to))
                    continue;
                leaf_arc *arcs = gwi_reserve(layer->engine->allocator, leaf->arcs,
                                             leaf->arc_count + 1, sizeof arc);
                if (!arcs)
                    return GW_OUT_OF_MEMORY;
                leaf->arcs = arcs;
                *last = arcs[leaf->arc_count++] = arc;
            }
    }
    return GW_OK;
}

static void release_node(gwi_region_node *node) {
    if (atomic_fetch_sub(&node->references, 1) != 1)
        return;
    gwi_free(node->arcs);
    gwi_free(node);
}

// Null if there is no memory.
static gwi_region_node *label_leaf(const gwi_layer *layer, gw_rect rect, bool is_root) {
    leaf_runs runs;
    GWI_COUNT_WORK(rect.width * rect.height);
    find_runs(layer, rect, &runs);
    const size_t rows = (size_t)rect.height, run_count = runs.first[rows];
    uint32_t count = 0;
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): every run has a parent.
    for (size_t run = 0; run < run_count; run++)
        count += runs.parents[run] == run;
    void *more = NULL;
    gwi_region_node *leaf =
        allocate(layer->engine->allocator, rect, count, is_root,
                 rows * sizeof(uint64_t) + (rows + 1 + run_count) * sizeof(uint16_t), &more);
    if (!leaf)
        return NULL;
    uint16_t *first_run = (uint16_t *)((uint64_t *)more + rows), *components = first_run + rows + 1;
    leaf->run_starts = memcpy(more, runs.starts, rows * sizeof(uint64_t));
    leaf->first_run = memcpy(first_run, runs.first, (rows + 1) * sizeof(uint16_t));
    leaf->run_components = components;
    uint16_t run = 0, found = 0;
    for (int y = 0; y < rect.height; y++)
        for (uint64_t starts = runs.starts[y]; starts; starts &= starts - 1, run++) {
            if (runs.parents[run] == run)
                leaf->firsts[found] =
                    gwi_position_at(rect.x + gwi_lowest_bit64(starts), rect.y + y);
            components[run] = runs.parents[run] == run ? found++ : components[runs.parents[run]];
        }
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
    GWI_ASSERT(found == count && run == run_count);
    if (!is_root)
        write_leaf_edges(layer, leaf);
    if (!gwi_has_one_way_steps(layer) || !count || find_arcs(layer, leaf) == GW_OK)
        return leaf;
    release_node(leaf);
    return NULL;
}

// ---- Other nodes

// The two children's components are numbered together, the second's after the first's.
typedef struct joining {
    const gwi_region_node *children[2];
    int seam;          // The first child's edge that the second lies beyond.
    uint32_t *parents; // A component's is never a later one.
} joining;

static uint32_t root_of(uint32_t *parents, uint32_t component) {
    while (parents[component] != component)
        component = parents[component] = parents[parents[component]];
    return component;
}

static void join_along_seam(const joining *job) {
    const uint32_t *ours = job->children[0]->edges[job->seam];
    const uint32_t *theirs = job->children[1]->edges[job->seam ^ 2];
    const int32_t length = edge_length(job->children[0]->rect, job->seam);
    uint32_t last_own = 0, last_other = 0;
    for (int32_t i = 0; i < length; i++)
        for (int along = i > 0 ? -1 : 0; along <= (i + 1 < length); along++) {
            const int direction = 2 * job->seam + (job->seam == EAST ? along : -along);
            const uint32_t own = ours[i] >> 8, other = theirs[i + along] >> 8;
            if (!(ours[i] >> direction & 1) || (own == last_own && other == last_other))
                continue;
            const uint32_t a = root_of(job->parents, own - 1);
            const uint32_t b = root_of(job->parents, job->children[0]->count + other - 1);
            job->parents[GWI_MAX(a, b)] = GWI_MIN(a, b);
            last_own = own;
            last_other = other;
        }
}

static void number_components(const joining *job, gwi_region_node *node) {
    uint32_t *numbers = node->joined[0], found = 0;
    for (uint32_t side = 0, all = 0; side < 2 && job->children[side]; side++) {
        const gwi_region_node *child = job->children[side];
        for (uint32_t i = 0; i < child->count; i++, all++) {
            numbers[all] = ENCLOSED;
            if (!child->on_border[i])
                continue;
            const bool is_new = job->parents[all] == all;
            numbers[all] = is_new ? found++ : numbers[job->parents[all]];
            gwi_position *first = &node->firsts[numbers[all]];
            *first = is_new ? child->firsts[i] : GWI_MIN(*first, child->firsts[i]);
            node->gain--;
        }
    }
    GWI_ASSERT(found == node->count);
}

static void write_edges(const joining *job, gwi_region_node *node) {
    for (int edge = 0; edge < GWI_EDGES; edge++) {
        uint32_t *to = node->edges[edge];
        for (int side = 0; side < 2 && job->children[side]; side++) {
            if (job->children[1] && edge == (job->seam ^ 2 * side))
                continue;
            const uint32_t *from = job->children[side]->edges[edge], *joined = node->joined[side];
            const int32_t length = edge_length(job->children[side]->rect, edge);
            for (int32_t i = 0; i < length; i++) {
                const uint32_t component = from[i] ? joined[(from[i] >> 8) - 1] : ENCLOSED;
                node->on_border[(int32_t)component] = true;
                *to++ = entry_for(component, from[i] & UINT8_MAX);
            }
        }
    }
}

// Null if there is no memory. `second` lies right of `first` or below it, or is null.
static gwi_region_node *join_nodes(gwi_allocator *allocator, const gwi_region_node *first,
                                   const gwi_region_node *second, bool is_root) {
    const uint32_t both = first->count + (second ? second->count : 0);
    joining job = {{first, second},
                   second && second->rect.x > first->rect.x ? EAST : SOUTH,
                   gwi_alloc(allocator, both, sizeof(uint32_t))};
    if (!job.parents)
        return NULL;
    for (uint32_t i = 0; i < both; i++)
        job.parents[i] = i;
    gw_rect rect = first->rect;
    if (second) {
        join_along_seam(&job);
        rect.width = second->rect.x + second->rect.width - rect.x;
        rect.height = second->rect.y + second->rect.height - rect.y;
    }
    GWI_COUNT_WORK(4 * (rect.width + rect.height));
    uint32_t count = 0;
    for (uint32_t i = 0; i < both; i++)
        count += job.parents[i] == i &&
                 (i < first->count ? first->on_border[i] : second->on_border[i - first->count]);
    void *joined = NULL;
    gwi_region_node *node =
        allocate(allocator, rect, count, is_root, both * sizeof(uint32_t), &joined);
    if (node) {
        node->joined[0] = joined;
        node->joined[1] = node->joined[0] + first->count;
        number_components(&job, node);
        if (!is_root)
            write_edges(&job, node);
    }
    gwi_free(job.parents);
    return node;
}

// ---- The tree

enum { LEAF_SHIFT = 6, MOST_AT_ONCE = 1024 };
_Static_assert(1 << LEAF_SHIFT == GWI_REGION_LEAF, "leaves are found by shifting");

static gwi_region_node **place_of(const gwi_region_tree *tree, int level, gw_point cell) {
    const gwi_region_level *own = &tree->levels[level];
    return tree->nodes + own->first + (cell.y >> own->shift_y) * own->across +
           (cell.x >> own->shift_x);
}

// Each level halves the longer side of the one below.
static void plan_levels(gwi_region_tree *tree, const gwi_layer *layer) {
    for (int shift_x = LEAF_SHIFT, shift_y = LEAF_SHIFT;;) {
        const gwi_region_level level = {((layer->width - 1) >> shift_x) + 1,
                                        ((layer->height - 1) >> shift_y) + 1, shift_x, shift_y,
                                        tree->node_count};
        tree->levels[tree->level_count++] = level;
        tree->node_count += (size_t)level.across * (size_t)level.down;
        if (level.across == 1 && level.down == 1)
            return;
        if (level.down == 1 || (level.across > 1 && shift_x <= shift_y))
            shift_x++;
        else
            shift_y++;
    }
}

gw_status gwi_region_tree_open(gwi_region_tree *tree, const gwi_layer *layer,
                               const gwi_region_tree *model) {
    *tree = model ? *model : (gwi_region_tree){0};
    if (!model) {
        plan_levels(tree, layer);
        tree->missing_leaves = (size_t)tree->levels[0].across * (size_t)tree->levels[0].down;
    }
    tree->nodes = gwi_alloc_zeroed(layer->engine->allocator, tree->node_count,
                                   sizeof(gwi_region_node *) + sizeof *tree->numbers);
    if (!tree->nodes)
        return GW_OUT_OF_MEMORY;
    tree->numbers = (uint32_t *)(tree->nodes + tree->node_count);
    for (size_t i = 0; model && i < tree->node_count; i++)
        if ((tree->nodes[i] = model->nodes[i]))
            atomic_fetch_add(&tree->nodes[i]->references, 1);
    return GW_OK;
}

static void drop_node(gwi_region_tree *tree, gwi_region_node **place) {
    gwi_region_node *node = *place;
    if (!node)
        return;
    tree->components -= node->gain;
    tree->missing_leaves += node->run_starts != NULL;
    tree->first_missing = GWI_MIN(tree->first_missing, (size_t)(place - tree->nodes));
    tree->arcs -= node->arc_count;
    release_node(node);
    *place = NULL;
}

void gwi_region_tree_close(gwi_region_tree *tree) {
    for (size_t i = 0; i < tree->node_count; i++)
        drop_node(tree, &tree->nodes[i]);
    gwi_free((void *)tree->nodes);
}

void gwi_region_tree_forget(gwi_region_tree *tree, gw_rect cells) {
    for (int32_t y = cells.y & -GWI_REGION_LEAF; y < cells.y + cells.height; y += GWI_REGION_LEAF)
        for (int32_t x = cells.x & -GWI_REGION_LEAF; x < cells.x + cells.width;
             x += GWI_REGION_LEAF)
            for (int level = 0; level < tree->level_count; level++)
                drop_node(tree, place_of(tree, level, (gw_point){x, y}));
}

// ---- Building

// Some missing nodes of one level, which can be built side by side.
typedef struct node_batch {
    const gwi_region_tree *tree;
    const gwi_layer *layer;
    int level;
    uint32_t members[MOST_AT_ONCE]; // Their indexes in the level.
} node_batch;

static gw_status build_node(void *context, size_t member, size_t worker) {
    (void)worker;
    const node_batch *batch = context;
    const gwi_region_tree *tree = batch->tree;
    const gwi_layer *layer = batch->layer;
    const gwi_region_level *level = &tree->levels[batch->level];
    const int32_t index = (int32_t)batch->members[member];
    const gw_point corner = {index % level->across << level->shift_x,
                             index / level->across << level->shift_y};
    const bool is_root = batch->level == tree->level_count - 1;
    gwi_region_node **place = place_of(tree, batch->level, corner);
    if (batch->level == 0) {
        *place = label_leaf(layer,
                            (gw_rect){corner.x, corner.y,
                                      GWI_MIN(GWI_REGION_LEAF, layer->width - corner.x),
                                      GWI_MIN(GWI_REGION_LEAF, layer->height - corner.y)},
                            is_root);
    } else {
        const gwi_region_level *below = level - 1;
        const gw_point second = {corner.x + (1 << level->shift_x) - (1 << below->shift_x),
                                 corner.y + (1 << level->shift_y) - (1 << below->shift_y)};
        *place = join_nodes(
            layer->engine->allocator, *place_of(tree, batch->level - 1, corner),
            gwi_layer_contains(layer, second) ? *place_of(tree, batch->level - 1, second) : NULL,
            is_root);
    }
    return *place ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gwi_region_tree_build(gwi_region_tree *tree, const gwi_layer *layer, size_t cells) {
    node_batch batch;
    batch.tree = tree;
    batch.layer = layer;
    batch.level = 0;
    for (size_t work = 0; work < cells && tree->first_missing < tree->node_count;) {
        const gwi_region_level *level = &tree->levels[batch.level];
        const size_t end = level->first + (size_t)level->across * (size_t)level->down;
        const size_t each = batch.level == 0
                                ? (gwi_has_one_way_steps(layer) ? 5U : 1U) * SIDE * SIDE
                                : (8U << level->shift_x) + (8U << level->shift_y);
        size_t count = 0, next = tree->first_missing;
        for (; next < end && count < MOST_AT_ONCE && work < cells; next++)
            if (!tree->nodes[next]) {
                batch.members[count++] = (uint32_t)(next - level->first);
                work += each;
            }
        const gw_status status = gwi_parallel_if(
            layer->engine, count * each >= GWI_CELLS_WORTH_SHARING, count, build_node, &batch);
        for (size_t i = 0; i < count; i++) {
            const gwi_region_node *node = tree->nodes[level->first + batch.members[i]];
            tree->components += node ? node->gain : 0;
            tree->arcs += node ? node->arc_count : 0;
            tree->missing_leaves -= node && batch.level == 0;
        }
        GWI_TRY(status);
        tree->first_missing = next;
        batch.level += next >= end;
    }
    return GW_OK;
}

// ---- Looking up

// Follows a component of the node over a cell at some level up to where it is whole.
static gwi_component climb(const gwi_region_tree *tree, int level, gw_point cell,
                           uint32_t component) {
    gwi_region_node **place = place_of(tree, level, cell);
    while ((*place)->on_border[component]) {
        const gw_rect rect = (*place)->rect;
        place = place_of(tree, ++level, cell);
        component =
            (*place)->joined[(*place)->rect.x != rect.x || (*place)->rect.y != rect.y][component];
        GWI_ASSERT(component != ENCLOSED);
    }
    return (gwi_component){(*place)->firsts[component],
                           tree->numbers[place - tree->nodes] + component};
}

uint32_t gwi_number_components(gwi_region_tree *tree) {
    uint32_t count = 0;
    for (size_t i = 0; i < tree->node_count; count += tree->nodes[i++]->count)
        tree->numbers[i] = count;
    return count;
}

gwi_component gwi_component_of(const gwi_region_tree *tree, gw_point open_cell) {
    GWI_ASSERT(tree->first_missing == tree->node_count);
    return climb(
        tree, 0, open_cell,
        leaf_component(*place_of(tree, 0, open_cell), open_cell.x % SIDE, open_cell.y % SIDE));
}

size_t gwi_list_leaf_arcs(const gwi_region_tree *tree, size_t leaf,
                          void (*add)(void *context, gwi_component from, gwi_component to),
                          void *context) {
    const gwi_region_node *node = tree->nodes[leaf];
    const gw_point corner = {node->rect.x, node->rect.y};
    gwi_component from = {0};
    for (uint32_t i = 0; i < node->arc_count; i++) {
        const leaf_arc arc = node->arcs[i];
        const int outer = arc.to - OUTSIDE;
        if (i == 0 || arc.from != node->arcs[i - 1].from)
            from = climb(tree, 0, corner, arc.from);
        add(context, from,
            outer < 0 ? climb(tree, 0, corner, arc.to)
                      : gwi_component_of(tree, (gw_point){corner.x + outer % OUTER_SIDE - 1,
                                                          corner.y + outer / OUTER_SIDE - 1}));
    }
    return node->arc_count;
}

bool gwi_any_component_round(const gwi_region_tree *tree, gw_rect square,
                             bool (*wanted)(const void *context, gwi_component component),
                             const void *context) {
    const gw_point corner = {square.x, square.y};
    int level = 0;
    for (; level + 1 < tree->level_count; level++) {
        const gwi_region_level *own = &tree->levels[level];
        if ((own->across == 1 || 1 << own->shift_x >= square.width) &&
            (own->down == 1 || 1 << own->shift_y >= square.height))
            break;
    }
    const gwi_region_node *node = *place_of(tree, level, corner);
    for (uint32_t i = 0; i < node->count; i++)
        if (node->on_border[i] && wanted(context, climb(tree, level, corner, i)))
            return true;
    return false;
}
