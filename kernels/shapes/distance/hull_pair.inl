/* The separation and the contact of any two valid shapes, in doubles.
 *
 * While the cores are apart, the shortest move runs along the line between their closest points. Once they meet, it
 * runs along one of the separating axes. Either way the distance is the gap along the normal that is returned, so a
 * move by it always parts the shapes. If both cores lie in the plane z = 0, only the axes in that plane count. */
#ifndef CAROM_SHAPES_HULL_PAIR_INL
#define CAROM_SHAPES_HULL_PAIR_INL

#include "hull.inl"
#include "proximity.h"
#include "separation.h"

/* a is the shape of higher rank, and the origin is b's first point. */
typedef struct hull_pair {
    hull a, b;
    bool has_aabb;                       /* as a, whose hull is then cut down to what lies near b */
    double faces[2][3];                  /* the true ones of that box */
    bool is_flat;                        /* both lie in the plane z = 0 */
    double gap, normal[3];               /* the largest gap between the cores so far, and its direction from a to b */
    double on_b[3], way[3], way_squared; /* the closest points so far; that of a is on_b - way */
} hull_pair;

static const double coordinate_axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static inline double size_of_pair(const hull_pair *pair) { return pair->a.size + pair->b.size; }

static void move_first_hull(hull_pair *pair, const double by[3]) {
    if (pair->has_aabb) {
        f64_step(pair->faces[0], 1, by, pair->faces[0]);
        f64_step(pair->faces[1], 1, by, pair->faces[1]);
        hull_of_faces(pair->faces[0], pair->faces[1], pair->b.size, &pair->a);
    } else {
        f64_step(pair->a.corner, 1, by, pair->a.corner);
    }
    measure_hull(&pair->a);
}

static bool is_level_hull(const hull *shape) {
    bool is_level = shape->corner[Z] == 0;
    for (uint32_t k = 0; k < (uint32_t)shape->kind; k++)
        is_level &= shape->edges[k][Z] == 0;
    return is_level;
}

/* b is no axis-aligned box. origin gets its first point. */
CAROM_INLINE void start_hull_pair(carom_shape a_shape, const float *a, carom_shape b_shape, const float *b,
                                  float origin[3], hull_pair *out) {
    origin[X] = b[X];
    origin[Y] = b[Y];
    origin[Z] = b_shape == CAROM_SHAPE_SEGMENT ? 0 : b[Z];
    make_hull(b_shape, b, origin, 0, &out->b);
    make_hull(a_shape, a, origin, out->b.size, &out->a);
    out->has_aabb = a_shape == CAROM_SHAPE_AABB;
    out->is_flat = origin[Z] == 0 && is_level_hull(&out->a) && is_level_hull(&out->b);
    if (out->has_aabb) {
        f64_offset(origin, a + BOX_MIN, out->faces[0]);
        f64_offset(origin, a + BOX_MAX, out->faces[1]);
        out->is_flat = out->is_flat && a[BOX_MIN + Z] == 0 && a[BOX_MAX + Z] == 0;
    }
    out->gap = -INFINITY;
    memcpy(out->normal, coordinate_axes[X], sizeof out->normal);
}

/* Separating axes */

/* A move out of an axis-aligned box must not end at the false faces of its hull. */
static inline double least_of_first(const hull_pair *pair, const double direction[3]) {
    if (!pair->has_aabb) return min_projection(&pair->a, direction);
    double total = 0;
    for (uint32_t k = 0; k < 3; k++)
        if (direction[k] != 0) total += direction[k] * pair->faces[direction[k] < 0][k];
    return total;
}

static inline void offer_gap(hull_pair *pair, double gap, const double direction[3], double scale) {
    if (!(gap > pair->gap)) return;
    pair->gap = gap;
    for (uint32_t k = 0; k < 3; k++)
        pair->normal[k] = direction[k] * scale;
}

