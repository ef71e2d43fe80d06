// What the tests of fields, of their updates and of their headings share.
#ifndef GRIDWAVE_MODEL_FIELDS_H
#define GRIDWAVE_MODEL_FIELDS_H

#include "worlds.h"

// A random query for a field that has both costs and directions.
gw_query field_query(world *own);

// The graph that such a query sees.
graph graph_of_field(const world *own, const gw_query *query);

#endif
