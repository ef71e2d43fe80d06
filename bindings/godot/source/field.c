#include "field.h"

#include "path.h"

#include <math.h>
#include <stdlib.h>

typedef struct field {
    gd_instance instance;
    gd_layout layout;
    gd_axes axes;
    gd_query asked;
    // Scripts go on reading `found` while a job works, so the job is given the result before it.
    // Each has the revision of the rules that it was built under.
    gw_field *found, *spare;
    uint64_t revision, spare_revision;
    uint64_t serial, latest_serial; // Updates are numbered, since jobs may end in any order.
} field;

static void end(void *instance) {
    field *self = instance;
    gw_field_free(self->found);
    gw_field_free(self->spare);
    gd_free_query(&self->asked);
}

gd_variant gd_make_field(const gd_layout *layout, gd_query *query) {
    gd_variant object = {0};
    field *self = gd_instantiate(&gd_field_class, &object);
    if (self) {
        self->layout = *layout;
        gd_move_query(query, &self->asked);
    }
    return object;
}

// ---- Updating

static gw_map *begin_update(gd_grid *grid, field *self) {
    if (!self) {
        GD_ERROR("The field must be a GridwaveField.");
        return NULL;
    }
    gw_map *map = gd_renew_rules(grid, &self->layout, &self->asked);
    self->axes = gd_axes_of(&self->layout);
    return map;
}

// The library's field remembers its rules, so under new ones it is built afresh.
bool gd_update_field(gd_grid *grid, const gd_variant *object) {
    field *self = gd_instance_of(&gd_field_class, object);
    gw_map *map = begin_update(grid, self);
    if (!map)
        return false;
    if (self->found && self->revision == self->asked.revision) {
        if (!gd_worked(gw_update_field(map, &self->found)))
            return false;
    } else {
        gw_field *fresh = NULL;
        if (!gd_worked(gw_build_field(map, &self->asked.query, &fresh)))
            return false;
        gw_field_free(self->found);
        self->found = fresh;
        self->revision = self->asked.revision;
    }
    self->serial = ++self->latest_serial;
    return true;
}

gw_job *gd_submit_update(gd_grid *grid, const gd_variant *object, gd_update *update) {
    field *self = gd_instance_of(&gd_field_class, object);
    gw_map *map = begin_update(grid, self);
    gw_job *job = NULL;
    if (map && gd_worked(self->spare && self->spare_revision == self->asked.revision
                             ? gw_submit_update(map, &self->spare, &job)
                             : gw_submit_field(map, &self->asked.query, &job)))
        *update = (gd_update){gd_copy(object), self->asked.revision, ++self->latest_serial};
    return job;
}

void gd_finish_update(const gd_update *update, gw_field *found) {
    field *self = gd_instance_of(&gd_field_class, &update->field);
    gw_field_free(self->spare);
    if (update->serial < self->serial) {
        self->spare = found;
        self->spare_revision = update->revision;
        return;
    }
    self->spare = self->found;
    self->spare_revision = self->revision;
    self->found = found;
    self->revision = update->revision;
    self->serial = update->serial;
}

// ---- Reading points

