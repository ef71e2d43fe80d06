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

// Prints the object without its end, for members that are streamed: a path may have millions of
// points. Those begin with ", ", and "}\n" follows them.
int print_members(json_t *object);

json_t *point_to_json(const coordinates *frame, gw_point cell);

// Prints a path's cells, or its waypoints if it is smoothed, in the form "[X,Y],..." or "X Y;...".
void print_points(const invocation *asked, const gw_path *path, bool as_json);

// Prints the indexes of those points that a jump leads to.
void print_jumps(const invocation *asked, const gw_path *path, char between);

// "" for one of a thing, else "s".
const char *plural(size_t count);

#endif
