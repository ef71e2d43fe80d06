#include "graph.h"

#include <math.h>
#include <stdlib.h>

static void *zeros(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block)
        abort();
    return block;
}

// ---- Geometry

bool shifted(const graph *own, gw_point cell, int dx, int dy, gw_point *to) {
    const int width = own->map->width, height = own->map->height;
    *to = (gw_point){cell.x + dx, cell.y + dy};
    if (own->rules.wrap & GW_WRAP_X)
        to->x = (to->x % width + width) % width;
    if (own->rules.wrap & GW_WRAP_Y)
        to->y = (to->y % height + height) % height;
    return to->x >= 0 && to->y >= 0 && to->x < width && to->y < height;
}

static bool on_hexes(const graph *own) {
    return own->rules.moves > GW_MOVES_FOUR;
}

static void centre_of(gw_moves moves, gw_point cell, double *x, double *y) {
    const bool odd_row = cell.y % 2 != 0, odd_column = cell.x % 2 != 0;
    *x = cell.x;
    *y = cell.y;
    if (moves == GW_MOVES_HEX_ODD_ROWS || moves == GW_MOVES_HEX_EVEN_ROWS) {
        *x += odd_row == (moves == GW_MOVES_HEX_ODD_ROWS) ? 0.5 : 0;
        *y *= sqrt(0.75);
    } else if (moves > GW_MOVES_FOUR) {
        *y += odd_column == (moves == GW_MOVES_HEX_ODD_COLUMNS) ? 0.5 : 0;
        *x *= sqrt(0.75);
    }
}

static double direct_distance(const graph *own, gw_point a, gw_point b) {
    double ax, ay, bx, by;
    centre_of(own->rules.moves, a, &ax, &ay);
    centre_of(own->rules.moves, b, &bx, &by);
    return sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by));
}

double distance_between(const graph *own, gw_point a, gw_point b) {
    const int across = (own->rules.wrap & GW_WRAP_X) != 0,
              down = (own->rules.wrap & GW_WRAP_Y) != 0;
    double least = INFINITY;
    for (int y = -down; y <= down; y++)
        for (int x = -across; x <= across; x++)
            least = fmin(least, direct_distance(own, a,
                                                (gw_point){b.x + x * own->map->width,
                                                           b.y + y * own->map->height}));
    return least;
}

double distance_to_rect(const graph *own, gw_point cell, gw_rect rect) {
    double least = INFINITY;
    for (int i = 0; i < rect.width * rect.height; i++)
        least = fmin(
            least, distance_between(own, cell,
                                    (gw_point){rect.x + i % rect.width, rect.y + i / rect.width}));
    return least;
}

static unsigned bit_for(int dx, int dy) {
    return 1U << (3 * dy + dx + 4);
}

// ---- Distances from walls

typedef struct spot {
    double x, y;
} spot;

static spot spot_of(const graph *own, gw_point cell, double shift) {
    spot at;
    centre_of(own->rules.moves, cell, &at.x, &at.y);
    return (spot){at.x + shift, at.y + shift};
}

static double distance_to_segment(spot point, spot a, spot b) {
    const double x = b.x - a.x, y = b.y - a.y, squared = x * x + y * y;
    const double along = squared > 0 ? ((point.x - a.x) * x + (point.y - a.y) * y) / squared : 0;
    const double share = along < 0 ? 0 : along > 1 ? 1 : along;
    const double across = a.x + share * x - point.x, down = a.y + share * y - point.y;
    return sqrt(across * across + down * down);
}

static bool parts(spot a, spot b, spot c, spot d) {
    return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) *
               ((b.x - a.x) * (d.y - a.y) - (b.y - a.y) * (d.x - a.x)) <
           -1e-12;
}

// From a segment to all that a cell shares with the one at some offset.
static double distance_to_side(const graph *own, spot a, spot b, gw_point cell, int dx, int dy) {
    const spot here = spot_of(own, cell, 0);
    const spot there = spot_of(own, (gw_point){cell.x + dx, cell.y + dy}, 0);
    const double x = there.x - here.x, y = there.y - here.y;
    const bool has_side = x * x + y * y < 1.01;
    if (!has_side && on_hexes(own))
        return INFINITY;
    const double half = on_hexes(own) ? sqrt(1.0 / 12) : has_side ? 0.5 : 0;
    const spot c = {here.x + x / 2 - y * half, here.y + y / 2 + x * half};
    const spot d = {here.x + x / 2 + y * half, here.y + y / 2 - x * half};
    return parts(a, b, c, d) && parts(c, d, a, b)
               ? 0
               : fmin(fmin(distance_to_segment(a, c, d), distance_to_segment(b, c, d)),
                      fmin(distance_to_segment(c, a, b), distance_to_segment(d, a, b)));
}

