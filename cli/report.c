#include "report.h"
#include "common/edge_lines.h"

#include <math.h>

static const size_t json_style = JSON_REAL_PRECISION(15) | JSON_EMBED;

void print_report(FILE *stream, const invocation *asked, const gw_report *report) {
    fprintf(stream, "%s on %s, %.3f ms", report->strategy, report->device, report->ms);
    gw_engine_info info = gw_default_engine_info();
    if (asked->device_sought && gw_engine_get_info(asked->engine, &info) == GW_OK &&
        info.no_gpu_reason)
        fprintf(stream, " (no GPU: %s)", info.no_gpu_reason);
    fputc('\n', stream);
}

void say_fallback(const gw_report *report) {
    if (report->fallback)
        say("warning: the GPU failed, so the CPU answered: %s", report->fallback);
}

json_t *add_report(json_t *object, const gw_report *report) {
    json_t *members = json_pack("{s:s, s:s, s:f}", "strategy", report->strategy, "device",
                                report->device, "ms", round(report->ms * 1e4) / 1e4);
    if (json_object_update_new(object, members) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *append_json(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *cost_to_json(double cost) {
    return isfinite(cost) ? json_real(cost) : json_null();
}

// A failed write is left for the end of the program to find, with any others.
int print_members(json_t *object) {
    if (!object)
        return fail(EXIT_NO_RESOURCES, "out of memory for the JSON");
    putchar('{');
    const bool printed = json_dumpf(object, stdout, json_style) == 0;
    json_decref(object);
    return printed || ferror(stdout) ? EXIT_OK
                                     : fail(EXIT_NO_RESOURCES, "out of memory for the JSON");
}

int print_json(json_t *object) {
    TRY(print_members(object));
    puts("}");
    return EXIT_OK;
}

json_t *point_to_json(const coordinates *frame, gw_point cell) {
    char text[sizeof(point_text) + 2];
    snprintf(text, sizeof text, "[%s]", write_point(frame, cell, ',').text);
    return json_loads(text, 0, NULL);
}

static const gw_point *points_of(const invocation *asked, const gw_path *path, size_t *count) {
    const bool smooth = asked->chosen.query.flags & GW_SMOOTH;
    *count = smooth ? path->waypoint_count : path->cell_count;
    return smooth ? path->waypoints : path->cells;
}

void print_points(const invocation *asked, const gw_path *path, bool as_json) {
    size_t count = 0;
    const gw_point *points = points_of(asked, path, &count);
    for (size_t i = 0; i < count; i++) {
        if (i)
            putchar(as_json ? ',' : ';');
        const point_text point = write_point(&asked->frame, points[i], as_json ? ',' : ' ');
        if (as_json)
            printf("[%s]", point.text);
        else
            fputs(point.text, stdout);
    }
}

void print_jumps(const invocation *asked, const gw_path *path, char between) {
    size_t count = 0;
    const gw_point *points = points_of(asked, path, &count);
    for (size_t i = 0, waypoint = 0, jumps = 0; i < count; i++) {
        if (!is_reached_by_jump(path, points[i], &waypoint))
            continue;
        if (jumps++)
            putchar(between);
        printf("%zu", i);
    }
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
