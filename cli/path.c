// gridwave path: one search.
#include "path.h"

#include "common/ends.h"
#include "pictures.h"
#include "report.h"

static gw_point goal_at(const gw_query *query, size_t index) {
    return query->goal_count ? query->goals[index] : query->goal;
}

static void describe_path(const gw_query *query, const gw_path *path) {
    const gw_point first = path->cells[0];
    const gw_point last = path->cells[path->cell_count - 1];
    const gw_point goal = goal_at(query, path->goal_index);
    const bool smooth = query->flags & GW_SMOOTH;
    const size_t count = smooth ? path->waypoint_count : path->cell_count - 1;
    printf("cost %.6f, %zu %s%s from %d,%d", path->cost, count, smooth ? "waypoint" : "step",
           plural(count), first.x, first.y);
    if (first.x != query->start.x || first.y != query->start.y)
        printf(" (moved from %d,%d)", query->start.x, query->start.y);
    printf(" to %d,%d", last.x, last.y);
    if (path->outcome == GW_PARTIAL)
        printf(", as near as it gets to %d,%d", goal.x, goal.y);
    if (query->goal_count)
        printf(" (goal %zu of %zu)", path->goal_index + 1, query->goal_count);
}

static void describe_blocked_cell(const gw_query *query, const char *end, gw_point cell) {
    if (query->agent_size > 1)
        printf("a unit of size %d does not fit at the %s, %d,%d", query->agent_size, end, cell.x,
               cell.y);
    else
        printf("the %s, %d,%d, is a wall", end, cell.x, cell.y);
}

static void describe_no_path(const gw_query *query) {
    printf("nothing leads from %d,%d to ", query->start.x, query->start.y);
    if (query->goal_count)
        printf("any of the %zu goals", query->goal_count);
    else
        printf("%d,%d", query->goal.x, query->goal.y);
    if (query->flags & GW_LIMIT_COST)
        printf(" within a cost of %.10g", query->max_cost);
}

static void describe_outcome(const gw_query *query, const gw_path *path) {
    printf("%s: ", gw_outcome_name(path->outcome));
    if (path->cell_count)
        describe_path(query, path);
    else if (path->outcome == GW_NO_PATH)
        describe_no_path(query);
    else if (path->outcome == GW_START_BLOCKED)
        describe_blocked_cell(query, "start", query->start);
    else if (query->goal_count)
        printf("all %zu goals are blocked", query->goal_count);
    else
        describe_blocked_cell(query, "goal", query->goal);
    putchar('\n');
}

static int print_path_json(const gw_query *query, const gw_path *path) {
    json_t *goal = path->cell_count ? json_integer((json_int_t)path->goal_index) : json_null();
    json_t *object = json_pack("{s:s, s:o, s:o}", "outcome", gw_outcome_name(path->outcome), "cost",
                               cost_to_json(path->cost), "goal_index", goal);
    const bool smooth = query->flags & GW_SMOOTH;
    return print_json_with_points(add_report(object, path->report), "path",
                                  smooth ? path->waypoints : path->cells,
                                  smooth ? path->waypoint_count : path->cell_count);
}

static int present_path(const invocation *asked, const gw_path *path) {
    const gw_query *query = &asked->chosen.query;
    say_fallback(path->report);
    if (asked->output)
        TRY(save_path_picture(asked->output, asked->grid, query, path));
    if (asked->json) {
        TRY(print_path_json(query, path));
    } else {
        describe_outcome(query, path);
        print_report(stdout, asked, path->report);
    }
    return path->cell_count ? EXIT_OK : EXIT_NEGATIVE;
}

static int run_path(invocation *asked) {
    gw_query *query = &asked->chosen.query;
    TRY(check_output(asked, ".png", NULL));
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
    .usage = "MAP [--from X,Y] [--to X,Y]... [-o PICTURE.png] [OPTION]...",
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
