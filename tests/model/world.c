#include "world.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EDGES = 1200 };

int below(world *own, int count) {
    own->state = own->state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((own->state >> 33) % (uint64_t)count);
}

bool one_in(world *own, int count) {
    return below(own, count) == 0;
}

double fraction(world *own) {
    return (below(own, 1 << 20) + 0.5) / (1 << 20);
}

gw_point random_cell(world *own) {
    const int x = below(own, own->plain.width);
    return (gw_point){x, below(own, own->plain.height)};
}

static gw_rect random_rect(world *own, int largest) {
    const gw_point corner = random_cell(own);
    const int width = 1 + below(own, (int)fmin(largest, own->plain.width - corner.x));
    return (gw_rect){corner.x, corner.y, width,
                     1 + below(own, (int)fmin(largest, own->plain.height - corner.y))};
}

// ---- Maps

static float random_weight(world *own) {
    if (below(own, 100) < own->wall_percent)
        return own->plain.real && one_in(own, 2) ? INFINITY : 0;
    if (own->has_extremes && !one_in(own, 2))
        return one_in(own, 20) ? 1.9e9F * own->unit_weight : GW_FREE;
    if (own->plain.real)
        return own->unit_weight * powf(own->span, (float)fraction(own));
    return (float)(1 + below(own, own->heaviest));
}

static void write_rect(world *own, gw_rect rect) {
    const size_t width = (size_t)own->plain.width;
    const float *first = own->plain.weights + (size_t)rect.y * width + (size_t)rect.x;
    if (own->plain.real) {
        expect_ok(gw_map_edit_real(own->map, rect, first, width));
        return;
    }
    uint8_t *bytes = malloc((size_t)rect.width * (size_t)rect.height);
    for (int i = 0; i < rect.width * rect.height; i++)
        bytes[i] = (uint8_t)first[(size_t)(i / rect.width) * width + (size_t)(i % rect.width)];
    expect_ok(gw_map_edit(own->map, rect, bytes, 0));
    free(bytes);
}

static void paint(world *own, gw_rect rect) {
    const float flat = random_weight(own);
    const int style = below(own, 4);
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            own->plain.weights[y * own->plain.width + x] = style == 0   ? 0
                                                           : style == 1 ? flat
                                                                        : random_weight(own);
    write_rect(own, rect);
}

// They are on the scale of the world's weights, so that its limits and links suit them.
static void paint_steps(world *own, gw_rect rect) {
    const plain_map *plain = &own->plain;
    const size_t area = (size_t)rect.width * (size_t)rect.height;
    const float lightest = plain->real ? own->unit_weight : 1;
    const float span = plain->real ? own->span : (float)own->heaviest;
    const int forbidden_percent = (int[]){0, 0, 10, 45}[below(own, 4)];
    const int free_percent = one_in(own, 6) ? 20 : 0;
    float *costs = malloc(8 * area * sizeof *costs), *next = costs;
    for (int direction = 0; direction < 8; direction++) {
        const float length = direction % 2 && own->seed % 3 ? 1.6F : 1;
        for (int y = rect.y; y < rect.y + rect.height; y++)
            for (int x = rect.x; x < rect.x + rect.width; x++, next++) {
                *next = length * lightest * powf(span, (float)fraction(own));
                if (below(own, 100) < free_percent)
                    *next = GW_FREE;
                if (below(own, 100) < forbidden_percent)
                    *next = one_in(own, 2) ? INFINITY : 0;
                plain->step_costs[(direction * plain->height + y) * plain->width + x] = *next;
            }
    }
    expect_ok(gw_map_edit_steps(own->map, rect, costs));
    free(costs);
}

void give_step_costs(world *own) {
    plain_map *plain = &own->plain;
    own->rules.agent_size = 1;
    own->rules.flags = 0;
    for (size_t i = 0; i < own->rules.cost_count; i++)
        own->costs[i].weight = 0;
    plain->step_costs = malloc(sizeof(float[8]) * (size_t)plain->width * (size_t)plain->height);
    paint_steps(own, (gw_rect){0, 0, plain->width, plain->height});
}

static bool same_edge(gw_edge a, gw_edge b) {
    const gw_pair ends = {a.from, a.to}, turned = {a.to, a.from}, theirs = {b.from, b.to};
    return a.kind == b.kind &&
           (!memcmp(&ends, &theirs, sizeof ends) ||
            (a.kind == GW_EDGE_THIN_WALL && !memcmp(&turned, &theirs, sizeof ends)));
}

