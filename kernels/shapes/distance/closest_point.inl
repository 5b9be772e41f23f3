/* The point of a shape that is closest to a given point. The inputs are the shape and then the point. A miss means
 * that they are invalid. */
#ifndef CAROM_SHAPES_CLOSEST_POINT_INL
#define CAROM_SHAPES_CLOSEST_POINT_INL

#include "../one_lane.inl"
#include "../primitives/plane.inl"
#include "../primitives/ray.inl"
#include "../primitives/triangle.inl"

static inline answer found_point(const float point[3], bool certain) {
    return (answer){
        .hit = true, .certain = certain, .values = {plus_zero(point[X]), plus_zero(point[Y]), plus_zero(point[Z])}};
}

/* The point start - direction * amount / scale. Each coordinate is one quotient, so nothing cancels after rounding. */
CAROM_OUTLINE answer point_along(const float start[3], const number direction[3], number amount, number scale,
                                 bool certain) {
    answer point = {.hit = true, .certain = certain};
    const double divisor = evaluate(&point, scale);
    for (uint32_t k = 0; k < 3; k++) {
        const number coordinate = number_of(start[k]);
        point.values[k] =
            plus_zero(narrow(evaluate(&point, minor_of(&coordinate, &scale, &direction[k], &amount)) / divisor));
    }
    return point;
}

CAROM_OUTLINE answer construct_sphere_closest(const float *in) {
    const float *const point = in + SPHERE_FIELDS;
    if (!is_valid_sphere(in) || !are_finite(point, 3)) return (answer){.certain = true};
    const answer inside = are_within(in, point, in[RADIUS], 0, true);
    if (inside.hit) return found_point(point, inside.certain);
    double offset[3];
    for (uint32_t k = 0; k < 3; k++)
        offset[k] = f64_difference(point[k], in[k]);
    const double scale = in[RADIUS] / sqrt(f64_dot(offset, offset));
    float surface[3];
    for (uint32_t k = 0; k < 3; k++)
        surface[k] = narrow(in[k] + offset[k] * scale);
    return found_point(surface, inside.certain);
}

CAROM_OUTLINE answer construct_box_closest(const float *in) {
    const float *const point = in + BOX_FIELDS;
    if (!is_valid_box(in, 3) || !are_finite(point, 3)) return (answer){.certain = true};
    float nearest[3];
    nearest_in_box(in, point, 3, nearest);
    return found_point(nearest, true);
}

CAROM_OUTLINE answer construct_plane_closest(const float *in) {
    const float *const point = in + PLANE_FIELDS;
    if (!is_valid_plane(in) || !are_finite(point, 3)) return (answer){.certain = true};
    number normal[3];
    number_vector(in, normal);
    return point_along(point, normal, height_above(in, point), dot_of_floats(in, in), true);
}

/* The closest point among start + t * direction, for t in [0, limit]. */
CAROM_OUTLINE answer closest_along(const float start[3], const number direction[3], float limit, const float point[3]) {
    number offset[3];
    number_offset(start, point, offset);
    const number along = number_dot(offset, direction), length = number_dot(direction, direction);
    answer choices = {.certain = true};
    if (decide_sign(&choices, along) <= 0) return found_point(start, choices.certain);
    if (is_finite(limit) && decide_sign(&choices, minus(along, times(number_of(limit), length))) >= 0)
        return point_along(start, direction, number_of(-limit), number_of(1), choices.certain);
    return point_along(start, direction, negated(along), length, choices.certain);
}

/* A segment in space. */
CAROM_OUTLINE answer construct_segment_closest(const float *in) {
    if (!are_finite(in, 3 * POINT_FIELDS)) return (answer){.certain = true};
    number direction[3];
    number_offset(in, in + 3, direction);
    return closest_along(in, direction, 1, in + 6);
}

CAROM_OUTLINE answer construct_ray_closest(const float *in) {
    if (!is_valid_ray(in) || !are_finite(in + RAY_FIELDS, 3)) return (answer){.certain = true};
    number direction[3];
    number_vector(in + RAY_DIRECTION, direction);
    return closest_along(in + RAY_ORIGIN, direction, in[RAY_LIMIT], in + RAY_FIELDS);
}

/* The point start + s a + t b in plain double, where s and t lie in [0, 1] and are each off by less than `drift`, the
 * roundings here included. It is certain if that moves no coordinate by more than 2^-27 of itself. */
CAROM_INLINE answer estimate_point(const float start[3], double s, const double a[3], double t, const double b[3],
                                   double drift) {
    float point[3];
    bool accurate = true;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const double coordinate = start[k] + (s * a[k] + t * b[k]);
        accurate &= (fabs(a[k]) + fabs(b[k])) * (drift * 0x1p27) <= fabs(coordinate);
        point[k] = narrow(coordinate);
    }
    return found_point(point, accurate);
}

/* The point that lies `along` / `length` of the way along an edge, where each of those is off by at most `error`. */
CAROM_INLINE answer estimate_on_edge(const float start[3], const double edge[3], double along, double length,
                                     double error) {
    const double none[3] = {0, 0, 0}, scale = 1 / length;
    return estimate_point(start, along * scale, edge, 0, none, 3 * error * scale);
}

