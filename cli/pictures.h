// Paths and fields as PNG files. Both functions return an exit code.
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include <gridwave/gridwave.h>

// Without a path, it shows the ends alone.
int save_path_picture(const char *file, const gw_grid *grid, const gw_query *query,
                      const gw_path *path);

// `highest` is the field's highest finite cost.
int save_field_picture(const char *file, const gw_grid *grid, const gw_query *query,
                       const gw_field *field, double highest);

#endif