static void forget_edge(plain_map *plain, gw_edge edge) {
    for (size_t i = plain->edge_count; i-- > 0;)
        if (same_edge(plain->edges[i], edge))
            plain->edges[i] = plain->edges[--plain->edge_count];
}

// Barriers come in lines, as walls and ledges do, and may cross the map's sides.
static void add_edges(world *own, gw_edge_kind kind) {
    plain_map *plain = &own->plain;
    const int direction = (4 + 1 + below(own, 8)) % 9, along = below(own, 2);
    gw_edge edge = {random_cell(own), random_cell(own), kind, 0};
    const float scale = plain->real ? own->unit_weight : 1;
    edge.cost =
        scale * (own->seed % 3 ? (float)(1 + below(own, 30)) : (float)(0.2 + 20 * fraction(own)));
    for (int left = kind == GW_EDGE_LINK ? 1 : 1 + below(own, 12);
         left > 0 && plain->edge_count < MOST_EDGES; left--) {
        if (kind != GW_EDGE_LINK) {
            edge.from = (gw_point){(edge.from.x + along) % plain->width,
                                   (edge.from.y + !along) % plain->height};
            edge.to = (gw_point){(edge.from.x + direction % 3 - 1 + plain->width) % plain->width,
                                 (edge.from.y + direction / 3 - 1 + plain->height) % plain->height};
            if (edge.from.x == edge.to.x && edge.from.y == edge.to.y)
                return;
        }
        forget_edge(plain, edge);
        plain->edges[plain->edge_count++] = edge;
        expect_ok(gw_map_add_edges(own->map, &edge, 1));
    }
}

void edit_world(world *own) {
    plain_map *plain = &own->plain;
    for (int left = below(own, 3); left > 0; left--)
        paint(own, random_rect(own, one_in(own, 4) ? 40 : 4));
    for (int left = plain->step_costs ? below(own, 3) : 0; left > 0; left--)
        paint_steps(own, random_rect(own, one_in(own, 4) ? 40 : 4));
    for (int kind = 0; kind <= GW_EDGE_THIN_WALL; kind++)
        if ((own->edge_kinds >> kind & 1) && one_in(own, 2))
            add_edges(own, (gw_edge_kind)kind);
    for (int left = below(own, 4); left > 0 && plain->edge_count; left--) {
        const gw_edge edge = plain->edges[below(own, (int)plain->edge_count)];
        expect_ok(gw_map_remove_edges(own->map, &edge, 1));
        forget_edge(plain, edge);
    }
}

static void choose_rules(world *own) {
    static const float weights[] = {0,    INFINITY, 1,   7,        0.5F,  1.5F,
                                    1.3F, 2.25F,    300, 1.41421F, 0.037F};
    gw_query *rules = &own->rules;
    rules->moves = (gw_moves)(one_in(own, 3) ? 4 + below(own, 4) : below(own, 4));
    rules->agent_size = rules->moves <= GW_MOVES_FOUR && one_in(own, 3) ? 2 + below(own, 2) : 1;
    rules->wrap = (gw_wrap)(one_in(own, 3) ? 1 + below(own, 3) : 0);
    rules->flags = (one_in(own, 4) ? GW_MEAN_STEP : 0) | (one_in(own, 6) ? GW_EQUAL_DIAGONALS : 0);
    rules->costs = own->costs;
    rules->cost_count = !own->plain.real && one_in(own, 2) ? 1 + (size_t)below(own, 3) : 0;
    const int first = one_in(own, 5) ? 0 : 2;
    for (size_t i = 0; i < rules->cost_count; i++)
        own->costs[i] = (gw_cost){first + (int)i, weights[below(own, COUNT_OF(weights))]};
}

void turn_to_any_angle(world *own) {
    gw_query *rules = &own->rules;
    rules->moves = rules->moves < GW_MOVES_FOUR ? rules->moves : (gw_moves)(own->seed % 3);
    rules->flags = (rules->flags & GW_MEAN_STEP) | GW_ANY_ANGLE | GW_IGNORE_STEP_COSTS;
}

