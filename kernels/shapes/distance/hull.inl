/* The core of any shape as a hull in plain doubles, and the shortest vector to it from a point or a segment. Contacts,
 * distances and times of impact are all measured on this.
 *
 * The vector always ends on the hull, to within HULL_TOLERANCE of the sizes involved, so its length is a safe upper
 * bound on the distance. It is the shortest one to the same tolerance, unless a face is a sliver or two edges are
 * all but parallel. It may then be too long by 2^-26 of those sizes. */
#ifndef CAROM_SHAPES_HULL_INL
#define CAROM_SHAPES_HULL_INL

#include "../../exact/big_float.h"
#include "../geometry.h"
#include "../pairs/round.inl"

/* Bounds the error of a distance, as a share of the size. A point of an oriented box's hull is off by at most 2^-46,
 * most of it from the volume. The normal of a face that is no sliver is tilted by at most 2^-46, and a point that is
 * wrongly taken to be over it lies within 2^-45 of its rim. The steps and dot products add a few 2^-53 each, which
 * leaves the total below 2^-43. */
#define HULL_TOLERANCE 0x1p-42

/* The squared length of a cross product has degree 4, and the edges of an oriented box can be so short or long that it
 * leaves the range of doubles. */
static inline bool is_usable_normal(double length_squared) {
    return length_squared > 0x1p-900 && length_squared < INFINITY;
}

/* Also the number of edges that leave the corner. */
typedef enum hull_kind { POINT_HULL, SEGMENT_HULL, TRIANGLE_HULL, BOX_HULL } hull_kind;

/* The points corner + sum weight[k] edges[k], where the weights are at least 0. For a box each is at most 1, and for
 * the others their sum is. The shape is all that lies within radius of those. */
typedef struct hull {
    hull_kind kind;
    double corner[3], edges[3][3], radius;
    double size; /* bounds the distance of the shape's points from the origin */
} hull;

/* NaN becomes low. */
static inline double f64_clamp(double value, double low, double high) {
    return f64_minimum(f64_maximum(value, low), high);
}

/* Whether two edges are within about 2 degrees of parallel, given the squared length of their cross product. */
static inline bool is_sliver(const double u[3], const double v[3], double normal_squared) {
    return !is_usable_normal(normal_squared) || 0x1p10 * normal_squared < f64_dot(u, u) * f64_dot(v, v);
}

/* The determinant of an oriented box's axes, within 2^-47 of itself. across is the cross product of the last two. */
static double axes_volume(const float *axes, const double across[3]) {
    double first[3];
    f64_vector(axes, first);
    const double estimate = f64_dot(first, across);
    if (16 * fabs(estimate) > f64_absolute_dot(first, across)) return estimate;
    big_float volume = carom_big_float_of(0, 0);
    for (uint32_t term = 0; term < 6; term++) {
        const uint32_t k = term % 3, step = 1 + term / 3;
        const big_float pair = carom_big_float_multiply(carom_big_float_of(axes[3 + (k + step) % 3], 0).at,
                                                        carom_big_float_of(axes[6 + (k + 2 * step) % 3], 0).at);
        volume = carom_big_float_add(volume.at, carom_big_float_multiply(pair.at, carom_big_float_of(axes[k], 0).at).at,
                                     step == 2);
    }
    return carom_big_float_value(volume.at);
}

static void hull_of_obb(const float *box, const float origin[3], hull *out) {
    double axes[3][3];
    for (size_t k = 0; k < 3; k++)
        f64_vector(box + OBB_AXES + 3 * k, axes[k]);
    for (uint32_t k = 0; k < 3; k++)
        f64_cross(axes[(k + 1) % 3], axes[(k + 2) % 3], out->edges[k]);
    const double scale = 2 / axes_volume(box + OBB_AXES, out->edges[0]);
    f64_offset(origin, box, out->corner);
    for (uint32_t k = 0; k < 3; k++) {
        for (uint32_t j = 0; j < 3; j++)
            out->edges[k][j] *= scale * box[OBB_HALF_SIZE + k];
        f64_step(out->corner, -0.5, out->edges[k], out->corner);
    }
}

/* All that will be asked about lies within extent of the origin. The box's points that are nearest to any of that lie
 * within extent of the one nearest to the origin. So the box is cut down to twice that, which keeps it finite and its
 * errors small. */
