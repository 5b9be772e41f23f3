/* Shapes that exactly touch along a coordinate axis, as a crate does on a level floor, or two tiles side by side.
 *
 * If one shape ends just where the other begins, they can meet only in that plane. Each has a footprint there, which is
 * a point, a segment, a triangle or a parallelogram, and the shapes touch just if their footprints do.
 *
 * Each coordinate axis k is tried in turn. "Upright" means along k, "level" means at right angles to it, and a height
 * is a coordinate on it. */
#ifndef CAROM_SHAPES_LEVEL_INL
#define CAROM_SHAPES_LEVEL_INL

#include "../../primitives/obb.inl"
#include "../../primitives/triangle.inl"
#include <carom/geometry.h>

/* A box, or else the hull of some points with a radius. */
typedef struct solid {
    carom_shape shape;
    uint32_t point_count; /* 0 for a box */
    const vfloat *fields;
    vfloat radius;
} solid;

/* It may be false of a valid oriented box, if its axes are all but in one plane. */
CAROM_OUTLINE vmask is_plainly_valid(const solid *own) {
    if (own->shape == CAROM_SHAPE_AABB) return is_valid_box(own->fields, 3);
    if (own->shape == CAROM_SHAPE_OBB) {
        const answer valid = filter_valid_obb(own->fields, 3);
        return both(valid.hit, valid.certain);
    }
    vmask valid = both(at_most(zero(), own->radius), is_finite(own->radius));
    for (size_t i = 0; i < own->point_count; i++)
        valid = both(valid, are_finite(own->fields + 3 * i, 3));
    return valid;
}

/* Ranges */

/* What a shape covers along a coordinate axis: from low - margin to high + margin, in the lanes where that is exact. */
typedef struct range {
    vfloat low, high, margin;
    vmask is_exact;
} range;

/* Whether axis m of an oriented box runs along coordinate axis k, and the other two are level. */
CAROM_INLINE vmask is_upright_on(const vfloat *box, size_t m, size_t k) {
    const vfloat others[4] = {obb_axis(box, m)[(k + 1) % 3], obb_axis(box, m)[(k + 2) % 3],
                              obb_axis(box, (m + 1) % 3)[k], obb_axis(box, (m + 2) % 3)[k]};
    return equal(f32_l1_norm(others, 4), zero());
}

CAROM_OUTLINE void find_obb_range(const vfloat *box, size_t k, range *out) {
    vfloat half_size = zero(), length = zero();
    *out = (range){box[k], box[k], zero(), never()};
    if (!any(equal(minimum(absolute(obb_axis(box, 0)[k]), absolute(obb_axis(box, 1)[k])), zero()))) return;
    CAROM_UNROLL
    for (size_t m = 0; m < 3; m++) {
        const vmask is_this = is_upright_on(box, m, k);
        half_size = choose(is_this, box[OBB_HALF_SIZE + m], half_size);
        length = choose(is_this, absolute(obb_axis(box, m)[k]), length);
    }
    out->margin = divide(half_size, length);
    const vdouble left_over = f64_sub_product(widen(half_size), widen(out->margin), widen(length));
    out->is_exact = f64_at_most(f64_absolute(left_over), f64_splat(0));
}

/* The other range's low and high are floats, so an infinite face compares with them as the largest float does. */
CAROM_INLINE void find_range(const solid *own, size_t k, range *out) {
    const vfloat *const fields = own->fields;
    if (own->shape == CAROM_SHAPE_OBB) {
        find_obb_range(fields, k, out);
    } else if (own->shape == CAROM_SHAPE_AABB) {
        *out = (range){maximum(fields[BOX_MIN + k], splat(-FLT_MAX)), minimum(fields[BOX_MAX + k], splat(FLT_MAX)),
                       zero(), always()};
    } else {
        const vfloat middle = fields[3 * (size_t)(own->point_count / 2) + k],
                     last = fields[3 * (size_t)(own->point_count - 1) + k];
        *out = (range){minimum(minimum(fields[k], middle), last), maximum(maximum(fields[k], middle), last),
                       own->radius, always()};
    }
}

