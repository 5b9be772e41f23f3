/* Where lines meet, and when rays and moving shapes arrive. */
#include "oracle.h"

/* The unknowns 0 and 1 are the shared point. */
static void meet(const conditions *both, verdict *out) {
    const range x = solve_for(both, 0);
    if (x.empty) return;
    const range y = solve_for(both, 1);
    const bool one = x.low && x.high && y.low && y.high && mpq_equal(x.low, x.high) && mpq_equal(y.low, y.high);
    out->code = one ? CAROM_MEET_ONE : CAROM_MEET_MANY;
    if (!one) return;
    allow(out, 0, x.low, 1, 0);
    allow(out, 1, y.low, 1, 0);
}

void lines_meet(const float *in, verdict *out) {
    const conditions both = {{{{of(in[0]), of(in[1])}, of(in[2]), true}, {{of(in[3]), of(in[4])}, of(in[5]), true}}, 2};
    meet(&both, out);
}

static void meet_between(const float *in, double low, double high, verdict *out) {
    conditions both = {.count = 0};
    for (int shape = 0; shape < 2; shape++, in += 4) {
        for (int k = 0; k < 2; k++) {
            condition row = {.bound = of(in[k]), .equal = true};
            row.factors[k] = of(1);
            row.factors[2 + shape] = sub(of(in[k]), of(in[2 + k]));
            require(&both, row);
        }
        require_between(&both, 2 + shape, low, high);
    }
    meet(&both, out);
}

void lines_through_meet(const float *in, verdict *out) { meet_between(in, -INFINITY, INFINITY, out); }
void segments_meet(const float *in, verdict *out) { meet_between(in, 0, 1, out); }

void segments_touch(const float *in, verdict *out) {
    segments_meet(in, out);
    out->code = out->code != CAROM_MEET_NONE;
}

/* The functions below return the first time, or NULL. */

static Q first_in_sphere(V center, Q radius, V origin, V direction, double limit) {
    const Q reach = mul(radius, radius);
    if (mpq_cmp(square(minus(origin, center)), reach) <= 0) return of(0);
    if (mpq_cmp(square(minus(nearest_on_line(origin, direction, limit, center), center)), reach) > 0) return NULL;
    const Q middle = over(dot(minus(center, origin), direction), square(direction));
    const Q aside = square(minus(plus(origin, scaled(direction, middle)), center));
    return sub(middle, root(over(sub(reach, aside), square(direction))));
}

static Q first_solution(conditions *all, double limit) {
    require_between(all, 0, 0, limit);
    const range times = solve_for(all, 0);
    return times.empty ? NULL : times.low;
}

/* low <= normal . (point - base) <= high, for the point of the ray at the time that is unknown 0. */
static void require_slab(conditions *all, V normal, V base, float low, float high, const float *ray) {
    const Q start = dot(normal, minus(vec(ray), base)), rate = dot(normal, vec(ray + 3));
    if (!isinf(low)) require(all, (condition){{neg(rate)}, sub(start, of(low)), false});
    if (!isinf(high)) require(all, (condition){{rate}, sub(of(high), start), false});
}

