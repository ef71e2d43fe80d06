#include "worlds.h"

#include <stdlib.h>

// The emulator is slow, so it gets smaller maps and fewer of them.
#ifdef EMULATED
enum { LARGEST_SIDE = 44, WORLDS = 30, ROUNDS = 3 };
#else
enum { LARGEST_SIDE = 140, WORLDS = 120, ROUNDS = 6 };
#endif

bool is_served(const world *own, const gw_query *query) {
    const gw_status status = gw_map_supports(own->map, query);
    const char *name = query->strategy;
    expect(own, status == GW_OK || (status == GW_UNSUPPORTED && strcmp(name, "sequential") != 0 &&
                                    strcmp(name, "auto") != 0 && !strstr(name, "tiles")));
    return status == GW_OK;
}

static bool serves_step_costs(const char *strategy) {
    return strcmp(strategy, "sequential") == 0 || strcmp(strategy, "auto") == 0 ||
           strstr(strategy, "tiles");
}

void try_worlds(int strategy, uint64_t first_seed, void (*trial)(world *own)) {
    const char *more = getenv("GRIDWAVE_WORLDS");
    const int worlds = trials_for(strategy, more ? (int)strtol(more, NULL, 10) : WORLDS);
    for (int i = 0; i < worlds; i++) {
        world own;
        open_world(&own, test_engine(), strategy_at(strategy)->name,
                   i % 3 ? LARGEST_SIDE / 3 : LARGEST_SIDE,
                   first_seed + 1000 * (uint64_t)strategy + (uint64_t)i);
        if (i % 5 == 4 && serves_step_costs(own.rules.strategy))
            give_step_costs(&own);
        for (int round = 0; round < ROUNDS; round++) {
            if (i % 2 == 0 && (round == 0 || one_in(&own, 2)) && is_served(&own, &own.rules))
                expect_ok(gw_map_prepare(own.map, &own.rules, NULL));
            trial(&own);
            edit_world(&own);
        }
        close_world(&own);
    }
}