static void hull_of_faces(const double low[3], const double high[3], double extent, hull *out) {
    memset(out->edges, 0, sizeof out->edges);
    for (uint32_t k = 0; k < 3; k++) {
        const double nearest = f64_clamp(0, low[k], high[k]);
        out->corner[k] = f64_maximum(low[k], nearest - 2 * extent);
        out->edges[k][k] = f64_minimum(high[k], nearest + 2 * extent) - out->corner[k];
    }
}

/* corners has one more point than the kind has edges. */
static inline void hull_of_corners(hull_kind kind, const float *corners, float radius, const float origin[3],
                                   hull *out) {
    out->kind = kind;
    out->radius = radius;
    f64_offset(origin, corners, out->corner);
    for (size_t k = 0; k < (size_t)kind; k++)
        f64_offset(corners, corners + 3 * (k + 1), out->edges[k]);
}

static inline void measure_hull(hull *shape) {
    shape->size = f64_l1_norm(shape->corner, 3) + shape->radius;
    for (uint32_t k = 0; k < (uint32_t)shape->kind; k++)
        shape->size += f64_l1_norm(shape->edges[k], 3);
}

/* The shape is valid. extent is for hull_of_faces. */
CAROM_INLINE void make_hull(carom_shape shape, const float *fields, const float origin[3], double extent, hull *out) {
    out->kind = BOX_HULL;
    out->radius = 0;
    if (shape == CAROM_SHAPE_TRIANGLE) {
        hull_of_corners(TRIANGLE_HULL, fields, 0, origin, out);
    } else if (shape == CAROM_SHAPE_CAPSULE) {
        hull_of_corners(SEGMENT_HULL, fields, fields[CAPSULE_RADIUS], origin, out);
    } else if (shape == CAROM_SHAPE_SPHERE) {
        hull_of_corners(POINT_HULL, fields, fields[RADIUS], origin, out);
    } else if (shape == CAROM_SHAPE_SEGMENT) {
        float capsule[CAPSULE_FIELDS];
        capsule_of_segment(fields, capsule);
        hull_of_corners(SEGMENT_HULL, capsule, 0, origin, out);
    } else if (shape == CAROM_SHAPE_OBB) {
        hull_of_obb(fields, origin, out);
    } else {
        double low[3], high[3];
        f64_offset(origin, fields + BOX_MIN, low);
        f64_offset(origin, fields + BOX_MAX, high);
        hull_of_faces(low, high, extent, out);
    }
    measure_hull(out);
}

static inline uint32_t edge_count_of(hull_kind kind) { return kind == BOX_HULL ? 12 : 3; }

/* One edge of a triangle or a box. Those of a box come four for each direction k. Of its number, the lowest bit says
 * whether it lies at the far end of direction k + 1, and the next bit the same of k + 2. */
static inline void find_edge(hull_kind kind, const double corner[3], const double edges[3][3], uint32_t number,
                             double start[3], double edge[3]) {
    if (kind == BOX_HULL) {
        const uint32_t k = number / 4;
        f64_step(corner, number & 1, edges[(k + 1) % 3], start);
        f64_step(start, number >> 1 & 1, edges[(k + 2) % 3], start);
        memcpy(edge, edges[k], sizeof edges[k]);
        return;
    }
    /* To each corner, and back to the first. A table that is refilled for each axis would be miscompiled by clang 14
     * for WebAssembly, which moves a load past a later store. */
    static const double none[3] = {0, 0, 0};
    const double *const steps[4] = {none, edges[0], edges[1], none};
    for (uint32_t k = 0; k < 3; k++) {
        start[k] = corner[k] + steps[number][k];
        edge[k] = steps[number + 1][k] - steps[number][k];
    }
}

/* The least direction . point, over the points of the hull. */
static inline double min_projection(const hull *shape, const double direction[3]) {
    double back = 0;
    for (uint32_t k = 0; k < (uint32_t)shape->kind; k++) {
        const double step = f64_minimum(f64_dot(direction, shape->edges[k]), 0);
        back = shape->kind == BOX_HULL ? back + step : f64_minimum(back, step);
    }
    return f64_dot(direction, shape->corner) + back;
}

/* A search for the shortest vector from a core, which runs from the origin by along. That is NULL for a point. */
typedef struct nearest_search {
    const double *along;
    double vector[3], length_squared;
    double share; /* of along, at which the vector starts */
} nearest_search;

static inline void offer_vector(nearest_search *search, double share, const double vector[3]) {
    const double length_squared = f64_dot(vector, vector);
    if (!(length_squared < search->length_squared)) return;
    search->length_squared = length_squared;
    search->share = share;
    memcpy(search->vector, vector, sizeof search->vector);
}

