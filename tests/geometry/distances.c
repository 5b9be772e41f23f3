#include "distances.h"
#include "../kernels/convex.h"
#include "draw.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

double ulp_at(double value) { return fmax(ldexp(1, ilogb(fmax(fabs(value), FLT_MIN)) - 23), 0x1p-149); }

static double length_of_floats(carom_vector v) { return hypot(hypot((double)v.x, v.y), v.z); }
static double length_of(V v) { return hypot(hypot(mpq_get_d(v.at[0]), mpq_get_d(v.at[1])), mpq_get_d(v.at[2])); }
static double clamped(double value) { return fmax(-FLT_MAX, fmin(value, FLT_MAX)); }

/* convex_of puts an infinite face at 2^900. */
static bool is_endless(double value) { return fabs(value) > 0x1p890; }

static convex moved(convex shape, V move) {
    for (int i = 0; i < shape.count; i++)
        shape.points[i] = plus(shape.points[i], move);
    return shape;
}

static bool lies_in_plane(const convex *shape) {
    for (int i = 0; i < shape->count; i++)
        if (sgn(shape->points[i].at[2])) return false;
    return true;
}

static double diameter_of(const convex *a, const convex *b) {
    double points[16][3], radii[16], diameter = 0;
    for (int j = 0; j < a->count + (a == b ? 0 : b->count); j++) {
        const V point = minus(j < a->count ? a->points[j] : b->points[j - a->count], a->points[0]);
        radii[j] = mpq_get_d(j < a->count ? a->radius : b->radius);
        for (int k = 0; k < 3; k++)
            points[j][k] = mpq_get_d(point.at[k]);
        for (int i = 0; i <= j; i++) {
            const double *const p = points[i], *const q = points[j];
            diameter = fmax(diameter, hypot(hypot(p[0] - q[0], p[1] - q[1]), p[2] - q[2]) + radii[i] + radii[j]);
        }
    }
    return diameter;
}

typedef struct interval {
    Q low, high;
} interval;

static interval projection(const convex *shape, V direction) {
    interval all = {NULL, NULL};
    for (int i = 0; i < shape->count; i++) {
        const Q along = dot(shape->points[i], direction);
        all = i ? (interval){least(all.low, along), most(all.high, along)} : (interval){along, along};
    }
    return all;
}

/* A vector in that direction whose length is within 2^-50 of 1, or the zero vector. */
static V nearly_unit(V direction) {
    const Q largest = most(most(size(direction.at[0]), size(direction.at[1])), size(direction.at[2]));
    if (!sgn(largest)) return direction;
    const V shrunk = scaled(direction, over(of(1), largest));
    return scaled(shrunk, of(1 / length_of(shrunk)));
}

/* How far b lies beyond a in that direction. */
static double gap_along(const convex *a, const convex *b, V direction) {
    const V normal = nearly_unit(direction);
    return mpq_get_d(sub(sub(projection(b, normal).low, projection(a, normal).high), add(a->radius, b->radius)));
}

/* Appends the directions of the edges of a point, a segment, a triangle or a box. */
static int add_edges(const convex *shape, V *edges, int count) {
    for (int i = 1; i < shape->count; i *= 2)
        edges[count++] = minus(shape->points[i], shape->points[0]);
    if (shape->count == 3) edges[count++] = minus(shape->points[2], shape->points[1]);
    return count;
}

/* The gap between two cores along one direction is start + t * rate. */
typedef struct gap_line {
    double start, rate;
} gap_line;

/* Cores that meet part soonest along the normal of two edges, or in 2D of an edge and the z axis. So their signed
 * distance is the highest of the lines of those normals. Returns the number of lines. */
static int find_gap_lines(const convex *a, const convex *b, V move, bool is_2d, gap_line lines[30]) {
    V edges[6];
    const int edge_count = add_edges(b, edges, add_edges(a, edges, 0));
    int count = 0;
    for (int j = 0; j < edge_count; j++) {
        for (int i = 0; i < (is_2d ? 1 : j); i++) {
            const V normal = nearly_unit(cross(edges[j], is_2d ? (V){{of(0), of(0), of(1)}} : edges[i]));
            if (!sgn(normal.at[0]) && !sgn(normal.at[1]) && !sgn(normal.at[2])) continue;
            const interval on_a = projection(a, normal), on_b = projection(b, normal);
            const double rate = mpq_get_d(dot(move, normal));
            lines[count++] = (gap_line){mpq_get_d(sub(on_b.low, on_a.high)), rate};
            lines[count++] = (gap_line){mpq_get_d(sub(on_a.low, on_b.high)), -rate};
        }
    }
    return count;
}

static double highest_at(const gap_line *lines, int count, double t) {
    double highest = count ? -INFINITY : 0; /* with no normal, the cores lie on one line */
    for (int i = 0; i < count; i++)
        highest = fmax(highest, lines[i].start + t * lines[i].rate);
    return highest;
}

