#include "descriptions.h"

#include <string.h>

// The texts go into XML as they are, so they hold no ampersand and no angle bracket.
typedef struct entry {
    const char *member, *text;
} entry;

static const entry GRID[] = {
    {GD_SUMMARY, "Finds the cheapest paths on a grid, in place of [AStarGrid2D]."},
    {GD_DETAILS,
     "It has every member of [AStarGrid2D]. Set [member region], call [method update], mark the "
     "walls with [method set_point_solid], and ask [method get_id_path] or [method "
     "get_point_path]. It also reads tile maps, and has links, ranges, batches, flow fields, "
     "crowds and "
     "background jobs.\nChanges to points reach the search at the next query, so setting them one "
     "by one is cheap. Any number of threads may query a grid at once, while none changes it."},
    {"_compute_cost", "Define this to give the cost of a step between neighbours, which is then "
                      "multiplied by the weight scale of [param to_id]. [constant @GDScript.INF] "
                      "forbids the step. The answers are kept: see [method refresh_costs]."},
    {"_estimate_cost", "Define this to choose where partial paths end, in place of [member "
                       "default_estimate_heuristic]. It does not guide the search."},
    {"update", "Lays the points out again if [method is_dirty]. They are then all open, with a "
               "weight scale of 1."},
    {"clear", "Drops all points, and empties [member region]."},
    {"is_dirty", "Whether the grid's shape has changed, so that [method update] must be called."},
    {"is_in_bounds", "Whether these coordinates lie in [member region]."},
    {"is_in_boundsv", "Whether [param id] lies in [member region]."},
    {"set_point_solid", "Makes a point a wall, or opens it."},
    {"set_point_weight_scale", "Sets what the cost of entering a point is multiplied by: 0 or "
                               "more. 0 is free, and [constant @GDScript.INF] is a wall."},
    {"set_point_terrain", "Sets a point's kind of ground, from 0 to 255, which [member "
                          "GridwaveOptions.terrain_costs] weighs."},
    {"fill_solid_region", "Does [method set_point_solid] for each point of a rectangle."},
    {"fill_weight_scale_region",
     "Does [method set_point_weight_scale] for each point of a rectangle."},
    {"fill_terrain_region", "Does [method set_point_terrain] for each point of a rectangle."},
    {"is_point_solid", "Whether a point is a wall."},
    {"get_point_weight_scale", "A point's weight scale, which starts as 1."},
    {"get_point_terrain", "A point's kind of ground, which starts as 0."},
    {"get_point_position",
     "Where a point lies, by [member offset] and the shape and size of the cells."},
    {"get_point_data_in_region", "The [code]id[/code], [code]position[/code], [code]solid[/code] "
                                 "and [code]weight_scale[/code] of each point of a rectangle."},
    {"get_id_path",
     "The points of the cheapest path, with both ends. If there is none it is empty or, with "
     "[param allow_partial_path], ends at the point that has the lowest estimate."},
    {"get_point_path", "As [method get_id_path], but with the points' positions."},
    {"find_path", "The cheapest path, with its cost and its outcome. Null after an error."},
    {"find_path_to_any", "The path to the goal that is cheapest to reach."},
    {"find_paths", "A path for each pair of a start and a goal, found on all cores."},
    {"build_flow_field", "The way from every point to the nearest goal, for many units to share."},
    {"build_range", "The points that a unit can afford to reach, with the way to each."},
    {"update_field", "Brings a field or a range up to date with the grid, in time for what has "
                     "changed. It keeps its goals and its options."},
    {"update_field_async", "Starts [method update_field] on another thread. The field keeps its "
                           "old ways, and can be read, until the job's result is taken."},
    {"create_crowd",
     "A crowd with no units. The options are read now. Its units take one point each."},
    {"prepare", "Builds the indexes now, and not after many queries. Call it as a level loads."},
    {"is_reachable", "Whether any path leads from one point to the other. It needs no search."},
    {"has_line_of_sight", "Whether the straight line between two points meets no wall."},
    {"get_wall_distance",
     "The distance in cells from a point to the nearest wall's edge: 0.5 beside a wall, 0 in one, "
     "and [constant @GDScript.INF] if there is none."},
    {"get_wall_distances", "[method get_wall_distance] for each point of a rectangle, row by row, "
                           "or of the whole grid if that is empty."},
    {"get_device_name", "[code]cpu[/code], or the name of the GPU that the project setting "
                        "[code]gridwave/engine/use_gpu[/code] has started."},
    {"refresh_costs",
     "Has [method _compute_cost] asked again about the steps from and to a rectangle, or about all "
     "of them if that is empty. Call it when something else that the costs depend on has changed. "
     "Setting a point does this for that point, and so does finding a path whose steps no longer "
     "cost what they did."},
    {"set_step_cost", "Sets the cost of the step from a point to its neighbour, which is then "
                      "multiplied by the weight scale of [param to_id]. [constant @GDScript.INF] "
                      "forbids the step. [method _compute_cost] overrides it."},
    {"get_step_cost",
     "What [method set_step_cost] or [method load_ground] gave a step, or else its length."},
    {"load_ground", "Gives every step its cost on real ground, as [method set_step_cost] would. "
                    "Null takes all such costs away. A failure changes nothing."},
    {"add_link", "Adds a jump between any two points, such as stairs or a portal. Its [param cost] "
                 "is above 0."},
    {"remove_link", "Removes what [method add_link] added."},
    {"set_step_blocked",
     "Forbids the step from a point to its neighbour, but not the step back, as a ledge does."},
    {"set_thin_wall",
     "Puts a wall on the edge between two neighbours, which stops steps and sight."},
    {"load_tile_map_layer",
     "Sets [member region] and [member tile_set] from a [TileMapLayer], and reads every tile. "
     "Cells with no tile are solid. The three names are of custom data layers, and each may be "
     "left empty. A failure changes nothing."},
    {"reload_tile",
     "Reads one tile again, from the layer that [method load_tile_map_layer] was given."},
    {"region", "The ids of the grid's points. It is at most 16,384 on a side. A change needs "
               "[method update]."},
    {"size", "The size of [member region]."},
    {"offset", "What is added to each point's position. A change needs [method update]."},
    {"cell_size", "The size of a cell, for positions. A change needs [method update]."},
    {"cell_shape",
     "How the points are placed: see [enum CellShape]. A change needs [method update]."},
    {"jumping_enabled",
     "Whether [method get_id_path] and [method get_point_path] give only a path's ends and turns."},
    {"default_compute_heuristic", "How long a diagonal step is, unless a script defines [method "
                                  "_compute_cost]: see [enum Heuristic]."},
    {"default_estimate_heuristic", "How a partial path's end is chosen: see [enum Heuristic]. It "
                                   "does not guide the search, so paths are always the cheapest."},
    {"diagonal_mode", "Which diagonal steps are allowed: see [enum DiagonalMode]."},
    {"tile_set", "Gives the cells the shape, size and neighbours of these tiles, in place of "
                 "[member cell_shape] and [member cell_size]. A change needs [method update]."},
    {"wrap_mode", "Which opposite sides of the grid join."},
    {"reproducible", "Whether the choice among paths of equal cost depends on the grid and the "
                     "query alone. It starts on. Turning it off is quicker on grids that have no "
                     "weight scales and cut no corners."},
    {"solid_start_allowed",
     "Whether [method get_id_path] and [method get_point_path] may start on a solid point. It "
     "starts as the running Godot's [AStarGrid2D] has it: on in 4.5, and off from 4.6."},
    {"HEURISTIC_EUCLIDEAN", "The distance in a straight line."},
    {"HEURISTIC_MANHATTAN",
     "The distance across plus the distance down, so a diagonal step is 2 long."},
    {"HEURISTIC_OCTILE", "The distance by straight and diagonal steps, at their true lengths."},
    {"HEURISTIC_CHEBYSHEV",
     "The greater of the distances across and down, so a diagonal step is 1 long."},
    {"HEURISTIC_MAX", "The number of heuristics."},
    {"DIAGONAL_MODE_ALWAYS", "A diagonal step may pass between two walls."},
    {"DIAGONAL_MODE_NEVER", "There are no diagonal steps."},
    {"DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE",
     "A diagonal step needs one of the points beside it open."},
    {"DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES",
     "A diagonal step needs both of the points beside it open."},
    {"DIAGONAL_MODE_MAX", "The number of diagonal modes."},
    {"CELL_SHAPE_SQUARE", "Rectangles."},
    {"CELL_SHAPE_ISOMETRIC_RIGHT", "Diamonds, with x running up and right, and y down and right."},
    {"CELL_SHAPE_ISOMETRIC_DOWN", "Diamonds, with x running down and right, and y down and left."},
    {"CELL_SHAPE_MAX", "The number of cell shapes."},
    {"WRAP_MODE_NONE", "No sides join."},
    {"WRAP_MODE_X", "The left and right sides join."},
    {"WRAP_MODE_Y", "The top and the bottom join."},
    {"WRAP_MODE_XY", "Both pairs of sides join."},
    {0},
};

