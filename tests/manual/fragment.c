// Runs a fragment of C from the manual, whose file the macro FRAGMENT names: see `check`.
#include <gridwave/gridwave.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 600 }; // Wide enough for the second floor in the map model's page.

// What the pages take for granted. These are not static, so a fragment may leave any unused.
gw_engine *engine;
gw_map *map;
gw_query query;
gw_search *search;
gw_job *job;
gw_path *path;
gw_batch *batch;
gw_field *field;
int32_t width = SIDE, height = SIDE;
uint8_t tiles[SIDE * SIDE];
gw_rect changed = {10, 20, 4, 3};
size_t cores = 2;

static void show_error(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void run_fragment(void) {
#include FRAGMENT
    // Some fragments only fill in the query, which may point to their own variables.
    if (gw_map_supports(map, &query))
        show_error(gw_error_message());
}

int main(void) {
    memset(tiles, 1, sizeof tiles);
    query = gw_default_query();
    query.goal = (gw_point){30, 30};
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    if (gw_engine_create(&options, &engine) || gw_map_create(engine, width, height, tiles, &map))
        show_error(gw_error_message());
    gw_engine *const given_engine = engine;
    gw_map *const given_map = map;
    char earlier_message[256];
    snprintf(earlier_message, sizeof earlier_message, "%s", gw_error_message());

    run_fragment();

    // For brevity the pages ignore most statuses, but a call that failed has left its message. A
    // fragment that makes its own engine may also leave the reason why that has no GPU.
    if (engine == given_engine && strcmp(gw_error_message(), earlier_message) != 0)
        show_error(gw_error_message());
    gw_field_free(field);
    gw_batch_free(batch);
    gw_path_free(path);
    gw_job_free(job);
    gw_search_free(search);
    if (map != given_map)
        gw_map_destroy(map);
    if (engine != given_engine)
        gw_engine_destroy(engine);
    gw_map_destroy(given_map);
    gw_engine_destroy(given_engine);
    return EXIT_SUCCESS;
}
