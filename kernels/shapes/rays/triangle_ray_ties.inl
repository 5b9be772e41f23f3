/* The ties of a ray and a triangle that plain doubles can decide: a ray through a vertex, through an edge of a grid, or
 * in the triangle's plane if that is level. */
#ifndef CAROM_SHAPES_TRIANGLE_RAY_TIES_INL
#define CAROM_SHAPES_TRIANGLE_RAY_TIES_INL

#include "../primitives/ray.inl"
#include "../primitives/triangle.h"

/* The corners as seen from a ray's origin. Rounded to floats, some offsets are exact. */
typedef struct corner_view {
    vfloat rounded[3][3];
    vmask is_exact[3][3];
    vdouble offsets[3][3], direction[3];
} corner_view;

CAROM_OUTLINE void view_corners(const vfloat *in, corner_view *out) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    f64_vector(ray + RAY_DIRECTION, out->direction);
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < 3; k++) {
        CAROM_UNROLL
        for (size_t corner = 0; corner < 3; corner++) {
            out->is_exact[corner][k] = exact_step(ray[RAY_ORIGIN + k], in[3 * corner + k], &out->rounded[corner][k]);
            out->offsets[corner][k] = f64_difference(in[3 * corner + k], ray[RAY_ORIGIN + k]);
        }
    }
}

/* a[i] b[j] - a[j] b[i], and a size of which its error is at most 4 * 2^-53. If a and b are exact floats, so are the
 * products, and that size is its own. */
typedef struct sized_minor {
    vdouble value, size;
} sized_minor;

CAROM_INLINE sized_minor minor_in_plane(const vdouble a[3], const vdouble b[3], size_t i, size_t j, vmask are_floats) {
    const vdouble first = f64_mul(a[i], b[j]), second = f64_mul(a[j], b[i]), value = f64_sub(first, second);
    return (sized_minor){
        value, f64_choose(are_floats, f64_absolute(value), f64_add(f64_absolute(first), f64_absolute(second)))};
}

CAROM_INLINE sized_minor moment_of_corner(const corner_view *view, size_t corner, size_t i, size_t j) {
    return minor_in_plane(view->offsets[corner], view->direction, i, j,
                          both(view->is_exact[corner][i], view->is_exact[corner][j]));
}

/* With 17 bits in each factor, a triple product is exact. A coordinate along which the ray runs has no part in one. */
CAROM_OUTLINE vmask are_corners_on_grid(const corner_view *view, const vfloat direction[3]) {
    vfloat terms[9];
    vmask exact = fits_grid(direction, 3, 17);
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const vmask is_unused = runs_along(direction, k);
        exact = both(exact,
                     either(is_unused, both(both(view->is_exact[0][k], view->is_exact[1][k]), view->is_exact[2][k])));
        CAROM_UNROLL
        for (size_t corner = 0; corner < 3; corner++)
            terms[3 * corner + k] = choose(is_unused, zero(), view->rounded[corner][k]);
    }
    return both(exact, fits_grid(terms, 9, 17));
}

/* Whether the line of a ray that crosses the plane passes inside, by the sides of time_through_triangle. Each is the
 * moment of a corner about the line, dotted with the next corner, and is off by at most 8 * 2^-53 of the sizes of its
 * terms. A side is therefore known to be 0 if all those vanish, or the moment of the next corner does. */
CAROM_OUTLINE answer passes_inside(const corner_view *view, const vfloat direction[3], vmask wanted) {
    vdouble least = f64_splat(0), most = least;
    vmask is_on_line[3], is_clear[3], certain = always();
    vdouble sides[3];
    CAROM_KEEP_LOOP
    for (size_t corner = 0; corner < 3; corner++) {
        const vdouble *const next = view->offsets[corner == 2 ? 0 : corner + 1];
        vdouble moment[3], sizes[3];
        CAROM_UNROLL
        for (size_t k = 0; k < 3; k++) {
            const sized_minor turn = moment_of_corner(view, corner, (k + 1) % 3, (k + 2) % 3);
            moment[k] = turn.value;
            sizes[k] = turn.size;
        }
        sides[corner] = f64_dot(moment, next);
        is_clear[corner] =
            f64_at_most(f64_scale(f64_absolute_dot(sizes, next), 0x1.1p-50), f64_absolute(sides[corner]));
        is_on_line[corner] = f64_at_most(f64_l1_norm(sizes, 3), f64_splat(0));
    }
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        const vmask ends_on_line = is_on_line[(corner + 1) % 3];
        const vdouble side = f64_choose(ends_on_line, f64_splat(0), sides[corner]);
        least = f64_minimum(least, side);
        most = f64_maximum(most, side);
        certain = both(certain, either(is_clear[corner], ends_on_line));
    }
    if (any(and_not(wanted, certain))) certain = either(certain, are_corners_on_grid(view, direction));
    return answer_of(f64_at_most(f64_minimum(most, f64_scale(least, -1)), f64_splat(0)), certain);
}

/* For a ray and a triangle that both lie in the plane of the coordinates i and j, as all do in 2D. The ray's line is
 * inside between the first and the last time at which it meets an edge. An edge that lies along the line adds nothing
 * to what the other two give. Where little cancels, a time is within 2^-30 of itself. */
CAROM_OUTLINE answer time_in_level_plane(const corner_view *view, size_t i, size_t j, vfloat limit) {
    const vdouble none = f64_splat(0);
    vdouble enter = f64_splat(INFINITY), leave = f64_splat(-INFINITY);
    vmask certain = always(), is_aside = never();
    sized_minor sides[3];
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        sides[corner] = moment_of_corner(view, corner, i, j);
        certain = both(certain, cancels_little(sides[corner].value, sides[corner].size));
    }
    CAROM_KEEP_LOOP
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t next = corner == 2 ? 0 : corner + 1;
        const vdouble rate = f64_sub(sides[corner].value, sides[next].value);
        const vmask is_slanted = f64_less(none, f64_absolute(rate));
        const vmask is_met = both(is_slanted, f64_at_most(f64_mul(sides[corner].value, sides[next].value), none));
        const vmask are_floats = both(both(view->is_exact[corner][i], view->is_exact[corner][j]),
                                      both(view->is_exact[next][i], view->is_exact[next][j]));
        const sized_minor area = minor_in_plane(view->offsets[corner], view->offsets[next], i, j, are_floats);
        const vdouble t = f64_choose(is_met, f64_div(area.value, rate), f64_splat(standard_nan()));
        enter = f64_minimum(t, enter);
        leave = f64_maximum(t, leave);
        certain = and_not(certain, and_not(is_met, cancels_little(area.value, area.size)));
        is_aside = either(is_aside, f64_less(none, f64_absolute(sides[corner].value)));
    }
    const vmask misses = either(f64_less(leave, none), f64_less(widen(limit), f64_scale(enter, 1 - 0x1p-28)));
    const vmask hit = and_not(f64_at_most(f64_scale(enter, 1 + 0x1p-28), widen(limit)), misses);
    return time_answer(hit, both(both(certain, is_aside), either(hit, misses)), enter, limit);
}

#endif
