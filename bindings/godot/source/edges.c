#include "edges.h"

#include "grid.h"

// The first two arguments are the ends.
static void change(gd_grid *self, const gd_value *arguments, gw_edge edge, bool add,
                   bool both_ways) {
    if (!gd_grid_is_idle(self) || !gd_grid_cell(self, arguments[0].id, &edge.from) ||
        !gd_grid_cell(self, arguments[1].id, &edge.to))
        return;
    // Edges do not depend on weights, so a script that sets both by turns is spared many edits.
    gw_map *map = self->points->map ? self->points->map : gd_current_map(self->points);
    const gw_edge edges[] = {edge, {edge.to, edge.from, edge.kind, edge.cost}};
    if (map)
        gd_worked((add ? gw_map_add_edges : gw_map_remove_edges)(map, edges, both_ways ? 2 : 1));
}

static void add_link(void *self, const gd_value *arguments, gd_value *result) {
    const gw_edge link = {.kind = GW_EDGE_LINK, .cost = (float)arguments[2].number};
    change(self, arguments, link, true, arguments[3].flag);
}

static void remove_link(void *self, const gd_value *arguments, gd_value *result) {
    change(self, arguments, (gw_edge){.kind = GW_EDGE_LINK, .cost = 1}, false, arguments[2].flag);
}

static void set_step_blocked(void *self, const gd_value *arguments, gd_value *result) {
    change(self, arguments, (gw_edge){.kind = GW_EDGE_BLOCKED_STEP}, arguments[2].flag, false);
}

static void set_thin_wall(void *self, const gd_value *arguments, gd_value *result) {
    change(self, arguments, (gw_edge){.kind = GW_EDGE_THIN_WALL}, arguments[2].flag, false);
}

#define FROM                                                                                       \
    {                                                                                              \
        "from_id", {                                                                               \
            GD_ID                                                                                  \
        }                                                                                          \
    }
#define TO                                                                                         \
    {                                                                                              \
        "to_id", {                                                                                 \
            GD_ID                                                                                  \
        }                                                                                          \
    }
#define BOTH_WAYS {"bidirectional", {GD_BOOL}, GD_TRUE}

const gd_method gd_edge_methods[] = {
    {GD_METHOD(add_link), .parameters = {FROM, TO, {"cost", {GD_FLOAT}}, BOTH_WAYS}},
    {GD_METHOD(remove_link), .parameters = {FROM, TO, BOTH_WAYS}},
    {GD_METHOD(set_step_blocked), .parameters = {FROM, TO, {"blocked", {GD_BOOL}, GD_TRUE}}},
    {GD_METHOD(set_thin_wall), .parameters = {FROM, TO, {"enabled", {GD_BOOL}, GD_TRUE}}},
    {0},
};
