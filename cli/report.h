// What the commands' results share: who answered, and the JSON object.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "invocation.h"

#include <jansson.h>
#include <stdio.h>

// Prints a line such as "tiles on NVIDIA H100, 1.204 ms", with the reason if no GPU could be had.
void print_report(FILE *stream, const invocation *asked, const gw_report *report);

// Warns if the GPU failed, and the CPU answered in its place.
void say_fallback(const gw_report *report);

// These return their first argument. After a failure, or given a null, they free it and return
// null.
json_t *add_report(json_t *object, const gw_report *report); // Adds strategy, device and ms.
json_t *append_json(json_t *array, json_t *item);

// A number, or null if the cost is infinite.
json_t *cost_to_json(double cost);

// These print one line and free the object. Null stands for one that could not be made.
int print_json(json_t *object);

// Adds the points as the last member. They are streamed: a path may have millions.
int print_json_with_points(json_t *object, const char *key, const gw_point *points, size_t count);

// "" for one of a thing, else "s".
const char *plural(size_t count);

#endif