double clearance(const graph *own, gw_point from, gw_point to, double reach) {
    const int size = own->rules.agent_size ? own->rules.agent_size : 1;
    const spot a = spot_of(own, from, (size - 1) / 2.0), b = spot_of(own, to, (size - 1) / 2.0);
    const int margin = (int)(reach / sqrt(0.75)) + 1 + size;
    double least = own->solid[index_of(own, from)] ? 0 : INFINITY;
    for (int y = (int)fmin(from.y, to.y) - margin, last = (int)fmax(from.y, to.y) + margin;
         y <= last; y++)
        for (int x = (int)fmin(from.x, to.x) - margin, end = (int)fmax(from.x, to.x) + margin;
             x <= end; x++) {
            const gw_point cell = {x, y};
            gw_point real;
            if (!shifted(own, cell, 0, 0, &real))
                continue;
            const unsigned sides =
                own->solid[index_of(own, real)] ? ~bit_for(0, 0) : own->thin[index_of(own, real)];
            if (!sides || distance_to_segment(spot_of(own, cell, 0), a, b) > fmin(least, reach) + 1)
                continue;
            for (int i = 0; i < 9; i++)
                if (sides >> i & 1)
                    least = fmin(least, distance_to_side(own, a, b, cell, i % 3 - 1, i / 3 - 1));
        }
    return least;
}

bool keeps_radius(const graph *own, gw_point from, gw_point to) {
    const double radius = own->rules.radius;
    return radius == 0 || clearance(own, from, to, radius) >= radius - 1e-10;
}

// Takes the marks from the cells that a round unit overlaps.
static void clear_under_disc(const graph *own, gw_point unit, int size, bool *marks) {
    const spot centre = spot_of(own, unit, (size - 1) / 2.0);
    const int margin = (int)(2 * own->rules.radius) + 1 + size;
    for (int dy = -margin; dy <= margin; dy++)
        for (int dx = -margin; dx <= margin; dx++) {
            gw_point under;
            if (!shifted(own, unit, dx, dy, &under) || !marks[index_of(own, under)])
                continue;
            for (int i = 0; i < 9; i++)
                if (i != 4 &&
                    distance_to_side(own, centre, centre, (gw_point){unit.x + dx, unit.y + dy},
                                     i % 3 - 1, i / 3 - 1) < own->rules.radius - 1e-10)
                    marks[index_of(own, under)] = false;
        }
}

// ---- The rules

// What a graph is made from. Each cell has a bit for each offset of a thin wall or blocked step.
typedef struct terrain {
    graph *own;
    int size;
    double *weights;
    unsigned *thin, *blocked;
} terrain;

static void note_barriers(const terrain *ground) {
    const graph *own = ground->own;
    for (const gw_edge *edge = own->map->edges; edge < own->map->edges + own->map->edge_count;
         edge++)
        for (int i = 0; i < 9 && edge->kind != GW_EDGE_LINK; i++) {
            const int dx = i % 3 - 1, dy = i / 3 - 1;
            gw_point to;
            if (!shifted(own, edge->from, dx, dy, &to) || to.x != edge->to.x || to.y != edge->to.y)
                continue;
            if (edge->kind == GW_EDGE_BLOCKED_STEP) {
                ground->blocked[index_of(own, edge->from)] |= bit_for(dx, dy);
            } else {
                ground->thin[index_of(own, edge->from)] |= bit_for(dx, dy);
                ground->thin[index_of(own, to)] |= bit_for(-dx, -dy);
            }
        }
}

