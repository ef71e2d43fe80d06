#include "field.h"

#include "path.h"

#include <math.h>
#include <stdlib.h>

typedef struct field {
    gd_instance instance;
    gd_layout layout;
    gw_field *found;
} field;

static void end(void *instance) {
    gw_field_free(((field *)instance)->found);
}

gd_variant gd_wrap_field(const gd_layout *layout, gw_field *found) {
    gd_variant object = {0};
    field *self = gd_instantiate(&gd_field_class, &object);
    if (self)
        *self = (field){self->instance, *layout, found};
    else
        gw_field_free(found);
    return object;
}

// A unit or the mouse may well stray outside the region, so there a field just has no way.
static double cost_at(const field *self, gw_point id) {
    if (!gd_rect_has(self->layout.region, id))
        return INFINITY;
    const gw_point cell = gd_cell_of(&self->layout, id);
    return self->found->costs[(size_t)cell.y * (size_t)self->found->width + (size_t)cell.x];
}

static gw_point next_after(const field *self, gw_point id) {
    if (!gd_rect_has(self->layout.region, id))
        return id;
    return gd_id_of(&self->layout, gw_field_next(self->found, gd_cell_of(&self->layout, id)));
}

static void get_cost(void *self, const gd_value *arguments, gd_value *result) {
    result->number = cost_at(self, arguments[0].id);
}

static void has_point(void *self, const gd_value *arguments, gd_value *result) {
    result->flag = isfinite(cost_at(self, arguments[0].id));
}

static void get_next_id(void *self, const gd_value *arguments, gd_value *result) {
    result->id = next_after(self, arguments[0].id);
}

static gd_vector direction_at(const field *self, gw_point id) {
    const gd_vector from = gd_position_of(&self->layout, id),
                    to = gd_position_of(&self->layout, next_after(self, id));
    const float length = hypotf(to.x - from.x, to.y - from.y);
    return length > 0 ? (gd_vector){(to.x - from.x) / length, (to.y - from.y) / length}
                      : (gd_vector){0, 0};
}

static void get_direction(void *instance, const gd_value *arguments, gd_value *result) {
    const field *self = instance;
    if (gd_rect_has(self->layout.region, arguments[0].id))
        result->vector = direction_at(self, arguments[0].id);
}

static void *make_region_array(const field *self, GDExtensionVariantType type, gd_value *result) {
    const gw_rect ids = self->layout.region;
    return gd_make_array(type, (size_t)ids.width * (size_t)ids.height, &result->variant);
}

static void get_costs(void *instance, const gd_value *arguments, gd_value *result) {
    const field *self = instance;
    const gw_rect ids = self->layout.region;
    double *costs = make_region_array(self, GD_TYPE(PACKED_FLOAT64_ARRAY), result);
    if (costs && !self->layout.skewed)
        memcpy(costs, self->found->costs, (size_t)ids.width * (size_t)ids.height * sizeof *costs);
    for (int32_t y = ids.y; costs && self->layout.skewed && y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++)
            *costs++ = cost_at(self, (gw_point){x, y});
}

typedef struct step_vector {
    gd_vector vector;
    bool known;
} step_vector;

// A step's vector depends only on its direction and, on hexes, on whether its row and column are
// odd. So each is worked out once, but for links and for steps that may wrap.
static void get_directions(void *instance, const gd_value *arguments, gd_value *result) {
    const field *self = instance;
    const gd_layout *layout = &self->layout;
    const gw_rect ids = layout->region;
    step_vector steps[2][2][UINT8_MAX + 1] = {0};
    gd_vector *vectors = make_region_array(self, GD_TYPE(PACKED_VECTOR2_ARRAY), result);
    for (int32_t y = 0; vectors && y < ids.height; y++)
        for (int32_t x = 0; x < ids.width; x++) {
            const gw_point id = {ids.x + x, ids.y + y};
            const gw_point cell = layout->skewed ? gd_cell_of(layout, id) : (gw_point){x, y};
            const uint8_t direction =
                self->found->directions[(size_t)cell.y * (size_t)layout->width + (size_t)cell.x];
            const bool usual = direction != GW_LINK_DIRECTION && x > 0 && y > 0 &&
                               x < ids.width - 1 && y < ids.height - 1;
            step_vector *step = &steps[cell.x & 1][cell.y & 1][direction];
            if (usual && !step->known)
                *step = (step_vector){direction_at(self, id), true};
            *vectors++ = usual ? step->vector : direction_at(self, id);
        }
}

static void get_path(void *instance, const gd_value *arguments, gd_value *result) {
    const field *self = instance;
    gw_point cell;
    gw_path *path = NULL;
    if (gd_find_cell(&self->layout, arguments[0].id, &cell) &&
        gd_worked(gw_field_path(self->found, cell, &path)))
        result->variant = gd_wrap_path(&self->layout, path, false);
}

static void get_ids(void *instance, const gd_value *arguments, gd_value *result) {
    const field *self = instance;
    const gw_field *found = self->found;
    const size_t width = (size_t)found->width, area = width * (size_t)found->height;
    size_t count = 0;
    for (size_t i = 0; i < area; i++)
        count += found->costs[i] < INFINITY;
    gw_point *cells = gd_allocate(count, sizeof *cells);
    if (!cells)
        return;
    for (size_t i = 0, listed = 0; listed < count; i++)
        if (found->costs[i] < INFINITY)
            cells[listed++] = (gw_point){(int32_t)(i % width), (int32_t)(i / width)};
    result->variant = gd_id_array(&self->layout, cells, count);
    free(cells);
}

static const gd_method METHODS[] = {
    {GD_METHOD(has_point), {GD_BOOL}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_cost), {GD_FLOAT}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_next_id), {GD_ID}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_direction), {GD_VECTOR}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_path), GD_PATH_TYPE, {{"id", {GD_ID}}}},
    {GD_METHOD(get_ids), {GD_IDS}},
    {GD_METHOD(get_costs), {GD_FLOATS}},
    {GD_METHOD(get_directions), {GD_VECTORS}},
    {0},
};

const gd_class gd_field_class = {"GridwaveField",   "RefCounted", sizeof(field),
                                 .is_result = true, .end = end,   .methods = {METHODS}};