// A unit or the mouse may well stray outside the region, so there a field just has no way.
static double cost_at(const field *self, gw_point id) {
    if (!gd_rect_has(self->layout.region, id))
        return INFINITY;
    const gw_point cell = gd_cell_of(&self->layout, id);
    return self->found->costs[gd_cell_index(&self->layout, cell)];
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

static gd_vector normalised(float x, float y) {
    const double length = sqrt((double)x * x + (double)y * y);
    return length > 0 ? (gd_vector){(float)(x / length), (float)(y / length)} : (gd_vector){0, 0};
}

static gd_vector direction_at(const field *self, gw_point id) {
    const gd_vector from = gd_position_of(&self->layout, id),
                    to = gd_position_of(&self->layout, next_after(self, id));
    return normalised(to.x - from.x, to.y - from.y);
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
            const uint8_t direction = self->found->directions[gd_cell_index(layout, cell)];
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

// ---- Headings

// The library steers over hexes as if they were squares. On the screen, the straight line from
// anywhere in a hex to the next one's centre keeps within the two.
static gd_vector heading_on_hexes(const field *self, gd_vector position) {
    const gd_layout *layout = &self->layout;
    gw_point id, cell;
    if (!gd_hex_at(layout, position, &id))
        return (gd_vector){0, 0};
    const gw_point own = gd_cell_of(layout, id);
    const gw_wrap wrap = self->asked.query.wrap;
    const gw_point near = {wrap & GW_WRAP_X ? own.x % layout->width : own.x,
                           wrap & GW_WRAP_Y ? own.y % layout->height : own.y};
    const uint8_t direction = gd_find_neighbour(layout, wrap, near, (gw_point){0, 0}, &cell)
                                  ? self->found->directions[gd_cell_index(layout, cell)]
                                  : GW_NO_DIRECTION;
    if (direction >= GD_DIRECTIONS)
        return (gd_vector){0, 0};
    const gw_point next = {own.x + gd_offsets[direction].x, own.y + gd_offsets[direction].y};
    const gd_vector to = gd_position_of(layout, gd_id_of(layout, next));
    return normalised(to.x - position.x, to.y - position.y);
}

static void steer(const field *self, const gd_vector *positions, size_t count,
                  gd_vector *headings) {
    if (gd_is_hex(&self->layout)) {
        for (size_t i = 0; i < count; i++)
            headings[i] = heading_on_hexes(self, positions[i]);
        return;
    }
    const gd_axes axes = self->axes;
    const double *across = axes.across, *down = axes.down;
    const double scale = 1 / (across[0] * down[1] - across[1] * down[0]);
    for (size_t i = 0; i < count; i++) {
        const double x = positions[i].x - axes.origin[0], y = positions[i].y - axes.origin[1];
        headings[i] = (gd_vector){(float)((x * down[1] - y * down[0]) * scale),
                                  (float)((y * across[0] - x * across[1]) * scale)};
    }
    if (!gd_worked(gw_field_headings(self->found, headings, count, headings)))
        memset(headings, 0, count * sizeof *headings);
    const bool square = across[0] > 0 && across[0] == down[1] && across[1] == 0 && down[0] == 0;
    for (size_t i = 0; !square && i < count; i++)
        headings[i] = normalised((float)(headings[i].x * across[0] + headings[i].y * down[0]),
                                 (float)(headings[i].x * across[1] + headings[i].y * down[1]));
}

static void get_heading(void *self, const gd_value *arguments, gd_value *result) {
    steer(self, &arguments[0].vector, 1, &result->vector);
}

static void get_headings(void *self, const gd_value *arguments, gd_value *result) {
    size_t count = 0;
    const gd_vector *positions = gd_packed_items(&arguments[0].variant, &count);
    gd_vector *headings = gd_make_array(GD_TYPE(PACKED_VECTOR2_ARRAY), count, &result->variant);
    if (headings)
        steer(self, positions, count, headings);
}

static const gd_method METHODS[] = {
    {GD_METHOD(has_point), {GD_BOOL}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_cost), {GD_FLOAT}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_next_id), {GD_ID}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_direction), {GD_VECTOR}, {{"id", {GD_ID}}}},
    {GD_METHOD(get_heading), {GD_VECTOR}, {{"position", {GD_VECTOR}}}},
    {GD_METHOD(get_headings), {GD_VECTORS}, {{"positions", {GD_VECTORS}}}},
    {GD_METHOD(get_path), GD_PATH_TYPE, {{"id", {GD_ID}}}},
    {GD_METHOD(get_ids), {GD_IDS}},
    {GD_METHOD(get_costs), {GD_FLOATS}},
    {GD_METHOD(get_directions), {GD_VECTORS}},
    {0},
};

const gd_class gd_field_class = {"GridwaveField",   "RefCounted", sizeof(field),
                                 .is_result = true, .end = end,   .methods = {METHODS}};
