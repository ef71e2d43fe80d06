// Headings: the way down a field at any point, for units that move freely.
//
// A point's heading depends only on its place in its cell, and on that cell's eight neighbours.
// First it is given a course, from the costs and from what each step costs. A field's directions
// are used only if those fail, since they break ties clockwise and so would not mirror. The course
// is then bent until it can leave the cell only for a cheaper one, by a legal step. So a unit
// meets no wall, and it arrives, since the cost of its cell keeps falling.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/rules/any_angle.h"
#include "engine/rules/units.h"
#include "field.h"

#include <float.h>
#include <math.h>

enum {
    POINTS_PER_SHARE = 4096,
    POINTS_AHEAD = 8, // The memory of a point this much later is fetched meanwhile.
    // A field that has ways in under this share of its map gets an excerpt for its ground.
    MAPS_PER_EXCERPT = 8
};

// In cells: how far units keep from a side that they may not cross, and from one that would only
// lead them uphill. A point within the last of a cell with a way may count as in it.
static const float WALL_MARGIN = 0.25F, SIDE_MARGIN = 0.01F, ROUNDING = 0.002F;

// A unit may cut across a neighbour whose detour costs at most this many times its best step.
static const double DEAREST_DETOUR = 1.5;

// At any angle: the share of a step by which its offer may exceed the cost of a cell that it leads
// on from.
static const double ALLOWED_SHARE = GWI_ALLOWANCE(1 << 16) / 65536.0;

typedef struct steering {
    const gwi_whole_field *whole;
    const gwi_layer *ground;
    const gwi_cell *moves;
    double units;     // Of the ground, in a cost of 1.
    double precision; // Of the field's costs, as a share of each,
    double rounding;  // and of its steps, in units.
    const gw_vector *points;
    gw_vector *headings;
    size_t count;
    gw_rect interior; // The cells of the field's window that are not on its border.
} steering;

// What a cell's neighbours offer it. Each mask has a bit for each direction.
typedef struct outlook {
    gw_point cell;
    gw_vector offset; // Of the point, from the cell's centre.
    uint32_t legal;
    uint32_t best;   // The steps that are optimal.
    uint32_t onward; // Those, and the others that lead down at little extra cost.
    bool blended;    // The course lies between two steps that lead on, and shifts with the point.
    double drops[GWI_DIRECTIONS], steps[GWI_DIRECTIONS]; // How much cheaper it is, and its step.
} outlook;

// ---- Looking round

static inline bool has_way(const gwi_whole_field *whole, gw_point cell) {
    if (!gwi_rect_holds(whole->all.rect, cell))
        return false;
    const size_t index = gwi_field_index(whole, cell);
    return whole->shape.cost_bytes ? gwi_field_cost(whole, index) < INFINITY
                                   : whole->all.directions[index] != GW_NO_DIRECTION;
}

static inline double cost_at(const gwi_whole_field *whole, gw_point cell) {
    return gwi_rect_holds(whole->all.rect, cell)
               ? gwi_field_cost(whole, gwi_field_index(whole, cell))
               : INFINITY;
}

static inline bool is_on_wrap(const gwi_layer *ground, gw_point cell) {
    return ground->kind.wrap && ground->link_set &&
           !gwi_rect_holds(
               (gw_rect){1, 1, GWI_MAX(ground->width - 2, 0), GWI_MAX(ground->height - 2, 0)},
               cell);
}

// The steps that lead on from a cell, with those across the wrap.
static inline uint32_t legal_steps(const steering *job, gw_point cell) {
    uint32_t legal = (uint32_t)job->moves[gwi_layer_offset(job->ground, cell)] >> 8;
    if (!is_on_wrap(job->ground, cell))
        return legal;
    const gwi_link_range range =
        gwi_links_at(gwi_layer_links(job->ground), job->whole->outward, cell);
    for (const gwi_link *link = range.first; link < range.end; link++)
        legal |= 1U << link->direction & UINT8_MAX;
    return legal;
}

