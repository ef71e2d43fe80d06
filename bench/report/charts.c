// A chart has a panel for each map, a curve for each strategy, and one key below them all.
#include "bench/report/charts.h"

#include "bench/memory.h"
#include "bench/report/styles.h"
#include "bench/report/table.h"
#include "common/output.h"
#include "common/system.h"

#include <gridwave/gridwave.h>

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

// In pixels.
enum { CHART_WIDTH = 1280, PANEL_HEIGHT = 340, TOP = 104, AXIS = 66, KEY_LINE = 24 };
enum { LEFT = 96, RIGHT = 36, PANEL_GAP = 100, KEY_SAMPLE = 100, KEY_LETTER = 10 };

typedef struct chart {
    const char *name;
    const char *suite;
    // It plots the rows whose measure begins with this.
    const char *measure;
    const char *x, *y; // Columns.
    const char *title;
    // It plots only the wave strategies and the baseline.
    bool only_waves;
} chart;

static const chart charts[] = {
    {"sizes", "sizes", "", "size", "median_ms", "Time for one path, warm", false},
    {"cold", "sizes", "", "size", "cold_ms", "Time from a map's bytes to its first path, cold",
     false},
    {"waves", "sizes", "", "size", "median_ms", "Time for one path by waves, warm", true},
    {"speed-up", "sizes", "", "size", "speed_up", "Speed-up over " BASELINE ", warm", false},
    {"peers", "peers", "", "size", "median_ms", "Time for one path, beside libtcod's A*, warm",
     false},
    {"dispatch", "dispatch", "", "size", "median_ms",
     "Time to evaluate one cell's neighbours, warm", false},
    {"compaction", "compaction", "", "size", "median_ms",
     "Time to build a frontier from a candidate for each cell, warm", false},
    {"costs", "batches", "costs", "queries", "per_second", "Queries a second, costs only, warm",
     false},
    {"waypoints", "batches", "waypoints", "queries", "per_second",
     "Queries a second, with waypoints, warm", false},
    {"fields", "fields", "", "size", "device_ms",
     "Time for a field, without its copy to the host, warm", false},
    {"scale", "scale", "path", "size", "median_ms", "Time for one path on a large map, warm",
     false},
};

typedef struct drawing {
    FILE *script;
    const chart *which;
    const column *x, *y;
    row_list points;
} drawing;

typedef struct range {
    double least, most;
} range;

// gnuplot acts on quotes, backquotes and @ as it scans a line, and reads octal escapes only later.
// Version 5 lets one that starts with 0 run to four digits and version 6 does not, so no digit may
// follow one: digits are escaped too.
static void print_quoted(FILE *script, const char *text) {
    fputc('"', script);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        fprintf(script, isalpha(*byte) ? "%c" : "\\%03o", *byte);
    fputc('"', script);
}

static bool same_strategy(const row *a, const row *b) {
    return same_text(a->strategy, b->strategy);
}

static bool same_panel(const row *a, const row *b) {
    return same_text(a->map, b->map) && !(a->seed < b->seed || a->seed > b->seed);
}

static bool same_curve(const row *a, const row *b) {
    return same_panel(a, b) && same_strategy(a, b);
}

static int count_kinds(const row_list *points, size_t end, bool (*same)(const row *, const row *)) {
    int count = 0;
    for (size_t i = 0; i < end; i++)
        count += first_of_its_kind(points, i, same);
    return count;
}

static void print_style(const drawing *plot, const row *point) {
    size_t unstyled = 0;
    for (size_t i = 0; !same_strategy(&plot->points.items[i], point); i++)
        unstyled += first_of_its_kind(&plot->points, i, same_strategy) &&
                    !has_own_style(plot->points.items[i].strategy);
    print_curve_style(plot->script, point->strategy, unstyled);
}

// The strategy's name in the key. If the times rest on an index, it says how long that took.
static void format_key(row_text text, const drawing *plot, const row *like) {
    const row_list *points = &plot->points;
    double longest_ms = 0;
    for (const row *point = points->items; point < points->items + points->count; point++)
        if (same_strategy(point, like) && point->index_bytes > 0)
            longest_ms = fmax(longest_ms, point->prepare_ms);
    row_text time;
    format_number(time, longest_ms, COLUMN_TIME);
    if (*time && plot->y != find_column("cold_ms"))
        set_text(text, "%s, prepared in up to %s", like->strategy, time);
    else
        set_text(text, "%s", like->strategy);
}

static int count_key_lines(const drawing *plot) {
    const row_list *points = &plot->points;
    size_t longest = 0;
    for (size_t i = 0; i < points->count; i++) {
        row_text key;
        format_key(key, plot, &points->items[i]);
        longest = strlen(key) > longest ? strlen(key) : longest;
    }
    const int across = (int)fmax(1, CHART_WIDTH / (KEY_SAMPLE + KEY_LETTER * (double)longest));
    return (count_kinds(points, points->count, same_strategy) - 1) / across + 1;
}

