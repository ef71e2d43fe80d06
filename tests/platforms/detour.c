// Saves a map that a wall nearly divides, opens it again, and prints the cost of the way round the
// wall, as a job finds it. That takes a library through its files, its threads and its sweeps.
#include <gridwave/gridwave.h>
#include <stdio.h>

int main(int count, char **arguments) {
    gw_engine *engine = NULL;
    gw_map *drawn = NULL, *map = NULL;
    gw_job *job = NULL;
    gw_path *path = NULL;
    gw_query query = gw_default_query();
    query.start = (gw_point){0, 0};
    query.goal = (gw_point){98, 0};
    query.strategy = "tiles-cpu";

    const bool failed = count != 2 || gw_engine_create(NULL, &engine) ||
                        gw_map_create(engine, 99, 100, NULL, &drawn) ||
                        gw_map_fill(drawn, (gw_rect){49, 0, 1, 99}, 0) ||
                        gw_map_save(drawn, arguments[1]) ||
                        gw_map_load(engine, arguments[1], NULL, &map) ||
                        gw_submit_path(map, &query, &job) || gw_job_take_path(job, &path);
    if (failed)
        fprintf(stderr, "%s\n", gw_error_message());
    else
        printf("%.3f\n", path->cost);

    gw_path_free(path);
    gw_job_free(job);
    gw_map_destroy(map);
    gw_map_destroy(drawn);
    gw_engine_destroy(engine);
    return failed;
}
