#include "bench/report/table.h"

#include "bench/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { STRATEGY_WIDTH = 28, NUMBER_WIDTH = 10, MAX_SHOWN = 12 };

typedef struct layout {
    const char *suite;
    const char *title, *state;
    const char *shown[MAX_SHOWN];
} layout;

#define WARM "Warm, with no index."
#define PREPARED                                                                                   \
    "Warm. A row with an index is prepared, and took the time under \"prepare\" "                  \
    "first.\n" AUTOMATIC " may also build indexes by itself as it runs."
#define AS_HEADED "Warm, unless a heading says cold, first, new or prepared."

static const layout layouts[] = {
    {"sizes",
     "Sizes: one query, from the call to the whole path",
     PREPARED " \"Cold\" runs from the map's bytes.",
     {"median_ms", "spread", "speed_up", "cold_ms", "first_ms", "prepare_ms", "index_bytes",
      "expanded", "steps", "launches", "device_bytes"}},
    {"peers",
     "Peers: the same queries and rules",
     PREPARED,
     {"median_ms", "spread", "speed_up", "prepare_ms", "index_bytes", "cost"}},
    {"dispatch",
     "Dispatch: one cell's eight neighbours",
     "Warm.",
     {"median_ms", "lowest_ms", "highest_ms", "launches"}},
    {"compaction",
     "Compaction: building the next frontier",
     "Warm.",
     {"median_ms", "lowest_ms", "highest_ms", "launches"}},
    {"scenarios",
     "Scenarios: every path checked step by step, and the last query timed",
     PREPARED,
     {"queries", "mismatches", "median_ms", "spread", "speed_up", "prepare_ms", "index_bytes"}},
    {"batches",
     "Batches: many queries in one call, copies included",
     PREPARED,
     {"queries", "per_second", "median_ms", "spread", "speed_up", "prepare_ms", "index_bytes",
      "mismatches"}},
    {"fields",
     "Fields: every cell's cost and direction",
     WARM,
     {"median_ms", "spread", "device_ms", "copy_ms", "speed_up", "device_bytes"}},
    {"weighted",
     "Weighted: fields, queries, batches, edits and new maps",
     AS_HEADED,
     {"queries", "median_ms", "spread", "per_second", "speed_up", "first_ms", "prepare_ms",
      "index_bytes", "device_bytes"}},
    {"hard",
     "Hard: maps of many corners, prepared and edited",
     AS_HEADED,
     {"queries", "median_ms", "spread", "per_second", "first_ms", "prepare_ms", "index_bytes",
      "mismatches"}},
    {"sharing",
     "Sharing: a small GPU, and a busy one",
     PREPARED,
     {"queries", "median_ms", "spread", "highest_ms", "per_second", "runs", "prepare_ms",
      "index_bytes"}},
    {"game",
     "Game: what the calling thread waits for",
     AS_HEADED,
     {"median_ms", "p99_ms", "highest_ms", "first_ms", "prepare_ms", "runs"}},
    {"scale",
     "Scale: large maps, and the longest call on one",
     "Warm, with the regions labelled in the time under \"prepare\".",
     {"median_ms", "highest_ms", "first_ms", "prepare_ms", "runs", "expanded", "device_bytes",
      "host_bytes"}},
    {"cliffs",
     "Cliffs: each case beside its plain one, which comes first",
     AS_HEADED " \"Vs plain\" is the time for each query over the plain case's.",
     {"queries", "median_ms", "spread", "over_plain", "per_second", "expanded", "prepare_ms",
      "index_bytes", "host_bytes"}},
    {"crowds",
     "Crowds: one step on one core, with its orders, edits and planning",
     "A query is a unit. \"First\" is making the crowd, with its first step.",
     {"queries", "median_ms", "p99_ms", "highest_ms", "first_ms", "prepare_ms", "host_bytes"}},
    {"", "Other measurements", "", {"median_ms", "spread"}},
};

static const layout *find_layout(const char *suite) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(layouts) && !same_text(layouts[i].suite, suite))
        i++;
    return &layouts[i];
}