// Of one panel's points, or of all if it is null.
static range find_range(const drawing *plot, const column *which, const row *panel) {
    const row_list *points = &plot->points;
    range found = {INFINITY, 0};
    for (const row *point = points->items; point < points->items + points->count; point++) {
        if (!panel || same_panel(point, panel)) {
            found.least = fmin(found.least, column_number(point, which));
            found.most = fmax(found.most, column_number(point, which));
        }
    }
    return found;
}

static void print_tick(FILE *script, double value, column_kind kind) {
    row_text text;
    format_number(text, value, kind);
    char *unit;
    const double number = strtod(text, &unit);
    fprintf(script, "'%g%s' %g, ", kind == COLUMN_RATIO ? value : number, unit, value);
}

// Ticks stand at the powers of `base`. A short axis of tens has them at 2 and 5 times those too.
static void print_axis(FILE *script, char axis, const column *which, range shown, double base) {
    const double margin = base == 10 ? 1.6 : 1.15;
    const int first = (int)floor(log(shown.least / margin) / log(base));
    const int last = (int)ceil(log(shown.most * margin) / log(base));
    const bool finer = base == 10 && shown.most / shown.least < (axis == 'x' ? 50 : 1000);
    fprintf(script, "set %crange [%g:%g]\nset %ctics nomirror out scale 0.4 (", axis,
            shown.least / margin, shown.most * margin, axis);
    for (int power = first; power < last; power++) {
        print_tick(script, pow(base, power), which->kind);
        if (finer) {
            print_tick(script, 2 * pow(base, power), which->kind);
            print_tick(script, 5 * pow(base, power), which->kind);
        }
    }
    fprintf(script, "'' %g)\n", pow(base, last));
}

static void print_panel(const drawing *plot, const row *panel) {
    const row_list *points = &plot->points;
    row_text title;
    if (panel->seed > 0)
        set_text(title, "%s, seed %.0f", panel->map, panel->seed);
    else
        set_text(title, "%s", panel->map);
    print_axis(plot->script, 'y', plot->y, find_range(plot, plot->y, panel), 10);
    fputs("set title ", plot->script);
    print_quoted(plot->script, title);
    fputs(" font 'sans Bold,12' offset 0,-0.7\nplot NaN", plot->script);
    for (size_t i = 0; i < points->count; i++) {
        if (same_panel(&points->items[i], panel) && first_of_its_kind(points, i, same_curve)) {
            fputs(", '-' smooth unique", plot->script);
            print_style(plot, &points->items[i]);
        }
    }
    fputc('\n', plot->script);
    for (size_t i = 0; i < points->count; i++) {
        if (!same_panel(&points->items[i], panel) || !first_of_its_kind(points, i, same_curve))
            continue;
        for (const row *point = &points->items[i]; point < points->items + points->count; point++)
            if (same_curve(point, &points->items[i]))
                fprintf(plot->script, "%g %g\n", column_number(point, plot->x),
                        column_number(point, plot->y));
        fputs("e\n", plot->script);
    }
}

static void print_key(const drawing *plot, int lines, int height) {
    fprintf(plot->script,
            "unset title; unset xlabel; unset tics; unset border; unset grid\n"
            "set key at screen 0.5, %g center top vertical maxrows %d Left reverse width 2\n"
            "plot NaN notitle",
            (lines * KEY_LINE + 14.0) / height, lines);
    for (size_t i = 0; i < plot->points.count; i++) {
        if (first_of_its_kind(&plot->points, i, same_strategy)) {
            fputs(", keyentry", plot->script);
            print_style(plot, &plot->points.items[i]);
            fputs(" title ", plot->script);
            row_text key;
            format_key(key, plot, &plot->points.items[i]);
            print_quoted(plot->script, key);
        }
    }
    fputc('\n', plot->script);
}

static void print_heading(const drawing *plot, int height) {
    row_text machine;
    format_machine(machine, &plot->points.items[0]);
    fputs("set label 1 ", plot->script);
    print_quoted(plot->script, plot->which->title);
    fprintf(plot->script, " at screen 0.02, %g font 'sans Bold,16'\nset label 2 ",
            1 - 28.0 / height);
    print_quoted(plot->script, machine);
    fprintf(plot->script, " at screen 0.02, %g font ',10' tc rgb '#666666'\n", 1 - 56.0 / height);
}

