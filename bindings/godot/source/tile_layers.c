#include "tile_layers.h"

#include "grid.h"

enum { NAME_SIZE = 128 };

// A null name leaves the value as it is.
static bool read_data(const gd_variant *tile, const gd_variant *name, GDExtensionVariantType type,
                      void *value) {
    if (!godot.variant_booleanize(name))
        return true;
    gd_variant data = gd_call(tile, "get_custom_data", name, 1);
    const bool worked = gd_unwrap(&data, type, value);
    gd_free(&data);
    if (worked)
        return true;
    char text[NAME_SIZE];
    gd_read_text(name, text, sizeof text);
    return GD_FAIL("The custom data layer \"%s\" must hold bools or numbers.", text);
}

static bool read_tile(const gd_variant *layer, const gd_variant *names, gw_point id,
                      gd_point *point) {
    const gd_variant where = gd_wrap(GD_TYPE(VECTOR2I), &id);
    const gd_variant tile = gd_call(layer, "get_cell_tile_data", &where, 1);
    if (!gd_object(&tile)) { // A scene tile has no data, but is no hole.
        const gd_variant source = gd_call(layer, "get_cell_source_id", &where, 1);
        int64_t source_id = -1;
        gd_unwrap(&source, GD_TYPE(INT), &source_id);
        *point = (gd_point){1, 0, source_id < 0};
        return true;
    }
    bool solid = false;
    double weight = 0;
    int64_t terrain = 0;
    if (!read_data(&tile, &names[GD_SOLID_DATA], GD_TYPE(BOOL), &solid) ||
        !read_data(&tile, &names[GD_WEIGHT_DATA], GD_TYPE(FLOAT), &weight) ||
        !read_data(&tile, &names[GD_TERRAIN_DATA], GD_TYPE(INT), &terrain))
        return false;
    // A tile that was never given a value has 0.
    weight = weight == 0 ? 1 : weight;
    if (!gd_check_weight(weight, "A tile's weight scale") || !gd_check_terrain(terrain))
        return false;
    *point = (gd_point){(float)weight, (uint8_t)terrain, solid};
    return true;
}

static bool has_data_layers(const gd_variant *tile_set, const gd_variant *names) {
    for (const gd_variant *name = names; name < names + GD_DATA_LAYERS; name++) {
        const gd_variant has = gd_call(tile_set, "has_custom_data_layer_by_name", name, 1);
        if (godot.variant_booleanize(name) && !godot.variant_booleanize(&has)) {
            char text[NAME_SIZE];
            gd_read_text(name, text, sizeof text);
            return GD_FAIL("The TileSet has no custom data layer named \"%s\".", text);
        }
    }
    return true;
}

static gd_points *read_layer(const gd_grid *grid, const gd_variant *layer,
                             const gd_variant *tile_set, const gd_variant *names) {
    gw_rect ids = {0};
    gd_ask(layer, "get_used_rect", GD_TYPE(RECT2I), &ids);
    if (!gd_object(tile_set) || !ids.width) {
        GD_ERROR("The TileMapLayer has no %s.", gd_object(tile_set) ? "tiles" : "TileSet");
        return NULL;
    }
    gd_points *points = has_data_layers(tile_set, names) ? gd_lay_out(grid, ids, tile_set) : NULL;
    for (int32_t y = ids.y; points && y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++) {
            gd_point point;
            if (!read_tile(layer, names, (gw_point){x, y}, &point)) {
                gd_free_points(points);
                return NULL;
            }
            gd_set_point(points, gd_cell_of(&points->layout, (gw_point){x, y}), point);
        }
    return points;
}

static void load_tile_map_layer(void *instance, const gd_value *arguments, gd_value *result) {
    gd_grid *self = instance;
    const gd_variant *layer = &arguments[0].variant;
    const gd_variant names[] = {arguments[1].variant, arguments[2].variant, arguments[3].variant};
    if (!gd_object(layer) || !gd_holds(layer, "is_class", "TileMapLayer")) {
        GD_ERROR("The layer must be a TileMapLayer.");
        result->integer = GD_INVALID_PARAMETER;
        return;
    }
    gd_variant tile_set = gd_call(layer, "get_tile_set", NULL, 0);
    gd_points *points = gd_grid_is_idle(self) ? read_layer(self, layer, &tile_set, names) : NULL;
    result->integer = points ? GD_OK : GD_INVALID_DATA;
    if (!points) {
        gd_free(&tile_set);
        return;
    }
    gd_adopt_points(self, points);
    gd_free(&self->tile_set.variant);
    self->tile_set.variant = tile_set;
    self->region.rect = points->layout.region;
    self->tile_layer = gd_copy(layer);
    for (int i = 0; i < GD_DATA_LAYERS; i++)
        self->data_names[i] = gd_copy(&names[i]);
}

static void reload_tile(void *instance, const gd_value *arguments, gd_value *result) {
    gd_grid *self = instance;
    gw_point cell;
    gd_point point;
    if (!gd_object(&self->tile_layer))
        GD_ERROR("The grid was not loaded from a TileMapLayer, or that has been freed.");
    else if (gd_grid_is_idle(self) && gd_grid_cell(self, arguments[0].id, &cell) &&
             read_tile(&self->tile_layer, self->data_names, arguments[0].id, &point))
        gd_set_point(self->points, cell, point);
}

// The layer is taken as a variant, which is the only form in which a freed node can be noticed.
const gd_method gd_tile_methods[] = {
    {GD_METHOD(load_tile_map_layer),
     {GD_INT, "Error"},
     {{"layer", {GD_ANY}},
      {"solid_data", {GD_STRING}, GD_EMPTY},
      {"weight_scale_data", {GD_STRING}, GD_EMPTY},
      {"terrain_data", {GD_STRING}, GD_EMPTY}}},
    {GD_METHOD(reload_tile), .parameters = {{"id", {GD_ID}}}},
    {0},
};
