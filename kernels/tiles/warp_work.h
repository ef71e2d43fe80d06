// A batch on any map, with a warp to each query, as the host sets it out. warps.cu has the idea.
#ifndef GWI_WARP_WORK_H
#define GWI_WARP_WORK_H

#include "engine/device/kernel.h"
#include "engine/rules/links.h"
#include "engine/rules/near_lines.h"

GWI_BEGIN_C

enum {
    GWI_PAGE_TILES = 128,
    GWI_PAGE_COSTS = GWI_PAGE_TILES * (GWI_RIM + 1), // Each tile's rim, and then each one's number.
    GWI_MOST_WARP_PAGES = 511, // So that a query's tiles are counted in 16 bits.
    GWI_LONGEST_RUN = 31,
    GWI_LINK_RUN = 0xFF
};

typedef struct gwi_warp_query {
    gwi_position source, goal;
    uint32_t cap;      // As in gwi_heuristic.
    uint32_t link_row; // One more than its row of `link_potentials`, or 0.
} gwi_warp_query;

typedef enum gwi_warp_outcome {
    GWI_WARP_UNFINISHED, // A list or the pool was full, or the host did not wait. Answers start so.
    GWI_WARP_NO_PATH,
    GWI_WARP_FOUND,
    GWI_WARP_GOAL_BLOCKED,
    GWI_WARP_TOO_DEAR // Any path costs more than wide costs can hold.
} gwi_warp_outcome;

// A path is a list of runs from its end back to the source. Each is a byte: its direction in the
// low three bits, and one less than its steps above them. GWI_LINK_RUN stands for a link, and four
// more bytes give its start, lowest first.
typedef struct gwi_warp_answer {
    uint64_t cost;
    uint32_t outcome;
    gwi_position end;
    uint32_t first_word, runs; // In the list of all the runs.
    uint32_t waypoints;
    uint32_t diagonal_weight; // On a plain layer: of all the cells that diagonal steps enter.
} gwi_warp_answer;

typedef enum gwi_warp_phase {
    GWI_WARP_IDLE,
    GWI_WARP_SEARCHING,
    GWI_WARP_TRACING,
    GWI_WARP_OUTGROWN, // A narrow search waits for a wide one to take its rims over.
    GWI_WARP_WIDENING  // A wide one is doing that.
} gwi_warp_phase;

// What a warp keeps between launches, besides its lists. It starts as zeros.
typedef struct gwi_warp_state {
    gwi_warp_phase phase;
    uint32_t query;
    bool near_horizon; // The search may have dropped a cost as too large.
    uint32_t tiles, queued;
    uint32_t narrow_warp; // The one whose rims it takes over.
    uint32_t widened;     // How many of those it has so far.
    gwi_position traced;  // The trace has come back as far as this.
    int32_t heading, drift;
    uint32_t run_steps;
    gwi_warp_answer answer;
    gwi_chosen_landmarks landmarks;
} gwi_warp_state;

typedef struct GWI_ALIGNED(8) gwi_queued_tile {
    uint32_t key;
    gwi_position tile; // In tiles.
} gwi_queued_tile;

// Of the warps that have one width of costs.
typedef struct gwi_warp_counts {
    uint32_t tickets, answered;
    uint32_t pages_taken; // Of those that the warps share.
} gwi_warp_counts;

// It starts as zeros.
typedef struct gwi_warp_tally {
    gwi_warp_counts narrow, wide;
    uint32_t outgrown; // Narrow searches that have stopped to wait for a wide warp.
    uint32_t widened;  // Those of them whose rims it has taken over.
    unsigned long long run_words, visits;
    unsigned long long launch_starts[2];
} gwi_warp_tally;

typedef struct gwi_warp_work {
    const gwi_cell *cells, *entries;
    gwi_steps steps;
    gwi_links links;
    int32_t width, height, pitch, across, down; // The last two are in tiles.
    uint32_t straight, saving;                  // As in gwi_heuristic.
    // A cell counts as the goal if the square of its distance is at most `reach`, whose root is
    // `radius`.
    int32_t reach, radius;
    uint64_t limit; // Under the horizon.
    // If the caller's limit is past the horizon, no cost is dropped until one reaches this.
    uint64_t brim;
    uint32_t ledge; // A step from a narrow cost as high as this may be wrong, or dropped.
    bool wide, irregular, has_landmarks;
    gwi_landmark_tables landmarks;
    // Rows of a number for each table: its highest potential where links enter the goal's tiles.
    const int32_t *link_potentials;

    const gwi_warp_query *queries;
    gwi_warp_answer *answers;
    uint32_t count; // Of tickets.
    gwi_warp_tally *tally;
    uint32_t *outgrown; // The narrow warps whose searches have outgrown 32 bits, in turn.
    // Null if a ticket stands for a query. Else it stands for one of those, and this is their work.
    const struct gwi_warp_work *narrow;
    uint32_t *runs; // In pinned memory. Null if only costs are wanted.
    uint32_t run_words;
    gwi_time_limit time;

    // Warp w always has page w. The others go to whoever sets their flag, which starts as 0.
    void *pages; // Of uint32_t, or unsigned long long if `wide`.
    uint32_t *page_flags;
    uint32_t page_count;

    // Each warp's share of these follows the last warp's.
    uint32_t warps, takers; // Only the first `takers` start new queries, so that the pages last.
    uint32_t queue_capacity, page_capacity, path_words;
    gwi_warp_state *states;

    // For each tile: one more than its index among the query's tiles, and 16 bits up, one more than
    // its index in the queue. It is all zeros between queries. Rows past the map's are for the
    // costs that links have offered, which are kept like rims, in the order of the links' ends.
    uint32_t *directories;
    int32_t directory_rows;
    gwi_queued_tile *queues;
    uint32_t *page_lists;
    uint32_t *paths;
    gwi_near_costs *near_costs; // Only at any angle.
} gwi_warp_work;

// Whether the pages that are left should be kept for the queries in hand.
GWI_INLINE bool gwi_is_crowded(const gwi_warp_work *work, uint32_t pages_taken) {
    return pages_taken > (work->page_count - work->warps) / 4 * 3;
}

GWI_END_C

#endif
