#include "common/ends.h"

#include <stdio.h>

// What there is to know about one end of the path.
typedef struct end_source {
    const char *name, *option, *colour;
    const gw_point *dots;
    size_t dot_count;
} end_source;

static const char no_dots_note[] = "dots are not read under --weights or --legend";

static bool reads_dots(const settings *given) {
    return !given || given->load.mode == GW_IMAGE_DEFAULT || given->load.mode == GW_IMAGE_THRESHOLD;
}

static bool take_dot(const settings *given, const end_source *end, gw_point *point, problem *why) {
    const gw_point *dots = end->dots;
    if (end->dot_count == 1) {
        *point = dots[0];
        return true;
    }
    if (!reads_dots(given))
        return set_problem(why, "no %s: give --%s X,Y (%s)", end->name, end->option, no_dots_note);
    if (end->dot_count == 0)
        return set_problem(why, "no %s: give --%s X,Y, or mark an image with one %s dot", end->name,
                           end->option, end->colour);
    char others[48] = "";
    if (end->dot_count > 2)
        snprintf(others, sizeof others, " and %zu more", end->dot_count - 2);
    return set_problem(why,
                       "the image has %zu %s dots, at %d,%d and %d,%d%s: choose the %s with "
                       "--%s X,Y",
                       end->dot_count, end->colour, dots[0].x, dots[0].y, dots[1].x, dots[1].y,
                       others, end->name, end->option);
}

static bool choose_start(const settings *given, const gw_grid *grid, gw_query *query,
                         problem *why) {
    if (given && given->has_start) {
        query->start = given->query.start;
        return true;
    }
    const end_source start = {"start", "from", "green", grid->starts, grid->start_count};
    return take_dot(given, &start, &query->start, why);
}

bool choose_goals(const settings *given, const gw_grid *grid, gw_query *query, problem *why) {
    query->goals = NULL;
    query->goal_count = 0;
    if (!given || given->goal_count == 0) {
        const end_source goal = {"goal", "to", "red", grid->goals, grid->goal_count};
        return take_dot(given, &goal, &query->goal, why);
    }
    query->goal = given->goals[0];
    for (size_t i = 0; i < given->goal_count; i++) {
        if (given->areas[i].width != 1 || given->areas[i].height != 1) {
            query->areas = given->areas;
            query->area_count = given->goal_count;
            return true;
        }
    }
    if (given->goal_count > 1) {
        query->goals = given->goals;
        query->goal_count = given->goal_count;
    }
    return true;
}

static bool take_openings(const settings *given, const gw_grid *grid, gw_query *query,
                          problem *why) {
    const bool cropped = given && given->load.flags & GW_LOAD_CROP;
    if (grid->opening_count != 2 && !reads_dots(given))
        return set_problem(why, "no start or goal: give --from X,Y and --to X,Y (%s)",
                           no_dots_note);
    if (grid->opening_count != 2)
        return set_problem(why,
                           "no start or goal: give --from X,Y and --to X,Y, mark an image with a "
                           "green and a red dot, or leave two openings in a maze's border (%zu "
                           "found%s)",
                           grid->opening_count,
                           cropped ? "; a dark background would hide them"
                                   : "; --crop trims a margin");
    query->start = grid->openings[0];
    query->goal = grid->openings[1];
    query->goals = NULL;
    query->goal_count = 0;
    return true;
}

bool choose_ends(const settings *given, const gw_grid *grid, gw_query *query, problem *why) {
    const bool any_given = given && (given->has_start || given->goal_count > 0);
    if (!any_given && grid->start_count == 0 && grid->goal_count == 0)
        return take_openings(given, grid, query, why);
    return choose_start(given, grid, query, why) && choose_goals(given, grid, query, why);
}

size_t count_goals(const gw_query *query) {
    const size_t listed = query->area_count + query->goal_count;
    return listed ? listed : 1;
}

gw_rect goal_area(const gw_query *query, size_t index) {
    if (query->area_count)
        return query->areas[index];
    const gw_point cell = query->goal_count ? query->goals[index] : query->goal;
    return (gw_rect){cell.x, cell.y, 1, 1};
}