/* The least signed distance as b moves. Of cores that meet, it is at an end of the move or where two lines cross. */
static double distance_of(const convex *a, const convex *b, V move, bool is_2d) {
    convex path = *b;
    const bool rests = !sgn(square(move));
    for (int i = 0; i < b->count && !rests; i++)
        path.points[path.count++] = plus(b->points[i], move);
    const Q reach = add(a->radius, b->radius);
    const V between = shortest_between(a, &path);
    if (sgn(square(between))) {
        /* This form of |between| - reach does not cancel, and so has the right sign. */
        return mpq_get_d(over(sub(square(between), mul(reach, reach)), add(dot(between, nearly_unit(between)), reach)));
    }
    gap_line lines[30];
    const int count = find_gap_lines(a, b, move, is_2d, lines);
    double lowest = fmin(highest_at(lines, count, 0), highest_at(lines, count, 1));
    for (int j = 0; j < count && !rests; j++) {
        for (int i = 0; i < j; i++) {
            const double t = (lines[i].start - lines[j].start) / (lines[j].rate - lines[i].rate);
            if (t > 0 && t < 1) lowest = fmin(lowest, highest_at(lines, count, t));
        }
    }
    return fmin(lowest, 0) - mpq_get_d(reach);
}

static V no_move(void) { return (V){{of(0), of(0), of(0)}}; }

/* An infinite box would make every bound infinite. So its infinite faces are brought in until they lie just beyond all
 * that is finite, by enough that the shortest move stays what it was. */
static void bring_in_faces(convex *a, convex *b, double distance) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double room = fabs(distance) + mpq_get_d(add(a->radius, b->radius));
    for (int i = 0; i < 3 * (a->count + b->count); i++) {
        const double value = mpq_get_d((i / 3 < a->count ? a->points[i / 3] : b->points[i / 3 - a->count]).at[i % 3]);
        if (is_endless(value)) continue;
        low[i % 3] = fmin(low[i % 3], value);
        high[i % 3] = fmax(high[i % 3], value);
        room = fmax(room, high[i % 3] - low[i % 3]);
    }
    for (int i = 0; i < 3 * (a->count + b->count); i++) {
        Q *const at = &(i / 3 < a->count ? &a->points[i / 3] : &b->points[i / 3 - a->count])->at[i % 3];
        const double end = sgn(*at) < 0 ? low[i % 3] : high[i % 3];
        if (is_endless(mpq_get_d(*at))) *at = add(of(isinf(end) ? 0 : end), of(2 * sgn(*at) * room));
    }
}

static double distance_to_point(const convex *shape, V point) {
    return length_of(shortest_between(shape, &(convex){{point}, 1, of(0)})) - mpq_get_d(shape->radius);
}

static double largest_coordinate(const convex *shape) {
    double largest = 0;
    for (int i = 0; i < 3 * shape->count; i++)
        largest = fmax(largest, fabs(mpq_get_d(shape->points[i / 3].at[i % 3])) + mpq_get_d(shape->radius));
    return largest;
}

static const char *describe(const char *what, double value, double right, double bound) {
    static char text[200];
    snprintf(text, sizeof text, "%s is %a, not %a: %.3g times the bound", what, value, right,
             fabs(value - right) / bound);
    return text;
}

#define REQUIRE_NEAR(what, value, right, bound)                                                                        \
    do {                                                                                                               \
        const double actual = (value);                                                                                 \
        if (!(fabs(actual - (right)) <= (bound))) return describe(what, actual, right, bound);                         \
    } while (0)

static bool has_odd_float(const float *values, int count) {
    for (int k = 0; k < count; k++)
        if (isnan(values[k]) || (values[k] == 0 && signbit(values[k]))) return true;
    return false;
}

/* Checks all of a separation but its distance. slack is added to the bounds. */
static const char *fault_of_witness(convex a, convex b, double distance, carom_separation given, bool is_2d,
                                    double slack) {
    if (has_odd_float(&given.distance, 7)) return "a value is NaN or -0";
    REQUIRE_NEAR("the normal's length", length_of_floats(given.normal), 1, 0x1p-19);
    if (is_2d && given.normal.z != 0) return "the normal leaves the plane";
    if (is_endless(distance)) return NULL;
    convex near_a = a, near_b = b;
    bring_in_faces(&near_a, &near_b, distance);
    const double bound = 0x1p-18 * diameter_of(&near_a, &near_b) + 0x1p-149 + slack;
    REQUIRE_NEAR("the gap along the normal", clamped(gap_along(&near_a, &near_b, vec(&given.normal.x))),
                 clamped(distance), bound);
    const carom_point p = given.point;
    const double largest = fmaxf(fmaxf(fabsf(p.x), fabsf(p.y)), fabsf(p.z));
    if (largest >= FLT_MAX && largest_coordinate(&near_a) + bound >= FLT_MAX)
        return NULL; /* no float holds the point */
    if (isinf(largest)) return "the point is infinite";
    const double rounding = hypot(hypot(ulp_at(p.x), ulp_at(p.y)), ulp_at(p.z));
    REQUIRE_NEAR("the point's distance from a", fmax(distance_to_point(&a, vec(&p.x)), 0), 0, bound + rounding);
    if (fabsf(given.distance) == FLT_MAX) return NULL;
    const V on_b = plus(vec(&p.x), scaled(vec(&given.normal.x), of(given.distance)));
    REQUIRE_NEAR("the other point's distance from b", fmax(distance_to_point(&b, on_b), 0), 0, bound + rounding);
    return NULL;
}