static inline gw_point beside(const steering *job, gw_point cell, int direction) {
    const gw_point next = gwi_step(cell, direction);
    return gwi_layer_contains(job->ground, next) ? next : gwi_layer_wrap(job->ground, next);
}

// Finds the drops, and where each neighbour is in the ground. The cell itself stands in for any
// that it cannot step to.
static inline void look_round(const steering *job, outlook *view, double cost, ptrdiff_t own,
                              ptrdiff_t *neighbours) {
    const gwi_whole_field *whole = job->whole;
    if (!gwi_rect_holds(job->interior, view->cell)) {
        for (int d = 0; d < GWI_DIRECTIONS; d++) {
            const gw_point next = view->legal >> d & 1 ? beside(job, view->cell, d) : view->cell;
            view->drops[d] = cost - cost_at(whole, next);
            neighbours[d] = gwi_layer_offset(job->ground, next);
        }
        return;
    }
    const ptrdiff_t index = (ptrdiff_t)gwi_field_index(whole, view->cell);
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const ptrdiff_t legal = -(ptrdiff_t)(view->legal >> d & 1);
        const ptrdiff_t in_field = gwi_dy(d) * (ptrdiff_t)whole->all.pitch + gwi_dx(d);
        view->drops[d] = cost - gwi_field_cost(whole, (size_t)(index + (in_field & legal)));
        neighbours[d] = own + ((gwi_dy(d) * (ptrdiff_t)job->ground->pitch + gwi_dx(d)) & legal);
    }
}

// Each neighbour is as likely as not to lead down, so nothing here branches on that.
static inline void weigh_steps(const steering *job, outlook *view) {
    static const double unless_down[] = {INFINITY, 0};
    const gwi_layer *ground = job->ground;
    const gwi_steps steps = ground->steps;
    const bool backward = !job->whole->outward;
    const double cost = cost_at(job->whole, view->cell), per_unit = 1 / job->units;
    const ptrdiff_t own = gwi_layer_offset(ground, view->cell);
    ptrdiff_t neighbours[GWI_DIRECTIONS];
    double detours[GWI_DIRECTIONS], least = INFINITY, least_allowed = INFINITY, best_step = 0;
    look_round(job, view, cost, own, neighbours);
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        view->steps[d] = per_unit * (double)(int64_t)gwi_any_step_cost(
                                        &steps, ground->cells, neighbours[d], own, d, backward);
    const double allowed = steps.any_angle ? ALLOWED_SHARE : 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        detours[d] = view->steps[d] - view->drops[d] + unless_down[view->drops[d] > 0];
        least = GWI_MIN(detours[d], least);
        least_allowed = GWI_MIN(detours[d] - allowed * view->steps[d], least_allowed);
    }
    const double slack =
        per_unit * job->rounding + job->precision * (fabs(cost) + fabs(job->whole->all.base));
    // No step is optimal at a goal, or where the way goes on by a link.
    if (least_allowed > slack)
        return;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const bool best = detours[d] <= least + slack;
        view->best |= (uint32_t)best << d;
        best_step = GWI_MAX(view->steps[d] * best, best_step);
    }
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        view->onward |= (uint32_t)(detours[d] <= least + slack + DEAREST_DETOUR * best_step) << d;
}

// ---- Courses

static inline gw_vector vector_of(int direction) {
    return (gw_vector){(float)gwi_dx(direction), (float)gwi_dy(direction)};
}

static inline gw_vector normalised(gw_vector vector) {
    const float scale = 1 / sqrtf(vector.x * vector.x + vector.y * vector.y);
    return (gw_vector){vector.x * scale + 0.0F, vector.y * scale + 0.0F};
}

static inline float dot(gw_vector a, gw_vector b) {
    return a.x * b.x + a.y * b.y;
}