static const entry OPTIONS[] = {
    {GD_SUMMARY, "How one kind of unit moves, and what its queries should do."},
    {GD_DETAILS, "The queries of [GridwaveGrid2D] take one as their last argument. With [member "
                 "terrain_costs], [member agent_size], [member smooth], [member any_angle] or "
                 "[member mean_step], a "
                 "step costs its length times a weight scale: [method "
                 "GridwaveGrid2D._compute_cost], [method GridwaveGrid2D.set_step_cost] and "
                 "Manhattan's diagonal of 2 do not apply."},
    {"agent_size",
     "The side of a square unit, which is named by its top-left point. Not on hexes."},
    {"radius", "The radius of a round unit, in cells. Its points, steps, smoothed lines and sight "
               "keep that far from every wall."},
    {"terrain_costs", "A factor for each terrain, such as [code]{2: 1.5, 7: INF}[/code]. The grid "
                      "may have at most 255 pairs of terrain and weight scale."},
    {"occupied_ids", "Points that are solid for this query alone. The start is exempt."},
    {"max_cost", "The most that a path may cost."},
    {"within", "Any point within this many cells of the goal will do."},
    {"allow_partial_path",
     "If the goal cannot be reached, end as near to it as possible, in a straight line."},
    {"smooth", "Straighten the grid's path into lines of sight. Not on hexes."},
    {"any_angle", "Travel in any direction: ranges are round, headings point straight at the goal, "
                  "and paths are smoothed. It needs diagonal steps, and not hexes."},
    {"reproducible",
     "Give the same path on every machine, even if [member GridwaveGrid2D.reproducible] is off."},
    {"move_solid_start", "From a solid start, begin at the nearest open point."},
    {"walk_out", "From a solid start, begin at the open point that is the fewest steps away."},
    {"mean_step", "A step pays the mean of its two points' weight scales."},
    {"priority", "Which jobs go first."},
    {"crowd_max_paths", "The most paths that a crowd finds in one step. 0 sets no limit."},
    {"crowd_max_fields",
     "The most fields that a crowd builds or updates in one step. 0 sets no limit."},
    {"crowd_max_shared_goals",
     "The most goals of a crowd that have a field at once. 0 chooses by the grid's size."},
    {"crowd_ignore_congestion", "Every path of a crowd is a cheapest one. Otherwise, while many "
                                "units are held up, paths go round them."},
    {"PRIORITY_LOW", "The job makes way for all others."},
    {"PRIORITY_NORMAL", "The default."},
    {"PRIORITY_HIGH", "Other jobs make way for it."},
    {0},
};

