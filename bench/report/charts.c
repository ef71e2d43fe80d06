// A chart has a panel for each map, a curve for each strategy, and one key below them all.
#include "bench/report/charts.h"

#include "bench/memory.h"
#include "bench/report/table.h"
#include "common/output.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_NOT_FOUND = 127 };

// In pixels.
enum { CHART_WIDTH = 1280, PANEL_HEIGHT = 340, TOP = 104, AXIS = 66, KEY_LINE = 24 };
enum { LEFT = 96, RIGHT = 36, PANEL_GAP = 100, KEY_SAMPLE = 100, KEY_LETTER = 10 };

typedef struct chart {
    const char *name;
    const char *suite;
    const char *measure; // How its rows' measures start.
    const char *x, *y;   // Columns.
    const char *title;
} chart;

static const chart charts[] = {
    {"sizes", "sizes", "", "size", "median_ms", "Time for one path"},
    {"speed-up", "sizes", "", "size", "speed_up", "Speed-up over " BASELINE},
    {"peers", "peers", "", "size", "median_ms", "Time for one path, beside libtcod's A*"},
    {"dispatch", "dispatch", "", "size", "median_ms", "Time to evaluate one cell's neighbours"},
    {"compaction", "compaction", "", "size", "median_ms", "Time to build the next frontier"},
    {"costs", "batches", "costs", "queries", "per_second", "Queries a second, costs only"},
    {"waypoints", "batches", "waypoints", "queries", "per_second",
     "Queries a second, with waypoints"},
    {"fields", "fields", "", "size", "device_ms", "Time for a field, without its copy to the host"},
    {"scale", "scale", "path", "size", "median_ms", "Time for one path on a large map"},
};

typedef struct style {
    const char *strategy;
    const char *colour; // Of Paul Tol's colour-blind-safe schemes.
    int point;          // gnuplot's point type.
    bool dashed;
} style;

// A strategy looks the same in every chart. Other curves take these looks in turn.
static const style styles[] = {
    {"tiles", "#cc3311", 7, false},
    {"device-function", "#0077bb", 5, false},
    {"corners", "#ee7733", 13, false},
    {"single-kernel", "#009988", 9, false},
    {"streams", "#aa4499", 11, false},
    {"neighbour-lists", "#33bbee", 4, false},
    {"kernel-per-neighbour", "#332288", 10, false},
    {"corners-cpu", "#999933", 12, true},
    {BASELINE, "#222222", 6, true},
    {"heap-astar", "#999999", 8, true},
    {"libtcod", "#117733", 14, true},
    {AUTOMATIC, "#ee3377", 2, true},
};

typedef struct drawing {
    FILE *script;
    const chart *which;
    const column *x, *y;
    row_list points;
} drawing;

