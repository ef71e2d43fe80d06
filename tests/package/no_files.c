// A game that makes its own map, and so should link none of the readers.
#include <gridwave/gridwave.h>

int main(void) {
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    gw_path *path = NULL;
    gw_query query = gw_default_query();
    query.goal.x = 7;
    const bool right = !gw_engine_create(NULL, &engine) &&
                       !gw_map_create(engine, 8, 8, NULL, &map) &&
                       !gw_find_path(map, &query, &path) && path->cell_count == 8;
    gw_path_free(path);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
    return !right;
}