static void weigh_cells(const terrain *ground, const gw_rect *exempt, size_t exempt_count) {
    const graph *own = ground->own;
    bool *occupied = zeros((size_t)own->cells, sizeof *occupied);
    for (size_t i = 0; i < own->rules.occupied_count; i++)
        occupied[index_of(own, own->rules.occupied[i])] = true;
    for (const gw_rect *rect = exempt; rect < exempt + exempt_count; rect++)
        for (int dy = 0; dy < rect->height + ground->size - 1; dy++)
            for (int dx = 0; dx < rect->width + ground->size - 1; dx++) {
                gw_point under;
                if (shifted(own, (gw_point){rect->x, rect->y}, dx, dy, &under))
                    occupied[index_of(own, under)] = false;
            }
    for (const gw_rect *rect = exempt; own->rules.radius > 0 && rect < exempt + exempt_count;
         rect++)
        for (int i = 0; i < rect->width * rect->height; i++)
            clear_under_disc(own, (gw_point){rect->x + i % rect->width, rect->y + i / rect->width},
                             ground->size, occupied);
    for (int i = 0; i < own->cells; i++) {
        double weight = own->map->weights[i];
        for (size_t k = 0; k < own->rules.cost_count; k++)
            if (own->map->weights[i] == (float)own->rules.costs[k].byte)
                weight = own->rules.costs[k].weight;
        ground->weights[i] = isinf(weight) || occupied[i] ? 0 : weight;
        own->solid[i] = ground->weights[i] == 0;
    }
    free(occupied);
}

static double weight_of_unit(const terrain *ground, gw_point cell) {
    double heaviest = 0;
    for (int i = 0; i < ground->size * ground->size; i++) {
        const int dx = i % ground->size, dy = i / ground->size;
        gw_point under;
        if (!shifted(ground->own, cell, dx, dy, &under))
            return 0;
        const int at = index_of(ground->own, under);
        const bool above_last = dy + 1 < ground->size, before_last = dx + 1 < ground->size;
        const unsigned inside = (before_last ? bit_for(1, 0) : 0) |
                                (above_last ? bit_for(0, 1) : 0) |
                                (above_last && before_last ? bit_for(1, 1) : 0) |
                                (above_last && dx > 0 ? bit_for(-1, 1) : 0);
        if (ground->weights[at] == 0 || (ground->thin[at] & inside))
            return 0;
        heaviest = fmax(heaviest, ground->weights[at]);
    }
    return keeps_radius(ground->own, cell, cell) ? heaviest : 0;
}

// Whether any cell of the unit has such a barrier in its way.
static bool is_barred(const terrain *ground, const unsigned *barriers, gw_point from, int dx,
                      int dy) {
    for (int i = 0; i < ground->size * ground->size; i++) {
        gw_point under;
        shifted(ground->own, from, i % ground->size, i / ground->size, &under);
        if (barriers[index_of(ground->own, under)] & bit_for(dx, dy))
            return true;
    }
    return false;
}

// Whether a unit could go round a corner by (dx, dy) and then the rest of the diagonal.
static bool goes_round(const terrain *ground, gw_point from, gw_point diagonal, int dx, int dy) {
    const graph *own = ground->own;
    gw_point between;
    shifted(own, from, dx, dy, &between);
    return (own->rules.moves == GW_MOVES_ALL || own->weights[index_of(own, between)] > 0) &&
           !is_barred(ground, ground->thin, from, dx, dy) &&
           !is_barred(ground, ground->thin, between, diagonal.x - dx, diagonal.y - dy);
}

static bool is_legal(const terrain *ground, gw_point from, int dx, int dy) {
    const graph *own = ground->own;
    if (is_barred(ground, ground->blocked, from, dx, dy) ||
        is_barred(ground, ground->thin, from, dx, dy))
        return false;
    if (on_hexes(own))
        return direct_distance(own, from, (gw_point){from.x + dx, from.y + dy}) < 1.01;
    if (!dx || !dy)
        return true;
    const int ways = goes_round(ground, from, (gw_point){dx, dy}, dx, 0) +
                     goes_round(ground, from, (gw_point){dx, dy}, 0, dy);
    return own->rules.moves != GW_MOVES_FOUR &&
           ways >= (own->rules.moves == GW_MOVES_NO_CORNERS ? 2 : 1);
}

static bool has_step_costs(const graph *own) {
    return own->map->step_costs && !(own->rules.flags & GW_IGNORE_STEP_COSTS);
}

static double given_cost(const graph *own, int from, int dx, int dy) {
    static const int directions[3][3] = {{7, 0, 1}, {6, -1, 2}, {5, 4, 3}};
    const float cost = own->map->step_costs[directions[dy + 1][dx + 1] * own->cells + from];
    return cost == 0 ? INFINITY : cost;
}

