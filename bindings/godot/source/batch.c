#include "batch.h"

#include "path.h"

#include <math.h>

typedef struct batch {
    gd_instance instance;
    gd_layout layout;
    gw_batch *found;
    bool smoothed;
} batch;

static void end(void *instance) {
    gw_batch_free(((batch *)instance)->found);
}

gd_variant gd_wrap_batch(const gd_layout *layout, gw_batch *found, bool smoothed) {
    gd_variant object = {0};
    batch *self = gd_instantiate(&gd_batch_class, &object);
    if (self)
        *self = (batch){self->instance, *layout, found, smoothed};
    else
        gw_batch_free(found);
    return object;
}

static bool has_index(const batch *self, int64_t index) {
    return (uint64_t)index < self->found->count ||
           GD_FAIL("Index %lld is out of bounds (size %lld).", (long long)index,
                   (long long)self->found->count);
}

static void size(void *instance, const gd_value *arguments, gd_value *result) {
    result->integer = (int64_t)((batch *)instance)->found->count;
}

static void get_outcome(void *instance, const gd_value *arguments, gd_value *result) {
    const batch *self = instance;
    const int64_t index = arguments[0].integer;
    result->integer = has_index(self, index) ? self->found->outcomes[index] : GW_OUTSIDE_MAP;
}

static void get_cost(void *instance, const gd_value *arguments, gd_value *result) {
    const batch *self = instance;
    const int64_t index = arguments[0].integer;
    result->number = has_index(self, index) ? self->found->costs[index] : INFINITY;
}

static void get_costs(void *instance, const gd_value *arguments, gd_value *result) {
    const gw_batch *found = ((batch *)instance)->found;
    double *costs = gd_make_array(GD_TYPE(PACKED_FLOAT64_ARRAY), found->count, &result->variant);
    if (costs)
        memcpy(costs, found->costs, found->count * sizeof *costs);
}

static void get_path(void *instance, const gd_value *arguments, gd_value *result) {
    const batch *self = instance;
    const size_t index = (size_t)arguments[0].integer;
    gw_path *path = NULL;
    if (!has_index(self, arguments[0].integer))
        return;
    if (self->smoothed)
        result->variant = gd_wrap_smoothed_row(&self->layout, self->found, index);
    else if (gd_worked(gw_batch_path(self->found, index, &path)))
        result->variant = gd_wrap_path(&self->layout, path, false);
}

static const gd_method METHODS[] = {
    {GD_METHOD(size), {GD_INT}},
    {GD_METHOD(get_outcome), GD_OUTCOME_TYPE, {{"index", {GD_INT}}}},
    {GD_METHOD(get_cost), {GD_FLOAT}, {{"index", {GD_INT}}}},
    {GD_METHOD(get_costs), {GD_FLOATS}},
    {GD_METHOD(get_path), GD_PATH_TYPE, {{"index", {GD_INT}}}},
    {0},
};

const gd_class gd_batch_class = {"GridwaveBatch",   "RefCounted", sizeof(batch),
                                 .is_result = true, .end = end,   .methods = {METHODS}};
