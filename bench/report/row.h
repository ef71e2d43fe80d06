// One measurement, as the table, the CSV file and the charts all know it.
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include <stdbool.h>
#include <stddef.h>

#define ROW_OK "ok"
#define ROW_OVER_LIMIT "over limit"
#define ROW_WRONG "wrong"
#define ROW_FAILED "failed"

// The strategies that others are compared with.
#define BASELINE "sequential"
#define AUTOMATIC "auto"

enum { TEXT_SIZE = 256 };
typedef char row_text[TEXT_SIZE];

// docs/benchmark.md explains the columns. A number that was not measured is NaN.
typedef struct row {
    row_text suite, measure, map;
    double size, seed;
    row_text strategy, answered_by, status;
    double queries, mismatches, runs;
    double median_ms, spread, lowest_ms, highest_ms, p99_ms;
    double first_ms, upload_ms, prepare_ms, device_ms, copy_ms;
    double per_second, speed_up, over_best;
    double cost, expanded, steps, launches;
    double device_bytes, host_bytes, index_bytes;
    row_text note, gpu, cpu, driver, commit;
    double threads, start_up_ms, cold_ms, over_plain;
} row;

typedef enum column_kind {
    COLUMN_TEXT,
    COLUMN_COUNT,
    COLUMN_TIME,
    COLUMN_SHARE,
    COLUMN_RATE,
    COLUMN_RATIO,
    COLUMN_COST,
    COLUMN_BYTES
} column_kind;

typedef struct column {
    const char *name;  // In the CSV file: the name of its field.
    const char *title; // In the table.
    column_kind kind;
    size_t offset;
} column;

// In the CSV file's order. A null name ends them.
extern const column columns[];

// Null if there is none.
const column *find_column(const char *name);
const char *column_text(const row *line, const column *which);
double column_number(const row *line, const column *which);

row blank_row(void);

// Long text is cut short, and control characters become spaces.
void set_text(row_text text, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool same_text(const char *a, const char *b);

bool is_ok(const row *line);

// Whether two rows are of one suite, measure and map, apart from the map's size.
bool same_series(const row *a, const row *b);
// Whether they differ only in strategy.
bool same_work(const row *a, const row *b);

typedef struct row_list {
    row *items;
    size_t count;
} row_list;

void append_row(row_list *rows, const row *line);

// The row in which `strategy` does the same work as `like`, or null.
const row *find_row(const row_list *rows, const row *like, const char *strategy);

// Whether no earlier row is the same as row `index`, as `same` sees it.
bool first_of_its_kind(const row_list *rows, size_t index, bool (*same)(const row *, const row *));

#endif