// On a ridge, several courses are as good. A unit takes the one on whose side it stands, and so
// keeps to it. The rules after that one are only there to mirror.
static bool is_preferred(const steering *job, const outlook *view, gw_vector a, gw_vector b) {
    const gw_vector inward = {(float)(job->ground->width - 1 - 2 * view->cell.x),
                              (float)(job->ground->height - 1 - 2 * view->cell.y)};
    a = normalised(a);
    b = normalised(b);
    const float lead = dot(a, view->offset) - dot(b, view->offset);
    if (fabsf(lead) > ROUNDING)
        return lead > 0;
    return dot(a, inward) != dot(b, inward) ? dot(a, inward) > dot(b, inward)
                                            : fabsf(a.x) > fabsf(b.x);
}

// The middle of the widest fan of optimal steps, of up to three.
static inline gw_vector course_by_steps(const steering *job, const outlook *view) {
    gw_vector course = {0, 0};
    int widest = 0;
    for (uint32_t rest = view->best; rest; rest &= rest - 1) {
        const int middle = gwi_lowest_bit(rest);
        gw_vector sum = {0, 0};
        int width = 0;
        for (int d = middle + 7; d <= middle + 9; d++)
            if (view->best >> d % GWI_DIRECTIONS & 1) {
                sum.x += vector_of(d % GWI_DIRECTIONS).x;
                sum.y += vector_of(d % GWI_DIRECTIONS).y;
                width++;
            }
        if (width > widest || (width == widest && (sum.x != course.x || sum.y != course.y) &&
                               is_preferred(job, view, sum, course))) {
            course = sum;
            widest = width;
        }
    }
    return course;
}

// ---- Courses at any angle
//
// The best way leaves a cell between a straight neighbour and a diagonal one. How fast the cost
// falls from the first to the second gives the sine of its angle, but only midway between them. On
// even ground the front's curve then carries that to the line that passes through the point itself.

// How much the sine lessens over one cell, along the line of neighbours on one side. Fields have
// slight creases along the eight directions from a goal. So it is measured at both of the two
// neighbours, and the gentler is taken.
static float curve_of_front(const steering *job, const outlook *view, int side, int turn,
                            double lightest) {
    static const double MOST_UNEVEN = 1.0625, TIGHTEST = 0.5;
    const int diagonal = (side + turn) & 7, other = (side - turn) & 7,
              across = (side + 2 * turn) & 7;
    if (view->steps[side] > MOST_UNEVEN * lightest ||
        view->steps[diagonal] > MOST_UNEVEN * GWI_ROOT_TWO * lightest)
        return 0;
    const double fall = view->drops[diagonal] - view->drops[side];
    const bool has_other =
        gwi_can_move(job->moves[gwi_layer_offset(job->ground, view->cell)], other);
    const gw_point next = gwi_step(view->cell, diagonal);
    double curve = has_other ? view->drops[side] - view->drops[other] - fall : INFINITY;
    if (gwi_can_move(job->moves[gwi_layer_offset(job->ground, next)], across)) {
        const double fall_beyond =
            cost_at(job->whole, next) - cost_at(job->whole, gwi_step(next, across));
        curve = GWI_MIN(curve, fall - fall_beyond);
    }
    return curve > 0 && curve < TIGHTEST * lightest ? (float)(curve / lightest) : 0;
}

static inline float clamped(float value, float least, float most) {
    return GWI_MIN(GWI_MAX(value, least), most);
}

static inline float slope_of(float sine) {
    return sine / sqrtf(1 - sine * sine);
}