static const entry PATH[] = {
    {GD_SUMMARY, "One path, with its outcome and its cost."},
    {GD_DETAILS,
     "[method GridwaveGrid2D.find_path] gives one. It does not change when its grid does."},
    {"get_id_path",
     "The points to walk, with both ends. Of a smoothed path these are its waypoints."},
    {"get_point_path", "The positions of [method get_id_path]."},
    {"get_waypoint_ids", "Only the ends and the turns."},
    {"get_waypoints", "The positions of [method get_waypoint_ids]."},
    {"get_waypoint_jumps", "For each waypoint, 1 if a link or a wrap leads to it, and else 0."},
    {"outcome", "Whether a path was found, or why not."},
    {"cost", "The cost of the path, or [constant @GDScript.INF] if there is none."},
    {"goal_index", "Which of several goals was reached, or -1 if there is no path."},
    {"OUTCOME_FOUND", "The path reaches its goal."},
    {"OUTCOME_PARTIAL", "The path ends as near to its goal as it can."},
    {"OUTCOME_NO_PATH", "The goal cannot be reached, or costs too much."},
    {"OUTCOME_START_SOLID", "The unit does not fit at its start."},
    {"OUTCOME_GOAL_SOLID", "The unit does not fit at its goal."},
    {"OUTCOME_OUT_OF_BOUNDS", "In a batch, an end lies outside the grid."},
    {0},
};

