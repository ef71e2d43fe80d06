// A plain C user of the library, built outside the checkout. It fails unless the answer is right.
#include <gridwave/gridwave.h>
#include <gridwave/plugin.h>

#include <stdio.h>

int main(void) {
    // The only way leads round the wall, in six straight steps.
    static const uint8_t weights[] = {1, 0, 1, 1, 0, 1, 1, 1, 1};
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    gw_path *path = NULL;
    gw_query query = gw_default_query();
    query.goal = (gw_point){2, 0};
    if (gw_engine_create(NULL, &engine) || gw_map_create(engine, 3, 3, weights, &map) ||
        gw_find_path(map, &query, &path)) {
        fprintf(stderr, "%s\n", gw_error_message());
        return 1;
    }
    printf("Gridwave %s: cost %g on %s\n", gw_version(), path->cost, path->report->device);
    const bool right = path->outcome == GW_FOUND && path->cost == 6 && path->cell_count == 7;
    gw_path_free(path);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
    return right ? 0 : 1;
}
