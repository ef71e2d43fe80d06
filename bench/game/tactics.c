#include "bench/game/tactics.h"

#include "bench/game/checks.h"
#include "common/progress.h"

enum { SIDE = 256, UNITS = 200, TURNS = 1000, CHECKED_EVERY = 20 };
enum { MOVEMENT = 13, TARGET_DISTANCE = 20, WEAPON_RANGE = 3 };

// Mostly plains, with some forest, hills and lakes.
static void lay_ground(world *game) {
    static const uint8_t weights[] = {1, 1, 1, 1, 2, 2, 2, 3, 3, 0};
    for (int32_t y = 0; y + 1 < game->height; y += 2)
        for (int32_t x = 0; x + 1 < game->width; x += 2)
            fill(game, (gw_rect){x, y, 2, 2}, weights[roll(game, sizeof weights)]);
}

// Each turn one unit asks for its range and for a way to a target, and then moves. So no two turns
// have the same occupied cells.
void play_tactics(bench *run, host runs_on) {
    world game = open_generated(run, runs_on, "open", SIDE);
    set_text(game.line.map, "hexes");
    lay_ground(&game);
    gw_point units[UNITS];
    for (size_t i = 0; i < UNITS; i++)
        units[i] = random_cell(&game, inner_area(&game, 0));
    gw_query rules = gw_default_query();
    rules.moves = GW_MOVES_HEX_ODD_ROWS;
    rules.wrap = GW_WRAP_X;
    rules.occupied = units;
    rules.occupied_count = UNITS;

    samples ranges = {0}, paths = {0};
    gw_field *field = NULL;
    size_t hexes = 0;
    for (size_t turn = 0; turn < runs_for(run, TURNS); turn++) {
        gw_point *unit = &units[turn % UNITS];
        gw_query range = rules;
        range.goal = *unit;
        range.flags = GW_OUTWARD | GW_LIMIT_COST | GW_LIST_CELLS;
        range.max_cost = MOVEMENT;
        const double start = now_ms();
        require(gw_build_field(game.map, &range, &field));
        add_sample(&ranges, now_ms() - start);
        hexes += field->cell_count;

        gw_query attack = rules;
        attack.start = *unit;
        attack.goal = (gw_point){(unit->x + TARGET_DISTANCE) % game.width, unit->y};
        attack.within = WEAPON_RANGE;
        gw_path *path = find_timed(&game, &attack, &paths);
        if (turn % CHECKED_EVERY == 0) {
            check_field(&game, &range, field);
            check_path(&game, &attack, path);
        }
        gw_path_free(path);
        *unit = field->cells[roll(&game, (int32_t)field->cell_count)];
    }
    gw_field_free(field);
    if (is_ok(&game.line))
        set_text(game.line.note, "%zu hexes on average", hexes / ranges.count);
    record(&game, "a unit's range in the tactics game", &ranges);
    record(&game, "a path to within 3 of a target", &paths);
    close_world(&game);
}
