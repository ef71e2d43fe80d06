// Text maps, robot maps, PNM images and the names of generated maps.
#include "harness.h"
#include "robot_map.h"

#include "engine/core/engine_state.h"
#include "formats.h"
#include "generate.h"

static void generate(const uint8_t *data, size_t size) {
    char name[64] = "";
    memcpy(name, data, GWI_MIN(size, sizeof name - 1));
    if (!gwi_names_generator(name))
        return;
    gwi_grid *grid = gwi_grid_create(gwi_engine_allocator(NULL));
    const gw_status status = gwi_generate(grid, name);
    if (status == GW_OK) {
        require(grid->weights[0] && grid->weights[gwi_grid_cells(grid) - 1]);
        check_grid(&grid->view);
    } else {
        check_failure(status);
        gw_grid_free(&grid->view);
    }
}

// A robot map's image is left unopened.
static void read_robot_map(const uint8_t *data, size_t size) {
    gwi_grid *grid = gwi_grid_create(NULL);
    gwi_source source = gwi_source_of_memory(NULL, data, size);
    gwi_robot_map robot;
    const gw_status status = gwi_read_robot_map(grid, &source, "maps/robot.yaml", &robot);
    if (status != GW_OK)
        check_failure(status);
    gw_grid_free(&grid->view);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_robot_map(data, size);
    if (gwi_find_format((gwi_bytes){data, size}))
        return -1; // The image target's.
    generate(data, size);
    decode(data, size);
    return 0;
}
