/* The contact of a sphere or capsule with any shape, and the distance and closest point for a point.
 *
 * While the cores are apart, the shortest move runs along the line between their closest points. Once they meet, it
 * runs along one of the separating axes. Either way the depth is the overlap along the normal that is returned, so
 * the move always parts the shapes. If both cores lie in the plane z = 0, only the axes in that plane count. */
#ifndef CAROM_SHAPES_CONTACT_INL
#define CAROM_SHAPES_CONTACT_INL

#include "hull.inl"
#include "proximity.h"
#include "../primitives/sphere.inl"

typedef struct contact_search {
    const float *origin, *aabb; /* the round shape's first point; the other's fields if it is an axis-aligned box */
    double along[3], reach;     /* the round shape's core runs from the origin by along */
    hull other;
    double depth, normal[3]; /* the shortest move so far */
} contact_search;

/* The hull of an axis-aligned box is clamped, and a move out of the box must not end at those false faces. */
static inline double other_min_projection(const contact_search *search, const double direction[3]) {
    if (!search->aabb) return min_projection(&search->other, direction);
    double total = 0;
    for (uint32_t k = 0; k < 3; k++)
        if (direction[k] != 0)
            total += direction[k] *
                     f64_difference(search->aabb[(direction[k] > 0 ? BOX_MIN : BOX_MAX) + k], search->origin[k]);
    return total;
}

/* Tries both ways along a x b. Returns whether those two are far from parallel. */
static bool try_axis(contact_search *search, const double a[3], const double b[3]) {
    double axis[3];
    f64_cross(a, b, axis);
    const double length_squared = f64_dot(axis, axis);
    if (!is_usable_normal(length_squared)) return false;
    const double scale = 1 / sqrt(length_squared), back[3] = {-axis[X], -axis[Y], -axis[Z]},
                 along = f64_dot(axis, search->along);
    const double forward = f64_maximum(along, 0) - other_min_projection(search, axis),
                 backward = f64_maximum(-along, 0) - other_min_projection(search, back);
    const double depth = search->reach + f64_minimum(backward, forward) * scale;
    if (depth < search->depth) {
        search->depth = depth;
        for (uint32_t k = 0; k < 3; k++)
            search->normal[k] = axis[k] * (backward < forward ? -scale : scale);
    }
    return !is_sliver(a, b, length_squared);
}

static bool lies_in_plane(const contact_search *search) {
    if (search->origin[Z] != 0 || search->along[Z] != 0) return false;
    if (search->aabb) return search->aabb[BOX_MIN + Z] == 0 && search->aabb[BOX_MAX + Z] == 0;
    bool is_level = search->other.corner[Z] == 0;
    for (uint32_t k = 0; k < (uint32_t)search->other.kind; k++)
        is_level &= search->other.edges[k][Z] == 0;
    return is_level;
}

static const double coordinate_axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* The axes are the normals, within the plane, of the edges and of the round core. Two points have none, and part along
 * x. */
static void try_axes_in_plane(contact_search *search, double edges[][3], uint32_t edge_count) {
    for (uint32_t k = 0; k < edge_count; k++)
        try_axis(search, edges[k], coordinate_axes[Z]);
    try_axis(search, search->along, coordinate_axes[Z]);
    try_axis(search, coordinate_axes[Y], coordinate_axes[Z]);
}

/* The axes are the normals of the other's faces, and of the round core with each of the other's edges. If none of those
 * is sound, all lie on one line, and any way at right angles to that line will do. */
static void try_axes_in_space(contact_search *search, double edges[][3], uint32_t edge_count) {
    const uint32_t face_count = search->other.kind == BOX_HULL ? 3 : search->other.kind == TRIANGLE_HULL;
    bool has_sound_axis = false;
    for (uint32_t k = 0; k < face_count; k++)
        has_sound_axis |= try_axis(search, edges[k], edges[(k + 1) % 3]);
    for (uint32_t k = 0; k < edge_count; k++)
        has_sound_axis |= try_axis(search, edges[k], search->along);
    for (uint32_t k = 0; k < 3 && !has_sound_axis; k++) {
        for (uint32_t edge = 0; edge < edge_count; edge++)
            try_axis(search, edges[edge], coordinate_axes[k]);
        try_axis(search, search->along, coordinate_axes[k]);
        try_axis(search, coordinate_axes[(k + 1) % 3], coordinate_axes[(k + 2) % 3]);
    }
}