static const entry BATCH[] = {
    {GD_SUMMARY, "The answers to many queries."},
    {GD_DETAILS, "[method GridwaveGrid2D.find_paths] gives one, in the order of its queries."},
    {"size", "The number of queries."},
    {"get_outcome", "Whether one query's path was found, or why not."},
    {"get_cost", "One query's cost, or [constant @GDScript.INF] if it has no path."},
    {"get_costs", "Every query's cost."},
    {"get_path", "One query's path."},
    {0},
};

static const entry FIELD[] = {
    {GD_SUMMARY, "A cost and a direction for each point of a grid."},
    {GD_DETAILS, "[method GridwaveGrid2D.build_flow_field] gives one that leads to its goals, and "
                 "[method GridwaveGrid2D.build_range] one that points back to its start. It does "
                 "not change with its grid, until [method GridwaveGrid2D.update_field] is called."},
    {"has_point", "Whether a point has a way."},
    {"get_cost", "The cost of a point's way, or [constant @GDScript.INF] if it has none."},
    {"get_next_id",
     "The point to step to, or [param id] itself where the way ends or there is none."},
    {"get_direction", "The unit vector towards [method get_next_id], or zero."},
    {"get_path",
     "The whole way from a point to its goal or, in a range, from the start to the point."},
    {"get_heading",
     "The unit vector down the field at any position, for a unit that moves freely. One that "
     "follows it by at most half a cell at a time meets no wall, and arrives. It is zero where the "
     "way ends, goes on by a link, or does not exist."},
    {"get_headings", "[method get_heading] for many positions at once."},
    {"get_ids", "The points that have a way."},
    {"get_costs", "[method get_cost] for each point of the grid's region, row by row."},
    {"get_directions", "[method get_direction] for each point of the grid's region, row by row."},
    {0},
};

static const entry GROUND[] = {
    {GD_SUMMARY, "Heights, and the true size of cells."},
    {GD_DETAILS,
     "[method GridwaveGrid2D.load_ground] takes one. Without [member heights] a step costs its "
     "length. With them it costs the seconds that it takes on foot, by Tobler's hiking function."},
    {"cell_size",
     "The width and height of a cell: in metres, or in any unit if there are no heights."},
    {"heights", "Empty, or the height in metres of each point of the grid, row by row. No step "
                "leads from or to [constant @GDScript.NAN]."},
    {"max_slope", "The most that a step may rise or fall, over its length."},
    {"in_degrees", "Whether [member cell_size] is in degrees of longitude and latitude. Cells then "
                   "narrow towards the poles, and lengths are in metres."},
    {"north", "With [member in_degrees], the latitude of the grid's top edge."},
    {0},
};