/* a + b less their rounded sum, by Knuth's two-sum. It is NaN on overflow. */
CAROM_INLINE vfloat rounding_error_of_sum(vfloat a, vfloat b, vfloat rounded) {
    const vfloat b_part = sub(rounded, a);
    return add(sub(a, sub(rounded, b_part)), sub(b, b_part));
}

/* Where none of are_apart, just_touch and overlap is set, the order is not known. */
typedef struct range_order {
    vmask are_apart, just_touch, overlap;
    vmask is_first_lower;
} range_order;

/* Compares the gap between the cores with the two margins. Rounding keeps their order, and if they round alike, what
 * was rounded away decides. */
CAROM_OUTLINE void compare_ranges(const range *a, const range *b, range_order *out) {
    const vmask is_lower = at_most(a->high, b->low), is_exact = both(a->is_exact, b->is_exact);
    const vfloat top = choose(is_lower, a->high, b->high), bottom = choose(is_lower, b->low, a->low);
    const vfloat gap = sub(bottom, top), reach = add(a->margin, b->margin);
    const vfloat errors =
        sub(rounding_error_of_sum(bottom, negative(top), gap), rounding_error_of_sum(a->margin, b->margin, reach));
    const vfloat excess = choose(equal(gap, reach), errors, sub(gap, reach));
    *out = (range_order){both(is_exact, less(zero(), excess)), both(is_exact, equal(excess, zero())),
                         both(is_exact, less(excess, zero())), is_lower};
}

/* Footprints */

/* The plane of a tie: the two coordinates that vary in it, and the origin from which doubles measure them. */
typedef struct level_plane {
    size_t across, along[2];
    vfloat origin[2];
} level_plane;

typedef struct footprint {
    solid flat; /* a box, or the points of a core that lie in the plane */
    vfloat points[3 * 3];
    range ranges[2];
    vdouble corners[4][2], sides[3][2];
    uint32_t corner_count, side_count;
} footprint;

/* Coordinate `along` of the last point of a core that is at the height of the tie, or of an oriented box's centre. */
CAROM_INLINE vfloat place_in_footprint(const solid *own, size_t across, size_t along, vfloat height) {
    vfloat place = own->fields[along];
    for (size_t i = 1; i < own->point_count; i++)
        place = choose(equal(own->fields[3 * i + across], height), own->fields[3 * i + along], place);
    return place;
}

/* A point that is not at the height of the tie becomes a copy of one that is. */
CAROM_OUTLINE void start_footprint(const solid *own, const level_plane *plane, vfloat height, footprint *out) {
    out->flat = (solid){own->shape, own->point_count, own->point_count ? out->points : own->fields, zero()};
    for (size_t side = 0; side < 2; side++) {
        const vfloat *const heights = own->fields + plane->across, *const places = own->fields + plane->along[side];
        const vfloat in_plane = place_in_footprint(own, plane->across, plane->along[side], height);
        for (size_t i = 0; i < own->point_count; i++)
            out->points[3 * i + plane->along[side]] = choose(equal(heights[3 * i], height), places[3 * i], in_plane);
        find_range(&out->flat, plane->along[side], &out->ranges[side]);
    }
}

CAROM_OUTLINE void outline_points(const level_plane *plane, footprint *own) {
    const size_t count = own->corner_count = own->flat.point_count;
    own->side_count = own->corner_count * (own->corner_count - 1) / 2;
    for (size_t side = 0; side < 2; side++) {
        const vfloat *const places = own->points + plane->along[side];
        for (size_t i = 0; i < count; i++) {
            own->corners[i][side] = f64_difference(places[3 * i], plane->origin[side]);
            own->sides[i][side] = f64_difference(places[i + 1 < count ? 3 * (i + 1) : 0], places[3 * i]);
        }
    }
}

