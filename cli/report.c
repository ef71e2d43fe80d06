#include "report.h"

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
static int print_members(json_t *object) {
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

int print_json_with_points(json_t *object, const char *key, const gw_point *points, size_t count) {
    TRY(print_members(object));
    printf(", \"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        printf("%s[%d,%d]", i ? "," : "", points[i].x, points[i].y);
    puts("]}");
    return EXIT_OK;
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