// Every other cell of every other row is a junction, which mostly loses its way east or south.
static void carve_maze(world *own) {
    plain_map *plain = &own->plain;
    for (int y = 0; y + 1 < plain->height; y += 2)
        for (int x = 0; x + 1 < plain->width; x += 2) {
            float *junction = plain->weights + (ptrdiff_t)y * plain->width + x;
            // NOLINTBEGIN(clang-analyzer-security.ArrayBound): it cannot bound a product.
            junction[plain->width + 1] = 0;
            if (!one_in(own, 10))
                junction[one_in(own, 2) ? 1 : plain->width] = 0;
            // NOLINTEND(clang-analyzer-security.ArrayBound)
        }
}

void open_world(world *own, gw_engine *engine, const char *strategy, int largest_side,
                uint64_t seed) {
    *own =
        (world){.seed = seed, .state = seed * 0x9E3779B97F4A7C15ULL, .rules = gw_default_query()};
    plain_map *plain = &own->plain;
    own->rules.strategy = strategy;
    own->has_extremes = seed % 13 == 5;
    plain->real = one_in(own, 4) || own->has_extremes;
    choose_rules(own);
    plain->width = 4 + below(own, largest_side - 3);
    plain->height = 4 + below(own, one_in(own, 2) ? largest_side - 3 : 20);
    // Where such a side wraps, two cells may touch in several ways.
    if (seed % 10 == 7)
        *(seed % 20 == 7 ? &plain->width : &plain->height) = 1 + below(own, 3);
    if (own->rules.moves > GW_MOVES_FOUR && own->rules.wrap) {
        plain->width += own->rules.moves >= GW_MOVES_HEX_ODD_COLUMNS ? plain->width % 2 : 0;
        plain->height += own->rules.moves < GW_MOVES_HEX_ODD_COLUMNS ? plain->height % 2 : 0;
    }
    own->unit_weight = (float[]){1, 0.003F, 70}[below(own, 3)];
    own->span = (float[]){2, 10, 300, 10000}[below(own, 4)];
    own->heaviest = (int[]){1, 4, 9, 255}[below(own, 4)];
    own->wall_percent =
        (int[]){0, 8, 25, 38}[below(own, 4)] / own->rules.agent_size / own->rules.agent_size;
    if (seed % 11 < 2) {
        const double radii[] = {0.3, 0.5, sqrt(0.5), 0.8, 1, 1.5, 1.6, 2.55};
        own->rules.radius = radii[seed / 11 % COUNT_OF(radii)];
        own->wall_percent /= (int)(1 + 3 * own->rules.radius * own->rules.radius);
    }
    own->edge_kinds = one_in(own, 4) ? 0 : (unsigned)below(own, 8);
    const bool maze = seed % 7 == 3;
    if (maze) { // These rules leave its corridors as they are.
        own->rules.moves = seed % 2 ? GW_MOVES_FOUR : GW_MOVES_NO_CORNERS;
        own->rules.agent_size = 1;
        own->rules.radius = fmin(own->rules.radius, 0.5);
        own->rules.wrap = GW_WRAP_NONE;
        own->wall_percent = 0;
        own->edge_kinds &= 1 << GW_EDGE_THIN_WALL;
    }

    const size_t cells = (size_t)plain->width * (size_t)plain->height;
    plain->weights = malloc(cells * sizeof(float));
    plain->edges = malloc(MOST_EDGES * sizeof(gw_edge));
    for (size_t i = 0; i < cells; i++)
        plain->weights[i] = random_weight(own);
    if (maze)
        carve_maze(own);
    if (plain->real) {
        expect_ok(
            gw_map_create_real(engine, plain->width, plain->height, plain->weights, &own->map));
    } else {
        expect_ok(gw_map_create(engine, plain->width, plain->height, NULL, &own->map));
        write_rect(own, (gw_rect){0, 0, plain->width, plain->height});
    }
    for (int kind = 0; kind <= GW_EDGE_THIN_WALL; kind++)
        for (int left = own->edge_kinds >> kind & 1 ? below(own, 4 + (int)sqrt((double)cells) / 2)
                                                    : 0;
             left > 0; left--)
            add_edges(own, (gw_edge_kind)kind);
}

void close_world(world *own) {
    gw_map_destroy(own->map);
    free(own->plain.weights);
    free(own->plain.edges);
    free(own->plain.step_costs);
}

// ---- Queries