/* Tries both ways along u x v. Returns whether those two are far from parallel. */
static bool try_axis(hull_pair *pair, const double u[3], const double v[3]) {
    double axis[3];
    f64_cross(u, v, axis);
    const double length_squared = f64_dot(axis, axis);
    if (!is_usable_normal(length_squared)) return false;
    const double scale = 1 / sqrt(length_squared), back[3] = {-axis[X], -axis[Y], -axis[Z]};
    const double forward = min_projection(&pair->b, axis) + least_of_first(pair, back),
                 backward = min_projection(&pair->b, back) + least_of_first(pair, axis);
    offer_gap(pair, f64_maximum(backward, forward) * scale, axis, backward > forward ? -scale : scale);
    return !is_sliver(u, v, length_squared);
}

typedef struct edge_directions {
    double each[3][3];
    uint32_t count, face_count; /* face k is spanned by direction k and the next */
} edge_directions;

static edge_directions directions_of_hull(const hull *shape, bool is_aabb) {
    edge_directions found = {.count = shape->kind == TRIANGLE_HULL ? 3 : (uint32_t)shape->kind,
                             .face_count = shape->kind == BOX_HULL ? 3 : shape->kind == TRIANGLE_HULL};
    memcpy(found.each, is_aabb ? coordinate_axes : shape->edges, (size_t)shape->kind * sizeof *found.each);
    if (shape->kind == TRIANGLE_HULL) f64_step(found.each[1], -1, found.each[0], found.each[2]);
    return found;
}

/* Tries the normal that each edge of either core has with a direction, and then a last resort for two points. */
static void try_axes_around(hull_pair *pair, const edge_directions edges[2], uint32_t axis) {
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t k = 0; k < edges[side].count; k++)
            try_axis(pair, edges[side].each[k], coordinate_axes[axis]);
    try_axis(pair, coordinate_axes[(axis + 2) % 3], coordinate_axes[axis]);
}

/* In space the axes are the normals of the faces, and of each edge of one core with each of the other. If none of those
 * is sound, all lie on one line, and any way at right angles to that line will do. */
static void try_separating_axes(hull_pair *pair) {
    const edge_directions edges[2] = {directions_of_hull(&pair->a, pair->has_aabb),
                                      directions_of_hull(&pair->b, false)};
    bool has_sound_axis = false;
    if (!pair->is_flat) {
        for (uint32_t side = 2; side-- > 0;)
            for (uint32_t k = 0; k < edges[side].face_count; k++)
                has_sound_axis |= try_axis(pair, edges[side].each[k], edges[side].each[(k + 1) % 3]);
        for (uint32_t i = 0; i < edges[0].count; i++)
            for (uint32_t j = 0; j < edges[1].count; j++)
                has_sound_axis |= try_axis(pair, edges[0].each[i], edges[1].each[j]);
    }
    if (has_sound_axis) return;
    try_axes_around(pair, edges, Z);
    if (pair->is_flat) return;
    try_axes_around(pair, edges, X);
    try_axes_around(pair, edges, Y);
}

/* Closest points */

/* From a point or an edge of one core to all of the other. along is NULL for a point. */
static void search_from_feature(hull_pair *pair, bool is_of_b, const double start[3], const double *along) {
    const nearest_search found = search_hull(is_of_b ? &pair->a : &pair->b, start, along);
    if (!(found.length_squared < pair->way_squared)) return;
    pair->way_squared = found.length_squared;
    for (uint32_t k = 0; k < 3; k++) {
        const double own = along ? start[k] + found.share * along[k] : start[k];
        pair->way[k] = is_of_b ? -found.vector[k] : found.vector[k];
        pair->on_b[k] = is_of_b ? own : own + found.vector[k];
    }
}

/* Whether the way is the one that the separating axes foretell, so that none is shorter. */
static bool is_foretold(const hull_pair *pair) {
    double miss[3];
    f64_step(pair->way, -f64_maximum(pair->gap, 0), pair->normal, miss);
    return f64_l1_norm(miss, 3) <= 0x1p-30 * size_of_pair(pair);
}