static void print_script(const drawing *plot, const char *picture) {
    FILE *script = plot->script;
    const row_list *points = &plot->points;
    const int panels = count_kinds(points, points->count, same_panel);
    const int across = panels == 1 ? 1 : panels <= 4 ? 2 : 3;
    const int down = (panels + across - 1) / across;
    const int key_lines = count_key_lines(plot);
    const int panel_height = panels == 1 ? PANEL_HEIGHT * 3 / 2 : PANEL_HEIGHT;
    const int panel_width = (CHART_WIDTH - LEFT - RIGHT + PANEL_GAP) / across - PANEL_GAP;
    const int height =
        TOP + down * (panel_height + PANEL_GAP) - PANEL_GAP + AXIS + key_lines * KEY_LINE + 16;
    const bool by_size = plot->x == find_column("size");

    fprintf(script,
            "set encoding utf8\nset terminal pngcairo size %d,%d noenhanced font 'sans,11'\n"
            "set output ",
            CHART_WIDTH, height);
    print_quoted(script, picture);
    fprintf(script,
            "\nset logscale xy; unset key; set border 3 lc rgb '#888888'\n"
            "set grid lt 1 lc rgb '#e6e6e6'; set tics textcolor rgb '#333333'\n"
            "set xlabel '%s' tc rgb '#666666' offset 0,0.3\nset multiplot\n",
            by_size ? "side of the map, in cells" : "queries in the batch");
    print_axis(script, 'x', plot->x, find_range(plot, plot->x, NULL), by_size ? 2 : 10);
    print_heading(plot, height);
    for (size_t i = 0; i < points->count; i++) {
        if (!first_of_its_kind(points, i, same_panel))
            continue;
        const int place = count_kinds(points, i, same_panel);
        const int left = LEFT + place % across * (panel_width + PANEL_GAP);
        const int top = height - TOP - place / across * (panel_height + PANEL_GAP);
        fprintf(script, "set margins screen %g, screen %g, screen %g, screen %g\n",
                (double)left / CHART_WIDTH, (double)(left + panel_width) / CHART_WIDTH,
                (double)(top - panel_height) / height, (double)top / height);
        print_panel(plot, &points->items[i]);
        fputs("unset label\n", script);
    }
    print_key(plot, key_lines, height);
    fputs("unset multiplot\n", script);
}

// A saved run may name a plugin, which the library does not know: all plugins are waves.
static bool is_wave_strategy(const row *line) {
    for (size_t i = 0; gw_engine_strategy(NULL, i); i++)
        if (same_text(gw_engine_strategy(NULL, i)->name, line->strategy))
            return gw_engine_strategy(NULL, i)->uses_waves;
    return *line->answered_by; // Not a peer.
}

// Gathers the chart's points, and returns whether they make a curve.
static bool gather_points(drawing *plot, const row_list *rows) {
    const chart *which = plot->which;
    bool has_waves = false;
    for (const row *line = rows->items; line < rows->items + rows->count; line++) {
        const bool waves = is_wave_strategy(line);
        if (same_text(line->suite, which->suite) && is_ok(line) &&
            strncmp(line->measure, which->measure, strlen(which->measure)) == 0 &&
            (waves || !which->only_waves || same_text(line->strategy, BASELINE)) &&
            column_number(line, plot->x) > 0 && column_number(line, plot->y) > 0) {
            append_row(&plot->points, line);
            has_waves |= waves;
        }
    }
    const range across = find_range(plot, plot->x, NULL);
    return across.least < across.most && (has_waves || !which->only_waves);
}

// gnuplot draws under a name of our own making, so that a failure leaves an old chart whole.
static int run_gnuplot(drawing *plot, const char *file, bool *missing) {
    char draft[PATH_MAX + 16];
    const bool is_absolute =
        *file == '/' || *file == '\\' || (isalpha((unsigned char)*file) && file[1] == ':');
    snprintf(draft, sizeof draft, "%s%s.part", is_absolute ? "" : "./", file);
    plot->script = start_program("gnuplot");
    if (!plot->script && errno != ENOENT)
        return fail(EXIT_NO_RESOURCES, "cannot start gnuplot: %s", strerror(errno));
    if (plot->script)
        print_script(plot, draft);
    const int status = plot->script ? finish_program(plot->script) : PROGRAM_NOT_FOUND;
    *missing = status == PROGRAM_NOT_FOUND;
    if (status == 0 && move_file(draft, file)) {
        printf("Drew %s\n", file);
        return EXIT_OK;
    }
    remove(draft);
    return *missing ? EXIT_OK : fail(EXIT_BAD_INPUT, "gnuplot could not write %s", file);
}

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    interrupted = number;
}

// Ctrl-C takes effect only once the draft has been renamed or removed.
static int draw_uninterrupted(drawing *plot, const char *file, bool *missing) {
    void (*const handler)(int) = signal(SIGINT, note_interrupt);
    const int code = run_gnuplot(plot, file, missing);
    signal(SIGINT, handler);
    if (interrupted)
        raise(SIGINT);
    interrupted = 0;
    return code;
}

int draw_charts(const row_list *rows, const char *csv_file, bool required) {
    const size_t stem = strlen(csv_file) - (has_extension(csv_file, ".csv") ? strlen(".csv") : 0);
    bool missing = false;
    int code = EXIT_OK;
    for (size_t i = 0; i < COUNT_OF(charts) && code == EXIT_OK && !missing; i++) {
        drawing plot = {
            .which = &charts[i], .x = find_column(charts[i].x), .y = find_column(charts[i].y)};
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%.*s-%s.png", (int)stem, csv_file, charts[i].name);
        if (gather_points(&plot, rows))
            code = draw_uninterrupted(&plot, file, &missing);
        free(plot.points.items);
    }
    if (missing)
        return fail(required ? EXIT_BAD_INPUT : EXIT_OK,
                    "skipped the charts: install gnuplot, then draw them with --from-csv %s",
                    csv_file);
    return code;
}
