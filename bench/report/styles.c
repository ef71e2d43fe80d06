#include "bench/report/styles.h"

#include "bench/memory.h"
#include "bench/report/row.h"

// gnuplot's point types. Each is an outline, and the next is the same shape filled.
enum { SQUARE = 4, CIRCLE = 6, TRIANGLE = 8, WEDGE = 10, DIAMOND = 12, PENTAGON = 14, FILLED = 1 };

// Paul Tol's colour-blind-safe colours.
#define BLUE "#0077bb"
#define CYAN "#33bbee"
#define TEAL "#009988"
#define GREEN "#117733"
#define OLIVE "#999933"
#define ORANGE "#ee7733"
#define RED "#cc3311"
#define WINE "#882255"
#define PURPLE "#aa4499"
#define INDIGO "#332288"
#define GREY "#999999"
#define BLACK "#222222"

// "auto" runs on top of the strategy that it chose, so it is a wide band that lets that show.
#define BAND "lines lw 10 lc rgb '#a0ffcc33'"

typedef struct style {
    const char *strategy;
    const char *colour;
    int point;
    bool dashed; // It runs on the CPU; or, in Dispatch, the device makes the launches.
} style;

static const style styles[] = {
    {"device-function", BLUE, SQUARE + FILLED, false},
    {"neighbour-lists", CYAN, SQUARE, false},
    {"single-kernel", TEAL, TRIANGLE + FILLED, false},
    {"streams", PURPLE, WEDGE + FILLED, false},
    {"kernel-per-neighbour", INDIGO, PENTAGON + FILLED, false},
    {"tiles", RED, CIRCLE + FILLED, false},
    {"tiles-cpu", RED, CIRCLE, true},
    {"corners", ORANGE, DIAMOND + FILLED, false},
    {"corners-cpu", OLIVE, DIAMOND, true},
    {BASELINE, BLACK, CIRCLE, true},
    {"heap-astar", GREY, TRIANGLE, true},
    {"libtcod", GREEN, PENTAGON, true},
    // A way of dispatching has the colour of the wave strategy that uses it.
    {"call/local-lists", BLUE, SQUARE + FILLED, false},
    {"call/global-lists", CYAN, SQUARE, false},
    {"host/one-kernel", TEAL, TRIANGLE + FILLED, false},
    {"device/one-kernel", TEAL, TRIANGLE, true},
    {"host/eight-streams", PURPLE, WEDGE + FILLED, false},
    {"device/eight-streams", PURPLE, WEDGE, true},
    {"host/eight-kernels", INDIGO, PENTAGON + FILLED, false},
    {"device/eight-kernels", INDIGO, PENTAGON, true},
    {"host/create-streams", ORANGE, DIAMOND + FILLED, false},
    {"device/create-streams", ORANGE, DIAMOND, true},
    {"atomic-counter", ORANGE, DIAMOND + FILLED, false},
    {"warp-aggregated", TEAL, TRIANGLE + FILLED, false},
    {"block-aggregated", BLUE, SQUARE + FILLED, false},
    {"flags-and-scan", PURPLE, WEDGE + FILLED, false},
};

static const style spare_styles[] = {
    {"", WINE, CIRCLE + FILLED, false},
    {"", GREEN, DIAMOND + FILLED, false},
    {"", GREY, SQUARE + FILLED, false},
    {"", BLACK, TRIANGLE + FILLED, false},
};

static const style *find_style(const char *strategy) {
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (same_text(styles[i].strategy, strategy))
            return &styles[i];
    return NULL;
}

bool has_own_style(const char *strategy) {
    return find_style(strategy) || same_text(strategy, AUTOMATIC);
}

void print_curve_style(FILE *script, const char *strategy, size_t unstyled_before) {
    const style *look = find_style(strategy);
    if (!look)
        look = &spare_styles[unstyled_before % COUNT_OF(spare_styles)];
    if (same_text(strategy, AUTOMATIC))
        fputs(" with " BAND, script);
    else
        fprintf(script, " with linespoints lw 2 ps 1.1 lc rgb '%s' pt %d dt %s", look->colour,
                look->point, look->dashed ? "(5,4)" : "1");
}
