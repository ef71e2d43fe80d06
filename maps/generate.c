// Generated maps, named KIND:SIZE[:SEED]. They use integers alone, so every machine makes the same
// map, and the top-left and bottom-right cells are always joined, under every move rule.
#include "generate.h"

#include "engine/core/memory.h"
#include "engine/core/status.h"
#include "text.h"

enum {
    HILL_SPACING = 32, // Between the random heights that terrain's weights are blended from.
    HILL_HEIGHTS = 16,
    HILL_HASH_SHIFT = 7777, // Keeps the heights unrelated to the walls.
    OPEN_RADIUS = 6,        // Cells nearer than this to an end, in steps of four, are never walls.
    ROOM_SIDE = 16
};

typedef struct parameters {
    int32_t side;
    uint32_t salt; // The seed, scrambled. 0 stays 0.
    bool hilly;
} parameters;

static uint32_t scramble(uint32_t value) {
    value = (value ^ value >> 15) * 0x2C1B3C6DU;
    value = (value ^ value >> 12) * 0x297A2D39U;
    return value ^ value >> 15;
}

static uint32_t noise(const parameters *plan, int32_t x, int32_t y) {
    return scramble((uint32_t)x * 0x9E3779B1U ^ (uint32_t)y * 0x85EBCA77U ^ plan->salt);
}

// ---- Depth-first walks
//
// Each cell is marked with the direction of its parent, which saves a stack as large as the map.

