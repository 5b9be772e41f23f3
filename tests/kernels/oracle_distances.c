/* Closest points, and the overlaps that follow from them. */
#include "convex.h"
#include "oracle.h"

static bool within(V a, V b, Q reach) { return mpq_cmp(square(minus(a, b)), mul(reach, reach)) <= 0; }

static V nearer(V a, V b, V point) { return mpq_cmp(square(minus(a, point)), square(minus(b, point))) <= 0 ? a : b; }

static V clamped(const float *box, const float *point) {
    float inside[3];
    for (int k = 0; k < 3; k++)
        inside[k] = fminf(fmaxf(point[k], box[k]), box[3 + k]);
    return vec(inside);
}

V nearest_on_line(V start, V direction, double limit, V point) {
    if (!sgn(square(direction))) return start;
    const Q t = most(of(0), over(dot(minus(point, start), direction), square(direction)));
    return plus(start, scaled(direction, isinf(limit) ? t : least(t, of(limit))));
}

static V nearest_between(V start, V end, V point) { return nearest_on_line(start, minus(end, start), 1, point); }

/* The foot on the plane, from the normal equations, if that is inside; else the best of the edges. */
static V nearest_in_corners(V a, V b, V c, V point) {
    const V e = minus(b, a), f = minus(c, a), w = minus(point, a);
    const Q ee = square(e), ef = dot(e, f), ff = square(f), gram = sub(mul(ee, ff), mul(ef, ef));
    if (sgn(gram)) {
        const Q u = over(sub(mul(dot(w, e), ff), mul(dot(w, f), ef)), gram);
        const Q v = over(sub(mul(dot(w, f), ee), mul(dot(w, e), ef)), gram);
        if (sgn(u) >= 0 && sgn(v) >= 0 && mpq_cmp(add(u, v), of(1)) <= 0)
            return plus(a, plus(scaled(e, u), scaled(f, v)));
    }
    return nearer(nearer(nearest_between(a, b, point), nearest_between(b, c, point), point),
                  nearest_between(c, a, point), point);
}

static Q height(const float *plane, V point) { return sub(dot(vec(plane), point), of(plane[3])); }

static V foot(const float *plane, V point) {
    return minus(point, scaled(vec(plane), over(height(plane, point), square(vec(plane)))));
}

static bool is_in_obb(const float *box, V point) {
    bool inside = true;
    for (size_t k = 0; k < 3; k++)
        inside &= mpq_cmp(size(dot(vec(box + 6 + 3 * k), minus(point, vec(box)))), of(box[3 + k])) <= 0;
    return inside;
}

void spheres_touch(const float *in, verdict *out) {
    out->code = within(vec(in), vec(in + 4), add(of(in[3]), of(in[7])));
}

void boxes_touch(const float *in, verdict *out) {
    out->code = true;
    for (int k = 0; k < 3; k++)
        if (in[3 + k] < in[6 + k] || in[9 + k] < in[k]) out->code = false;
}

void sphere_touches_box(const float *in, verdict *out) { out->code = within(vec(in), clamped(in + 4, in), of(in[3])); }
void box_touches_sphere(const float *in, verdict *out) {
    out->code = within(vec(in + 6), clamped(in, in + 6), of(in[9]));
}

void sphere_touches_segment(const float *in, verdict *out) {
    out->code = within(vec(in), nearest_between(vec_2d(in + 4), vec_2d(in + 6), vec(in)), of(in[3]));
}

void point_in_sphere(const float *in, verdict *out) { out->code = within(vec(in), vec(in + 3), of(in[6])); }
void point_in_box(const float *in, verdict *out) { out->code = within(vec(in), clamped(in + 3, in), of(0)); }
void point_in_obb(const float *in, verdict *out) { out->code = is_in_obb(in + 3, vec(in)); }

void point_in_triangle(const float *in, verdict *out) {
    out->code = within(vec(in), nearest_in_corners(vec_2d(in + 3), vec_2d(in + 5), vec_2d(in + 7), vec(in)), of(0));
}

void point_side(const float *in, verdict *out) {
    static const uint8_t sides[] = {CAROM_SIDE_BACK, CAROM_SIDE_ON, CAROM_SIDE_FRONT};
    out->code = sides[1 + sgn(height(in + 3, vec(in)))];
}

void sphere_in_planes(const float *in, verdict *out) {
    const V center = vec(in);
    out->code = true;
    for (const float *plane = in + 4; out->code && plane < in + out->fields; plane += 4)
        out->code = sgn(height(plane, center)) >= 0 || within(center, foot(plane, center), of(in[3]));
}

/* Each axis gives the most that it can. */
void box_in_planes(const float *in, verdict *out) {
    out->code = true;
    for (const float *plane = in + 6; out->code && plane < in + out->fields; plane += 4) {
        Q highest = of(-plane[3]);
        for (int k = 0; k < 3 && highest; k++) {
            const double term = plane[k] == 0 ? 0 : fmax((double)plane[k] * in[k], (double)plane[k] * in[3 + k]);
            highest = isinf(term) ? NULL : add(highest, of(term));
        }
        out->code = !highest || sgn(highest) >= 0;
    }
}

static void found(verdict *out, V point, double ulps, double slack) {
    out->code = true;
    allow_vector(out, 0, point, ulps, slack);
}

void nearest_on_sphere(const float *in, verdict *out) {
    const V center = vec(in), point = vec(in + 4);
    if (within(center, point, of(in[3])))
        found(out, point, 0, 0);
    else
        found(out, plus(center, scaled(unit(minus(point, center)), of(in[3]))), 1, 0x1p-48 * in[3]);
}

void nearest_on_obb(const float *in, verdict *out) {
    const convex box = convex_of(&(carom_geometry){CAROM_SHAPE_OBB, {.obb = AS(obb, in)}}),
                 point = {{vec(in + 15)}, 1, of(0)};
    const V step = shortest_between(&point, &box);
    found(out, plus(point.points[0], step), sgn(square(step)) ? 1 : 0, 0);
}

void nearest_on_box(const float *in, verdict *out) { found(out, clamped(in, in + 6), 0, 0); }
void nearest_on_plane(const float *in, verdict *out) { found(out, foot(in, vec(in + 4)), 1, 0); }

void nearest_on_flat_line(const float *in, verdict *out) {
    found(out, foot((float[]){in[0], in[1], 0, in[2]}, vec_2d(in + 3)), 1, 0);
}

void nearest_on_segment(const float *in, verdict *out) {
    found(out, nearest_between(vec_2d(in), vec_2d(in + 2), vec(in + 4)), 1, 0);
}
void nearest_on_segment_3d(const float *in, verdict *out) {
    found(out, nearest_between(vec(in), vec(in + 3), vec(in + 6)), 1, 0);
}
void nearest_on_ray(const float *in, verdict *out) {
    found(out, nearest_on_line(vec(in), vec(in + 3), in[6], vec(in + 7)), 1, 0);
}

void nearest_on_triangle(const float *in, verdict *out) {
    found(out, nearest_in_corners(vec(in), vec(in + 3), vec(in + 6), vec(in + 9)), 1, 0);
}

void nearest_on_triangle_2d(const float *in, verdict *out) {
    found(out, nearest_in_corners(vec_2d(in), vec_2d(in + 2), vec_2d(in + 4), vec(in + 6)), 1, 0);
}