/* As segment_to_segment, but by cross products, which lose half as many digits when the two are nearly parallel. */
CAROM_INLINE void search_edge(nearest_search *search, const double start[3], const double edge[3]) {
    const double *const along = search->along;
    double offset[3] = {start[X], start[Y], start[Z]}, vector[3];
    if (along) {
        double normal[3], moment[3];
        f64_cross(along, edge, normal);
        f64_cross(start, edge, moment);
        f64_step(start, -f64_clamp(f64_dot(moment, normal) / f64_dot(normal, normal), 0, 1), along, offset);
    }
    const double scale = -1 / f64_dot(edge, edge), t = f64_clamp(f64_dot(offset, edge) * scale, 0, 1);
    f64_step(start, t, edge, vector);
    const double share = along ? f64_clamp(f64_dot(vector, along) * (1 / f64_dot(along, along)), 0, 1) : 0;
    if (along) f64_step(vector, -share, along, vector);

    /* Rounding leaves a part along the edge. Over the length of a long edge, that tilt would spoil the lower bound. */
    const double rest = f64_dot(vector, edge) * scale;
    if (t + rest > 0 && t + rest < 1) f64_step(vector, rest, edge, vector);
    offer_vector(search, share, vector);
}

/* Takes the core's point that is nearest to the plane of a triangle or parallelogram, if it lies over that face.
 * Returns whether the vector to the face is then accurate, and so is the nearest that the core gets to that whole
 * plane. */
static bool search_face(nearest_search *search, const double corner[3], const double u[3], const double v[3],
                        bool is_triangle) {
    double normal[3], across[3], offset[3] = {corner[X], corner[Y], corner[Z]}, vector[3] = {0, 0, 0};
    f64_cross(u, v, normal);
    const double *const along = search->along;
    const double share = along ? f64_clamp(f64_dot(normal, corner) / f64_dot(normal, along), 0, 1) : 0;
    if (along) f64_step(corner, -share, along, offset);
    f64_cross(normal, offset, across);
    const double normal_squared = f64_dot(normal, normal), u_weight = -f64_dot(across, v),
                 v_weight = f64_dot(across, u);
    const double used = is_triangle ? u_weight + v_weight : f64_maximum(u_weight, v_weight);
    if (!(is_usable_normal(normal_squared) && u_weight >= 0 && v_weight >= 0 && used <= normal_squared)) return false;
    const bool is_poor = is_sliver(u, v, normal_squared);
    if (is_poor) { /* its normal is poor, but the weights still name a point of it */
        f64_step(offset, u_weight / normal_squared, u, vector);
        f64_step(vector, v_weight / normal_squared, v, vector);
    } else {
        f64_step(vector, f64_dot(normal, offset) / normal_squared, normal, vector);
    }
    offer_vector(search, share, vector);
    return !is_poor;
}

/* The nearest point can lie on an edge only if an end of the core is outside that edge. Rounding moves an edge by a
 * share of the size, not of its own coordinates, so an edge is left out only if the core is further inside than that.
 * If that would leave out all three, none is: a search never ends with nothing. */
static void search_triangle(nearest_search *search, const double corner[3], const double edges[3][3], double size) {
    if (search_face(search, corner, edges[0], edges[1], true)) return;
    double normal[3], starts[3][3], sides[3][3];
    f64_cross(edges[0], edges[1], normal);
    const bool is_poor = is_sliver(edges[0], edges[1], f64_dot(normal, normal));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        find_edge(TRIANGLE_HULL, corner, edges, k, starts[k], sides[k]);
    const double doubt = HULL_TOLERANCE * size * size * f64_l1_norm(normal, 3);
    bool is_inside[3];
    for (uint32_t k = 0; k < 3; k++) {
        double outward[3];
        f64_cross(sides[k], normal, outward);
        const double furthest = search->along ? f64_maximum(f64_dot(outward, search->along), 0) : 0;
        is_inside[k] = furthest < f64_dot(outward, starts[k]) - doubt;
    }
    const bool searches_all = is_poor || (is_inside[0] && is_inside[1] && is_inside[2]);
    for (uint32_t k = 0; k < 3; k++)
        if (searches_all || !is_inside[k]) search_edge(search, starts[k], sides[k]);
}

/* Marks the faces that some of the core may be outside of, since the nearest point lies on one of those. It also
 * offers the point with the clamped weights of the core's start, which is all there is to find if the core is inside.
 */
