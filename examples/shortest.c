#include <gridwave/gridwave.h>
#include <stdio.h>

int main(void) {
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    gw_path *path = NULL;
    gw_query query = gw_default_query();
    query.start = (gw_point){0, 0};
    query.goal = (gw_point){511, 511};

    const bool failed = gw_engine_create(NULL, &engine) ||              // The GPU, if there is one.
                        gw_map_load(engine, "rooms:512", NULL, &map) || // Or "level.png".
                        gw_find_path(map, &query, &path);
    if (failed)
        fprintf(stderr, "%s\n", gw_error_message());
    else
        printf("%s: %zu cells, cost %.2f\n", gw_outcome_name(path->outcome), path->cell_count,
               path->cost);

    gw_path_free(path);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
    return failed;
}