static gw_vector course_between(const steering *job, const outlook *view, const gwi_offers *offers,
                                int side, int turn) {
    static const float AT_DIAGONAL = (float)(GWI_ROOT_TWO / 2), WIDEST = 0.8F,
                       FARTHEST_BACK = -0.4F;
    const int across = (side + 2 * turn) & 7;
    const gw_vector ahead = vector_of(side), aside = vector_of(across);
    const float gap = (float)(offers->from[side] - offers->from[(side + turn) & 7]);
    const float midway = gap / (float)offers->lightest + (float)(GWI_ROOT_TWO - 1);
    const float past_midway =
        dot(view->offset, aside) - 0.5F +
        slope_of(clamped(midway, 0, AT_DIAGONAL)) * (1 - dot(view->offset, ahead));
    const float curve =
        curve_of_front(job, view, side, turn, (double)offers->lightest / job->units);
    const float sine =
        clamped(clamped(midway, -curve / 2, AT_DIAGONAL + curve / 2) - curve * past_midway,
                FARTHEST_BACK, WIDEST);
    // A course's greater part must be a step that leads on.
    const float slope = view->onward >> across & 1 ? slope_of(sine) : GWI_MIN(slope_of(sine), 1);
    return (gw_vector){ahead.x + slope * aside.x, ahead.y + slope * aside.y};
}

// Of courses that are as good, the mean of those that are nearly the preferred one.
static gw_vector agreed_course(const steering *job, const outlook *view, const gw_vector *courses,
                               int count) {
    static const float NEARLY_PARALLEL = 0.97F;
    gw_vector preferred = courses[0], sum = {0, 0};
    for (int i = 1; i < count; i++)
        preferred = is_preferred(job, view, courses[i], preferred) ? courses[i] : preferred;
    for (int i = 0; i < count; i++)
        if (dot(normalised(courses[i]), normalised(preferred)) > NEARLY_PARALLEL)
            sum = (gw_vector){sum.x + courses[i].x, sum.y + courses[i].y};
    return sum;
}

// A single step may be better than any blend, as where it squeezes past a corner or wraps.
static gw_vector course_at_any_angle(const steering *job, outlook *view) {
    const gwi_layer *ground = job->ground;
    const ptrdiff_t at = gwi_layer_offset(ground, view->cell);
    const uint32_t blended = view->onward & (uint32_t)job->moves[at] >> 8;
    gwi_offers offers = {.lightest =
                             gwi_lightest_step(&ground->steps, job->moves, ground->pitch, at)};
    int64_t least = GWI_NO_OFFER;
    for (uint32_t rest = view->onward; rest; rest &= rest - 1) {
        const int d = gwi_lowest_bit(rest);
        offers.from[d] = (int64_t)((view->steps[d] - view->drops[d]) * job->units + 0.5);
        least = GWI_MIN(least, offers.from[d]);
    }
    gw_vector courses[GWI_DIRECTIONS];
    int best_pairs[GWI_DIRECTIONS], count = 0;
    // Each of these bits is for a direction and the next one clockwise.
    for (uint32_t pairs = blended & (blended >> 1 | blended << 7); pairs; pairs &= pairs - 1) {
        const int first = gwi_lowest_bit(pairs), side = (first + 1) & 6, turn = first & 1 ? -1 : 1;
        const int64_t offer = gwi_offer_between(&offers, side, turn);
        count = offer < least ? 0 : count;
        least = GWI_MIN(least, offer);
        if (offer == least)
            best_pairs[count++] = first;
    }
    for (int i = 0; i < count; i++)
        courses[i] =
            course_between(job, view, &offers, (best_pairs[i] + 1) & 6, best_pairs[i] & 1 ? -1 : 1);
    view->blended = count > 0;
    return count > 1 ? agreed_course(job, view, courses, count)
           : count   ? courses[0]
                     : course_by_steps(job, view);
}

// ---- Keeping to legal steps

// One axis, as a course meets it.
typedef struct axis {
    int sign, direction;
    float speed;
    float gap; // To the side of the cell that the course heads for.
} axis;

static inline axis axis_of(float speed, float offset, bool down) {
    const int sign = 1 - 2 * ((speed < 0) | ((speed == 0) & (offset < 0)));
    return (axis){sign, down ? gwi_direction(0, sign) : gwi_direction(sign, 0), fabsf(speed),
                  GWI_MAX(0.5F - (float)sign * offset, 0.0F)};
}

