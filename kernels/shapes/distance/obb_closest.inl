/* The point of an oriented box that is closest to a given point, for any axes.
 *
 * It is the foot of the perpendicular on a face or an edge, or a corner: on a feature. Where the axes are not at
 * right angles, clamping the point's coordinates may name the wrong feature. So each feature's foot is checked by
 * the conditions for a least distance (Karush, Kuhn and Tucker), the likeliest first. */
#ifndef CAROM_SHAPES_OBB_CLOSEST_INL
#define CAROM_SHAPES_OBB_CLOSEST_INL

#include "../pairs/slabs.inl"
#include "closest_point.inl"

/* On each axis a feature lies in the low face, in the high one, or in neither. */
typedef enum feature_side { LOW_FACE, HIGH_FACE, BETWEEN_FACES, FEATURE_SIDES } feature_side;

typedef struct obb_query {
    slabs box;
    number point[3], origin[3], axes[3][3], edges[3][3];
} obb_query;

/* The foot, from the centre, is foot / *scale. It solves three equations, by Cramer's rule: it lies in each face of the
 * feature, and on each other axis the way from it to the point is at right angles to the box's edge. */
CAROM_OUTLINE void find_foot(const obb_query *query, const feature_side feature[3], number foot[3], number *scale) {
    const number *rows[3];
    number right[3], minors[3][3];
    for (uint32_t k = 0; k < 3; k++) {
        const bool in_face = feature[k] != BETWEEN_FACES;
        rows[k] = in_face ? query->axes[k] : query->edges[k];
        right[k] = in_face ? query->box.bounds[feature[k]][k] : distance_along(query->point, query->origin, rows[k]);
    }
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++)
        number_cross(rows[(k + 1) % 3], rows[(k + 2) % 3], minors[k]);
    *scale = number_dot(rows[0], minors[0]);
    CAROM_KEEP_LOOP
    for (uint32_t j = 0; j < 3; j++) {
        const number column[3] = {minors[0][j], minors[1][j], minors[2][j]};
        foot[j] = number_dot(right, column);
    }
}

/* The foot is closest if it lies in the box, and if moving inward from any face of the feature does not get closer. */
CAROM_OUTLINE bool is_closest_foot(const obb_query *query, const feature_side feature[3], const number foot[3],
                                   const number *scale, answer *result) {
    const int scale_sign = decide_sign(result, *scale),
              handedness = decide_sign(result, number_dot(query->axes[0], query->edges[0]));
    number point[3];
    subtract_numbers(query->point, query->origin, 3, point);
    scale_numbers(point, scale, 3, point);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        if (feature[k] != BETWEEN_FACES) {
            const int upward =
                scale_sign * handedness * decide_sign(result, distance_along(point, foot, query->edges[k]));
            if (upward == (feature[k] == HIGH_FACE ? -1 : 1)) return false;
            continue;
        }
        const number coordinate = number_dot(query->axes[k], foot),
                     limit = times(query->box.bounds[HIGH_FACE][k], *scale);
        if (scale_sign * decide_sign(result, minus(coordinate, limit)) > 0 ||
            scale_sign * decide_sign(result, plus(coordinate, limit)) < 0)
            return false;
    }
    return true;
}

/* The feature that clamping names. */
CAROM_OUTLINE void clamp_to_feature(const obb_query *query, feature_side feature[3], answer *result) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const number coordinate = distance_along(query->point, query->origin, query->axes[k]);
        const bool is_below = decide_sign(result, minus(coordinate, query->box.bounds[LOW_FACE][k])) < 0;
        const bool is_above = decide_sign(result, minus(coordinate, query->box.bounds[HIGH_FACE][k])) > 0;
        feature[k] = is_below ? LOW_FACE : is_above ? HIGH_FACE : BETWEEN_FACES;
    }
}

static inline bool is_interior(const feature_side feature[3]) {
    return feature[X] == BETWEEN_FACES && feature[Y] == BETWEEN_FACES && feature[Z] == BETWEEN_FACES;
}

/* The checks have degree 8, and the coordinates degree 6. */
CAROM_OUTLINE answer construct_obb_closest(const float *in) {
    const float *const point = in + OBB_FIELDS;
    obb_query query;
    slabs_of_obb(in, &query.box);
    if (!query.box.valid.yes || !are_finite(point, 3))
        return (answer){.certain = query.box.valid.yes || query.box.valid.no};
    number_vector(point, query.point);
    number_vector(in, query.origin);
    for (uint32_t k = 0; k < 3; k++) {
        number_vector(obb_axis(in, k), query.axes[k]);
        box_edge_direction(&query.box, k, query.edges[k]);
        simplify_direction(query.edges[k]);
    }
    answer result = {.hit = true, .certain = fits_degree_14(in, OBB_FIELDS + POINT_FIELDS)};
    feature_side feature[3];
    clamp_to_feature(&query, feature, &result);
    if (is_interior(feature)) return found_point(point, result.certain);

    /* The features are counted like a number of three digits, which wraps around. One of them passes. */
    while (result.certain) {
        number foot[3], scale;
        if (!is_interior(feature)) {
            find_foot(&query, feature, foot, &scale);
            if (is_closest_foot(&query, feature, foot, &scale, &result))
                return point_along(in, foot, number_of(-1), scale, result.certain);
        }
        for (uint32_t k = 0; k < 3; k++) {
            feature[k] = (feature_side)((feature[k] + 1) % FEATURE_SIDES);
            if (feature[k] != LOW_FACE) break;
        }
    }
    return result;
}

#endif