static const entry CROWD[] = {
    {GD_SUMMARY, "Units that walk to their goals, and never share a point."},
    {GD_DETAILS,
     "[method GridwaveGrid2D.create_crowd] gives one. Units push, make way, take turns at doors "
     "and gather round a shared goal. Each is known by its number, which indexes the arrays here. "
     "The crowd keeps its grid, and follows the changes to it. The same calls give the same moves "
     "on every machine. It takes one thread at a time."},
    {"step", "Moves each unit by one step or link, or not at all."},
    {"add_unit", "Puts a unit on an open, free point. It returns the lowest number that was free, "
                 "or -1 after an error."},
    {"add_units",
     "Adds many units, or none after an error, and returns their numbers. [param goal_ids] has a "
     "goal for each, or one for all. If it is empty, they stay where they are."},
    {"remove_unit", "Removes a unit, whose number is then free."},
    {"remove_units", "Removes many units."},
    {"send_unit", "Gives a unit a new goal."},
    {"send_units",
     "Gives many units new goals. [param goal_ids] has a goal for each, or one for all."},
    {"hold_unit", "Keeps a unit where it is for that many steps, in place of any earlier hold. "
                  "Nobody can push it. 0 releases it."},
    {"hold_units", "Does [method hold_unit] for many units."},
    {"get_id",
     "The point that a unit stands on, or [constant Vector2i.MIN] if there is no such unit."},
    {"get_goal_id", "A unit's goal, or [constant Vector2i.MIN] if there is no such unit."},
    {"get_position",
     "The position of a unit's point, or [constant Vector2.INF] if there is no such unit."},
    {"get_state", "What a unit is doing."},
    {"get_ids", "[method get_id] for each number."},
    {"get_goal_ids", "[method get_goal_id] for each number."},
    {"get_positions", "[method get_position] for each number."},
    {"get_states", "[method get_state] for each number."},
    {"get_unit_at", "The unit that stands on a point, or -1."},
    {"size", "How many numbers have been used, which is the size of the arrays. It never falls."},
    {"get_step_count", "How many steps have been taken."},
    {"get_moved_count", "How many units moved in the last step."},
    {"get_under_way_count",
     "How many units are moving, waiting or planning. At 0, all are at rest."},
    {"get_paths_found", "How many paths the last step found."},
    {"get_fields_built", "How many fields the last step built or updated."},
    {"get_shared_goal_count", "How many goals have a field."},
    {"HOLD_FOREVER", "For [method hold_unit]: until the unit is released."},
    {"STATE_MOVING", "It has a way to its goal, and has just moved."},
    {"STATE_WAITING", "It has a way, but has not just moved."},
    {"STATE_ARRIVED", "It stands on its goal."},
    {"STATE_GATHERED", "It rests against others that have its goal, as near to it as it can."},
    {"STATE_HELD", "It is held still."},
    {"STATE_PLANNING", "It has no way yet: it has new orders, or planning is bounded."},
    {"STATE_CUT_OFF", "No way leads to its goal. It tries again after each change to the grid."},
    {"STATE_WALLED_IN", "Its own point has become solid."},
    {"STATE_REMOVED", "No unit has this number."},
    {0},
};

static const entry JOB[] = {
    {GD_SUMMARY, "A query that runs in the background."},
    {GD_DETAILS, "The methods of [GridwaveGrid2D] that end in [code]_async[/code] give one. Await "
                 "its [signal completed]. It goes on if its grid is freed."},
    {"is_done", "Whether the job has ended."},
    {"get_progress",
     "How far a preparation has come, from 0 to 1. For other jobs, 0 until they end."},
    {"cancel", "Asks the job to end with no result."},
    {"wait_to_finish", "Waits for the result. Use this on other threads than the main one."},
    {"completed", "Comes once, on the main thread, at the end of a frame. The result is null if "
                  "the job failed, was cancelled or was a preparation."},
    {0},
};

static const struct {
    const char *name;
    const entry *entries;
} CLASSES[] = {
    {"GridwaveGrid2D", GRID},   {"GridwaveOptions", OPTIONS}, {"GridwavePath", PATH},
    {"GridwaveBatch", BATCH},   {"GridwaveField", FIELD},     {"GridwaveJob", JOB},
    {"GridwaveGround", GROUND}, {"GridwaveCrowd", CROWD},
};

const char *gd_description(const char *class, const char *member) {
    for (size_t i = 0; i < sizeof CLASSES / sizeof *CLASSES; i++)
        for (const entry *own = CLASSES[i].entries; own->member; own++)
            if (strcmp(CLASSES[i].name, class) == 0 && strcmp(own->member, member) == 0)
                return own->text;
    return NULL;
}
