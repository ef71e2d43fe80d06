// What the benchmark asks of the reference for the whole map model: where a query's goals lie, and
// what a path really costs.
#ifndef BENCH_GRAPH_CHECKS_H
#define BENCH_GRAPH_CHECKS_H

#include "tests/model/graph.h"

// The graph of a map under a query's rules. The unit at `own_cell` does not stand in its own way.
graph make_graph_for(const plain_map *map, const gw_query *query, gw_point own_cell);

// Every cell's cost to the nearest goal or, if `outward`, from it. Those above `limit` are not
// final. The caller frees them.
double *flood_from_goals(const graph *rules, const gw_query *query, bool outward, double limit);

// The same from one cell.
double *flood_from(const graph *rules, gw_point start, double limit);

// The least of the costs at the query's goals.
double cost_at_goals(const graph *rules, const gw_query *query, const double *costs);

bool is_at_goal(const graph *rules, const gw_query *query, gw_point cell);

// These are infinite if a step is illegal. `jumps` may be null.
double cost_of_cells(const graph *rules, const gw_point *cells, size_t count);
double cost_of_waypoints(const graph *rules, const gw_point *waypoints, const uint8_t *jumps,
                         size_t count);

#endif