static unsigned legal_steps(const terrain *ground, gw_point from) {
    const graph *own = ground->own;
    unsigned steps = 0;
    for (int i = 0; i < 9; i++) {
        const int dx = i % 3 - 1, dy = i / 3 - 1;
        gw_point to;
        if (i != 4 && shifted(own, from, dx, dy, &to) && own->weights[index_of(own, to)] > 0 &&
            is_legal(ground, from, dx, dy) &&
            keeps_radius(own, from, (gw_point){from.x + dx, from.y + dy}) &&
            (!has_step_costs(own) || isfinite(given_cost(own, index_of(own, from), dx, dy))))
            steps |= bit_for(dx, dy);
    }
    return steps;
}

// What the step by (dx, dy) costs, which leads from cell `from` to cell `to`. Infinite if illegal.
static double step_cost(const graph *own, int from, int to, int dx, int dy) {
    if (!(own->steps[from] & bit_for(dx, dy)))
        return INFINITY;
    if (own->counts_steps)
        return 1;
    if (has_step_costs(own))
        return given_cost(own, from, dx, dy);
    const double entered = own->weights[to];
    const double weight =
        own->rules.flags & GW_MEAN_STEP ? (entered + own->weights[from]) / 2 : entered;
    const bool is_long = dx && dy && !on_hexes(own) && !(own->rules.flags & GW_EQUAL_DIAGONALS);
    return weight * (is_long ? sqrt(2) : 1);
}

static void list_links(graph *own, bool entering) {
    int *first = own->first_link[entering] = zeros((size_t)own->cells, sizeof(int));
    int *next = own->next_link[entering] = zeros(own->map->edge_count, sizeof(int));
    for (size_t i = 0; i < own->map->edge_count; i++) {
        const gw_edge *edge = &own->map->edges[i];
        const int from = index_of(own, edge->from), to = index_of(own, edge->to);
        if (edge->kind == GW_EDGE_LINK && own->weights[from] > 0 && own->weights[to] > 0) {
            next[i] = first[entering ? to : from];
            first[entering ? to : from] = (int)i + 1;
        }
    }
}

graph make_graph(const plain_map *map, const gw_query *rules, const gw_rect *exempt,
                 size_t exempt_count) {
    const size_t cells = (size_t)map->width * (size_t)map->height;
    graph own = {map,
                 *rules,
                 (int)cells,
                 .weights = zeros(cells, sizeof(double)),
                 .solid = zeros(cells, sizeof(bool)),
                 .thin = zeros(cells, sizeof(unsigned)),
                 .steps = zeros(cells, sizeof(unsigned))};
    const terrain ground = {&own, rules->agent_size ? rules->agent_size : 1,
                            zeros(cells, sizeof(double)), own.thin, zeros(cells, sizeof(unsigned))};
    note_barriers(&ground);
    weigh_cells(&ground, exempt, exempt_count);
    for (int i = 0; i < own.cells; i++)
        own.weights[i] = weight_of_unit(&ground, cell_at(&own, i));
    for (int i = 0; i < own.cells; i++)
        own.steps[i] = own.weights[i] > 0 ? legal_steps(&ground, cell_at(&own, i)) : 0;
    list_links(&own, false);
    list_links(&own, true);
    free(ground.weights);
    free(ground.blocked);
    return own;
}

void free_graph(graph *own) {
    free(own->weights);
    free(own->solid);
    free(own->thin);
    free(own->steps);
    for (int entering = 0; entering < 2; entering++) {
        free(own->first_link[entering]);
        free(own->next_link[entering]);
    }
}

double arc_cost(const graph *own, gw_point from, gw_point to) {
    const int at = index_of(own, from), end = index_of(own, to);
    double least = INFINITY;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            gw_point next;
            if (shifted(own, from, dx, dy, &next) && index_of(own, next) == end)
                least = fmin(least, step_cost(own, at, end, dx, dy));
        }
    for (int i = own->first_link[0][at]; i && !own->counts_steps; i = own->next_link[0][i - 1])
        if (index_of(own, own->map->edges[i - 1].to) == end)
            least = fmin(least, own->map->edges[i - 1].cost);
    return least;
}

