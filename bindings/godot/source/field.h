// GridwaveField: a flow field or a movement range.
#ifndef GD_FIELD_H
#define GD_FIELD_H

#include "classes.h"
#include "layout.h"

extern const gd_class gd_field_class;

// Takes the field.
gd_variant gd_wrap_field(const gd_layout *layout, gw_field *found);

#endif
