// Paths and fields as PNG files. Both functions return an exit code.
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include "invocation.h"

// Without a path, it shows the ends alone.
int save_path_picture(const invocation *asked, const gw_path *path);

// Its colours run from the field's lowest cost to its highest finite one.
int save_field_picture(const invocation *asked, const gw_field *field, double lowest,
                       double highest);

#endif