/* The box, which may be infinite, is clamped to a square that reaches well beyond the other footprint. */
CAROM_OUTLINE void outline_aabb(const level_plane *plane, vdouble other_size, footprint *own) {
    const vdouble most = f64_scale(other_size, 2), least = f64_scale(other_size, -2);
    own->corner_count = 4;
    own->side_count = 2;
    CAROM_UNROLL
    for (size_t side = 0; side < 2; side++) {
        const vfloat faces[2] = {own->flat.fields[BOX_MIN + plane->along[side]],
                                 own->flat.fields[BOX_MAX + plane->along[side]]};
        CAROM_UNROLL
        for (size_t i = 0; i < 4; i++)
            own->corners[i][side] =
                f64_minimum(f64_maximum(f64_difference(faces[i >> side & 1], plane->origin[side]), least), most);
        own->sides[side][side] = f64_splat(1);
        own->sides[side][1 - side] = f64_splat(0);
    }
}

/* Each side is at right angles to one of the two level axes. */
CAROM_OUTLINE void outline_obb(const level_plane *plane, footprint *own) {
    const vfloat *const box = own->flat.fields;
    const vmask is_upright[2] = {is_upright_on(box, 0, plane->across), is_upright_on(box, 1, plane->across)};
    vdouble half_sizes[2];
    own->corner_count = 4;
    own->side_count = 2;
    CAROM_UNROLL
    for (size_t m = 0; m < 2; m++) { /* the third axis stands in for one that is upright */
        const vfloat *const axis = obb_axis(box, m), *const third = obb_axis(box, 2);
        own->sides[m][X] = widen(negative(choose(is_upright[m], third[plane->along[Y]], axis[plane->along[Y]])));
        own->sides[m][Y] = widen(choose(is_upright[m], third[plane->along[X]], axis[plane->along[X]]));
        half_sizes[m] = widen(choose(is_upright[m], box[OBB_HALF_SIZE + 2], box[OBB_HALF_SIZE + m]));
    }
    const vdouble area = f64_cross_2d(own->sides[0], own->sides[1]);
    CAROM_UNROLL
    for (size_t side = 0; side < 2; side++) {
        const vdouble center = f64_difference(box[plane->along[side]], plane->origin[side]);
        const vdouble first = f64_div(f64_mul(own->sides[0][side], half_sizes[1]), area),
                      second = f64_div(f64_mul(own->sides[1][side], half_sizes[0]), area);
        own->corners[0][side] = f64_add(center, f64_add(first, second));
        own->corners[1][side] = f64_add(center, f64_sub(first, second));
        own->corners[2][side] = f64_sub(center, f64_add(first, second));
        own->corners[3][side] = f64_sub(center, f64_sub(first, second));
    }
}

/* Fills in the corners and the sides, and returns the largest coordinate of this footprint and the other. */
CAROM_OUTLINE vdouble outline_footprint(const level_plane *plane, vdouble other_size, footprint *own) {
    if (own->flat.shape == CAROM_SHAPE_AABB)
        outline_aabb(plane, other_size, own);
    else if (own->flat.shape == CAROM_SHAPE_OBB)
        outline_obb(plane, own);
    else
        outline_points(plane, own);
    vdouble size = other_size;
    for (uint32_t i = 0; i < own->corner_count; i++)
        size = f64_maximum(size, f64_maximum(f64_absolute(own->corners[i][X]), f64_absolute(own->corners[i][Y])));
    return size;
}

/* The gap between two footprints at right angles to a side, times the side's length. */
CAROM_INLINE vdouble gap_across(const footprint pair[2], const vdouble side[2]) {
    vdouble low[2], high[2];
    CAROM_UNROLL
    for (size_t own = 0; own < 2; own++) {
        const vdouble(*const corners)[2] = pair[own].corners;
        low[own] = high[own] = f64_sub_product(f64_mul(side[X], corners[0][Y]), side[Y], corners[0][X]);
        CAROM_KEEP_LOOP
        for (uint32_t i = 1; i < pair[own].corner_count; i++) {
            const vdouble place = f64_sub_product(f64_mul(side[X], corners[i][Y]), side[Y], corners[i][X]);
            low[own] = f64_minimum(low[own], place);
            high[own] = f64_maximum(high[own], place);
        }
    }
    return f64_maximum(f64_sub(low[0], high[1]), f64_sub(low[1], high[0]));
}

