// The reference for the whole map model: a map and a query's rules spelt out as a graph of steps
// and links, and Dijkstra's algorithm over it in doubles. It shares no code with the engine. The
// benchmark uses it too. Any number of threads may read one graph.
#ifndef GRIDWAVE_MODEL_GRAPH_H
#define GRIDWAVE_MODEL_GRAPH_H

#include <gridwave/gridwave.h>

typedef struct plain_map {
    int width, height;
    bool real;
    float *weights;
    gw_edge *edges;
    size_t edge_count;
    float *step_costs; // Null, or eight planes as gw_map_edit_steps() takes them.
} plain_map;

typedef struct graph {
    const plain_map *map;
    gw_query rules;
    int cells;
    double *weights; // Of the unit at each cell. 0 where it does not fit.
    bool *solid;     // The cell is a wall, or is occupied.
    unsigned *thin;  // For each cell, a bit for the offset of each thin wall.
    unsigned *steps; // For each cell, a bit for each offset to which a step is legal.
    // The links that leave each cell, and those that enter it, as lists of places in the map's
    // edges. The places count from 1, and 0 ends a list.
    int *first_link[2], *next_link[2];
    bool counts_steps; // Set this to make every step cost 1, and to close the links.
} graph;

// No cell is occupied that lies under the unit at a cell of `exempt`.
graph make_graph(const plain_map *map, const gw_query *rules, const gw_rect *exempt,
                 size_t exempt_count);
void free_graph(graph *own);

// `costs` has the sources' starting costs and is else infinite. It gets the cost from them to each
// cell or, if `backward`, from each cell to them.
void spread_costs(const graph *own, bool backward, double *costs);

// The same, but only the costs up to `limit` are final.
void spread_costs_up_to(const graph *own, bool backward, double limit, double *costs);

// The least that any step, link or way between two neighbours offers a cell, given their costs.
double offer_at_any_angle(const graph *own, bool backward, const double *costs, int cell);

// The cheapest step or link between two cells. Infinite if there is none.
double arc_cost(const graph *own, gw_point from, gw_point to);

// Between centres, the shorter way round.
double distance_between(const graph *own, gw_point a, gw_point b);
double distance_to_rect(const graph *own, gw_point cell, gw_rect rect);

// How near a unit's centre comes to any wall, as it moves straight between two cells. The second
// may lie across the wrap, off the map. Only the walls within `reach` are sure to count.
double clearance(const graph *own, gw_point from, gw_point to, double reach);
bool keeps_radius(const graph *own, gw_point from, gw_point to);

// The cell at that offset, and whether it is on the map.
bool shifted(const graph *own, gw_point cell, int dx, int dy, gw_point *to);

static inline int index_of(const graph *own, gw_point cell) {
    return cell.y * own->map->width + cell.x;
}

static inline gw_point cell_at(const graph *own, int index) {
    return (gw_point){index % own->map->width, index / own->map->width};
}

#endif
