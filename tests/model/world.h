// Random maps and rules that mix all the features of the model, kept in step with an engine's map.
#ifndef GRIDWAVE_MODEL_WORLD_H
#define GRIDWAVE_MODEL_WORLD_H

#include "graph.h"
#include "harness.h"

enum { MOST_LISTED = 12 };

typedef struct world {
    uint64_t seed, state;
    plain_map plain;
    gw_map *map;
    float unit_weight, span; // Real weights run from the first to the product of both.
    bool has_extremes;       // Some are free too, and some are nearly as heavy as they may be.
    int wall_percent, heaviest;
    unsigned edge_kinds; // A bit for each that it has.
    // The rules stay the same through the map's edits, so that layers are patched and indexes
    // repaired.
    gw_query rules;
    gw_cost costs[4];
    // The lists of the latest query.
    gw_point occupied[MOST_LISTED], goals[MOST_LISTED], stops[MOST_LISTED];
    gw_rect areas[MOST_LISTED];
    double goal_costs[MOST_LISTED];
} world;

void open_world(world *own, gw_engine *engine, const char *strategy, int largest_side,
                uint64_t seed);
void close_world(world *own);

// Gives a new world step costs, and drops the rules that they do not allow.
void give_step_costs(world *own);

// Makes its rules the nearest that travel at any angle.
void turn_to_any_angle(world *own);

// Changes some weights and any step costs, and adds and removes some edges.
void edit_world(world *own);

int below(world *own, int count);
bool one_in(world *own, int count);
double fraction(world *own);
gw_point random_cell(world *own);

// The rules, with perhaps some occupied cells, a start, and goals of any sort.
gw_query random_query(world *own);
size_t goal_count(const gw_query *query);
gw_rect goal_rect(const gw_query *query, size_t index);

// Whether two costs agree as well as the header promises.
bool costs_agree(const world *own, double found, double right);

// A new array of infinite costs.
double *no_costs(const graph *own);

// Walks a path along the graph's arcs, checks its waypoints and jumps, and gives its cost.
double walk_cells(const world *own, const graph *arcs, const gw_path *path, bool smoothed);

#define expect(own, condition)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("seed %llu, %s: %s", (unsigned long long)(own)->seed,                     \
                         (own)->rules.strategy, #condition);                                       \
    } while (0)

#endif
