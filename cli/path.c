// gridwave path: one search.
#include "commands.h"
#include "common/ends.h"
#include "pictures.h"
#include "report.h"

static void print_cell(const invocation *asked, const char *before, gw_point cell) {
    printf("%s%s", before, write_point(&asked->frame, cell, ',').text);
}

static void print_goal(const invocation *asked, size_t index) {
    const gw_query *query = &asked->chosen.query;
    const gw_rect area = goal_area(query, index);
    if (query->within > 0)
        printf("within %.10g of ",
               query->within * (asked->chosen.in_metres ? asked->frame.world.resolution : 1));
    if (area.width > 1 || area.height > 1)
        printf("the %d by %d cells at ", area.width, area.height);
    print_cell(asked, "", (gw_point){area.x, area.y});
}

// Step costs have a unit of their own, where others are in cells.
static bool has_cost_in_metres(const invocation *asked) {
    return asked->chosen.in_metres && !uses_step_costs(asked);
}

static void describe_path(const invocation *asked, const gw_path *path) {
    const gw_query *query = &asked->chosen.query;
    const bool smooth = query->flags & GW_SMOOTH;
    const size_t count = smooth ? path->waypoint_count : path->cell_count - 1;
    size_t jumps = 0;
    for (size_t i = 0; path->jumps && i < path->waypoint_count; i++)
        jumps += path->jumps[i];
    printf("cost %.6f", path->cost);
    if (has_cost_in_metres(asked))
        printf(" (%.6f in metres)", path->cost * asked->frame.world.resolution);
    printf(", %zu %s%s", count, smooth ? "waypoint" : "step", plural(count));
    if (jumps)
        printf(" with %zu jump%s", jumps, plural(jumps));
    print_cell(asked, " from ", path->cells[0]);
    if (!same_cell(path->cells[0], query->start)) {
        print_cell(asked, query->flags & GW_WALK_OUT ? " (walked out from " : " (moved from ",
                   query->start);
        putchar(')');
    }
    print_cell(asked, " to ", path->cells[path->cell_count - 1]);
    if (path->outcome == GW_PARTIAL || query->within > 0) {
        fputs(path->outcome == GW_PARTIAL ? ", as near as it gets to " : ", ", stdout);
        print_goal(asked, path->goal_index);
    }
    if (count_goals(query) > 1)
        printf(" (goal %zu of %zu)", path->goal_index + 1, count_goals(query));
}

static void describe_blocked_cell(const invocation *asked, const char *end, gw_point cell) {
    const gw_query *query = &asked->chosen.query;
    const point_text point = write_point(&asked->frame, cell, ',');
    bool occupied = false;
    for (size_t i = 0; i < query->occupied_count; i++)
        occupied |= same_cell(query->occupied[i], cell) && !same_cell(cell, query->start);
    if (query->radius > 0)
        printf("a unit of radius %g does not fit at the %s, %s",
               query->radius * (asked->frame.in_metres ? asked->grid->frame.resolution : 1), end,
               point.text);
    else if (query->agent_size > 1)
        printf("a unit of size %d does not fit at the %s, %s", query->agent_size, end, point.text);
    else
        printf("the %s, %s, is %s", end, point.text, occupied ? "occupied" : "a wall");
}

static void describe_no_path(const invocation *asked) {
    const gw_query *query = &asked->chosen.query;
    print_cell(asked, "nothing leads from ", query->start);
    fputs(" to ", stdout);
    if (count_goals(query) > 1)
        printf("any of the %zu goals", count_goals(query));
    else
        print_goal(asked, 0);
    if (query->flags & GW_LIMIT_COST)
        printf(" within a cost of %.10g", query->max_cost);
}

