// What the rows say together.
#include "bench/report/summary.h"

#include "bench/memory.h"
#include "bench/report/table.h"

#include <gridwave/gridwave.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

// "auto" is close to the best strategy if it is within either of these.
static const double CLOSE_RATIO = 1.5;
static const double CLOSE_MS = 0.02;

static bool same_suite(const row *a, const row *b) {
    return same_text(a->suite, b->suite);
}

static bool same_suite_and_strategy(const row *a, const row *b) {
    return same_suite(a, b) && same_text(a->strategy, b->strategy);
}

static bool is_generated_size(const row *line) {
    return same_text(line->suite, "sizes") && !isnan(line->seed);
}

static bool same_kind(const row *a, const row *b) {
    return is_generated_size(a) && same_series(a, b);
}

// What a strategy is compared with.
typedef struct contest {
    const char *title;
    const char *column;
    bool any_cpu; // The best of our CPU strategies, and only for the GPU's. Else the baseline.
} contest;

static const contest contests[] = {
    {"each is faster than " BASELINE ", warm or prepared", "median_ms", false},
    {"the GPU is faster than our best CPU strategy, warm or prepared", "median_ms", true},
    {"the GPU is faster than our best CPU strategy, cold", "cold_ms", true},
};

// Null for a peer or a plugin.
static const gw_strategy_info *built_in(const row *line) {
    const gw_strategy_info *strategy;
    for (size_t i = 0; (strategy = gw_engine_strategy(NULL, i)); i++)
        if (same_text(strategy->name, line->strategy))
            break;
    return strategy;
}

static bool is_ours_on_cpu(const row *line) {
    return built_in(line) && !built_in(line)->needs_gpu && !same_text(line->strategy, AUTOMATIC);
}

// Infinite if it was over the limit or wrong, and NaN if it was not measured.
static double time_in(const contest *rules, const row *line) {
    return is_ok(line) ? column_number(line, find_column(rules->column)) : (double)INFINITY;
}

static double rival_time(const row_list *rows, const contest *rules, const row *line) {
    double best = NAN;
    for (const row *other = rows->items; other < rows->items + rows->count; other++)
        if (same_work(other, line) &&
            (rules->any_cpu ? is_ours_on_cpu(other) : same_text(other->strategy, BASELINE)))
            best = fmin(best, time_in(rules, other));
    return best;
}

// The smallest size from which the strategy never loses again.
static void format_crossover(row_text text, const row_list *rows, const contest *rules,
                             const row *kind, const char *strategy) {
    double last_loss = 0;
    double crossover = INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (const row *line = rows->items; line < rows->items + rows->count; line++) {
            if (!same_series(line, kind) || !same_text(line->strategy, strategy))
                continue;
            const double own = time_in(rules, line), rival = rival_time(rows, rules, line);
            if (pass == 0 && own >= rival && isfinite(rival))
                last_loss = fmax(last_loss, line->size);
            else if (pass == 1 && own < rival && line->size > last_loss)
                crossover = fmin(crossover, line->size);
        }
    }
    if (isfinite(crossover))
        set_text(text, "%.0f", crossover);
    else
        set_text(text, "%s", last_loss > 0 ? "never" : "-");
}

// One line of the crossovers; with no strategy, their heading.
static void print_crossover_line(const row_list *rows, const contest *rules, const char *strategy) {
    printf("  %-28s", strategy ? strategy : "");
    for (size_t i = 0; i < rows->count; i++) {
        const row *kind = &rows->items[i];
        if (!is_generated_size(kind) || !first_of_its_kind(rows, i, same_kind))
            continue;
        row_text text;
        if (strategy)
            format_crossover(text, rows, rules, kind, strategy);
        else if (kind->seed == 0)
            set_text(text, "%s", kind->map);
        else
            set_text(text, "%s/%.0f", kind->map, kind->seed);
        printf(" %9s", text);
    }
    putchar('\n');
}

static bool takes_part(const row_list *rows, const contest *rules, const row *line) {
    const bool on_gpu = built_in(line) ? built_in(line)->needs_gpu : *line->answered_by != 0;
    return is_generated_size(line) &&
           (rules->any_cpu ? on_gpu : !same_text(line->strategy, BASELINE)) &&
           !isnan(time_in(rules, line)) && !isnan(rival_time(rows, rules, line));
}

static void print_crossovers(const row_list *rows, const contest *rules) {
    bool headed = false;
    for (size_t i = 0; i < rows->count; i++) {
        const row *line = &rows->items[i];
        if (!takes_part(rows, rules, line) || !first_of_its_kind(rows, i, same_suite_and_strategy))
            continue;
        if (!headed) {
            printf("\nThe size from which %s\n", rules->title);
            print_crossover_line(rows, rules, NULL);
        }
        headed = true;
        print_crossover_line(rows, rules, line->strategy);
    }
}

static bool is_far_from_best(const row *line) {
    return line->over_best > CLOSE_RATIO &&
           line->median_ms - line->median_ms / line->over_best > CLOSE_MS;
}

static void print_automatic(const row_list *rows, const row *suite) {
    const row *end = rows->items + rows->count;
    size_t compared = 0;
    size_t close = 0;
    for (const row *line = suite; line < end; line++) {
        if (same_suite(line, suite) && !isnan(line->over_best)) {
            compared++;
            close += !is_far_from_best(line);
        }
    }
    if (compared > 0)
        printf("\n%s: %s is within %g× or %g µs of the best strategy in %zu of %zu rows\n",
               suite->suite, AUTOMATIC, CLOSE_RATIO, CLOSE_MS * 1000, close, compared);
    for (const row *line = suite; line < end; line++) {
        if (same_suite(line, suite) && is_far_from_best(line)) {
            row_text map;
            format_map(map, line);
            printf("  %s, %s: %s took %.2f× as long\n", map, line->measure, line->answered_by,
                   line->over_best);
        }
    }
}

static bool same_rate(const row *a, const row *b) {
    return same_text(a->suite, "batches") && !isnan(a->per_second) && isnan(a->seed) &&
           same_suite_and_strategy(a, b) && same_text(a->measure, b->measure);
}

static void print_geometric_means(const row_list *rows) {
    const char *heading = "\nGeometric means over the scenarios\n";
    for (size_t i = 0; i < rows->count; i++) {
        const row *first = &rows->items[i];
        if (!same_rate(first, first) || !first_of_its_kind(rows, i, same_rate))
            continue;
        double sum = 0;
        size_t maps = 0;
        for (const row *line = first; line < rows->items + rows->count; line++) {
            if (same_rate(line, first)) {
                sum += log(line->per_second);
                maps++;
            }
        }
        if (maps < 2)
            continue;
        row_text rate;
        row_text each;
        format_number(rate, exp(sum / (double)maps), COLUMN_RATE);
        format_number(each, 1000 / exp(sum / (double)maps), COLUMN_TIME);
        printf("%s  %-22s %-14s %zu maps: %s a second, %s a query\n", heading, first->measure,
               first->strategy, maps, rate, each);
        heading = "";
    }
}

void print_summary(const row_list *rows) {
    for (size_t i = 0; i < COUNT_OF(contests); i++)
        print_crossovers(rows, &contests[i]);
    print_geometric_means(rows);
    for (size_t i = 0; i < rows->count; i++)
        if (first_of_its_kind(rows, i, same_suite))
            print_automatic(rows, &rows->items[i]);
}
