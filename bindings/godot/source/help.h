// The editor's help: a page for each class, made from its tables and from descriptions.h.
#ifndef GD_HELP_H
#define GD_HELP_H

#include "classes.h"

// It reports an error for each member that has no description.
void gd_load_help(const gd_class *class);

#endif