/* Of a triangle or a box, the corner with the least direction . point. */
static void lowest_corner(const hull *shape, const double direction[3], double sign, double out[3]) {
    double lowest = 0;
    memcpy(out, shape->corner, sizeof shape->corner);
    for (uint32_t k = 0; k < (uint32_t)shape->kind; k++) {
        const double rise = sign * f64_dot(direction, shape->edges[k]);
        if (!(rise < lowest)) continue;
        f64_step(shape->kind == BOX_HULL ? out : shape->corner, 1, shape->edges[k], out);
        if (shape->kind != BOX_HULL) lowest = rise;
    }
}

/* One of the closest points of two polyhedra lies on an edge. Mostly it is a corner that the best axis points out. */
static void find_closest_points(hull_pair *pair) {
    pair->way_squared = INFINITY;
    memset(pair->way, 0, sizeof pair->way);
    memset(pair->on_b, 0, sizeof pair->on_b);
    if (pair->b.kind <= SEGMENT_HULL) {
        search_from_feature(pair, true, pair->b.corner, pair->b.kind == SEGMENT_HULL ? pair->b.edges[0] : NULL);
        return;
    }
    double start[3], edge[3];
    lowest_corner(&pair->b, pair->normal, 1, start);
    search_from_feature(pair, true, start, NULL);
    if (is_foretold(pair)) return;
    lowest_corner(&pair->a, pair->normal, -1, start);
    search_from_feature(pair, false, start, NULL);
    for (uint32_t side = 0; side < 2; side++) {
        const bool is_of_b = side == 0;
        const hull *const own = is_of_b ? &pair->b : &pair->a;
        for (uint32_t k = 0; k < edge_count_of(own->kind) && !is_foretold(pair); k++) {
            find_edge(own->kind, own->corner, own->edges, k, start, edge);
            search_from_feature(pair, is_of_b, start, edge);
        }
    }
}

/* Tries the direction between the closest points, which counts only if the cores are apart along it. Returns whether
 * it leaves the distance right to 2^-30 of the size. It does not where the cores meet, or nearly do. */
static bool try_closest_points(hull_pair *pair) {
    find_closest_points(pair);
    const double back[3] = {-pair->way[X], -pair->way[Y], -pair->way[Z]};
    const double length = sqrt(pair->way_squared), scale = 1 / length, error = HULL_TOLERANCE * size_of_pair(pair);
    const double gap = (min_projection(&pair->b, pair->way) + min_projection(&pair->a, back)) * scale;
    if (!(gap > error)) return false;
    offer_gap(pair, gap, pair->way, scale);
    return length - gap <= 0x1p12 * error;
}

/* Finds the gap, unless b is a polyhedron that is apart from a. The gap is then only a lower bound. */
static void find_gap(hull_pair *pair) {
    if (pair->b.kind > SEGMENT_HULL || !try_closest_points(pair)) try_separating_axes(pair);
}

/* Cores that overlap are lifted apart until they touch. Their points are then those that would touch. */
static void find_gap_and_points(hull_pair *pair) {
    find_gap(pair);
    const bool overlap = pair->gap < -0x1p-30 * size_of_pair(pair);
    if (!overlap && pair->b.kind > SEGMENT_HULL) (void)try_closest_points(pair);
    if (!overlap) return;
    double lift[3] = {0, 0, 0};
    if (pair->gap > -INFINITY) f64_step(lift, pair->gap, pair->normal, lift);
    move_first_hull(pair, lift);
    find_closest_points(pair);
    f64_step(pair->way, 1, lift, pair->way);
}

static inline float finite_float(double value) { return round_to_float(f64_clamp(value, -FLT_MAX, FLT_MAX)); }

static inline carom_vector rounded_normal(const hull_pair *pair, bool is_swapped) {
    const double sign = is_swapped ? -1 : 1;
    return (carom_vector){round_to_float(sign * pair->normal[X]), round_to_float(sign * pair->normal[Y]),
                          round_to_float(sign * pair->normal[Z])};
}

