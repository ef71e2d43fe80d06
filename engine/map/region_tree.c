#include "region_tree.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "region_node.h"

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
    tree->nodes =
        gwi_alloc_zeroed(layer->engine->allocator, tree->node_count, sizeof(gwi_region_node *));
    if (!tree->nodes)
        return GW_OUT_OF_MEMORY;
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
    if (atomic_fetch_sub(&node->references, 1) == 1)
        gwi_free(node);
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
        *place = gwi_label_leaf(layer,
                                (gw_rect){corner.x, corner.y,
                                          GWI_MIN(GWI_REGION_LEAF, layer->width - corner.x),
                                          GWI_MIN(GWI_REGION_LEAF, layer->height - corner.y)},
                                is_root);
    } else {
        const gwi_region_level *below = level - 1;
        const gw_point second = {corner.x + (1 << level->shift_x) - (1 << below->shift_x),
                                 corner.y + (1 << level->shift_y) - (1 << below->shift_y)};
        *place = gwi_join_nodes(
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
        const size_t each = batch.level == 0 ? GWI_REGION_LEAF * GWI_REGION_LEAF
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
static gwi_position climb(const gwi_region_tree *tree, int level, gw_point cell,
                          uint32_t component) {
    const gwi_region_node *node = *place_of(tree, level, cell);
    while (++level < tree->level_count) {
        const gwi_region_node *parent = *place_of(tree, level, cell);
        const int side = parent->rect.x != node->rect.x || parent->rect.y != node->rect.y;
        if (parent->joined[side][component] == GWI_ENCLOSED)
            break;
        component = parent->joined[side][component];
        node = parent;
    }
    return node->firsts[component];
}

gwi_position gwi_component_of(const gwi_region_tree *tree, gw_point open_cell) {
    GWI_ASSERT(tree->first_missing == tree->node_count);
    return climb(tree, 0, open_cell,
                 gwi_leaf_component(*place_of(tree, 0, open_cell), open_cell.x % GWI_REGION_LEAF,
                                    open_cell.y % GWI_REGION_LEAF));
}

bool gwi_any_component_round(const gwi_region_tree *tree, gw_rect square,
                             bool (*wanted)(const void *context, gwi_position component),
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
