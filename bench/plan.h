// What the command line asks for.
#ifndef BENCH_PLAN_H
#define BENCH_PLAN_H

#include "common/settings.h"

// The one suite that heeds --row, and that takes real weights and edges.
#define CLIFFS "cliffs"

typedef struct name_list {
    char **items;
    size_t count;
} name_list;

typedef struct number_list {
    int64_t *items;
    size_t count;
} number_list;

// An empty list, or 0, leaves the choice to each suite.
typedef struct plan {
    settings shared;
    name_list suites, rows, strategies, scenarios, plugins;
    name_list kinds;    // Of generated map.
    name_list own_maps; // Files, and generated maps with their size.
    number_list sizes;  // Rising.
    number_list seeds;
    size_t queries, runs;
    double limit_ms;
    const char *csv_file;
    const char *saved_file; // --from-csv.
    bool no_charts;
    bool finished; // --help or --version was all.
} plan;

// Returns an exit code. The plan must be freed either way.
int read_plan(plan *asked, int argc, char **argv);
void free_plan(plan *asked);

bool has_name(const name_list *list, const char *name);

// Copies the name, unless the list has it.
void add_name(name_list *list, const char *name);
void free_names(name_list *list);

#endif
