#include "bench/report/row.h"

#include "bench/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COLUMN(field, title, kind) {#field, title, COLUMN_##kind, offsetof(row, field)}

const column columns[] = {
    COLUMN(suite, "suite", TEXT),
    COLUMN(measure, "measure", TEXT),
    COLUMN(map, "map", TEXT),
    COLUMN(size, "size", COUNT),
    COLUMN(seed, "seed", COUNT),
    COLUMN(strategy, "strategy", TEXT),
    COLUMN(answered_by, "answered by", TEXT),
    COLUMN(status, "status", TEXT),
    COLUMN(queries, "queries", COUNT),
    COLUMN(mismatches, "wrong", COUNT),
    COLUMN(runs, "runs", COUNT),
    COLUMN(median_ms, "median", TIME),
    COLUMN(spread, "spread", SHARE),
    COLUMN(lowest_ms, "lowest", TIME),
    COLUMN(highest_ms, "highest", TIME),
    COLUMN(p99_ms, "99%", TIME),
    COLUMN(first_ms, "first", TIME),
    COLUMN(upload_ms, "upload", TIME),
    COLUMN(prepare_ms, "prepare", TIME),
    COLUMN(device_ms, "search", TIME),
    COLUMN(copy_ms, "copy", TIME),
    COLUMN(per_second, "a second", RATE),
    COLUMN(speed_up, "speed-up", RATIO),
    COLUMN(over_best, "over best", RATIO),
    COLUMN(cost, "cost", COST),
    COLUMN(expanded, "expanded", COUNT),
    COLUMN(steps, "steps", COUNT),
    COLUMN(launches, "launches", COUNT),
    COLUMN(device_bytes, "device", BYTES),
    COLUMN(host_bytes, "host", BYTES),
    COLUMN(index_bytes, "index", BYTES),
    COLUMN(note, "note", TEXT),
    COLUMN(gpu, "GPU", TEXT),
    COLUMN(cpu, "CPU", TEXT),
    COLUMN(threads, "threads", COUNT),
    COLUMN(driver, "driver", TEXT),
    COLUMN(commit, "commit", TEXT),
    COLUMN(start_up_ms, "start-up", TIME),
    COLUMN(cold_ms, "cold", TIME),
    COLUMN(over_plain, "vs plain", RATIO),
    {0},
};

const column *find_column(const char *name) {
    for (const column *which = columns; which->name; which++)
        if (same_text(which->name, name))
            return which;
    return NULL;
}

const char *column_text(const row *line, const column *which) {
    return (const char *)line + which->offset;
}

double column_number(const row *line, const column *which) {
    double number;
    memcpy(&number, column_text(line, which), sizeof number);
    return number;
}

row blank_row(void) {
    row line = {.status = ROW_OK};
    const double missing = NAN;
    for (const column *which = columns; which->name; which++)
        if (which->kind != COLUMN_TEXT)
            memcpy((char *)&line + which->offset, &missing, sizeof missing);
    return line;
}

void set_text(row_text text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, TEXT_SIZE, format, arguments);
    va_end(arguments);
    for (char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = ' ';
}

bool same_text(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static bool same_number(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

bool is_ok(const row *line) {
    return same_text(line->status, ROW_OK);
}

bool same_series(const row *a, const row *b) {
    return same_text(a->suite, b->suite) && same_text(a->measure, b->measure) &&
           same_text(a->map, b->map) && same_number(a->seed, b->seed);
}

bool same_work(const row *a, const row *b) {
    return same_series(a, b) && same_number(a->size, b->size) &&
           same_number(a->queries, b->queries);
}

void append_row(row_list *rows, const row *line) {
    rows->items = grow_array(rows->items, rows->count, sizeof *line);
    rows->items[rows->count++] = *line;
}

const row *find_row(const row_list *rows, const row *like, const char *strategy) {
    for (size_t i = 0; i < rows->count; i++)
        if (same_text(rows->items[i].strategy, strategy) && same_work(&rows->items[i], like))
            return &rows->items[i];
    return NULL;
}

bool first_of_its_kind(const row_list *rows, size_t index, bool (*same)(const row *, const row *)) {
    for (size_t i = 0; i < index; i++)
        if (same(&rows->items[i], &rows->items[index]))
            return false;
    return true;
}