static inline bool may_go_round(const steering *job, const outlook *view, axis first, axis second,
                                int diagonal) {
    return view->onward >> diagonal & view->onward >> first.direction & 1 &&
           legal_steps(job, beside(job, view->cell, first.direction)) >> second.direction & 1;
}

// A diagonal step with no way round is taken through the very corner. A unit that is close to a
// side first stands off from it, since it could otherwise be rounded across.
static gw_vector through_corner(axis x, axis y) {
    enum { STEEPEST = 8 };
    if (x.gap + y.gap == 0)
        return (gw_vector){1, 1};
    return x.gap * STEEPEST < y.gap   ? (gw_vector){-1, 0}
           : y.gap * STEEPEST < x.gap ? (gw_vector){0, -1}
                                      : (gw_vector){x.gap, y.gap};
}

// A course keeps to four cells: its own, the two beside it, and the diagonal one between those.
// This lessens its slope until it meets only those that lead on.
static inline gw_vector bend(const steering *job, const outlook *view, gw_vector course) {
    const axis x = axis_of(course.x, view->offset.x, false),
               y = axis_of(course.y, view->offset.y, true);
    const int diagonal = gwi_direction(x.sign, y.sign);
    const bool by_x = may_go_round(job, view, x, y, diagonal),
               by_y = may_go_round(job, view, y, x, diagonal);
    if (by_x && by_y)
        return course;
    gw_vector bent;
    if (x.speed == y.speed && !by_x && !by_y && !view->blended) {
        bent = through_corner(x, y);
    } else {
        const bool along_x = x.speed != y.speed
                                 ? x.speed > y.speed
                                 : by_x || (!by_y && view->onward >> x.direction & 1);
        const axis along = along_x ? x : y, across = along_x ? y : x;
        const bool walled = !(view->legal >> across.direction & view->legal >> diagonal & 1);
        const float room = across.gap - (walled ? WALL_MARGIN : SIDE_MARGIN);
        // Past the first side it is free to turn, if the diagonal cell leads on.
        const float run = (along_x ? by_x : by_y) && room > 0 ? along.gap : 1;
        const float slope = across.speed / along.speed;
        const float lesser = slope * run > room ? room / run : slope;
        bent = along_x ? (gw_vector){1, lesser} : (gw_vector){lesser, 1};
    }
    return (gw_vector){bent.x * (float)x.sign, bent.y * (float)y.sign};
}

// ---- Points

// Brings a coordinate onto a side that wraps, or to no more than a cell off one that does not.
static inline float onto_side(float at, int32_t side, bool wraps) {
    if (at >= -0.5F && at <= (float)side - 0.5F)
        return at;
    if (wraps && isfinite(at)) {
        const float rest = fmodf(at + 0.5F, (float)side);
        return (rest < 0 ? rest + (float)side : rest) - 0.5F;
    }
    return at > 0 ? (float)side : -1;
}

// A point on the border of two cells counts as in the one that is nearer to the map's middle.
static inline int32_t cell_under(float at, int32_t side) {
    const int32_t cell = (int32_t)((double)at + 2.5) - 2;
    return cell - ((float)cell - at == 0.5F && 2 * cell > side);
}

