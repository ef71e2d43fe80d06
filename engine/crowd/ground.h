// A crowd's own copy of its map: the moves and costs of each cell, beside who stands there.
//
// A step is known by its heading. On squares that is its direction. Hexes are sheared so that they
// lie in straight rows and columns, and then have six of the same eight headings. So on any map two
// steps lead to the same cell in either order, which lets a route be shifted sideways.
#ifndef GWI_CROWD_GROUND_H
#define GWI_CROWD_GROUND_H

#include "engine/core/base.h"
#include "engine/core/geometry.h"
#include "engine/rules/moves.h"

#include <math.h>

// The flags of a query that a crowd heeds.
enum { GWI_CROWD_RULE_FLAGS = GW_MEAN_STEP | GW_EQUAL_DIAGONALS | GW_IGNORE_STEP_COSTS };

// A move holds the number of the cell that it leads to, and above that a heading or one of these.
typedef uint32_t gwi_move;
enum { GWI_BY_LINK = GWI_DIRECTIONS, GWI_STAYING };
enum { GWI_CELL_BITS = 28 };

static inline gwi_move gwi_make_move(uint32_t to, int heading) {
    return to | (uint32_t)heading << GWI_CELL_BITS;
}

static inline uint32_t gwi_end_of(gwi_move move) {
    return move & ((1U << GWI_CELL_BITS) - 1);
}

static inline int gwi_heading_of(gwi_move move) {
    return (int)(move >> GWI_CELL_BITS);
}

static inline bool gwi_is_a_move(gwi_move move) {
    return gwi_heading_of(move) != GWI_STAYING;
}

// A cell's marks. The first five are its place, which decides where its steps lead.
enum {
    GWI_SHIFTED_HEX = 1 << 0,
    GWI_AT_LEFT = 1 << 1,
    GWI_AT_RIGHT = 1 << 2,
    GWI_AT_TOP = 1 << 3,
    GWI_AT_BOTTOM = 1 << 4,
    GWI_PLACES = 1 << 5,
    GWI_IS_OPEN = 1 << 5,
    GWI_HAS_LINKS = 1 << 6
};

typedef struct gwi_spot {
    uint32_t unit; // The slot of the one that stands here or has claimed the cell, or GW_NO_UNIT.
    uint8_t steps; // A bit for each legal heading.
    uint8_t marks;
    uint8_t claim; // 0, or 1 more than the heading of the move that has ended here in this step.
    uint8_t bound; // How many units have this cell as their goal: see plans.c.
} gwi_spot;

typedef struct gwi_ground_link {
    uint32_t from, to;
    float cost;
} gwi_ground_link;

typedef struct gwi_ground {
    gw_map *map;
    gwi_allocator *allocator;
    gw_query rules;   // With its own copies of the cost table and the strategy's name.
    uint64_t version; // Of the map that it shows, or 0 until it has read that map.
    int32_t width, height;
    gwi_spot *spots;
    float *weights;         // Null while every open cell has weighed 1.
    float *step_costs;      // Null, or eight for each cell, by heading.
    gwi_ground_link *links; // In the order of `from`.
    size_t link_count;

    bool diagonals_cross;
    float lengths[GWI_DIRECTIONS];
    uint8_t headings[2][GWI_DIRECTIONS]; // Of each direction, by GWI_SHIFTED_HEX.
    int32_t offsets[GWI_PLACES][GWI_DIRECTIONS];

    // What edits have changed.
    gwi_rects edited;
    bool remade;     // The edges may have changed, or the kind of costs has.
    gwi_rects worse; // Cells that have lost a move, or cost more.
    bool better;     // Some cell has gained a move, or costs less.
} gwi_ground;

// Close the ground even after a failure.
gw_status gwi_ground_open(gwi_ground *ground, gw_map *map, const gw_query *rules);
void gwi_ground_close(gwi_ground *ground);

// The next catching up reads all of the new map.
void gwi_ground_set_map(gwi_ground *ground, gw_map *map);