// gnuplot acts on quotes, backquotes and @ as it scans a line, and reads octal escapes only later.
// One that starts with 0 has four digits.
static void print_quoted(FILE *script, const char *text) {
    fputc('"', script);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        fprintf(script, isalnum(*byte) ? "%c" : "\\%04o", *byte);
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

static style choose_style(const drawing *plot, const row *point) {
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (same_text(styles[i].strategy, point->strategy))
            return styles[i];
    size_t first = 0;
    while (!same_strategy(&plot->points.items[first], point))
        first++;
    style look =
        styles[(size_t)count_kinds(&plot->points, first, same_strategy) % COUNT_OF(styles)];
    look.dashed = false;
    if (*point->map) // A plugin, among the strategies whose looks these are.
        look.colour = "#882255";
    return look;
}

static void print_style(const drawing *plot, const row *point) {
    const style look = choose_style(plot, point);
    fprintf(plot->script, " with linespoints lw 2 ps 1.1 lc rgb '%s' pt %d dt %d", look.colour,
            look.point, look.dashed ? 2 : 1);
}

static int count_key_lines(const row_list *points) {
    size_t longest = 0;
    for (size_t i = 0; i < points->count; i++)
        if (strlen(points->items[i].strategy) > longest)
            longest = strlen(points->items[i].strategy);
    const int across = (int)fmax(1, CHART_WIDTH / (KEY_SAMPLE + KEY_LETTER * (double)longest));
    return (count_kinds(points, points->count, same_strategy) - 1) / across + 1;
}

static void find_range(const drawing *plot, const column *which, double *least, double *most) {
    *least = INFINITY;
    *most = 0;
    for (size_t i = 0; i < plot->points.count; i++) {
        *least = fmin(*least, column_number(&plot->points.items[i], which));
        *most = fmax(*most, column_number(&plot->points.items[i], which));
    }
}

// Every panel has the same axes: `base` is the step between their ticks.
static void print_axis(const drawing *plot, char axis, const column *which, double base) {
    double least;
    double most;
    find_range(plot, which, &least, &most);
    const double margin = axis == 'x' ? 1.15 : 1.6;
    const int first = (int)floor(log(least) / log(base) + 1e-9);
    const int last = (int)ceil(log(most) / log(base) - 1e-9);
    const bool few_ticks = last - first < 3;
    fprintf(plot->script, "set %crange [%g:%g]\nset %ctics nomirror out scale 0.4 (", axis,
            (few_ticks ? pow(base, first) : least) / margin,
            (few_ticks ? pow(base, last) : most) * margin, axis);
    for (int power = first; power <= last; power++) {
        row_text text;
        format_number(text, pow(base, power), which->kind);
        char *unit;
        const double number = strtod(text, &unit);
        fprintf(plot->script, "%s'%g%s' %g", power > first ? ", " : "",
                which->kind == COLUMN_RATIO ? pow(base, power) : number, unit, pow(base, power));
    }
    fputs(")\n", plot->script);
}

static void print_panel(const drawing *plot, const row *panel) {
    const row_list *points = &plot->points;
    row_text title;
    if (panel->seed > 0)
        set_text(title, "%s, seed %.0f", panel->map, panel->seed);
    else
        set_text(title, "%s", panel->map);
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
            print_quoted(plot->script, plot->points.items[i].strategy);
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
    const int key_lines = count_key_lines(points);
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
    print_axis(plot, 'x', plot->x, by_size ? 2 : 10);
    print_axis(plot, 'y', plot->y, 10);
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

// Gathers the chart's points, and returns whether they make a curve.
static bool gather_points(drawing *plot, const row_list *rows) {
    const chart *which = plot->which;
    for (const row *line = rows->items; line < rows->items + rows->count; line++)
        if (same_text(line->suite, which->suite) && is_ok(line) &&
            strncmp(line->measure, which->measure, strlen(which->measure)) == 0 &&
            column_number(line, plot->x) > 0 && column_number(line, plot->y) > 0)
            append_row(&plot->points, line);
    double least;
    double most;
    find_range(plot, plot->x, &least, &most);
    return least < most;
}

// gnuplot draws under a name of our own making, so that a failure leaves an old chart whole.
static int run_gnuplot(drawing *plot, const char *file, bool *missing) {
    char draft[PATH_MAX + 16];
    snprintf(draft, sizeof draft, "%s%s.part", *file == '/' ? "" : "./", file);
    plot->script =
        popen("gnuplot 2>/dev/null", "w"); // NOLINT(cert-env33-c,bugprone-command-processor)
    if (!plot->script)
        return fail(EXIT_NO_RESOURCES, "cannot start gnuplot: %s", strerror(errno));
    void (*handler)(int) = signal(SIGPIPE, SIG_IGN);
    print_script(plot, draft);
    const int status = pclose(plot->script);
    signal(SIGPIPE, handler);
    *missing = WIFEXITED(status) && WEXITSTATUS(status) == COMMAND_NOT_FOUND;
    if (status == 0 && rename(draft, file) == 0) {
        printf("Drew %s\n", file);
        return EXIT_OK;
    }
    unlink(draft);
    return *missing ? EXIT_OK : fail(EXIT_BAD_INPUT, "gnuplot could not write %s", file);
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
            code = run_gnuplot(&plot, file, &missing);
        free(plot.points.items);
    }
    if (missing)
        return fail(required ? EXIT_BAD_INPUT : EXIT_OK,
                    "skipped the charts: install gnuplot, then draw them with --from-csv %s",
                    csv_file);
    return code;
}
