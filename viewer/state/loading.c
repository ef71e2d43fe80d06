#include "loading.h"

#include "assets.h"
#include "common/ends.h"
#include "common/places.h"

#include <math.h>

enum { BLOCKS = 12 }; // Ends are sought in this many blocks each way.

static bool find_open_cell(const document *doc, int32_t column, int32_t row, gw_point *cell) {
    const int32_t right = (column + 1) * doc->width / BLOCKS;
    const int32_t bottom = (row + 1) * doc->height / BLOCKS;
    for (cell->y = row * doc->height / BLOCKS; cell->y < bottom; cell->y++)
        for (cell->x = column * doc->width / BLOCKS; cell->x < right; cell->x++)
            if (doc->weights[cell_index(*cell, doc->width)])
                return true;
    return false;
}

// For a map that names no ends: two cells that are joined and far apart.
static gw_pair guess_ends(const document *doc) {
    gw_point cells[BLOCKS * BLOCKS];
    size_t count = 0;
    for (int32_t block = 0; block < BLOCKS * BLOCKS; block++)
        count += find_open_cell(doc, block % BLOCKS, block / BLOCKS, &cells[count]);

    const gw_query query = gw_default_query();
    gw_pair best = {.goal = {doc->width - 1, doc->height - 1}};
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const double distance = hypot(cells[i].x - cells[j].x, cells[i].y - cells[j].y);
            bool joined = false;
            if (distance > farthest &&
                gw_map_reachable(doc->map, &query, cells[i], cells[j], &joined) == GW_OK &&
                joined) {
                best = (gw_pair){cells[i], cells[j]};
                farthest = distance;
            }
        }
    }
    return best;
}

// Where the command would ask for an end, the viewer takes the first dot or guesses: it is only a
// drag away from any other.
static void find_ends(loading *load, const gw_grid *grid) {
    gw_query query = gw_default_query();
    problem ignored;
    if (!choose_ends(NULL, grid, &query, &ignored)) {
        const gw_pair guess = guess_ends(&load->doc);
        query.start = grid->start_count ? grid->starts[0] : guess.start;
        query.goal = grid->goal_count ? grid->goals[0] : guess.goal;
    }
    load->ends.start = query.start;
    load->ends.goals[0] = query.goal;
    load->ends.goal_count = 1;
}

static bool take_given_cells(loading *load) {
    const settings *given = load->chosen;
    question *ends = &load->ends;
    if (given->goal_count > MAX_GOALS)
        return set_problem(&load->message, "the viewer takes at most %d goals", MAX_GOALS);
    if (given->has_start)
        ends->start = given->query.start;
    if (given->goal_count) {
        ends->goal_count = given->goal_count;
        memcpy(ends->goals, given->goals, given->goal_count * sizeof *given->goals);
        memcpy(ends->areas, given->areas, given->goal_count * sizeof *given->areas);
    }
    ends->occupied = given->query.occupied;
    ends->occupied_count = given->query.occupied_count;
    return true;
}

static void add_warning(loading *load, const char *warning) {
    const problem before = load->message;
    set_problem(&load->message, "%s%s%s", before.text, before.text[0] ? "; " : "", warning);
}

static gw_status adopt_grid(loading *load, const gw_grid *grid) {
    gw_map **map = &load->doc.map;
    const gw_status status = load->is_first ? make_map(load->engine, grid, load->chosen, map)
                                            : gw_map_from_grid(load->engine, grid, map);
    if (status != GW_OK) {
        set_problem(&load->message, "%s", gw_error_message());
        return status;
    }
    if (!document_init(&load->doc, grid, &load->chosen->query)) {
        set_problem(&load->message, "out of memory for a %d by %d map", grid->width, grid->height);
        return GW_OUT_OF_MEMORY;
    }
    find_ends(load, grid);
    for (size_t i = 0; i < grid->warning_count; i++)
        add_warning(load, grid->warnings[i]);
    return !load->is_first || take_given_cells(load) ? GW_OK : GW_BAD_ARGUMENT;
}

void load_map(void *context) {
    loading *load = context;
    const char *source = load->doc.source;
    gw_grid *grid = NULL;
    // Heights give step costs, which the options describe only for the first map.
    gw_load_options options = load->chosen->load;
    if (!load->is_first)
        options.flags &= ~(uint32_t)GW_LOAD_HEIGHTS;
    load->status = source[0]
                       ? gw_grid_load(load->engine, source, &options, &grid)
                       : gw_grid_decode(load->engine, sample_map, sample_map_size, NULL, &grid);
    if (load->status != GW_OK)
        set_problem(&load->message, "%s", gw_error_message());
    if (load->status == GW_OK && load->is_first)
        load->status = read_places(load->chosen, grid, &load->doc.frame, &load->message);
    if (load->status == GW_OK)
        load->status = adopt_grid(load, grid);
    if (load->status != GW_OK)
        document_free(&load->doc);
    gw_grid_free(grid);
}
