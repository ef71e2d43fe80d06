// GridwaveField: a flow field or a movement range. It keeps its query, so that it can be updated.
// To build one is to update one that is still empty.
#ifndef GD_FIELD_H
#define GD_FIELD_H

#include "rules.h"

extern const gd_class gd_field_class;

// Takes the query's arrays. Scripts must not see the field until it has been updated.
gd_variant gd_make_field(const gd_layout *layout, gd_query *query);

// False after an error.
bool gd_update_field(gd_grid *grid, const gd_variant *object);

// An update on the engine's threads. It holds its field, which is not touched until it is finished.
typedef struct gd_update {
    gd_variant field;
    uint64_t revision, serial;
} gd_update;

// Null after an error.
gw_job *gd_submit_update(gd_grid *grid, const gd_variant *object, gd_update *update);

// Takes the job's result.
void gd_finish_update(const gd_update *update, gw_field *found);

#endif