static void try_separating_axes(contact_search *search) {
    const hull *const other = &search->other;
    const uint32_t edge_count = other->kind == TRIANGLE_HULL ? 3 : (uint32_t)other->kind;
    double edges[3][3];
    memcpy(edges, search->aabb ? coordinate_axes : other->edges, sizeof edges);
    if (other->kind == TRIANGLE_HULL) f64_step(edges[1], -1, edges[0], edges[2]);
    if (lies_in_plane(search))
        try_axes_in_plane(search, edges, edge_count);
    else
        try_axes_in_space(search, edges, edge_count);
}

/* Doubles decide all but the shapes that just touch or just miss. */
static bool is_within_reach(const nearness *near, double reach, carom_shape a_shape, const float *a,
                            carom_shape b_shape, const float *b) {
    if (near->upper_bound + near->error < reach) return true;
    return !(near->lower_bound - near->error > reach) && carom_fields_overlap(a_shape, a, b_shape, b);
}

static carom_contact contact_of_spheres(const float *a, const float *b) {
    float in[2 * SPHERE_FIELDS];
    memcpy(in, a, sizeof(float[SPHERE_FIELDS]));
    memcpy(in + SPHERE_FIELDS, b, sizeof(float[SPHERE_FIELDS]));
    const kernel_result result = SINGLE(spheres_contact)(in);
    const float *const normal = result.values + CONTACT_NORMAL;
    return (carom_contact){result.values[CONTACT_DEPTH], {normal[X], normal[Y], normal[Z]}};
}

/* Most of the triangles near a shape are missed by their plane alone, which costs a fraction of the closest points. */
static bool clears_plane(const contact_search *search) {
    double normal[3];
    f64_cross(search->other.edges[0], search->other.edges[1], normal);
    const double back[3] = {-normal[X], -normal[Y], -normal[Z]}, along = f64_dot(normal, search->along);
    const double gap = f64_maximum(min_projection(&search->other, normal) - f64_maximum(along, 0),
                                   min_projection(&search->other, back) - f64_maximum(-along, 0));
    const double needed = search->reach + HULL_TOLERANCE * (search->other.size + f64_l1_norm(search->along, 3));
    return gap > 0 && gap * gap > needed * needed * f64_dot(normal, normal);
}

/* Bounds on the distance that are within this many errors of each other leave the depth right to 2^-30 of the size. */
#define CLOSE_ENOUGH 0x1p12

static const double at_origin[3] = {0, 0, 0};

carom_contact carom_round_contact(carom_shape round_shape, const float *round, carom_shape shape, const float *fields) {
    const carom_contact miss = {-INFINITY, {0, 0, 0}};
    const bool is_sphere = round_shape == CAROM_SHAPE_SPHERE;
    if (is_sphere && shape == CAROM_SHAPE_SPHERE) return contact_of_spheres(round, fields);
    if (!is_valid_shape(round_shape, round) || !is_valid_shape(shape, fields)) return miss;

    const double radius = round[is_sphere ? RADIUS : CAPSULE_RADIUS];
    contact_search search;
    search.origin = round;
    search.aabb = shape == CAROM_SHAPE_AABB ? fields : NULL;
    f64_offset(round, is_sphere ? round : round + CAPSULE_B, search.along);
    make_hull(shape, fields, round, f64_l1_norm(search.along, 3) + radius, &search.other);
    search.other.size += radius;
    search.reach = radius + search.other.radius;
    if (shape == CAROM_SHAPE_TRIANGLE && clears_plane(&search)) return miss;
    const nearness near = measure_nearness(&search.other, at_origin, is_sphere ? NULL : search.along);
    if (!is_within_reach(&near, search.reach, round_shape, round, shape, fields)) return miss;

    /* The two bounds part where the cores meet, or nearly do, and the direction is then poor. */
    const bool cores_are_apart = near.lower_bound > near.error;
    search.depth = cores_are_apart ? search.reach - near.lower_bound : INFINITY;
    for (uint32_t k = 0; k < 3; k++)
        search.normal[k] = cores_are_apart ? near.direction[k] : k == X;
    if (!cores_are_apart || near.upper_bound - near.lower_bound > CLOSE_ENOUGH * near.error)
        try_separating_axes(&search);
    return (carom_contact){
        round_to_float(f64_clamp(search.depth, 0, FLT_MAX)),
        {round_to_float(search.normal[X]), round_to_float(search.normal[Y]), round_to_float(search.normal[Z])}};
}