const char *fault_of_separation(const carom_geometry *a, const carom_geometry *b, carom_separation given,
                                bool may_be_2d) {
    forget_rationals();
    if (flaw_of_shape(a) || flaw_of_shape(b))
        return memcmp(&given, &(carom_separation){.distance = INFINITY}, sizeof given) ? "it is not a miss" : NULL;
    convex first = convex_of(a), second = convex_of(b);
    const bool is_2d = may_be_2d && lies_in_plane(&first) && lies_in_plane(&second);
    const double distance = distance_of(&first, &second, no_move(), is_2d);
    if ((given.distance <= 0) != (distance <= 0)) return describe("the sign", given.distance, distance, INFINITY);
    if (is_endless(distance) && given.distance != -FLT_MAX) return "an endless depth is not FLT_MAX";
    const char *const fault = fault_of_witness(first, second, distance, given, is_2d, 0);
    if (fault || is_endless(distance)) return fault;
    bring_in_faces(&first, &second, distance);
    REQUIRE_NEAR("the distance", given.distance, clamped(distance), 0x1p-18 * diameter_of(&first, &second) + 0x1p-149);
    return NULL;
}

const char *fault_of_contact(const carom_geometry *a, const carom_geometry *b, carom_contact given) {
    forget_rationals();
    const bool is_miss = !memcmp(&given, &(carom_contact){.depth = -INFINITY}, sizeof given);
    if (flaw_of_shape(a) || flaw_of_shape(b)) return is_miss ? NULL : "it is not a miss";
    convex first = convex_of(a), second = convex_of(b);
    const bool is_2d = lies_in_plane(&first) && lies_in_plane(&second);
    const double depth = -distance_of(&first, &second, no_move(), is_2d);
    if (depth < 0) return is_miss ? NULL : "it is not a miss";
    if (signbit(given.depth) || has_odd_float(&given.depth, 4)) return "it is a miss, or a value is NaN or -0";
    REQUIRE_NEAR("the normal's length", length_of_floats(given.normal), 1, 0x1p-23);
    if (is_2d && given.normal.z != 0) return "the normal leaves the plane";
    if (is_endless(depth)) return given.depth == FLT_MAX ? NULL : "an endless depth is not FLT_MAX";

    bring_in_faces(&first, &second, depth);
    const double whole = diameter_of(&first, &second);
    double size = a->shape == CAROM_SHAPE_AABB || b->shape == CAROM_SHAPE_AABB ? INFINITY : whole;
    if (a->shape == CAROM_SHAPE_AABB) size = diameter_of(&second, &second) + depth;
    if (b->shape == CAROM_SHAPE_AABB) size = fmin(size, diameter_of(&first, &first) + depth);
    const double bound = ulp_at(given.depth) + 0x1p-22 * size, rounding = 0x1p-22 * whole; /* of the normal */
    REQUIRE_NEAR("the depth", given.depth, clamped(depth), bound);
    REQUIRE_NEAR("the overlap along the normal", clamped(-gap_along(&first, &second, vec(&given.normal.x))),
                 given.depth, bound + rounding);
    return NULL;
}

/* A move along z makes any sweep a 3D one. */
static bool stays_in_plane(const convex *target, const convex *shape, const carom_sweep *sweep) {
    return sweep->move.z == 0 && lies_in_plane(target) && lies_in_plane(shape);
}

double least_distance(const carom_geometry *target, const carom_sweep *sweep, double from, double to, bool may_be_2d) {
    forget_rationals();
    const V move = vec(&sweep->move.x);
    const convex a = convex_of(target), b = moved(convex_of(&sweep->shape), scaled(move, of(from)));
    return distance_of(&a, &b, scaled(move, sub(of(to), of(from))), may_be_2d && stays_in_plane(&a, &b, sweep));
}

/* A triangle that is under a thousandth as high as it is long, or a box whose axes are not at right angles as nearly
 * as rounding leaves those of a rotation. */