// Finds the point's cell, and returns whether that has a way. Rounding may have put a unit that
// passes through a corner just inside the wall beside it, so the cheapest cell there stands in.
static inline bool locate(const steering *job, gw_vector point, outlook *view) {
    const gwi_layer *ground = job->ground;
    const gwi_whole_field *whole = job->whole;
    point.x = onto_side(point.x, ground->width, ground->kind.wrap & GW_WRAP_X);
    point.y = onto_side(point.y, ground->height, ground->kind.wrap & GW_WRAP_Y);
    const gw_point own = {cell_under(point.x, ground->width), cell_under(point.y, ground->height)};
    view->cell = own;
    // Without costs, a goal looks like a cell with no way.
    bool found = whole->shape.cost_bytes
                     ? has_way(whole, own)
                     : gwi_rect_holds(whole->all.rect, own) && gwi_layer_cell(ground, own);
    for (int d = found ? GWI_DIRECTIONS : 0; d < GWI_DIRECTIONS; d++) {
        const gw_point other = gwi_step(own, d);
        if (fabsf(point.x - (float)other.x) > 0.5F + ROUNDING ||
            fabsf(point.y - (float)other.y) > 0.5F + ROUNDING || !has_way(whole, other))
            continue;
        if (!found ||
            (whole->shape.cost_bytes && cost_at(whole, other) < cost_at(whole, view->cell)))
            view->cell = other;
        found = true;
    }
    view->offset = (gw_vector){point.x - (float)view->cell.x, point.y - (float)view->cell.y};
    return found;
}

// Finds the steps that lead on from the view's cell. Returns whether the costs have shown them.
static bool find_steps(const steering *job, outlook *view) {
    const gwi_whole_field *whole = job->whole;
    const int direction =
        whole->all.directions ? whole->all.directions[gwi_field_index(whole, view->cell)] : 0;
    view->best = view->onward = 0;
    view->blended = false;
    if (direction >= GWI_DIRECTIONS)
        return false;
    view->legal = legal_steps(job, view->cell);
    if (whole->shape.cost_bytes)
        weigh_steps(job, view);
    if (view->best)
        return true;
    view->best = view->onward = whole->all.directions ? 1U << direction : 0;
    return false;
}

// A unit that stops on the very corner that it was passing through may be rounded into an open cell
// beside it. If the way from there leads back through that corner, the unit just goes on. This
// gives that diagonal direction, or else -1.
static int way_on_from_corner(const steering *job, const outlook *view) {
    const int x = view->offset.x < 0 ? -1 : 1, y = view->offset.y < 0 ? -1 : 1;
    for (int down = 0; down < 2; down++) {
        const int back = down ? gwi_direction(0, y) : gwi_direction(x, 0);
        const int through = down ? gwi_direction(x, -y) : gwi_direction(-x, y);
        if (!(view->best >> back & 1))
            continue;
        outlook before = {.cell = beside(job, view->cell, back)};
        find_steps(job, &before);
        if (before.best >> through & 1)
            return through;
    }
    return -1;
}

static inline gw_vector heading_at(const steering *job, gw_vector point) {
    outlook view;
    if (!locate(job, point, &view))
        return (gw_vector){0, 0};
    const bool blends = find_steps(job, &view) && job->ground->steps.any_angle;
    if (!view.best)
        return (gw_vector){0, 0};
    const float error = 2 * FLT_EPSILON * (float)(GWI_MAX(view.cell.x, view.cell.y) + 8);
    const bool on_corner = GWI_MIN(fabsf(view.offset.x), fabsf(view.offset.y)) > 0.5F - error;
    const int through = on_corner ? way_on_from_corner(job, &view) : -1;
    if (through >= 0)
        return normalised(vector_of(through));
    const gw_vector course = blends ? course_at_any_angle(job, &view) : course_by_steps(job, &view);
    return normalised(bend(job, &view, course));
}

static inline void prefetch_round(const steering *job, gw_vector point) {
    const gwi_whole_field *whole = job->whole;
    const gw_rect rect = whole->all.rect;
    if (!(point.x >= (float)rect.x && point.x < (float)(rect.x + rect.width - 1) &&
          point.y >= (float)(rect.y + 1) && point.y < (float)(rect.y + rect.height - 2)))
        return;
    const gw_point middle = {(int32_t)(point.x + 0.5F), (int32_t)(point.y + 0.5F)};
    if (whole->all.directions)
        gwi_prefetch(whole->all.directions + gwi_field_index(whole, middle));
    for (gw_point cell = {middle.x, middle.y - 1}; cell.y <= middle.y + 1; cell.y++) {
        gwi_prefetch((const char *)whole->arrays +
                     gwi_field_index(whole, cell) * whole->shape.cost_bytes);
        gwi_prefetch(job->moves + gwi_layer_offset(job->ground, cell));
        if (job->ground->steps.weights)
            gwi_prefetch(job->ground->steps.weights + gwi_layer_offset(job->ground, cell));
    }
}