/* Whether all that a footprint is made of is a multiple of an ulp of the size. */
CAROM_OUTLINE vmask is_on_grid(const level_plane *plane, const footprint *own, vfloat size) {
    vmask on_grid = always();
    for (size_t side = 0; side < 2; side++) {
        const range *const covered = &own->ranges[side];
        on_grid = both(both(on_grid, is_multiple_of_ulp(covered->margin, size)),
                       both(is_multiple_of_ulp(covered->low, size), is_multiple_of_ulp(covered->high, size)));
        for (size_t i = 0; i < own->flat.point_count; i++)
            on_grid = both(on_grid, is_multiple_of_ulp(own->points[3 * i + plane->along[side]], size));
    }
    return on_grid;
}

/* Tries the sides of both footprints as separating axes. Where their ranges overlap, those stand for every side that
 * runs along a coordinate axis.
 *
 * With e = 2^-53, a corner is off by at most 4e of the size, a side by e of itself, and a projection adds 2e. So a gap
 * is off by under 16e |side|_1 size. On a grid, corners and sides have at most 25 bits, and nothing is rounded. */
CAROM_OUTLINE answer outlines_touch(const level_plane *plane, footprint pair[2], vmask ranges_overlap, vmask wanted) {
    const vdouble first_size = outline_footprint(plane, f64_splat(0), &pair[0]);
    const vdouble size = outline_footprint(plane, first_size, &pair[1]);
    vmask apart = never(), has_positive_gap = never(), in_doubt = never();
    for (size_t own = 0; own < 2; own++) {
        for (uint32_t i = 0; i < pair[own].side_count; i++) {
            const vdouble *const side = pair[own].sides[i], length = f64_l1_norm(side, 2);
            const vmask is_slanted = f64_less(f64_splat(0), f64_absolute(f64_mul(side[X], side[Y])));
            const vmask must_be_tried = either(is_slanted, and_not(f64_less(f64_splat(0), length), ranges_overlap));
            if (!any(both(must_be_tried, and_not(wanted, apart)))) continue;
            const vdouble gap = gap_across(pair, side), bound = f64_scale(f64_mul(length, size), 0x1p-49);
            apart = either(apart, f64_less(bound, gap));
            has_positive_gap = either(has_positive_gap, both(must_be_tried, f64_less(f64_splat(0), gap)));
            in_doubt = either(in_doubt, both(must_be_tried, f64_at_most(f64_absolute(gap), bound)));
        }
    }
    in_doubt = and_not(in_doubt, apart);
    if (any(both(both(in_doubt, ranges_overlap), wanted))) {
        const vmask on_grid =
            both(is_on_grid(plane, &pair[0], narrow(size)), is_on_grid(plane, &pair[1], narrow(size)));
        in_doubt = and_not(in_doubt, both(ranges_overlap, on_grid));
    }
    return answer_of(not(either(apart, has_positive_gap)), not(in_doubt));
}

/* For shapes that just touch along coordinate axis k, where their cores have those heights. */
CAROM_OUTLINE answer footprints_touch(const solid shapes[2], size_t k, const vfloat heights[2], vmask wanted) {
    level_plane plane = {k, {(k + 1) % 3, (k + 2) % 3}, {zero(), zero()}};
    footprint pair[2];
    range_order orders[2];
    for (size_t own = 0; own < 2; own++)
        start_footprint(&shapes[own], &plane, heights[own], &pair[own]);
    for (size_t side = 0; side < 2; side++) {
        plane.origin[side] = pair[0].ranges[side].low;
        compare_ranges(&pair[0].ranges[side], &pair[1].ranges[side], &orders[side]);
    }
    const vmask apart = either(orders[X].are_apart, orders[Y].are_apart);
    const vmask overlap =
        both(either(orders[X].overlap, orders[X].just_touch), either(orders[Y].overlap, orders[Y].just_touch));
    const answer touch = outlines_touch(&plane, pair, overlap, and_not(wanted, apart));
    return answer_of(and_not(touch.hit, apart), either(touch.certain, apart));
}

/* Most shapes stand with a corner or their middle well inside what they stand on, which floats can show. */

/* Whether the footprint of a shape with a level top or bottom certainly holds a point. For an oriented box, a level
 * coordinate is off by at most 3u of the sum of the sizes of its terms. */