static void describe_outcome(const invocation *asked, const gw_path *path) {
    const gw_query *query = &asked->chosen.query;
    printf("%s: ", gw_outcome_name(path->outcome));
    if (path->cell_count) {
        describe_path(asked, path);
    } else if (path->outcome == GW_NO_PATH) {
        describe_no_path(asked);
    } else if (path->outcome == GW_START_BLOCKED) {
        describe_blocked_cell(asked, "start", query->start);
    } else if (count_goals(query) > 1) {
        printf("all %zu goals are blocked", count_goals(query));
    } else if (query->area_count || query->within > 0) {
        fputs("the unit can stand nowhere ", stdout);
        fputs(query->within > 0 ? "" : "in ", stdout);
        print_goal(asked, 0);
    } else {
        describe_blocked_cell(asked, "goal", query->goal);
    }
    putchar('\n');
}

static int print_path_json(const invocation *asked, const gw_path *path) {
    json_t *goal = path->cell_count ? json_integer((json_int_t)path->goal_index) : json_null();
    json_t *metres =
        has_cost_in_metres(asked) ? cost_to_json(path->cost * asked->frame.world.resolution) : NULL;
    json_t *object =
        json_pack("{s:s, s:o, s:o*, s:o}", "outcome", gw_outcome_name(path->outcome), "cost",
                  cost_to_json(path->cost), "cost_metres", metres, "goal_index", goal);
    TRY(print_members(add_report(object, path->report)));
    fputs(", \"jumps\": [", stdout);
    print_jumps(asked, path, ',');
    fputs("], \"path\": [", stdout);
    print_points(asked, path, true);
    puts("]}");
    return EXIT_OK;
}

static bool is_wall(const gw_grid *grid, gw_point cell) {
    return !grid->weights[(size_t)cell.y * (size_t)grid->width + (size_t)cell.x];
}

// A map with no outer wall does not show that it is inside out, but its ends do.
static void hint_at_inversion(const invocation *asked, const gw_path *path) {
    const gw_load_options *load = &asked->chosen.load;
    const gw_query *query = &asked->chosen.query;
    const gw_grid *grid = asked->grid;
    if (path->outcome == GW_START_BLOCKED && is_wall(grid, query->start) &&
        is_wall(grid, query->goal) && !same_cell(query->start, query->goal) &&
        !(load->flags & GW_LOAD_INVERT) && !load->symbol_count && load->mode != GW_IMAGE_LEGEND &&
        !grid->image_file && !grid->warning_count)
        say("hint: both ends are walls: if the floor is dark in this image, or 0 in this grid, "
            "give --invert");
}

static int present_path(const invocation *asked, const gw_path *path) {
    say_fallback(path->report);
    hint_at_inversion(asked, path);
    if (asked->output)
        TRY(save_path_picture(asked, path));
    if (asked->json) {
        TRY(print_path_json(asked, path));
    } else {
        describe_outcome(asked, path);
        print_report(stdout, asked, path->report);
    }
    return path->cell_count ? EXIT_OK : EXIT_NEGATIVE;
}

static int run_path(invocation *asked) {
    gw_query *query = &asked->chosen.query;
    TRY(check_output(asked, (const char *[]){".png", NULL}));
    TRY(load_grid(asked));
    problem why;
    if (!choose_ends(&asked->chosen, asked->grid, query, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    TRY(open_map(asked, ONE_SEARCH));
    gw_path *path = NULL;
    TRY(check_status(gw_find_path(asked->map, query, &path)));
    const int code = present_path(asked, path);
    gw_path_free(path);
    return code;
}

const command path_command = {
    .name = "path",
    .summary = "find the cheapest path between two cells, and draw it",
    .usage = "MAP [--from X,Y] [--to X,Y[,W,H]]... [-o PICTURE.png] [OPTION]...",
    .about = "Finds the cheapest path from the start to the goal.",
    .notes = MAP_NOTES
    "\n\nAn end that is not given is the image's green dot (start) or red dot (goal), or\n"
    "a generated map's corner. With no ends and no dots, the two openings in a maze's\n"
    "border are used.",
    .operands = {"a map"},
    .options = (const option_spec[]){{"output", 'o', "FILE", "draw the path in a .png"},
                                     PREPARE_OPTION,
                                     {0}},
    .shared = {start_options, goal_options, limit_options, path_options},
    .run = run_path};
