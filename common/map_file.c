#include "common/map_file.h"

#include "engine/platform/files.h"

static gw_status load(gw_engine *engine, const char *source, const gw_load_options *options,
                      gw_grid **grid, problem *why) {
    const gw_status status = gw_grid_load(engine, source, options, grid);
    if (status != GW_OK)
        set_problem(why, "%s", gw_error_message());
    return status;
}

static gw_status open_robot_map(gw_engine *engine, const char *file, const gw_load_options *given,
                                map_file *opened, problem *why) {
    if (given->mode != GW_IMAGE_DEFAULT || given->symbol_count || given->flags) {
        set_problem(why,
                    "%s says how its image is read, so it takes no --threshold, --weights, "
                    "--legend, --invert or --crop",
                    file);
        return GW_BAD_ARGUMENT;
    }
    robot_map robot;
    if (!read_robot_map(file, &robot, why))
        return GW_BAD_FILE;
    gw_load_options options = gw_default_load_options();
    options.mode = GW_IMAGE_OCCUPANCY;
    options.grey_weights = robot.grey_weights;
    const gw_status status = load(engine, robot.image, &options, &opened->grid, why);
    if (status != GW_OK) {
        const problem cause = *why;
        set_problem(why, "%s: its image: %s", file, cause.text);
        return status;
    }
    opened->frame = robot.frame;
    opened->frame.height = opened->grid->height;
    memcpy(opened->image, robot.image, sizeof robot.image);
    return GW_OK;
}

static void warn_of_unknown_space(const char *image, problem *warning) {
    const char *dot = strrchr(image, '.');
    char file[LONGEST_FILE_NAME];
    snprintf(file, sizeof file, "%.*s.yaml", (int)(dot ? (size_t)(dot - image) : strlen(image)),
             image);
    FILE *stream = gwi_open_file(file);
    if (stream)
        fclose(stream);
    set_problem(warning,
                "this looks like a robot map, and its unknown space (grey 205) was read as open: "
                "open %s instead, or give --threshold 230",
                stream ? file : "its .yaml");
}

gw_status open_map_file(gw_engine *engine, const char *source, const gw_load_options *options,
                        map_file *opened, problem *why) {
    *opened = (map_file){0};
    if (names_robot_map(source))
        return open_robot_map(engine, source, options, opened, why);
    const gw_status status = load(engine, source, options, &opened->grid, why);
    if (status == GW_OK && options->mode == GW_IMAGE_DEFAULT &&
        !(options->flags & GW_LOAD_INVERT) && looks_like_robot_map(opened->grid))
        warn_of_unknown_space(source, &opened->warning);
    return status;
}