gw_query random_query(world *own) {
    gw_query query = own->rules;
    query.start = random_cell(own);
    query.goal = random_cell(own);
    for (size_t i = 0; i < MOST_LISTED; i++) {
        own->occupied[i] = i == 0 && one_in(own, 2)   ? query.start
                           : i == 1 && one_in(own, 3) ? query.goal
                                                      : random_cell(own);
        own->goals[i] = i > 0 && one_in(own, 8) ? own->goals[i - 1] : random_cell(own);
        own->areas[i] = random_rect(own, i == 1 && one_in(own, 8) ? 18 : 3);
    }
    query.occupied = own->occupied;
    query.occupied_count = one_in(own, 4) ? 1 + (size_t)below(own, MOST_LISTED) : 0;
    query.goals = own->goals;
    query.areas = own->areas;
    if (one_in(own, 3))
        *(one_in(own, 2) ? &query.goal_count : &query.area_count) = 1 + (size_t)below(own, 4);
    query.within = one_in(own, 4) ? (double[]){1, 1.5, 2, 3, 4.2, 7, 12.5}[below(own, 7)] : 0;
    return query;
}

size_t goal_count(const gw_query *query) {
    return query->area_count ? query->area_count : query->goal_count ? query->goal_count : 1;
}

gw_rect goal_rect(const gw_query *query, size_t index) {
    const gw_point cell = query->goal_count ? query->goals[index] : query->goal;
    return query->area_count ? query->areas[index] : (gw_rect){cell.x, cell.y, 1, 1};
}

// ---- Checks

// Links and starting costs that are not whole are rounded to a small share of the lightest weight.
bool costs_agree(const world *own, double found, double right) {
    double slack =
        own->plain.real ? 1e-4 * (fabs(right) + own->unit_weight) : 2e-6 * fabs(right) + 3e-4;
    // Step costs are rounded as real weights are.
    slack += own->plain.step_costs && !own->plain.real ? 1e-4 * fabs(right) : 0;
    // A table with a weight of over three decimals is rounded as real weights are.
    for (size_t i = 0; i < own->rules.cost_count; i++)
        slack += own->costs[i].weight == 1.41421F ? 1e-4 * fabs(right) : 0;
    // On a narrow map, even the lightest weight may be heavy.
    if (own->plain.width < 4 || own->plain.height < 4)
        slack += 1e-4 * (own->plain.real ? own->unit_weight * own->span : 300);
    return found == right || (isfinite(right) && fabs(found - right) <= slack);
}

double *no_costs(const graph *own) {
    double *costs = malloc((size_t)own->cells * sizeof *costs);
    for (int i = 0; i < own->cells; i++)
        costs[i] = INFINITY;
    return costs;
}

static int sign(int value) {
    return (value > 0) - (value < 0);
}

double walk_cells(const world *own, const graph *arcs, const gw_path *path, bool smoothed) {
    expect(own, path->cell_count > 0 && arcs->weights[index_of(arcs, path->cells[0])] > 0);
    double cost = 0;
    for (size_t i = 1; i < path->cell_count; i++)
        cost += arc_cost(arcs, path->cells[i - 1], path->cells[i]);
    expect(own, isfinite(cost));
    const gw_point *cell = path->cells, *last = path->cells + path->cell_count - 1;
    expect(own, index_of(arcs, *cell) == index_of(arcs, path->waypoints[0]) &&
                    !(path->jumps && path->jumps[0]));
    for (size_t i = 1; i < path->waypoint_count; i++) {
        const gw_point from = path->waypoints[i - 1], to = path->waypoints[i];
        const bool jumps = path->jumps && path->jumps[i];
        expect(own, cell < last);
        expect(own, jumps || !smoothed || keeps_radius(arcs, from, to));
        do {
            cell++;
            expect(own,
                   jumps || (abs(cell->x - cell[-1].x) <= 1 && abs(cell->y - cell[-1].y) <= 1));
            expect(own, jumps || smoothed ||
                            (cell->x - cell[-1].x == sign(to.x - from.x) &&
                             cell->y - cell[-1].y == sign(to.y - from.y)));
        } while (!jumps && cell < last && index_of(arcs, *cell) != index_of(arcs, to));
        expect(own, index_of(arcs, *cell) == index_of(arcs, to));
    }
    expect(own, cell == last);
    return cost;
}