static bool is_sliver_or_sheared(const carom_geometry *shape, const convex *core) {
    if (shape->shape == CAROM_SHAPE_TRIANGLE) {
        const V normal = cross(minus(core->points[1], core->points[0]), minus(core->points[2], core->points[0]));
        return length_of(normal) < 0x1p-10 * pow(diameter_of(core, core), 2);
    }
    for (int k = 0; k < 3 && shape->shape == CAROM_SHAPE_OBB; k++) {
        const V u = vec(&shape->as.obb.axes[k].x), v = vec(&shape->as.obb.axes[(k + 1) % 3].x);
        if (fabs(mpq_get_d(dot(u, v))) > 0x1p-20 * length_of(u) * length_of(v)) return true;
    }
    return false;
}

/* of_target is how much nearer or further the target may seem. */
typedef struct sweep_sizes {
    double reach, of_target, tolerance;
} sweep_sizes;

static sweep_sizes sizes_of_sweep(const carom_geometry *target, const carom_sweep *sweep) {
    const double depth = fmax(-least_distance(target, sweep, 0, 0, true), 0);
    const convex a = convex_of(target), b = convex_of(&sweep->shape);
    const double reach = diameter_of(&b, &b) + length_of_floats(sweep->move) + sweep->skin + depth;
    convex near_a = a, near_b = b;
    if (!is_endless(depth)) bring_in_faces(&near_a, &near_b, depth);
    const double of_target = (is_sliver_or_sheared(target, &a) ? 0x1p-21 : 0x1p-38) * diameter_of(&near_a, &near_a);
    return (sweep_sizes){reach, of_target,
                         fmin(0x1p-17 * (reach + diameter_of(&a, &a)), 0x1p-14 * reach + of_target) +
                             ulp_at(largest_coordinate(&b)) + 0x1p-145};
}

double tolerance_of_sweep(const carom_geometry *target, const carom_sweep *sweep) {
    return sizes_of_sweep(target, sweep).tolerance;
}

const char *fault_of_touch(const carom_geometry *target, const carom_sweep *sweep, carom_hit given, bool may_be_2d) {
    const double tolerance = tolerance_of_sweep(target, sweep);
    const double distance = least_distance(target, sweep, given.t, given.t, may_be_2d);
    const convex a = convex_of(target), b = moved(convex_of(&sweep->shape), scaled(vec(&sweep->move.x), of(given.t)));
    const carom_separation whole = {(float)clamped(distance) + 0, given.normal, given.point};
    return fault_of_witness(a, b, distance, whole, may_be_2d && stays_in_plane(&a, &b, sweep), tolerance);
}

const char *fault_of_sweep(const carom_geometry *target, const carom_sweep *sweep, carom_hit given) {
    forget_rationals();
    const bool is_miss = !memcmp(&given, &(carom_hit){.t = INFINITY}, sizeof given);
    const double skin = sweep->skin;
    if (flaw_of_shape(target) || flaw_of_shape(&sweep->shape) || skin < 0 ||
        !isfinite(length_of_floats(sweep->move) + skin))
        return is_miss ? NULL : "it is not a miss";
    const double tolerance = tolerance_of_sweep(target, sweep), start = least_distance(target, sweep, 0, 0, true);
    const double level = fmin(skin, start), lowest = least_distance(target, sweep, 0, 1, true);
    if (is_miss) {
        REQUIRE_NEAR("it is a miss, but the least distance", fmin(lowest, level), level, tolerance);
        return NULL;
    }
    if (given.id || given.part || !(given.t <= 1) || signbit(given.t)) return "the id, the part or t is out of range";
    /* A move that does not sink at all is never stopped. The exceptions are the subnormal floats, which round too
     * coarsely, a target whose own error is more than the whole sweep, and a box that is sheared into a needle. */
    const sweep_sizes sizes = sizes_of_sweep(target, sweep);
    const convex mover = convex_of(&sweep->shape);
    const bool is_needle = sweep->shape.shape == CAROM_SHAPE_OBB && is_sliver_or_sheared(&sweep->shape, &mover) &&
                           diameter_of(&mover, &mover) > 0x1p24 * fabs(start);
    const bool is_blurred = tolerance < 0x1p-143 || sizes.of_target > sizes.reach || is_needle;
    if (lowest >= level + (is_blurred ? tolerance : 0) && !is_endless(start))
        return describe("it is a hit, but the least distance", lowest, level, tolerance);
    if (given.t == 0) {
        REQUIRE_NEAR("t is 0, but the distance", fmax(start, skin), skin, tolerance);
    } else {
        REQUIRE_NEAR("the distance at t", least_distance(target, sweep, given.t, given.t, true), skin, tolerance);
        REQUIRE_NEAR("the least distance before t", least_distance(target, sweep, 0, given.t, true), skin, tolerance);
    }
    return fault_of_touch(target, sweep, given, true);
}