/* Two axis-aligned boxes get here only if one is invalid. The hulls' sizes are sums, of up to about 8 diameters. */
void carom_separate_in_doubles(shape_pair *pair, separation_options options) {
    const uint32_t first = leading_side(pair->shapes[0], pair->shapes[1]);
    const carom_shape a_shape = pair->shapes[first], b_shape = pair->shapes[1 - first];
    const bool is_swapped = first == 1;
    pair->measured = invalid_measurement();
    if (!is_valid_shape(a_shape, pair->fields[first]) || !is_valid_shape(b_shape, pair->fields[1 - first])) return;
    CAROM_ASSERT(b_shape != CAROM_SHAPE_AABB);
    hull_pair hulls;
    float origin[3];
    double moved[3] = {0, 0, 0}; /* a beside b */
    start_hull_pair(a_shape, pair->fields[first], b_shape, pair->fields[1 - first], origin, &hulls);
    if (options.is_3d || (options.is_displaced && pair->progress.moved.move_z != 0)) hulls.is_flat = false;
    if (options.is_displaced) {
        for (uint32_t k = 0; k < 3; k++)
            moved[k] = is_swapped ? pair->progress.moved.by[k] : -pair->progress.moved.by[k];
        move_first_hull(&hulls, moved);
    }
    find_gap_and_points(&hulls);
    float point[3];
    for (uint32_t k = 0; k < 3; k++) {
        const double on_a = hulls.on_b[k] - hulls.way[k] + hulls.a.radius * hulls.normal[k] - moved[k];
        const double on_b = hulls.on_b[k] - hulls.b.radius * hulls.normal[k];
        point[k] = finite_float(origin[k] + (is_swapped ? on_b : on_a));
    }
    pair->measured = (measurement){{finite_float(hulls.gap - hulls.a.radius - hulls.b.radius),
                                    rounded_normal(&hulls, is_swapped),
                                    {point[X], point[Y], point[Z]}},
                                   (float)(size_of_pair(&hulls) / 8)};
}

/* Most of the triangles near a shape are missed by their plane alone, which costs a fraction of the closest points. */
static bool clears_plane(const hull_pair *pair, double needed) {
    double normal[3];
    f64_cross(pair->a.edges[0], pair->a.edges[1], normal);
    const double back[3] = {-normal[X], -normal[Y], -normal[Z]};
    const double gap = f64_maximum(min_projection(&pair->a, normal) + min_projection(&pair->b, back),
                                   min_projection(&pair->a, back) + min_projection(&pair->b, normal));
    return gap > 0 && gap * gap > needed * needed * f64_dot(normal, normal);
}

/* The gap is never above the truth by more than its rounding, and never below it by more than 2^-24 of the size. So the
 * exact test is left only the shapes that just touch or just miss. */
carom_contact carom_contact_in_doubles(const carom_geometry *a, const carom_geometry *b) {
    const carom_contact miss = {-INFINITY, {0, 0, 0}};
    const bool is_swapped = leading_side(a->shape, b->shape) == 1;
    const carom_geometry *const first = is_swapped ? b : a, *const second = is_swapped ? a : b;
    if (!is_valid_shape(a->shape, fields_of(a)) || !is_valid_shape(b->shape, fields_of(b))) return miss;
    hull_pair pair;
    float origin[3];
    start_hull_pair(first->shape, fields_of(first), second->shape, fields_of(second), origin, &pair);
    const double reach = pair.a.radius + pair.b.radius, size = size_of_pair(&pair);
    if (first->shape == CAROM_SHAPE_TRIANGLE && clears_plane(&pair, reach + HULL_TOLERANCE * size)) return miss;
    find_gap(&pair);
    const double depth = reach - pair.gap;
    if (depth < -HULL_TOLERANCE * size) return miss;
    if (depth <= 0x1p-22 * size && !carom_fields_overlap(a->shape, fields_of(a), b->shape, fields_of(b))) return miss;
    return (carom_contact){finite_float(f64_maximum(depth, 0)), rounded_normal(&pair, is_swapped)};
}

#endif
