// Works out step costs from real ground: the size of its cells, its heights and its friction.
#include "engine/core/status.h"
#include "engine/rules/moves.h"
#include "map.h"

#include <math.h>

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;

// The WGS 84 ellipsoid: its radius at the equator in metres, and the square of its eccentricity.
static const double EQUATOR_RADIUS = 6378137, ECCENTRICITY_SQUARED = 6.69437999014e-3;

// A step this steep takes 40,000 times as long as a level one.
static const double USUAL_MAX_SLOPE = 3;

typedef struct terrain {
    gw_ground ground;
    int32_t width, height;
} terrain;

// Degrees are turned into metres at the latitude of the step's middle.
static double length_of_step(const gw_ground *ground, int32_t y, int direction) {
    double across = gwi_dx(direction) * ground->cell_width;
    double down = gwi_dy(direction) * ground->cell_height;
    if (ground->in_degrees) {
        const double latitude =
            (ground->north - (y + 0.5) * ground->cell_height - down / 2) * RADIANS_PER_DEGREE;
        const double flattening = 1 - ECCENTRICITY_SQUARED * sin(latitude) * sin(latitude);
        const double per_degree = EQUATOR_RADIUS / sqrt(flattening) * RADIANS_PER_DEGREE;
        across *= per_degree * cos(latitude);
        down *= per_degree * (1 - ECCENTRICITY_SQUARED) / flattening;
    }
    return hypot(across, down);
}

// Tobler's hiking function gives a speed of 6 exp(-3.5 |slope + 0.05|) km/h, and 6 km/h is 0.6
// seconds a metre.
static double seconds_per_metre(double slope) {
    return 0.6 * exp(3.5 * fabs(slope + 0.05));
}

static double seconds_of_step(const gw_ground *ground, size_t from, size_t to, double length) {
    const double slope = ((double)ground->heights[to] - ground->heights[from]) / length;
    return fabs(slope) <= ground->max_slope ? length * seconds_per_metre(slope) : INFINITY;
}

// The steps from some cells in a row to as many others. Walls and free cells have a pass of their
// own, so that the compiler can use vectors.
static void fill_run(const gw_ground *ground, size_t from, size_t to, size_t count, double length,
                     float *restrict costs) {
    const float *weights = ground->weights;
    for (size_t i = 0; i < count; i++) {
        const double cost =
            ground->heights ? seconds_of_step(ground, from + i, to + i, length) : length;
        costs[i] =
            (float)(weights ? cost * ((double)weights[from + i] + weights[to + i]) / 2 : cost);
    }
    for (size_t i = 0; weights && i < count; i++) {
        const float left = weights[from + i], entered = weights[to + i], cost = costs[i];
        const bool is_free = (left == GW_FREE) & (entered == GW_FREE) & (cost != INFINITY);
        costs[i] = ((left == 0) | (entered == 0)) ? INFINITY : is_free ? GW_FREE : cost;
    }
}

// The steps from `seam` on lead to the first cells of the next row.
static void fill_row(const terrain *land, int32_t y, int direction, float *costs) {
    const double length = length_of_step(&land->ground, y, direction);
    const size_t width = (size_t)land->width, row = (size_t)y * width;
    const size_t next_row = (size_t)((y + gwi_dy(direction) + land->height) % land->height) * width;
    const size_t next_x = (size_t)((gwi_dx(direction) + land->width) % land->width);
    const size_t seam = width - next_x;
    fill_run(&land->ground, row, next_row + next_x, seam, length, costs);
    fill_run(&land->ground, row + seam, next_row, next_x, length, costs + seam);
}

static gw_status check_terrain(const terrain *land) {
    const gw_ground *ground = &land->ground;
    GWI_TRY(gwi_check_map_size(land->width, land->height));
    if (!(ground->cell_width > 0 && ground->cell_height > 0) ||
        isinf(ground->cell_width + ground->cell_height))
        return gwi_fail(GW_BAD_ARGUMENT, "a cell is %g wide and %g high, but both must be above 0",
                        ground->cell_width, ground->cell_height);
    if (!(ground->max_slope > 0))
        return gwi_fail(GW_BAD_ARGUMENT, "the steepest slope is %g, but must be above 0",
                        ground->max_slope);
    const double first = ground->north - ground->cell_height / 2;
    const double last = first - (land->height - 1) * ground->cell_height;
    if (ground->in_degrees && !(first < 90 && last > -90))
        return gwi_fail(
            GW_BAD_ARGUMENT,
            "the rows' centres run from latitude %g to %g, but must lie between the poles", first,
            last);
    return ground->weights ? gwi_check_real_weights((gw_rect){0, 0, land->width, land->height},
                                                    ground->weights, (size_t)land->width)
                           : GW_OK;
}

gw_status gw_ground_steps(const gw_ground *ground, int32_t width, int32_t height, float *costs) {
    GWI_REQUIRE(costs);
    terrain land = {.width = width, .height = height};
    gw_ground *own = &land.ground;
    GWI_TRY(gwi_read_options(own, sizeof *own, ground, "gw_ground"));
    own->cell_width = own->cell_width != 0 ? own->cell_width : 1;
    own->cell_height = own->cell_height != 0 ? own->cell_height : own->cell_width;
    own->max_slope = own->max_slope != 0 ? own->max_slope : USUAL_MAX_SLOPE;
    GWI_TRY(check_terrain(&land));
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        for (int32_t y = 0; y < height; y++, costs += width)
            fill_row(&land, y, direction, costs);
    return GW_OK;
}