// Reads what has been edited since the last call. After a failure it can be tried again.
gw_status gwi_ground_catch_up(gwi_ground *ground);

// Says that the edits so far have been acted on.
void gwi_ground_clear_edits(gwi_ground *ground);

// All the map's edges. The caller frees them.
gw_status gwi_read_edges(const gwi_ground *ground, gw_edge **edges, size_t *count);

static inline size_t gwi_area_of(const gwi_ground *ground) {
    return (size_t)ground->width * (size_t)ground->height;
}

static inline bool gwi_ground_holds(const gwi_ground *ground, gw_point point) {
    return (uint32_t)point.x < (uint32_t)ground->width &&
           (uint32_t)point.y < (uint32_t)ground->height;
}

static inline uint32_t gwi_cell_number(const gwi_ground *ground, gw_point point) {
    return (uint32_t)(point.y * ground->width + point.x);
}

static inline gw_point gwi_cell_point(const gwi_ground *ground, uint32_t cell) {
    const uint32_t width = (uint32_t)ground->width;
    return (gw_point){(int32_t)(cell % width), (int32_t)(cell / width)};
}

static inline bool gwi_is_open(const gwi_ground *ground, uint32_t cell) {
    return ground->spots[cell].marks & GWI_IS_OPEN;
}

// False for a heading that is not a step's.
static inline bool gwi_has_step(const gwi_ground *ground, uint32_t cell, int heading) {
    return ground->spots[cell].steps >> heading & 1;
}

// The cell that lies that way, whether or not a unit may step there. It must be on the map.
static inline uint32_t gwi_beside(const gwi_ground *ground, uint32_t cell, int heading) {
    return cell + (uint32_t)ground->offsets[ground->spots[cell].marks % GWI_PLACES][heading];
}

static inline gwi_move gwi_step_from(const gwi_ground *ground, uint32_t cell, int heading) {
    return gwi_make_move(gwi_beside(ground, cell, heading), heading);
}

static inline float gwi_cost_of_step(const gwi_ground *ground, uint32_t from, int heading) {
    GWI_ASSERT(heading >= 0 && heading < GWI_DIRECTIONS);
    if (ground->step_costs)
        return ground->step_costs[(size_t)from * GWI_DIRECTIONS + (size_t)heading];
    if (!ground->weights)
        return ground->lengths[heading];
    const float entered = ground->weights[gwi_beside(ground, from, heading)];
    const bool mean = ground->rules.flags & GW_MEAN_STEP;
    return ground->lengths[heading] * (mean ? (ground->weights[from] + entered) / 2 : entered);
}

// The same for every heading, whether or not its step is legal.
static inline void gwi_costs_of_steps(const gwi_ground *ground, uint32_t from,
                                      float *restrict costs) {
    if (!ground->weights && !ground->step_costs) {
        memcpy(costs, ground->lengths, sizeof ground->lengths);
        return;
    }
    for (int heading = 0; heading < GWI_DIRECTIONS; heading++)
        costs[heading] = gwi_cost_of_step(ground, from, heading);
}

// The links that start at a cell, and how many there are. Either end may be a wall.
size_t gwi_links_from(const gwi_ground *ground, uint32_t cell, const gwi_ground_link **first);

// Infinite if there is no such link, or it cannot be taken.
float gwi_cost_of_link(const gwi_ground *ground, uint32_t from, uint32_t to);

static inline bool gwi_is_legal(const gwi_ground *ground, uint32_t from, gwi_move move) {
    return gwi_heading_of(move) == GWI_BY_LINK
               ? gwi_cost_of_link(ground, from, gwi_end_of(move)) < INFINITY
               : gwi_has_step(ground, from, gwi_heading_of(move));
}

// The cheapest move from one cell to another. If there is none, it is a link that is not legal.
gwi_move gwi_move_between(const gwi_ground *ground, uint32_t from, uint32_t to);

#endif
