/* The filters of triangles against spheres and capsules. */
#ifndef CAROM_SHAPES_FILTERS_TRIANGLE_ROUND_INL
#define CAROM_SHAPES_FILTERS_TRIANGLE_ROUND_INL

#include "../../primitives/triangle.h"
#include "capsules.inl"

/* The distance is the height over the plane if the centre is inside all three edges, and else that of the nearest edge.
 *
 * The distance of an edge is off by at most 12u of the size, as for a capsule. Each coordinate of the normal carries 4u
 * of its terms, so the normal is tilted by at most 5u times its condition, |ab| |ca| / |normal|. With the roundings of
 * the dot products, that moves the height by at most 10u of the size times the condition. The side of an edge is wrong
 * only within 12u of the same, and the edge is then that much further than the face at most. So the worst case is a
 * wrong side on top of an edge's error, 24u, as the condition is at least 1. A triangle with no area has no finite
 * condition.
 *
 * A sliver needs no normal, as all of it is within its width of an edge. That width is under 2 |normal| / |any edge|_1,
 * plus 5u of the size for the normal's error, and 2^-60 covers a square that underflows. */
CAROM_INLINE answer filter_sphere_triangle(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const triangle = in + SPHERE_FIELDS;
    vfloat corners[3][3], edges[3][3], normal[3], across[3], to_edge_squared = splat(INFINITY);
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        vfloat vector[3];
        f32_offset(in, triangle + 3 * k, corners[k]);
        f32_offset(triangle + 3 * k, triangle + 3 * ((k + 1) % 3), edges[k]);
        origin_to_segment(corners[k], edges[k], vector);
        to_edge_squared = minimum(f32_dot(vector, vector), to_edge_squared);
    }
    f32_cross(edges[2], edges[0], normal);
    f32_cross(normal, corners[0], across);
    const vfloat normal_squared = f32_dot(normal, normal), b_weight = f32_dot(across, edges[2]),
                 c_weight = f32_dot(across, edges[0]);
    const vmask over_face =
        both(less(zero(), minimum(b_weight, c_weight)), less(add(b_weight, c_weight), normal_squared));
    const vfloat area = square_root(normal_squared), inverse = divide(splat(1), area),
                 height = mul(f32_dot(normal, corners[0]), inverse);

    /* Outside this range of sizes, products of four lengths could overflow or underflow. */
    const vfloat ab_size = f32_l1_norm(edges[0], 3), ca_size = f32_l1_norm(edges[2], 3);
    const vfloat size = add(add(ab_size, ca_size), add(f32_l1_norm(corners[0], 3), absolute(in[RADIUS])));
    const vmask is_small = less(size, splat(0x1p30f)), in_range = both(less(splat(0x1p-90f), normal_squared), is_small);
    const vfloat bound = mul(roundings_of(size, 24), mul(mul(ab_size, ca_size), inverse));
    answer touch = filter_distance(choose(over_face, mul(height, height), to_edge_squared), in[RADIUS], bound);
    touch.certain = both(touch.certain, in_range);
    if (CAROM_RARELY(!all(touch.certain))) {
        const vfloat longer = maximum(ab_size, ca_size);
        const vfloat width = minimum(divide(add_product(splat(0x1p-60f), area, splat(2)), longer), longer);
        const answer edge =
            filter_distance(to_edge_squared, in[RADIUS], add(roundings_of(guarded_size(size), 17), width));
        touch.hit = either(both(touch.hit, touch.certain), and_not(edge.hit, touch.certain));
        touch.certain = either(touch.certain, both(edge.certain, is_small));
    }
    return miss_where(less(in[RADIUS], zero()), touch);
}

/* The shortest vector so far from a core to the triangle. */
typedef struct witness {
    vfloat vector[3], length_squared;
} witness;

CAROM_INLINE void keep_shorter(witness *best, const vfloat vector[3]) {
    const vfloat length_squared = f32_dot(vector, vector);
    const vmask shorter = less(length_squared, best->length_squared);
    best->length_squared = minimum(length_squared, best->length_squared);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        best->vector[k] = choose(shorter, vector[k], best->vector[k]);
}

/* From the point of the core that is nearest to the plane, to the point of the triangle under it. Where there is none,
 * the clamps give some other point of the triangle, and the lane is not in the mask that this returns. */
CAROM_INLINE vmask core_to_face(const vfloat along[3], const vfloat corner[3], const vfloat ab[3], const vfloat ca[3],
                                witness *out, vfloat normal[3]) {
    vfloat offset[3], across[3];
    f32_cross(ca, ab, normal);
    f32_step(corner, negative(clamp_to_unit(divide(f32_dot(normal, corner), f32_dot(normal, along)))), along, offset);
    const vfloat scale = divide(splat(1), f32_dot(normal, normal));
    f32_cross(normal, offset, across);
    const vfloat b_weight = mul(f32_dot(across, ca), scale), c_weight = mul(f32_dot(across, ab), scale);
    const vfloat b_inside = clamp_to_unit(b_weight), c_inside = clamp(c_weight, zero(), sub(splat(1), b_inside));
    f32_step(offset, b_inside, ab, out->vector);
    f32_step(out->vector, negative(c_inside), ca, out->vector);
    out->length_squared = f32_dot(out->vector, out->vector);
    const vfloat height = mul(f32_dot(normal, offset), scale);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        normal[k] = mul(normal[k], height);
    return both(equal(b_weight, b_inside), equal(c_weight, c_inside));
}

/* The offsets carry u each. The witness adds up to 7u of the size in its three steps and its clamps, the gap 5u, and
 * the comparison 6u of the radius. Over the face the normal is the better direction: the witness has an error along the
 * face, which on a large triangle would tilt it enough to prove nothing. */
CAROM_INLINE answer filter_capsule_triangle(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const origin = in + CAPSULE_A, *const triangle = in + CAPSULE_FIELDS, radius = in[CAPSULE_RADIUS];
    vfloat along[3], corners[3][3], edges[3][3], direction[3];
    f32_offset(origin, in + CAPSULE_B, along);
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        f32_offset(origin, triangle + 3 * k, corners[k]);
        f32_offset(triangle + 3 * k, triangle + 3 * ((k + 1) % 3), edges[k]);
    }
    witness best;
    const vmask over_face = core_to_face(along, corners[0], edges[0], edges[2], &best, direction);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        vfloat vector[3];
        segment_to_segment(along, corners[k], edges[k], vector);
        keep_shorter(&best, vector);
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        direction[k] = choose(over_face, direction[k], best.vector[k]);
    vfloat gap = minimum(minimum(f32_dot(direction, corners[0]), f32_dot(direction, corners[1])),
                         f32_dot(direction, corners[2]));
    vfloat size =
        add(add(f32_l1_norm(edges[0], 3), f32_l1_norm(edges[2], 3)), add(f32_l1_norm(corners[0], 3), absolute(radius)));
    gap = sub(gap, maximum(f32_dot(direction, along), zero()));
    size = add(size, f32_l1_norm(along, 3));
    return miss_where(less(radius, zero()),
                      filter_witness(best.length_squared, direction, gap, radius, roundings_of(guarded_size(size), 8)));
}

#endif