// Towards the bottom right first. Heading h is opposite to h ^ 2.
static const gw_point headings[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
enum { HEADINGS = 4, UNVISITED = 0, ROOT = 1, PARENT = 2 }; // A mark is PARENT + a heading.

static gw_point moved(gw_point cell, int heading, int32_t distance) {
    return (gw_point){cell.x + headings[heading].x * distance,
                      cell.y + headings[heading].y * distance};
}

static uint8_t parent_mark(int heading) {
    return (uint8_t)(PARENT + (heading ^ 2));
}

// ---- Scatter and terrain

static int32_t blend(int32_t from, int32_t to, int32_t position) {
    return from * (HILL_SPACING - position) + to * position;
}

static int32_t hill_height(const parameters *plan, int32_t column, int32_t row) {
    return (int32_t)(noise(plan, column + HILL_HASH_SHIFT, row) % HILL_HEIGHTS);
}

static uint8_t ground_weight(const parameters *plan, gw_point cell) {
    if (!plan->hilly)
        return 1;
    const int32_t column = cell.x / HILL_SPACING;
    const int32_t row = cell.y / HILL_SPACING;
    int32_t edges[2];
    for (int32_t down = 0; down < 2; down++)
        edges[down] = blend(hill_height(plan, column, row + down),
                            hill_height(plan, column + 1, row + down), cell.x % HILL_SPACING);
    const int32_t height = blend(edges[0], edges[1], cell.y % HILL_SPACING);
    return (uint8_t)(1 + height / (HILL_SPACING * HILL_SPACING));
}

// The heading of an open neighbour that is unvisited, or HEADINGS. Steps towards the diagonal come
// first, so that the far corner is reached after few cells.
static int unvisited_heading(const gwi_grid *grid, const uint8_t *marks, gw_point cell) {
    for (int i = 0; i < HEADINGS; i++) {
        const int heading = i ^ (cell.x > cell.y);
        const gw_point next = moved(cell, heading, 1);
        if (gwi_rect_holds(gwi_grid_rect(grid), next) &&
            grid->weights[gwi_grid_index(grid, next)] &&
            marks[gwi_grid_index(grid, next)] == UNVISITED)
            return heading;
    }
    return HEADINGS;
}

// Of the unvisited cells that `cell` can reach, the one nearest to the bottom-right corner.
static gw_point explore(const gwi_grid *grid, uint8_t *marks, gw_point cell) {
    gw_point best = cell;
    marks[gwi_grid_index(grid, cell)] = ROOT;
    while (marks[gwi_grid_cells(grid) - 1] == UNVISITED) {
        const int heading = unvisited_heading(grid, marks, cell);
        if (heading < HEADINGS) {
            cell = moved(cell, heading, 1);
            marks[gwi_grid_index(grid, cell)] = parent_mark(heading);
            best = cell.x + cell.y > best.x + best.y ? cell : best;
        } else if (marks[gwi_grid_index(grid, cell)] == ROOT) {
            break;
        } else {
            cell = moved(cell, marks[gwi_grid_index(grid, cell)] - PARENT, 1);
        }
    }
    return best;
}

// Joins the top-left corner to the bottom-right one. Each time the walk is shut in, the wall ahead
// of its furthest cell is opened.
static gw_status join_corners(gwi_grid *grid, const parameters *plan) {
    uint8_t *marks = gwi_alloc_zeroed(grid->allocator, gwi_grid_cells(grid), 1);
    if (!marks)
        return GW_OUT_OF_MEMORY;
    gw_point end = explore(grid, marks, (gw_point){0, 0});
    while (end.x + end.y < 2 * (plan->side - 1)) {
        const gw_point wall = moved(end, end.x > end.y, 1);
        grid->weights[gwi_grid_index(grid, wall)] = ground_weight(plan, wall);
        end = explore(grid, marks, wall);
    }
    gwi_free(marks);
    return GW_OK;
}

static gw_status strew_walls(gwi_grid *grid, const parameters *plan, uint32_t per_cent) {
    uint8_t *weight = grid->weights;
    for (int32_t y = 0; y < plan->side; y++)
        for (int32_t x = 0; x < plan->side; x++) {
            const bool cleared =
                x + y < OPEN_RADIUS || 2 * (plan->side - 1) - (x + y) < OPEN_RADIUS;
            const bool wall = !cleared && noise(plan, x, y) % 100 < per_cent;
            *weight++ = wall ? 0 : ground_weight(plan, (gw_point){x, y});
        }
    return join_corners(grid, plan);
}

static gw_status make_scatter(gwi_grid *grid, parameters plan) {
    return strew_walls(grid, &plan, 20);
}

static gw_status make_terrain(gwi_grid *grid, parameters plan) {
    plan.hilly = true;
    return strew_walls(grid, &plan, 10);
}

// ---- Open ground, mazes and rooms

static gw_status make_open(gwi_grid *grid, parameters plan) {
    (void)plan;
    memset(grid->weights, 1, gwi_grid_cells(grid));
    return GW_OK;
}

// A random heading to a junction that has not been dug, or HEADINGS.
static int undug_heading(const gwi_grid *grid, gw_point junction, uint32_t random) {
    int choices[HEADINGS];
    uint32_t count = 0;
    for (int heading = 0; heading < HEADINGS; heading++) {
        const gw_point next = moved(junction, heading, 2);
        if (gwi_rect_holds(gwi_grid_rect(grid), next) && !grid->weights[gwi_grid_index(grid, next)])
            choices[count++] = heading;
    }
    return count ? choices[random % count] : HEADINGS;
}

// Junctions have even coordinates. Until the walk leaves one for good, its weight is its mark.
static gw_status make_maze(gwi_grid *grid, parameters plan) {
    const size_t cells = gwi_grid_cells(grid);
    memset(grid->weights, 0, cells);
    gw_point junction = {0, 0};
    grid->weights[0] = ROOT;
    for (int32_t step = 0;; step++) {
        uint8_t *weight = &grid->weights[gwi_grid_index(grid, junction)];
        const int heading = undug_heading(grid, junction, noise(&plan, step, plan.side));
        if (heading < HEADINGS) {
            grid->weights[gwi_grid_index(grid, moved(junction, heading, 1))] = 1;
            junction = moved(junction, heading, 2);
            grid->weights[gwi_grid_index(grid, junction)] = parent_mark(heading);
        } else if (*weight == ROOT) {
            break;
        } else {
            junction = moved(junction, *weight - PARENT, 2);
            *weight = 1;
        }
    }
    if (plan.side % 2 == 0) // The last row and column hold no junction.
        grid->weights[cells - 1] = grid->weights[cells - 2] = 1;
    return GW_OK;
}

// Builds the wall that follows a room, with one door. `turned` swaps x and y.
static void build_wall(gwi_grid *grid, const parameters *plan, gw_point room, bool turned) {
    const int32_t across = room.x + ROOM_SIDE;
    if (across >= plan->side - 1)
        return;
    const int32_t span = GWI_MIN(ROOM_SIDE, plan->side - room.y);
    const int32_t door = (int32_t)(noise(plan, room.x + turned, room.y) % (uint32_t)span);
    for (int32_t along = 0; along <= ROOM_SIDE && room.y + along < plan->side; along++) {
        const int32_t y = room.y + along;
        const gw_point cell = turned ? (gw_point){y, across} : (gw_point){across, y};
        grid->weights[gwi_grid_index(grid, cell)] = along == door;
    }
}

static gw_status make_rooms(gwi_grid *grid, parameters plan) {
    GWI_TRY(make_open(grid, plan));
    for (int32_t y = 0; y < plan.side; y += ROOM_SIDE + 1)
        for (int32_t x = 0; x < plan.side; x += ROOM_SIDE + 1) {
            build_wall(grid, &plan, (gw_point){x, y}, false);
            build_wall(grid, &plan, (gw_point){x, y}, true);
        }
    return GW_OK;
}

// ---- Names

typedef struct generator {
    const char *name;
    gw_status (*make)(gwi_grid *grid, parameters plan);
} generator;

static const generator generators[] = {{"open", make_open},
                                       {"scatter", make_scatter},
                                       {"terrain", make_terrain},
                                       {"maze", make_maze},
                                       {"rooms", make_rooms}};

const char *gw_generator_name(size_t index) {
    return index < GWI_COUNT(generators) ? generators[index].name : NULL;
}

static gwi_text before_colon(const char *text) {
    return (gwi_text){text, strcspn(text, ":")};
}

static const generator *find_generator(const char *source) {
    for (size_t i = 0; i < GWI_COUNT(generators); i++)
        if (gwi_text_is(before_colon(source), generators[i].name))
            return &generators[i];
    return NULL;
}

bool gwi_names_generator(const char *source) {
    const char *colon = strchr(source, ':');
    const bool sized = colon && gwi_is_digit(colon[1]);
    return find_generator(source) || (sized && !strpbrk(source, "./\\"));
}

gw_status gwi_generate(gwi_grid *grid, const char *source) {
    const generator *kind = find_generator(source);
    if (!kind)
        return gwi_fail(GW_BAD_FILE, "no such file, nor such a kind of generated map: the kinds "
                                     "are open, scatter, terrain, maze and rooms");
    const char *size_colon = strchr(source, ':');
    double side = 0;
    if (!size_colon || !gwi_parse_whole(before_colon(size_colon + 1), &side) || side < 1)
        return gwi_fail(GW_BAD_ARGUMENT, "a generated map needs a size from 1 to %d, as in %s:512",
                        GW_MAX_SIDE, kind->name);
    const char *seed_colon = strchr(size_colon + 1, ':');
    double seed = 0;
    if (seed_colon &&
        (!gwi_parse_whole(gwi_text_of(seed_colon + 1), &seed) || seed < 0 || seed > UINT32_MAX))
        return gwi_fail(GW_BAD_ARGUMENT, "the seed must be a whole number from 0 to %u",
                        UINT32_MAX);
    GWI_TRY(gwi_grid_allocate(grid, side, side));
    const parameters plan = {.side = (int32_t)side, .salt = scramble((uint32_t)seed)};
    grid->goals[0] = (gw_point){plan.side - 1, plan.side - 1};
    grid->view.start_count = grid->view.goal_count = 1;
    return kind->make(grid, plan);
}
