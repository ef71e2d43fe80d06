// Walks paths step by step, to see that they are legal and what they really cost.
#include "reference.h"

#include <math.h>
#include <stdlib.h>

// The cost of going from one point of a path to the next; infinite if that is not allowed.
typedef double leg_cost(const reference_map *map, gw_point from, gw_point to);

static int32_t sign(int32_t value) {
    return (value > 0) - (value < 0);
}

static double step_cost(const reference_map *map, gw_point from, gw_point to) {
    if (reference_step(map, from, to) == 0)
        return INFINITY;
    return reference_weight(map, to) * (from.x != to.x && from.y != to.y ? sqrt(2.0) : 1.0);
}

static double run_cost(const reference_map *map, gw_point from, gw_point to) {
    const int32_t across = to.x - from.x;
    const int32_t down = to.y - from.y;
    if ((across == 0 && down == 0) || (across != 0 && down != 0 && abs(across) != abs(down)))
        return INFINITY;
    double cost = 0;
    while (from.x != to.x || from.y != to.y) {
        const gw_point next = {from.x + sign(across), from.y + sign(down)};
        cost += step_cost(map, from, next);
        from = next;
    }
    return cost;
}

// Where a line leaves its cell along one axis, as a share of its length. Equal fractions give equal
// doubles, since division rounds correctly, so an exact corner is seen as one.
static double next_border(int32_t from, int32_t at, int32_t to) {
    return at == to ? (double)INFINITY : (abs(at - from) + 0.5) / abs(to - from);
}

double reference_line_cost(const reference_map *map, gw_point from, gw_point to) {
    if (reference_weight(map, from) == 0 || reference_weight(map, to) == 0)
        return INFINITY;
    reference_map rules = *map;
    rules.moves = map->moves == GW_MOVES_FOUR ? GW_MOVES_NO_CORNERS : map->moves;
    double weight = reference_weight(map, to); // What the first stretch pays.
    double mean_weight = 0;
    double walked = 0;
    for (gw_point at = from; at.x != to.x || at.y != to.y;) {
        const double side = next_border(from.x, at.x, to.x);
        const double top = next_border(from.y, at.y, to.y);
        const gw_point next = {at.x + (side <= top ? sign(to.x - from.x) : 0),
                               at.y + (top <= side ? sign(to.y - from.y) : 0)};
        if (reference_step(&rules, at, next) == 0)
            return INFINITY;
        mean_weight += (fmin(side, top) - walked) * weight;
        walked = fmin(side, top);
        weight = reference_weight(map, next);
        at = next;
    }
    return (mean_weight + (1 - walked) * weight) * hypot(to.x - from.x, to.y - from.y);
}

static const char *walk(const reference_map *map, const gw_point *points, size_t count,
                        leg_cost *leg, const char *fault, double *cost) {
    *cost = 0;
    if (count == 0)
        return "the path is empty";
    for (size_t i = 0; i < count; i++) {
        if (reference_weight(map, points[i]) == 0)
            return "the path has a point in a wall or outside the map";
        *cost += i > 0 ? leg(map, points[i - 1], points[i]) : 0;
    }
    return isinf(*cost) ? fault : NULL;
}

const char *reference_walk_cells(const reference_map *map, const gw_point *cells, size_t count,
                                 double *cost) {
    return walk(map, cells, count, step_cost, "the path takes an illegal step", cost);
}

const char *reference_walk_waypoints(const reference_map *map, const gw_point *waypoints,
                                     size_t count, double *cost) {
    return walk(map, waypoints, count, run_cost, "no run of legal steps joins two waypoints", cost);
}

const char *reference_walk_smooth(const reference_map *map, const gw_point *waypoints, size_t count,
                                  double *cost) {
    return walk(map, waypoints, count, reference_line_cost, "no line of sight joins two waypoints",
                cost);
}
