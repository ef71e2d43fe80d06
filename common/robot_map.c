#include "common/robot_map.h"

#include "common/output.h"
#include "common/values.h"
#include "engine/platform/files.h"

#include <errno.h>
#include <math.h>
#include <yaml.h>

enum { OCCUPIED_GREY = 0x000000, FREE_GREY = 0xfefefe, UNKNOWN_GREY = 0xcdcdcd, FULL = 100 };

typedef enum robot_mode { TRINARY, SCALE, RAW } robot_mode;

typedef struct description {
    const char *file;
    yaml_document_t document;
    problem *why;
} description;

bool names_robot_map(const char *file) {
    return has_extension(file, ".yaml") || has_extension(file, ".yml");
}

bool looks_like_robot_map(const gw_grid *grid) {
    double known = 0;
    double unknown = 0;
    for (size_t i = 0; i < grid->colour_count; i++) {
        const uint32_t rgb = grid->colours[i].rgb;
        known += rgb == OCCUPIED_GREY || rgb == FREE_GREY || rgb == 0xffffff
                     ? grid->colours[i].share
                     : 0;
        unknown += rgb == UNKNOWN_GREY ? grid->colours[i].share : 0;
    }
    // A PNG that we saved may hold that grey as a weight, so it must have been read as plain
    // ground.
    const size_t cells = (size_t)grid->width * (size_t)grid->height;
    for (size_t i = 0; unknown > 0 && i < cells; i++)
        if (grid->weights[i] > 1)
            return false;
    return unknown > 0 && known + unknown > 0.99;
}

static const char *text_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

// Null if the key is missing.
static yaml_node_t *find_value(description *from, const char *key) {
    const yaml_node_t *root = yaml_document_get_root_node(&from->document);
    if (!root || root->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++)
        if (is_word(text_of(yaml_document_get_node(&from->document, pair->key)), key))
            return yaml_document_get_node(&from->document, pair->value);
    return NULL;
}

static bool refuse_value(description *from, const char *key, const char *wanted) {
    const yaml_node_t *node = find_value(from, key);
    if (!node)
        return set_problem(from->why, "%s: a robot map needs \"%s\": %s", from->file, key, wanted);
    return set_problem(from->why, "%s: line %zu: %s must be %s", from->file,
                       node->start_mark.line + 1, key, wanted);
}

static bool read_scalar(const yaml_node_t *node, double *number) {
    return read_numbers(text_of(node), number, 1) == 1;
}

static bool read_share(description *from, const char *key, double *share) {
    return (read_scalar(find_value(from, key), share) && *share >= 0 && *share <= 1) ||
           refuse_value(from, key, "a number from 0 to 1");
}

static bool read_frame(description *from, coordinates *frame) {
    if (!read_scalar(find_value(from, "resolution"), &frame->resolution) || frame->resolution <= 0)
        return refuse_value(from, "resolution", "the metres across a cell, above 0");
    const yaml_node_t *origin = find_value(from, "origin");
    double *const numbers[] = {&frame->origin.x, &frame->origin.y, &frame->yaw};
    bool sound = origin && origin->type == YAML_SEQUENCE_NODE &&
                 origin->data.sequence.items.top - origin->data.sequence.items.start == 3;
    for (size_t i = 0; sound && i < 3; i++)
        sound = read_scalar(
            yaml_document_get_node(&from->document, origin->data.sequence.items.start[i]),
            numbers[i]);
    return sound || refuse_value(from, "origin", "three numbers, [x, y, yaw]");
}

static bool read_mode(description *from, robot_mode *mode) {
    static const char *const names[] = {"trinary", "scale", "raw"};
    const yaml_node_t *node = find_value(from, "mode");
    for (*mode = TRINARY; *mode <= RAW; ++*mode)
        if (!node || is_word(text_of(node), names[*mode]))
            return true;
    return refuse_value(from, "mode", "trinary, scale or raw");
}

// The server gives each cell an occupancy up to 100, or none. We let it weigh 1 more than that, and
// make walls of those that are full or unknown.
static bool read_greys(description *from, uint8_t weights[256]) {
    const yaml_node_t *negate = find_value(from, "negate");
    const bool negated = is_word(text_of(negate), "1") || is_word(text_of(negate), "true");
    if (negate && !negated && !is_word(text_of(negate), "0") && !is_word(text_of(negate), "false"))
        return refuse_value(from, "negate", "0, 1, false or true");
    robot_mode mode = TRINARY;
    double free_below = 0;
    double occupied_above = 0;
    if (!read_mode(from, &mode) || !read_share(from, "free_thresh", &free_below) ||
        !read_share(from, "occupied_thresh", &occupied_above))
        return false;
    for (int grey = 0; grey < 256; grey++) {
        const double darkness = (negated ? grey : 255 - grey) / 255.0;
        double occupancy = FULL;
        if (mode == RAW)
            occupancy = grey;
        else if (darkness <= occupied_above && darkness < free_below)
            occupancy = 0;
        else if (darkness < occupied_above && mode == SCALE)
            occupancy = fmin(round(FULL * (darkness - free_below) / (occupied_above - free_below)),
                             FULL - 1);
        weights[grey] = occupancy < FULL ? (uint8_t)(1 + occupancy) : 0;
    }
    return true;
}

// A relative name is taken from the folder of the YAML file.
static bool read_image_name(description *from, char image[LONGEST_FILE_NAME]) {
    const char *name = text_of(find_value(from, "image"));
    const bool is_absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    int folder = is_absolute ? 0 : (int)strlen(from->file);
    while (folder > 0 && !strchr("/\\", from->file[folder - 1]))
        folder--;
    return (*name && snprintf(image, LONGEST_FILE_NAME, "%.*s%s", folder, from->file, name) <
                         LONGEST_FILE_NAME) ||
           refuse_value(from, "image", "the name of its image");
}

static bool parse(description *from, FILE *stream) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return set_problem(from->why, "out of memory to read %s", from->file);
    yaml_parser_set_input_file(&parser, stream);
    const bool parsed = yaml_parser_load(&parser, &from->document) ||
                        set_problem(from->why, "%s: line %zu: this is not YAML: %s", from->file,
                                    parser.problem_mark.line + 1,
                                    parser.problem ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    return parsed;
}

bool read_robot_map(const char *file, robot_map *map, problem *why) {
    *map = (robot_map){0};
    FILE *stream = gwi_open_file(file);
    if (!stream)
        return set_problem(why, "%s: %s", file, strerror(errno));
    description from = {.file = file, .why = why};
    const bool parsed = parse(&from, stream);
    fclose(stream);
    if (!parsed)
        return false;
    const bool read = read_image_name(&from, map->image) && read_frame(&from, &map->frame) &&
                      read_greys(&from, map->grey_weights);
    yaml_document_delete(&from.document);
    return read;
}