static void find_facing(nearest_search *search, const double corner[3], const double edges[3][3], double size,
                        bool faces[3][2]) {
    double inside[3] = {corner[X], corner[Y], corner[Z]};
    for (uint32_t k = 0; k < 3; k++) {
        const double *const u = edges[(k + 1) % 3], *const v = edges[(k + 2) % 3];
        double normal[3];
        f64_cross(u, v, normal);
        const double volume = f64_dot(normal, edges[k]), start = -f64_dot(normal, corner) / volume;
        const double end = search->along ? start + f64_dot(normal, search->along) / volume : start;
        const double doubt = HULL_TOLERANCE * size * f64_l1_norm(u, 3) * f64_l1_norm(v, 3) / fabs(volume);
        faces[k][0] = !(doubt < 1 && f64_minimum(start, end) > doubt);
        faces[k][1] = !(doubt < 1 && f64_maximum(start, end) < 1 - doubt);
        f64_step(inside, f64_clamp(start, 0, 1), edges[k], inside);
    }
    offer_vector(search, 0, inside);
}

static void search_box(nearest_search *search, const double corner[3], const double edges[3][3], double size) {
    bool faces[3][2];
    double start[3];
    find_facing(search, corner, edges, size, faces);
    for (uint32_t face = 0; face < 6; face++) {
        const uint32_t k = face / 2, side = face % 2;
        nearest_search on_face = {search->along, {0, 0, 0}, INFINITY, 0};
        f64_step(corner, side, edges[k], start);
        if (!faces[k][side]) continue;
        const bool is_accurate = search_face(&on_face, start, edges[(k + 1) % 3], edges[(k + 2) % 3], false);
        const double inward = (side ? -1 : 1) * f64_dot(on_face.vector, edges[k]);
        if (on_face.length_squared < search->length_squared || (is_accurate && inward >= 0)) *search = on_face;
        if (is_accurate && inward >= 0) return;
    }
    for (uint32_t number = 0; number < edge_count_of(BOX_HULL); number++) {
        const uint32_t k = number / 4;
        if (!faces[(k + 1) % 3][number & 1] && !faces[(k + 2) % 3][number >> 1 & 1]) continue;
        double edge[3];
        find_edge(BOX_HULL, corner, edges, number, start, edge);
        search_edge(search, start, edge);
    }
}

/* The core runs from start by along, which is NULL for a point. */
static nearest_search search_hull(const hull *shape, const double start[3], const double *along) {
    static const double no_edge[3] = {0, 0, 0};
    const double size = shape->size + f64_l1_norm(start, 3) + (along ? f64_l1_norm(along, 3) : 0);
    nearest_search search = {along, {0, 0, 0}, INFINITY, 0};
    double corner[3];
    f64_step(shape->corner, -1, start, corner);
    if (shape->kind == BOX_HULL)
        search_box(&search, corner, shape->edges, size);
    else if (shape->kind == TRIANGLE_HULL)
        search_triangle(&search, corner, shape->edges, size);
    else
        search_edge(&search, corner, shape->kind == SEGMENT_HULL ? shape->edges[0] : no_edge);
    return search;
}

/* What is known of the distance between a point and a hull: up to the error, lower_bound <= distance <= upper_bound. */
typedef struct nearness {
    double direction[3]; /* a unit vector from the point toward the hull; NaN if they meet */
    double upper_bound;  /* the distance to a point of the hull */
    double lower_bound;  /* the gap between them along the direction */
    double error;        /* bounds the rounding in both */
} nearness;

static nearness measure_nearness(const hull *shape, const double point[3]) {
    const nearest_search search = search_hull(shape, point, NULL);
    nearness found = {.upper_bound = sqrt(search.length_squared),
                      .error = HULL_TOLERANCE * (shape->size + f64_l1_norm(point, 3))};
    const double scale = found.upper_bound < INFINITY ? 1 / found.upper_bound : INFINITY;
    for (uint32_t k = 0; k < 3; k++)
        found.direction[k] = search.vector[k] * scale;
    found.lower_bound = min_projection(shape, found.direction) - f64_dot(found.direction, point);
    return found;
}

static inline bool is_valid_shape(carom_shape shape, const float *fields) {
    if (shape == CAROM_SHAPE_TRIANGLE) return are_finite(fields, TRIANGLE_FIELDS);
    if (shape == CAROM_SHAPE_CAPSULE) return is_valid_capsule(fields);
    if (shape == CAROM_SHAPE_AABB) return is_valid_box(fields, 3);
    return carom_shape_kernels[shape].validate.single(fields).code;
}

#endif
