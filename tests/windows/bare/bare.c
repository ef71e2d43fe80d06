// A user of the DLL, compiled for MSVC's ABI and linked with nothing but the import library.
// Its exit code is 0 if the answer is right.
#include <gridwave/gridwave.h>

// MSVC's objects ask for this if they use floating point.
int _fltused; // NOLINT: the name is the compiler's.

int start(void);

int start(void) {
    // The only way leads round the wall, in six straight steps.
    static const uint8_t weights[] = {1, 0, 1, 1, 0, 1, 1, 1, 1};
    static const gw_query query = {.size = sizeof query, .goal = {2, 0}};
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    gw_path *path = NULL;
    gw_field *field = NULL;
    if (gw_engine_create(NULL, &engine) || gw_map_create(engine, 3, 3, weights, &map) ||
        gw_find_path(map, &query, &path) || gw_build_field(map, &query, &field))
        return 1;
    // A small struct, passed and returned by value, is where two ABIs would differ.
    const gw_point next = gw_field_next(field, (gw_point){0, 1});
    const bool right = path->cost == 6 && next.x == 0 && next.y == 2;
    gw_field_free(field);
    gw_path_free(path);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
    return right ? 0 : 2;
}
