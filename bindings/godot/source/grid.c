#include "grid.h"

#include <math.h>
#include <stdlib.h>

// The calls into scripts that this thread is inside, the latest first.
typedef struct script_call {
    const gd_grid *grid;
    const struct script_call *outer;
} script_call;

static GWI_THREAD_LOCAL const script_call *script_calls;

void gd_begin_grid(void *grid) {
    gd_grid *self = grid;
    self->cell_size.vector = (gd_vector){1, 1};
    self->reproducible.flag = true;
    self->solid_start_allowed.flag = gd_godot_is_before(4, 6);
}

void gd_adopt_points(gd_grid *grid, gd_points *points) {
    gd_free_points(grid->points);
    grid->points = points;
    grid->dirty = false;
    gd_free(&grid->tile_layer);
    for (int i = 0; i < GD_DATA_LAYERS; i++)
        gd_free(&grid->data_names[i]);
}

void gd_end_grid(void *grid) {
    gd_adopt_points(grid, NULL);
}

static bool is_updated(const gd_grid *grid) {
    return !grid->dirty || GD_FAIL("Grid is not initialized. Call the update method.");
}

bool gd_grid_is_ready(const gd_grid *grid) {
    return is_updated(grid) &&
           (grid->points || GD_FAIL("The grid has no points. Set its region, and call update."));
}

bool gd_grid_cell(const gd_grid *grid, gw_point id, gw_point *cell) {
    return gd_grid_is_ready(grid) && gd_find_cell(&grid->points->layout, id, cell);
}

bool gd_check_terrain(int64_t terrain) {
    return (terrain >= 0 && terrain < GD_TERRAINS) ||
           GD_FAIL("A terrain must be from 0 to 255, but is %lld.", (long long)terrain);
}

// ---- AStarGrid2D's rules

gw_moves gd_grid_moves(const gd_grid *grid) {
    static const gw_moves MOVES[] = {[GD_ALWAYS] = GW_MOVES_ALL,
                                     [GD_NEVER] = GW_MOVES_FOUR,
                                     [GD_ONE_WALKABLE] = GW_MOVES_ONE_CORNER,
                                     [GD_NO_OBSTACLES] = GW_MOVES_NO_CORNERS};
    const gd_layout *layout = &grid->points->layout;
    return gd_is_hex(layout) ? gd_hex_moves(layout) : MOVES[grid->diagonal_mode.integer];
}

float gd_heuristic_distance(int64_t heuristic, int32_t dx, int32_t dy) {
    const float across = (float)abs(dx), down = (float)abs(dy);
    const float longer = across > down ? across : down, shorter = across + down - longer;
    switch (heuristic) {
    case GD_MANHATTAN:
        return across + down;
    case GD_OCTILE:
        return longer + (sqrtf(2) - 1) * shorter;
    case GD_CHEBYSHEV:
        return longer;
    default:
        return sqrtf(across * across + down * down);
    }
}

bool gd_script_defines(const gd_grid *grid, const gd_text *method) {
    return godot.object_has_script_method(grid->instance.object, method);
}

float gd_ask_script(const gd_grid *grid, const gd_text *method, gw_point from_id, gw_point to_id) {
    const gd_variant from = gd_wrap(GD_TYPE(VECTOR2I), &from_id),
                     to = gd_wrap(GD_TYPE(VECTOR2I), &to_id);
    const GDExtensionConstVariantPtr arguments[] = {&from, &to};
    const script_call call = {grid, script_calls};
    gd_variant answer;
    script_calls = &call;
    godot.object_call_script_method(grid->instance.object, method, arguments, 2, &answer,
                                    &(GDExtensionCallError){0});
    script_calls = call.outer;
    double number = 0;
    gd_unwrap(&answer, GD_TYPE(FLOAT), &number);
    gd_free(&answer);
    return (float)number;
}

bool gd_grid_is_idle(const gd_grid *grid) {
    for (const script_call *call = script_calls; call; call = call->outer)
        if (call->grid == grid)
            return GD_FAIL("_compute_cost and _estimate_cost may read their grid's points, but "
                           "may not search it or change it.");
    return true;
}

// ---- The grid's shape

static bool accept_change(void *self, const gd_value *value) {
    (void)value;
    ((gd_grid *)self)->dirty = true;
    return true;
}

static bool accept_region(void *self, const gd_value *value) {
    if (value->rect.width < 0 || value->rect.height < 0)
        return GD_FAIL("A region's size cannot be negative.");
    return accept_change(self, value);
}