static const float identity[4][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static conditions in_box(const float *box, const float *ray) {
    conditions all = {.count = 0};
    for (int k = 0; k < 3; k++)
        require_slab(&all, vec(identity[k]), vec(identity[3]), box[k], box[3 + k], ray);
    return all;
}

static conditions in_obb(const float *box, const float *ray) {
    conditions all = {.count = 0};
    for (size_t k = 0; k < 3; k++)
        require_slab(&all, vec(box + 6 + 3 * k), vec(box), -box[3 + k], box[3 + k], ray);
    return all;
}

static Q first_in_plane(const float *plane, const float *ray) {
    conditions all = {.count = 0};
    require_slab(&all, vec(plane), vec(identity[3]), plane[3], plane[3], ray);
    return first_solution(&all, ray[6]);
}

/* origin + t direction = a + u (b - a) + v (c - a) */
static Q first_in_triangle(const float *corners, const float *ray) {
    const V a = vec(corners), ba = minus(a, vec(corners + 3)), ca = minus(a, vec(corners + 6));
    conditions all = {.count = 0};
    for (int k = 0; k < 3; k++)
        require(&all, (condition){{of(ray[3 + k]), ba.at[k], ca.at[k]}, sub(a.at[k], of(ray[k])), true});
    require(&all, (condition){{NULL, of(1), of(1)}, of(1), false});
    require_between(&all, 1, 0, INFINITY);
    require_between(&all, 2, 0, INFINITY);
    return first_solution(&all, ray[6]);
}

static void arrive(Q t, double limit, verdict *out) {
    if (!t) return;
    out->code = true;
    allow(out, 0, t, sgn(t), 0);
    out->high[0] = fmin(out->high[0], fmin(limit, FLT_MAX));
    out->low[0] = fmin(sgn(t) ? fmax(out->low[0], 0x1p-149) : 0, out->high[0]);
}

static Q sphere_ray_time(const float *in) {
    return first_in_sphere(vec(in), of(in[3]), vec(in + 4), vec(in + 7), in[10]);
}

void sphere_ray(const float *in, verdict *out) { arrive(sphere_ray_time(in), in[10], out); }
void plane_ray(const float *in, verdict *out) { arrive(first_in_plane(in, in + 4), in[10], out); }
void triangle_ray(const float *in, verdict *out) { arrive(first_in_triangle(in, in + 9), in[15], out); }

void box_ray(const float *in, verdict *out) {
    conditions all = in_box(in, in + 6);
    arrive(first_solution(&all, in[12]), in[12], out);
}

void obb_ray(const float *in, verdict *out) {
    conditions all = in_obb(in, in + 15);
    arrive(first_solution(&all, in[21]), in[21], out);
}

void spheres_moving(const float *in, verdict *out) {
    arrive(first_in_sphere(vec(in), add(of(in[3]), of(in[10])), vec(in + 7), minus(vec(in + 11), vec(in + 4)), 1), 1,
           out);
}

/* Some point, whose coordinates are the unknowns 1 to 3, is in both boxes at once. */
void boxes_moving(const float *in, verdict *out) {
    conditions all = {.count = 0};
    for (const float *box = in; box < in + 18; box += 9) {
        for (int field = 0; field < 6; field++) {
            if (isinf(box[field])) continue;
            const double side = field < 3 ? -1 : 1;
            condition row = {{of(-side * box[6 + field % 3])}, of(side * box[field]), false};
            row.factors[1 + field % 3] = of(side);
            require(&all, row);
        }
    }
    arrive(first_solution(&all, 1), 1, out);
}

static void face(V outward, verdict *out) {
    out->code = true;
    allow_vector(out, 0, unit(outward), 0, 0x1p-23);
}

static V point_at(const float *ray, Q t) { return plus(vec(ray), scaled(vec(ray + 3), t)); }
static V against(V normal, const float *ray) { return scaled(normal, of(-sgn(dot(normal, vec(ray + 3))))); }

void sphere_ray_normal(const float *in, verdict *out) {
    const Q t = sphere_ray_time(in);
    if (sgn(t)) face(in[3] == 0 ? against(vec(in + 7), in + 4) : minus(point_at(in + 4, t), vec(in)), out);
}

/* The first slab that the ray is outside of until the time t. */
static void face_of_slabs(const float *axes, V base, const float *low, const float *high, const float *ray, Q t,
                          verdict *out) {
    for (size_t k = 0; sgn(t) && k < 3 && !out->code; k++) {
        conditions slab = {.count = 0};
        require_slab(&slab, vec(axes + 3 * k), base, low[k], high[k], ray);
        if (mpq_equal(first_solution(&slab, ray[6]), t)) face(against(vec(axes + 3 * k), ray), out);
    }
}

void box_ray_normal(const float *in, verdict *out) {
    static const float axes[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    conditions all = in_box(in, in + 6);
    face_of_slabs(axes, vec(identity[3]), in, in + 3, in + 6, first_solution(&all, in[12]), out);
}

void obb_ray_normal(const float *in, verdict *out) {
    conditions all = in_obb(in, in + 15);
    face_of_slabs(in + 6, vec(in), (float[]){-in[3], -in[4], -in[5]}, in + 3, in + 15, first_solution(&all, in[21]),
                  out);
}

void plane_ray_normal(const float *in, verdict *out) {
    if (sgn(first_in_plane(in, in + 4))) face(against(vec(in), in + 4), out);
}

void triangle_ray_normal(const float *in, verdict *out) {
    const float *ray = in + 9;
    const Q t = first_in_triangle(in, ray);
    if (!sgn(t)) return;
    const V normal = cross(minus(vec(in + 3), vec(in)), minus(vec(in + 6), vec(in)));
    if (!sgn(square(normal))) face(against(vec(ray + 3), ray), out);
    if (sgn(dot(normal, vec(ray + 3)))) face(against(normal, ray), out);
    for (size_t k = 0; k < 3 && !out->code; k++) {
        const V start = vec(in + 3 * k), edge = minus(vec(in + 3 * ((k + 1) % 3)), start);
        const V third = minus(vec(in + 3 * ((k + 2) % 3)), start);
        const V outward = minus(scaled(edge, over(dot(third, edge), square(edge))), third);
        if (!sgn(dot(outward, minus(point_at(ray, t), start))) && sgn(dot(outward, vec(ray + 3))) < 0)
            face(outward, out);
    }
}