/* The closest point in plain double, if the point lies clearly within one Voronoi region.
 *
 * Let L = |ab|_1 + |ac|_1, D = L + |ap|_1 and e = 2^-53. A dot product of two differences is off by 5e of the sizes of
 * its terms. A distance along an edge, such as b_to_c, is a sum of up to four, whose terms add up to at most L D, and
 * so is off by less than 8e L D = `error`. The three weights are the barycentric coordinates times `normal_squared`.
 * Their terms add up to at most L^3 D / 2, and carry 14 roundings, so each is off by less than L^2 `error`. A quotient
 * in [0, 1] is off by at most twice that error over its divisor, and the code uses 3 in place of 2 to cover the later
 * roundings. */
CAROM_INLINE answer estimate_triangle_closest(const float *in) {
    const float *const a = in + TRIANGLE_A, *const b = in + TRIANGLE_B, *const c = in + TRIANGLE_C;
    double ab[3], ac[3], ap[3];
    f64_offset(a, b, ab);
    f64_offset(a, c, ac);
    f64_offset(a, in + TRIANGLE_FIELDS, ap);
    const double size = f64_l1_norm(ab, 3) + f64_l1_norm(ac, 3), error = 0x1p-50 * size * (size + f64_l1_norm(ap, 3));
    const double a_to_b = f64_dot(ab, ap), a_to_c = f64_dot(ac, ap); /* how far the point is along each edge */
    if (a_to_b < -error && a_to_c < -error) return found_point(a, true);
    const double ab_ab = f64_dot(ab, ab), ab_ac = f64_dot(ab, ac), ac_ac = f64_dot(ac, ac);
    const double b_to_a = ab_ab - a_to_b, b_to_c = (a_to_c - ab_ac) + b_to_a;
    if (b_to_a < -error && b_to_c < -error) return found_point(b, true);
    const double c_to_a = ac_ac - a_to_c, c_to_b = (a_to_b - ab_ac) + c_to_a;
    if (c_to_a < -error && c_to_b < -error) return found_point(c, true);

    const double normal_squared = ab_ab * ac_ac - ab_ac * ab_ac, normal_error = size * size * error;
    const double b_weight = ac_ac * a_to_b - ab_ac * a_to_c, c_weight = ab_ab * a_to_c - ab_ac * a_to_b;
    const double a_weight = normal_squared - b_weight - c_weight;
    if (c_weight < -normal_error && a_to_b > error && b_to_a > error)
        return estimate_on_edge(a, ab, a_to_b, ab_ab, error);
    if (b_weight < -normal_error && a_to_c > error && c_to_a > error)
        return estimate_on_edge(a, ac, a_to_c, ac_ac, error);
    if (a_weight < -normal_error && b_to_c > error && c_to_b > error) {
        double bc[3];
        f64_offset(b, c, bc);
        return estimate_on_edge(b, bc, b_to_c, f64_dot(bc, bc), error);
    }
    if (!(a_weight > normal_error && b_weight > normal_error && c_weight > normal_error))
        return answer_of(false, false);
    const double scale = 1 / normal_squared;
    return estimate_point(a, b_weight * scale, ab, c_weight * scale, ac, 3 * normal_error * scale);
}

/* Finds the point's Voronoi region, as in section 5.1.5 of Ericson, "Real-Time Collision Detection". A corner is
 * closest if both its edges lead away from the point. An edge is closest if the point lies between its ends and not on
 * its inner side. Otherwise the face is. A triangle with no area has no inner sides, and so never gets that far. */
CAROM_OUTLINE answer solve_triangle_closest(const float *in) {
    const float *const point = in + TRIANGLE_FIELDS;
    if (!are_finite(in, TRIANGLE_FIELDS + POINT_FIELDS)) return (answer){.certain = true};
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    answer choices = {.certain = true};
    number offsets[3][3];
    bool past_start[3], before_end[3];
    for (size_t k = 0; k < 3; k++) {
        const size_t previous = (k + 2) % 3;
        number_offset(in + 3 * k, point, offsets[k]);
        past_start[k] = decide_sign(&choices, number_dot(offsets[k], triangle.edges[k])) > 0;
        before_end[previous] = decide_sign(&choices, number_dot(offsets[k], triangle.edges[previous])) < 0;
        if (!past_start[k] && !before_end[previous]) return found_point(in + 3 * k, choices.certain);
    }
    for (size_t k = 0; k < 3; k++) {
        if (!past_start[k] || !before_end[k]) continue;
        const number *const edge = triangle.edges[k];
        number side[3];
        number_cross(edge, offsets[k], side);
        if (decide_sign(&choices, number_dot(side, triangle.normal)) > 0) continue;
        return point_along(in + 3 * k, edge, negated(number_dot(offsets[k], edge)), number_dot(edge, edge),
                           choices.certain);
    }
    const number height = number_dot(triangle.normal, offsets[0]);
    return point_along(point, triangle.normal, height, number_dot(triangle.normal, triangle.normal), choices.certain);
}

CAROM_INLINE answer construct_triangle_closest(const float *in) {
    const answer estimate = estimate_triangle_closest(in);
    return estimate.certain ? estimate : solve_triangle_closest(in);
}

#endif