static bool accept_tile_set(void *self, const gd_value *value) {
    GDExtensionObjectPtr object = gd_object(&value->variant);
    if (object && !gd_holds(&value->variant, "is_class", "TileSet"))
        return GD_FAIL("tile_set must be a TileSet, or null.");
    return object != gd_object(&((gd_grid *)self)->tile_set.variant) && accept_change(self, value);
}

static void set_size(void *instance, const gd_value *arguments, gd_value *result) {
    gd_grid *self = instance;
    const gw_rect old = self->region.rect;
    const gd_value region = {.rect = {old.x, old.y, arguments[0].id.x, arguments[0].id.y}};
    if (memcmp(&old, &region.rect, sizeof old) != 0 && accept_region(self, &region))
        self->region = region;
}

static void get_size(void *instance, const gd_value *arguments, gd_value *result) {
    const gw_rect region = ((gd_grid *)instance)->region.rect;
    result->id = (gw_point){region.width, region.height};
}

static int64_t integer_from(const gd_variant *object, const char *getter) {
    int64_t value = 0;
    gd_ask(object, getter, GD_TYPE(INT), &value);
    return value;
}

gd_points *gd_lay_out(const gd_grid *grid, gw_rect region, const gd_variant *tile_set) {
    gd_layout layout = {region, grid->offset.vector, grid->cell_size.vector};
    if (gd_object(tile_set)) {
        gw_point size = {0};
        gd_ask(tile_set, "get_tile_size", GD_TYPE(VECTOR2I), &size);
        layout.cell_size = (gd_vector){(float)size.x, (float)size.y};
        layout.shape = (gd_shape)integer_from(tile_set, "get_tile_shape");
        layout.order = (gd_order)integer_from(tile_set, "get_tile_layout");
        layout.vertical = integer_from(tile_set, "get_tile_offset_axis") != 0;
        layout.centred = true;
        if ((unsigned)layout.shape > GD_HEXAGON || (unsigned)layout.order > GD_DIAMOND_DOWN) {
            GD_ERROR("The TileSet has a shape or a layout that Gridwave does not know.");
            return NULL;
        }
    } else if (grid->cell_shape.integer != GD_CELL_SQUARE) {
        layout.shape = GD_ISOMETRIC;
        layout.order =
            grid->cell_shape.integer == GD_ISOMETRIC_RIGHT ? GD_DIAMOND_RIGHT : GD_DIAMOND_DOWN;
        layout.centred = true;
    }
    return gd_finish_layout(&layout) ? gd_create_points(&layout) : NULL;
}

static void update(void *instance, const gd_value *arguments, gd_value *result) {
    gd_grid *self = instance;
    const gw_rect region = self->region.rect;
    gd_points *points = NULL;
    if (self->dirty && gd_grid_is_idle(self) &&
        (!region.width || !region.height ||
         (points = gd_lay_out(self, region, &self->tile_set.variant))))
        gd_adopt_points(self, points);
}

static void clear(void *instance, const gd_value *arguments, gd_value *result) {
    gd_grid *self = instance;
    const bool dirty = self->dirty;
    if (!gd_grid_is_idle(self))
        return;
    gd_adopt_points(self, NULL);
    self->region.rect = (gw_rect){0};
    self->dirty = dirty;
}

static void is_dirty(void *instance, const gd_value *arguments, gd_value *result) {
    result->flag = ((gd_grid *)instance)->dirty;
}

static void is_in_boundsv(void *instance, const gd_value *arguments, gd_value *result) {
    result->flag = gd_rect_has(((gd_grid *)instance)->region.rect, arguments[0].id);
}

static void is_in_bounds(void *instance, const gd_value *arguments, gd_value *result) {
    const int64_t x = arguments[0].integer, y = arguments[1].integer;
    const gw_point id = {(int32_t)x, (int32_t)y};
    result->flag = id.x == x && id.y == y && gd_rect_has(((gd_grid *)instance)->region.rect, id);
}

// ---- Points

typedef enum trait { SOLID, WEIGHT_SCALE, TERRAIN } trait;

static void fill(gd_grid *self, gw_rect ids, trait which, gd_value value) {
    if (!is_updated(self) || !gd_grid_is_idle(self) ||
        (which == WEIGHT_SCALE && !gd_check_weight(value.number, "A weight scale")) ||
        (which == TERRAIN && !gd_check_terrain(value.integer)))
        return;
    ids = gd_rect_overlap(ids, self->region.rect);
    for (int32_t y = ids.y; y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++) {
            const gw_point cell = gd_cell_of(&self->points->layout, (gw_point){x, y});
            gd_point point = gd_get_point(self->points, cell);
            if (which == SOLID)
                point.solid = value.flag;
            else if (which == WEIGHT_SCALE)
                point.weight_scale = (float)value.number;
            else
                point.terrain = (uint8_t)value.integer;
            gd_set_point(self->points, cell, point);
        }
}