double offer_at_any_angle(const graph *own, bool backward, const double *costs, int cell) {
    static const int dx[] = {0, 1, 1, 1, 0, -1, -1, -1}, dy[] = {-1, -1, 0, 1, 1, 1, 0, -1};
    double offers[8], lightest = own->weights[cell], least = INFINITY;
    for (int d = 0; d < 8; d++) {
        gw_point next;
        offers[d] = INFINITY;
        if (!shifted(own, cell_at(own, cell), dx[d], dy[d], &next))
            continue;
        const int other = index_of(own, next);
        const double step = backward ? step_cost(own, cell, other, dx[d], dy[d])
                                     : step_cost(own, other, cell, -dx[d], -dy[d]);
        least = costs[other] + step < least ? costs[other] + step : least;
        if (isinf(step) || next.x - dx[d] != cell % own->map->width ||
            next.y - dy[d] != cell / own->map->width)
            continue; // A step across the wrap is never blended.
        offers[d] = costs[other] + step;
        lightest = own->weights[other] < lightest ? own->weights[other] : lightest;
    }
    // A way that leaves at a slope t from the straight step is shorter than the same blend of the
    // two steps. The best slope is where that gain and the blend's own rise are equal.
    for (int d = 0; d < 8; d++) {
        const double straight = offers[(d + 1) & 6], diagonal = offers[d | 1];
        const double sine = (straight - diagonal) / lightest + sqrt(2) - 1;
        if (!(sine > 0 && sine < sqrt(0.5)))
            continue;
        const double t = sine / sqrt(1 - sine * sine);
        least = fmin(least, (1 - t) * straight + t * diagonal -
                                lightest * (1 - t + t * sqrt(2) - sqrt(1 + t * t)));
    }
    for (int i = own->first_link[!backward][cell]; i; i = own->next_link[!backward][i - 1]) {
        const gw_edge *link = &own->map->edges[i - 1];
        least = fmin(least, costs[index_of(own, backward ? link->to : link->from)] + link->cost);
    }
    return least;
}

// ---- Dijkstra's algorithm

// A tournament: each node holds the cheaper unsettled cell of the two below it, or -1.
typedef struct tournament {
    int *winners;
    int leaves;
    double *costs;
} tournament;

static void offer(const tournament *all, int cell, double cost) {
    if (!(cost < all->costs[cell]))
        return;
    all->costs[cell] = cost;
    for (int node = all->leaves + cell; node > 0; node /= 2) {
        if (all->winners[node] >= 0 && all->costs[all->winners[node]] < cost)
            break;
        all->winners[node] = cell;
    }
}

static void settle(const tournament *all, int cell) {
    int node = all->leaves + cell;
    all->winners[node] = -1;
    for (node /= 2; node > 0; node /= 2) {
        const int a = all->winners[2 * node], b = all->winners[2 * node + 1];
        all->winners[node] = a < 0 || (b >= 0 && all->costs[b] < all->costs[a]) ? b : a;
    }
}

static void expand(const graph *own, const tournament *all, int cell, bool backward) {
    const gw_point here = cell_at(own, cell);
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            gw_point next;
            if (!shifted(own, here, dx, dy, &next))
                continue;
            const int other = index_of(own, next);
            offer(all, other,
                  all->costs[cell] + (backward ? step_cost(own, other, cell, -dx, -dy)
                                               : step_cost(own, cell, other, dx, dy)));
        }
    for (int i = own->first_link[backward][cell]; i && !own->counts_steps;
         i = own->next_link[backward][i - 1]) {
        const gw_edge *link = &own->map->edges[i - 1];
        offer(all, index_of(own, backward ? link->from : link->to), all->costs[cell] + link->cost);
    }
}

void spread_costs_up_to(const graph *own, bool backward, double limit, double *costs) {
    const tournament all = {zeros(2 * (size_t)own->cells, sizeof(int)), own->cells, costs};
    memset(all.winners, -1, 2 * (size_t)own->cells * sizeof(int));
    for (int i = 0; i < own->cells; i++) {
        const double starting_cost = costs[i];
        costs[i] = INFINITY;
        offer(&all, i, starting_cost);
    }
    for (int cell; (cell = all.winners[1]) >= 0 && costs[cell] <= limit;) {
        settle(&all, cell);
        expand(own, &all, cell, backward);
    }
    free(all.winners);
}

void spread_costs(const graph *own, bool backward, double *costs) {
    spread_costs_up_to(own, backward, INFINITY, costs);
}