// Three significant digits, in the first of `units` that keeps them under a thousand.
static void format_scaled(row_text text, double number, const char *const *units) {
    for (; fabs(number) >= 999.5 && units[1]; units++)
        number /= 1000;
    const int decimals = (fabs(number) < 99.95) + (fabs(number) < 9.995) + (fabs(number) < 0.1);
    set_text(text, "%.*f%s", decimals, number, *units);
}

void format_number(row_text text, double number, column_kind kind) {
    const bool whole = kind == COLUMN_COUNT && number < 1e6 && number == floor(number);
    if (isnan(number) || ((kind == COLUMN_BYTES || kind == COLUMN_TIME) && number == 0))
        text[0] = '\0';
    else if (whole || kind == COLUMN_COST)
        set_text(text, "%.*f", whole ? 0 : 2, number);
    else if (kind == COLUMN_SHARE)
        set_text(text, "±%.1f%%", 100 * number);
    else if (kind == COLUMN_TIME)
        format_scaled(text, number * 1e6, (const char *[]){" ns", " µs", " ms", " s", NULL});
    else if (kind == COLUMN_BYTES)
        format_scaled(text, number / 1000, (const char *[]){" kB", " MB", " GB", NULL});
    else if (kind == COLUMN_RATIO)
        format_scaled(text, number, (const char *[]){"×", NULL});
    else
        format_scaled(text, number, (const char *[]){"", " k", " M", " G", NULL});
}

void format_map(row_text text, const row *line) {
    if (isnan(line->seed))
        set_text(text, "%s", line->map);
    else if (line->seed == 0)
        set_text(text, "%s:%.0f", line->map, line->size);
    else
        set_text(text, "%s:%.0f:%.0f", line->map, line->size, line->seed);
}

void format_machine(row_text text, const row *line) {
    row_text gpu = "no GPU";
    if (*line->gpu)
        set_text(gpu, "%s, %s", line->gpu, line->driver);
    set_text(text, "%s; %s, %.0f threads; commit %s", gpu, line->cpu, line->threads, line->commit);
}

// printf() pads by bytes, and a character of UTF-8 may be several.
static void print_cell(const char *text) {
    int width = NUMBER_WIDTH - 1;
    for (const char *byte = text; *byte; byte++)
        width += (*byte & 0xC0) == 0x80;
    printf(" %*s", width, text);
}

static void print_suite_heading(const layout *shape) {
    printf("\n%s\n%s\n%*s", shape->title, shape->state, STRATEGY_WIDTH + 2, "");
    for (const char *const *name = shape->shown; *name; name++)
        print_cell(find_column(*name)->title);
    putchar('\n');
}

static void print_work_heading(const row *line, const row *before) {
    row_text text;
    format_map(text, line);
    if (*text)
        printf("%s", text);
    else
        printf("size %.0f", line->size);
    if (*line->measure)
        printf(", %s", line->measure);
    format_number(text, line->upload_ms, COLUMN_TIME);
    if (*text && (before == line || before->upload_ms != line->upload_ms))
        printf(" (created in %s)", text);
    putchar('\n');
}

static void print_numbers(const row *line, const layout *shape) {
    for (const char *const *name = shape->shown; *name; name++) {
        row_text text;
        const column *which = find_column(*name);
        format_number(text, column_number(line, which), which->kind);
        print_cell(text);
    }
}

void print_table_row(const row_list *rows, size_t index) {
    const row *line = &rows->items[index];
    const row *before = index ? line - 1 : line;
    const layout *shape = find_layout(line->suite);
    row_text text;
    if (index == 0) {
        format_machine(text, line);
        printf("%s\n", text);
        format_number(text, line->start_up_ms, COLUMN_TIME);
        printf("The engine started in %s.\n", text);
    }
    if (index == 0 || !same_text(before->suite, line->suite))
        print_suite_heading(shape);
    if (index == 0 || !same_series(before, line) || before->size != line->size)
        print_work_heading(line, before);

    if (same_text(line->strategy, AUTOMATIC) && *line->answered_by)
        set_text(text, "%s (%s)", line->strategy, line->answered_by);
    else
        set_text(text, "%s", line->strategy);
    printf("  %-*s", STRATEGY_WIDTH, text);
    if (is_ok(line))
        print_numbers(line, shape);
    else
        print_cell(line->status);
    printf("%s%s\n", *line->note ? "  " : "", line->note);
}