static gw_status steer_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const steering job = *(const steering *)context;
    const size_t first = share * POINTS_PER_SHARE,
                 end = GWI_MIN(first + POINTS_PER_SHARE, job.count);
    for (size_t i = first; i < end; i++) {
        if (i + POINTS_AHEAD < end)
            prefetch_round(&job, job.points[i + POINTS_AHEAD]);
        job.headings[i] = heading_at(&job, job.points[i]);
    }
    return GW_OK;
}

// ---- The ground

// The whole tiles round the field's ways, and whether an excerpt of those should serve.
static bool chooses_excerpt(const gwi_whole_field *whole, gw_rect *cells) {
    const gw_rect map = {0, 0, whole->field.width, whole->field.height};
    const gw_rect ways = gwi_rect_grow(gwi_bounds_of(&whole->written), 1, 1, map);
    const gw_point first = {ways.x & -GWI_SMALL_TILE, ways.y & -GWI_SMALL_TILE};
    *cells =
        gwi_rect_grow((gw_rect){first.x, first.y, gwi_whole_tiles(ways.x + ways.width - first.x),
                                gwi_whole_tiles(ways.y + ways.height - first.y)},
                      0, 0, map);
    return !whole->asked.rules.wrap &&
           cells->width * cells->height < map.width * map.height / MAPS_PER_EXCERPT;
}

// The map's own layers move on with its edits, so the field has one of its own. Threads may make it
// at once, and then all use the first.
static gw_status get_ground(gwi_whole_field *whole, gwi_layer **ground) {
    *ground = atomic_load(&whole->ground);
    if (!*ground) {
        gw_rect cells;
        gwi_layer *made = NULL;
        GWI_TRY(gwi_layer_create(&whole->asked.rules, whole->scale, whole->asked.snapshot, NULL,
                                 chooses_excerpt(whole, &cells) ? &cells : NULL, &made));
        if (atomic_compare_exchange_strong(&whole->ground, ground, made))
            *ground = made;
        else
            gwi_layer_release(made);
    }
    return gwi_layer_make_ready(*ground, NULL);
}

gw_status gw_field_headings(const gw_field *field, const gw_vector *points, size_t count,
                            gw_vector *headings) {
    GWI_REQUIRE(field);
    if (!count)
        return GW_OK;
    GWI_REQUIRE(points);
    GWI_REQUIRE(headings);
    gwi_whole_field *whole = (gwi_whole_field *)field;
    gw_engine *engine = whole->asked.snapshot.weights->engine;
    gwi_layer *ground = NULL;
    GWI_TRY(gwi_check_not_forked(engine));
    GWI_TRY(get_ground(whole, &ground));
    // Low costs may have been found in other units than the ground's: see rules/units.h.
    const bool zoomed = gwi_zoom_ceiling(ground->scale.range) > 0;
    const gw_rect window = whole->all.rect;
    steering job = {
        whole,
        ground,
        gwi_layer_arrivals(ground, !whole->outward),
        ground->scale.unit,
        2 * (whole->all.float_costs || zoomed ? FLT_EPSILON : DBL_EPSILON),
        zoomed ? 8 : 0.5,
        points,
        headings,
        count,
        {window.x + 1, window.y + 1, GWI_MAX(window.width - 2, 0), GWI_MAX(window.height - 2, 0)}};
    const size_t shares = (count - 1) / POINTS_PER_SHARE + 1;
    return gwi_parallel_if(engine, shares > 2, shares, steer_share, &job);
}