CAROM_INLINE vmask footprint_holds(const solid *own, const range *heights, size_t k, const vfloat point[2]) {
    const vfloat *const fields = own->fields;
    const size_t i = (k + 1) % 3, j = (k + 2) % 3;
    if (own->shape == CAROM_SHAPE_AABB)
        return both(both(at_most(fields[BOX_MIN + i], point[X]), at_most(point[X], fields[BOX_MAX + i])),
                    both(at_most(fields[BOX_MIN + j], point[Y]), at_most(point[Y], fields[BOX_MAX + j])));
    if (own->shape == CAROM_SHAPE_TRIANGLE) {
        const vfloat in[] = {point[X],      point[Y],      zero(),        fields[i],    fields[j],
                             fields[3 + i], fields[3 + j], fields[6 + i], fields[6 + j]};
        const answer inside = filter_point_triangle(in, 2);
        return both(both(inside.hit, inside.certain), equal(heights->low, heights->high));
    }
    if (own->shape != CAROM_SHAPE_OBB) return never();
    const vfloat offset[2] = {sub(point[X], fields[i]), sub(point[Y], fields[j])};
    vmask inside = always();
    CAROM_UNROLL
    for (size_t m = 0; m < 3; m++) {
        const vfloat terms[2] = {mul(obb_axis(fields, m)[i], offset[X]), mul(obb_axis(fields, m)[j], offset[Y])};
        const vfloat reach = add(absolute(add(terms[X], terms[Y])), error_bound(f32_l1_norm(terms, 2), 5));
        inside = both(inside, less(reach, fields[OBB_HALF_SIZE + m]));
    }
    return inside;
}

/* Tries a point of each footprint in the other. Only the second shape can be an axis-aligned box, which has no such
 * point at hand. */
CAROM_INLINE vmask one_stands_inside(const solid shapes[2], const range ranges[2], size_t k, const vfloat heights[2],
                                     vmask wanted) {
    vmask stands = never();
    CAROM_KEEP_LOOP
    for (size_t own = 0; own < 2; own++) {
        if (shapes[own].shape == CAROM_SHAPE_AABB || !any(and_not(wanted, stands))) break;
        const vfloat point[2] = {place_in_footprint(&shapes[own], k, (k + 1) % 3, heights[own]),
                                 place_in_footprint(&shapes[own], k, (k + 2) % 3, heights[own])};
        stands = either(stands, footprint_holds(&shapes[1 - own], &ranges[1 - own], k, point));
    }
    return both(stands, wanted);
}

/* Certain of the lanes that a coordinate axis parts, and of most in which the shapes just touch along one. The first
 * shape is no axis-aligned box. Most games have y up, and the others z. */
CAROM_OUTLINE answer touch_on_level(const solid shapes[2]) {
    vmask hit = never(), certain = never();
    CAROM_KEEP_LOOP
    for (size_t step = 0; step < 3; step++) {
        if (all(certain)) break;
        const size_t k = (Y + step) % 3;
        range ranges[2];
        range_order order;
        find_range(&shapes[0], k, &ranges[0]);
        find_range(&shapes[1], k, &ranges[1]);
        if (!any(both(ranges[0].is_exact, ranges[1].is_exact))) continue;
        compare_ranges(&ranges[0], &ranges[1], &order);
        certain = either(certain, order.are_apart);
        const vmask wanted = and_not(order.just_touch, certain);
        if (!any(wanted)) continue;
        const vfloat heights[2] = {choose(order.is_first_lower, ranges[0].high, ranges[0].low),
                                   choose(order.is_first_lower, ranges[1].low, ranges[1].high)};
        const vmask stands = one_stands_inside(shapes, ranges, k, heights, wanted);
        const answer touch =
            any(and_not(wanted, stands)) ? footprints_touch(shapes, k, heights, wanted) : answer_of(stands, stands);
        hit = either(hit, both(both(wanted, touch.certain), touch.hit));
        certain = either(certain, both(wanted, touch.certain));
    }
    const vmask in_doubt =
        any(hit) ? and_not(hit, both(is_plainly_valid(&shapes[0]), is_plainly_valid(&shapes[1]))) : hit;
    return answer_of(and_not(hit, in_doubt), and_not(certain, in_doubt));
}

#endif