static void set(gd_grid *self, const gd_value *arguments, trait which) {
    const gw_point id = arguments[0].id;
    if (gd_grid_cell(self, id, &(gw_point){0}))
        fill(self, (gw_rect){id.x, id.y, 1, 1}, which, arguments[1]);
}

static gd_point get(const gd_grid *self, gw_point id) {
    gw_point cell;
    return gd_grid_cell(self, id, &cell) ? gd_get_point(self->points, cell) : (gd_point){0};
}

static void set_point_solid(void *self, const gd_value *arguments, gd_value *result) {
    set(self, arguments, SOLID);
}

static void set_point_weight_scale(void *self, const gd_value *arguments, gd_value *result) {
    set(self, arguments, WEIGHT_SCALE);
}

static void set_point_terrain(void *self, const gd_value *arguments, gd_value *result) {
    set(self, arguments, TERRAIN);
}

static void fill_solid_region(void *self, const gd_value *arguments, gd_value *result) {
    fill(self, arguments[0].rect, SOLID, arguments[1]);
}

static void fill_weight_scale_region(void *self, const gd_value *arguments, gd_value *result) {
    fill(self, arguments[0].rect, WEIGHT_SCALE, arguments[1]);
}

static void fill_terrain_region(void *self, const gd_value *arguments, gd_value *result) {
    fill(self, arguments[0].rect, TERRAIN, arguments[1]);
}

static void is_point_solid(void *self, const gd_value *arguments, gd_value *result) {
    result->flag = get(self, arguments[0].id).solid;
}

static void get_point_weight_scale(void *self, const gd_value *arguments, gd_value *result) {
    result->number = get(self, arguments[0].id).weight_scale;
}

static void get_point_terrain(void *self, const gd_value *arguments, gd_value *result) {
    result->integer = get(self, arguments[0].id).terrain;
}

static void get_point_position(void *instance, const gd_value *arguments, gd_value *result) {
    const gd_grid *self = instance;
    if (gd_grid_cell(self, arguments[0].id, &(gw_point){0}))
        result->vector = gd_position_of(&self->points->layout, arguments[0].id);
}

static void get_point_data_in_region(void *instance, const gd_value *arguments, gd_value *result) {
    const gd_grid *self = instance;
    if (!is_updated(self))
        return;
    const gw_rect ids = gd_rect_overlap(arguments[0].rect, self->region.rect);
    gd_variant *data = gd_make_array(GD_TYPE(DICTIONARY), (size_t)ids.width * (size_t)ids.height,
                                     &result->variant);
    for (int32_t y = ids.y; data && y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++, data++) {
            const gw_point id = {x, y};
            const gd_point point = get(self, id);
            const gd_vector position = gd_position_of(&self->points->layout, id);
            gd_free(data);
            *data = gd_empty(GD_TYPE(DICTIONARY));
            gd_set_key(data, "id", gd_wrap(GD_TYPE(VECTOR2I), &id));
            gd_set_key(data, "position", gd_wrap(GD_TYPE(VECTOR2), &position));
            gd_set_key(data, "solid", gd_wrap(GD_TYPE(BOOL), &point.solid));
            gd_set_key(data, "weight_scale",
                       gd_wrap(GD_TYPE(FLOAT), &(double){point.weight_scale}));
        }
}

// ---- Tables

#define ID                                                                                         \
    {                                                                                              \
        "id", {                                                                                    \
            GD_ID                                                                                  \
        }                                                                                          \
    }
#define REGION                                                                                     \
    {                                                                                              \
        "region", {                                                                                \
            GD_RECT                                                                                \
        }                                                                                          \
    }

