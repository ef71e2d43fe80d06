// Pulls a grid path taut: along lines of sight, which makes it an any-angle path, or along the
// straightest of the grid's paths that cost the same. Jumps stay as they are.
#ifndef GWI_SEARCH_SMOOTH_H
#define GWI_SEARCH_SMOOTH_H

#include "strategy.h"
#include "ties.h"

// What a path costs as far as some point: as gw_path has it, and by weight times length.
typedef struct gwi_toll {
    double cost, effort;
} gwi_toll;

// The cheapest way on from a point of a path by lines between its points.
typedef struct gwi_plan {
    double rest;    // What it costs to the end.
    gwi_toll first; // Of its first line,
    size_t reach;   // and how many points on that goes.
} gwi_plan;

// The caller sets the first four, and ends it with gwi_free(smoothing.points).
typedef struct gwi_smoothing {
    const gwi_layer *layer;
    const gw_point *waypoints;
    size_t waypoint_count;
    bool on_grid; // It only settles ties: see ties.h.

    gw_point *points; // The path as it stands.
    gwi_toll *tolls;  // For each of those, if lines cross ground of several weights.
    gwi_plan *plans;  // Likewise, at any angle.
    size_t count;
    double cost; // Once it is done, unless it is on the grid.

    int pass;
    size_t at, kept;
    // The stretch that is being pulled taut, or as far as it has been found to go.
    size_t first, last;
    gwi_toll line, sum; // Of the latest line that would do, and of all those that have been kept.
    float price;        // Of each of its steps, on the grid.
    bool pulling_back;
    gwi_stitch *stitches;
    size_t woven; // The points before this one have been through gwi_weave().
} gwi_smoothing;

// It may be paused. Once it is done, `points` are the new waypoints.
gw_status gwi_smooth_more(gwi_smoothing *path, const gwi_pace *pace);

// Settles the ties of the path at the end of a list, from index `first` on, if the rules have many,
// and then smooths it if asked. It changes the list and the cost.
gw_status gwi_pull_taut(const gwi_setup *setup, bool smooths, gwi_points *list, size_t first,
                        double *cost);

#endif