/* Returns whether the point is outside the shape, and if so how it lies to the core. Both are valid. */
static bool measure_from_point(carom_shape shape, const float *fields, const float point[3], nearness *near,
                               double *radius) {
    hull target;
    make_hull(shape, fields, point, 0, &target);
    *near = measure_nearness(&target, at_origin, NULL);
    *radius = target.radius;
    const float sphere[SPHERE_FIELDS] = {point[X], point[Y], point[Z], 0};
    return !is_within_reach(near, target.radius, CAROM_SHAPE_SPHERE, sphere, shape, fields);
}

/* The true distance is above 0, and at most estimate + error. Returns a radius with which a sphere at the point reaches
 * the shape: the float nearest to the estimate, or the next float, or else that bound rounded up. Only a radius within
 * the error of the estimate needs an exact test. */
static float round_distance_up(carom_shape shape, const float *fields, const float point[3], double estimate,
                               double error) {
    const double bound = estimate + error;
    const uint32_t nearest = float_bits(max_f32((float)estimate, 0x1p-149f));
    for (uint32_t bits = nearest; bits <= nearest + 1; bits++) {
        const float radius = float_of_bits(bits), sphere[SPHERE_FIELDS] = {point[X], point[Y], point[Z], radius};
        if (radius >= bound) return radius;
        if (radius >= estimate - error && carom_fields_overlap(CAROM_SHAPE_SPHERE, sphere, shape, fields))
            return radius;
    }
    return round_upward(bound);
}

/* From a point that faces a side of the box, the distance is one difference, and often a float. */
static float distance_to_box(const float *box, const float point[3]) {
    double excess[3];
    float nearest[3];
    uint32_t outside = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        nearest[k] = clamp(point[k], box[BOX_MIN + k], box[BOX_MAX + k]);
        excess[k] = f64_difference(point[k], nearest[k]);
        outside |= (uint32_t)(float_bits(point[k] - nearest[k]) << 1 != 0) << k;
    }
    if (outside & (outside - 1)) {
        const double length = f64_length(excess); /* within four roundings */
        return round_distance_up(CAROM_SHAPE_AABB, box, point, length, length * 0x1p-50);
    }
    const uint32_t axis = outside / 2;
    return plus_zero(add_upward(maximum(point[axis], nearest[axis]), -minimum(point[axis], nearest[axis])));
}

float carom_distance_to_point(carom_shape shape, const float *fields, const float point[3]) {
    if (shape == CAROM_SHAPE_SPHERE) {
        const answer estimated = estimate_sphere_distance(fields, point);
        if (estimated.certain && is_valid_sphere(fields)) return estimated.values[0];
    }
    if (!are_finite_floats(point, POINT_FIELDS) || !is_valid_shape(shape, fields)) return INFINITY;
    if (shape == CAROM_SHAPE_AABB) return distance_to_box(fields, point);
    nearness near;
    double radius;
    if (!measure_from_point(shape, fields, point, &near, &radius)) return 0;
    return round_distance_up(shape, fields, point, near.upper_bound - radius, near.error);
}

kernel_result carom_single_capsule_closest(const float *in) {
    const float *const point = in + CAPSULE_FIELDS;
    kernel_result closest = {.code = are_finite_floats(point, POINT_FIELDS) && is_valid_shape(CAROM_SHAPE_CAPSULE, in)};
    if (!closest.code) return closest;
    nearness near;
    double radius;
    const bool moves = measure_from_point(CAROM_SHAPE_CAPSULE, in, point, &near, &radius) && near.upper_bound > radius;
    for (uint32_t k = 0; k < 3; k++)
        closest.values[k] =
            round_to_float(moves ? point[k] + near.direction[k] * (near.upper_bound - radius) : point[k]);
    return closest;
}

#endif