const gd_method gd_point_methods[] = {
    {"_estimate_cost", NULL, {GD_FLOAT}, {{"from_id", {GD_ID}}, {"end_id", {GD_ID}}}},
    {"_compute_cost", NULL, {GD_FLOAT}, {{"from_id", {GD_ID}}, {"to_id", {GD_ID}}}},
    {GD_METHOD(set_size), .parameters = {{"size", {GD_ID}}}},
    {GD_METHOD(get_size), {GD_ID}},
    {GD_METHOD(update)},
    {GD_METHOD(clear)},
    {GD_METHOD(is_dirty), {GD_BOOL}},
    {GD_METHOD(is_in_bounds), {GD_BOOL}, {{"x", {GD_INT}}, {"y", {GD_INT}}}},
    {GD_METHOD(is_in_boundsv), {GD_BOOL}, {ID}},
    {GD_METHOD(set_point_solid), .parameters = {ID, {"solid", {GD_BOOL}, GD_TRUE}}},
    {GD_METHOD(set_point_weight_scale), .parameters = {ID, {"weight_scale", {GD_FLOAT}}}},
    {GD_METHOD(set_point_terrain), .parameters = {ID, {"terrain", {GD_INT}}}},
    {GD_METHOD(fill_solid_region), .parameters = {REGION, {"solid", {GD_BOOL}, GD_TRUE}}},
    {GD_METHOD(fill_weight_scale_region), .parameters = {REGION, {"weight_scale", {GD_FLOAT}}}},
    {GD_METHOD(fill_terrain_region), .parameters = {REGION, {"terrain", {GD_INT}}}},
    {GD_METHOD(is_point_solid), {GD_BOOL}, {ID}},
    {GD_METHOD(get_point_weight_scale), {GD_FLOAT}, {ID}},
    {GD_METHOD(get_point_terrain), {GD_INT}, {ID}},
    {GD_METHOD(get_point_position), {GD_VECTOR}, {ID}},
    {GD_METHOD(get_point_data_in_region), {GD_DICTIONARIES}, {REGION}},
    {0},
};

#define AT(field) .offset = offsetof(gd_grid, field)
#define HEURISTICS "Euclidean,Manhattan,Octile,Chebyshev"

// AStarGrid2D's enumerations are typed as plain integers, so that scripts may go on using its
// constants as well as ours.
const gd_property gd_grid_properties[] = {
    {"region", {GD_RECT}, AT(region), .accept = accept_region},
    {"size", {GD_ID}},
    {"offset", {GD_VECTOR}, AT(offset), .accept = accept_change},
    {"cell_size", {GD_VECTOR}, AT(cell_size), .accept = accept_change},
    {"cell_shape", {GD_INT}, AT(cell_shape), "Square,IsometricRight,IsometricDown", accept_change},
    {"jumping_enabled", {GD_BOOL}, AT(jumping_enabled)},
    {"default_compute_heuristic", {GD_INT}, AT(compute_heuristic), HEURISTICS},
    {"default_estimate_heuristic", {GD_INT}, AT(estimate_heuristic), HEURISTICS},
    {"diagonal_mode",
     {GD_INT},
     AT(diagonal_mode),
     "Always,Never,At Least One Walkable,Only If No Obstacles"},
    {"tile_set", {GD_OBJECT, "TileSet"}, AT(tile_set), .accept = accept_tile_set},
    {"wrap_mode", {GD_INT, "GridwaveGrid2D.WrapMode"}, AT(wrap_mode), "None,X,Y,XY"},
    {"reproducible", {GD_BOOL}, AT(reproducible)},
    {"solid_start_allowed", {GD_BOOL}, AT(solid_start_allowed)},
    {0},
};

const gd_constant gd_grid_constants[] = {
    {"Heuristic", "HEURISTIC_EUCLIDEAN", GD_EUCLIDEAN},
    {"Heuristic", "HEURISTIC_MANHATTAN", GD_MANHATTAN},
    {"Heuristic", "HEURISTIC_OCTILE", GD_OCTILE},
    {"Heuristic", "HEURISTIC_CHEBYSHEV", GD_CHEBYSHEV},
    {"Heuristic", "HEURISTIC_MAX", GD_HEURISTICS},
    {"DiagonalMode", "DIAGONAL_MODE_ALWAYS", GD_ALWAYS},
    {"DiagonalMode", "DIAGONAL_MODE_NEVER", GD_NEVER},
    {"DiagonalMode", "DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE", GD_ONE_WALKABLE},
    {"DiagonalMode", "DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES", GD_NO_OBSTACLES},
    {"DiagonalMode", "DIAGONAL_MODE_MAX", GD_DIAGONAL_MODES},
    {"CellShape", "CELL_SHAPE_SQUARE", GD_CELL_SQUARE},
    {"CellShape", "CELL_SHAPE_ISOMETRIC_RIGHT", GD_ISOMETRIC_RIGHT},
    {"CellShape", "CELL_SHAPE_ISOMETRIC_DOWN", GD_ISOMETRIC_DOWN},
    {"CellShape", "CELL_SHAPE_MAX", GD_CELL_SHAPES},
    {"WrapMode", "WRAP_MODE_NONE", GW_WRAP_NONE},
    {"WrapMode", "WRAP_MODE_X", GW_WRAP_X},
    {"WrapMode", "WRAP_MODE_Y", GW_WRAP_Y},
    {"WrapMode", "WRAP_MODE_XY", GW_WRAP_XY},
    {0},
};
