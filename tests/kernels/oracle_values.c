/* Bounds, contacts and constructors. */
#include "oracle.h"

static double ulp_of(double value) { return ldexp(1, ilogb(fmax(fabs(value), FLT_MIN)) - 23); }

void allow(verdict *out, int k, Q exact, double ulps, double slack) {
    const double value = mpq_get_d(exact), margin = ulps * ulp_of(value) + slack;
    out->low[k] = value - margin < -FLT_MAX ? -INFINITY : value - margin;
    out->high[k] = value + margin > FLT_MAX ? INFINITY : value + margin;
}

void allow_vector(verdict *out, int first, V exact, double ulps, double slack) {
    for (int k = 0; k < 3; k++)
        allow(out, first + k, exact.at[k], ulps, slack);
}

static void allow_only(verdict *out, int k, double value) { out->low[k] = out->high[k] = value; }

static void allow_floats(verdict *out, const float *values, int count) {
    out->code = true;
    for (int k = 0; k < count; k++)
        allow_only(out, k, values[k]);
}

/* The least float that is not below. */
static float ceiling(Q exact) {
    const double near = mpq_get_d(exact);
    const float candidate = (float)fmin(fmax(near, -FLT_MAX), FLT_MAX);
    return mpq_cmp(of(candidate), exact) < 0 ? nextafterf(candidate, INFINITY) : candidate;
}

static float sum_upward(float a, float b) { return isinf(a) ? a : ceiling(add(of(a), of(b))); }

void centered_box(const float *in, verdict *out) {
    for (int k = 0; k < 3; k++) {
        allow(out, k, sub(of(in[k]), size(of(in[3 + k]))), 0.5, 0);
        allow(out, 3 + k, add(of(in[k]), size(of(in[3 + k]))), 0.5, 0);
    }
    out->code = true;
}

static void widen(const float *low, const float *high, const float *below, const float *above, float box[6]) {
    for (int k = 0; k < 3; k++) {
        box[k] = -sum_upward(-low[k], below[k]);
        box[3 + k] = sum_upward(high[k], above[k]);
    }
}

static void along_path(const float *start, const float *move, verdict *out) {
    float below[3], above[3], box[6];
    for (int k = 0; k < 3; k++) {
        below[k] = fmaxf(-move[k], 0);
        above[k] = fmaxf(move[k], 0);
    }
    widen(start, start + 3, below, above, box);
    allow_floats(out, box, 6);
}

static void around_sphere(const float *sphere, const float *move, verdict *out) {
    const float reach[3] = {sphere[3], sphere[3], sphere[3]};
    float box[6];
    widen(sphere, sphere, reach, reach, box);
    along_path(box, move, out);
}

void sphere_box_around(const float *in, verdict *out) { around_sphere(in, (float[]){0, 0, 0}, out); }
void sphere_path_box(const float *in, verdict *out) { around_sphere(in, in + 4, out); }
void box_path_box(const float *in, verdict *out) { along_path(in, in + 6, out); }

static void around_points(const float *in, int axes, verdict *out) {
    float box[6] = {0};
    for (int i = 0; i < out->fields; i++) {
        box[i % axes] = i < axes ? in[i] : fminf(box[i % axes], in[i]);
        box[3 + i % axes] = i < axes ? in[i] : fmaxf(box[3 + i % axes], in[i]);
    }
    allow_floats(out, box, 6);
}

void flat_points_box(const float *in, verdict *out) { around_points(in, 2, out); }
void points_box(const float *in, verdict *out) { around_points(in, 3, out); }

/* The reach along each axis is the most that the conditions allow. */
void obb_box_around(const float *in, verdict *out) {
    conditions inside = {.count = 0};
    for (size_t k = 0; k < 6; k++) {
        const V axis = scaled(vec(in + 6 + 3 * (k / 2)), of(k % 2 ? -1 : 1));
        require(&inside, (condition){{axis.at[0], axis.at[1], axis.at[2]}, of(in[3 + k / 2]), false});
    }
    out->code = true;
    for (int k = 0; k < 3; k++) {
        const Q reach = solve_for(&inside, k).high;
        const bool overflows = mpq_get_d(reach) * (1 + 0x1p-22) > FLT_MAX;
        const double slack = overflows ? INFINITY : 0x1p-22 * mpq_get_d(reach);
        allow(out, k, sub(of(in[k]), reach), 2, slack);
        allow(out, 3 + k, add(of(in[k]), reach), 2, slack);
        out->high[k] = -ceiling(sub(reach, of(in[k])));
        out->low[3 + k] = ceiling(add(reach, of(in[k])));
    }
}

void spheres_depth(const float *in, verdict *out) {
    spheres_touch(in, out);
    if (!out->code) return;
    const V offset = minus(vec(in + 4), vec(in));
    const Q reach = add(of(in[3]), of(in[7]));
    allow(out, 0, sub(reach, root(square(offset))), 1, 0x1p-48 * mpq_get_d(reach));
    out->low[0] = fmin(fmax(out->low[0], 0), FLT_MAX);
    out->high[0] = fmin(out->high[0], FLT_MAX);
    allow_vector(out, 1, sgn(square(offset)) ? unit(offset) : vec((float[]){1, 0, 0}), 1, 0);
}

/* The centre, and the half size. */
void box_measures(const float *in, verdict *out) {
    out->code = true;
    for (int k = 0; k < 3; k++) {
        if (isinf(in[k]) || isinf(in[3 + k])) {
            allow_only(out, k, isinf(in[k]) && isinf(in[3 + k]) ? 0 : in[k] + in[3 + k]);
            allow_only(out, 3 + k, INFINITY);
        } else {
            allow(out, k, over(add(of(in[k]), of(in[3 + k])), of(2)), 1, 0);
            allow(out, 3 + k, over(sub(of(in[3 + k]), of(in[k])), of(2)), 1, 0);
        }
    }
}

static void lengths(V along, verdict *out) {
    out->code = true;
    allow(out, 0, root(square(along)), 1, 0);
    allow(out, 1, square(along), 1, 0);
}

void segment_lengths(const float *in, verdict *out) { lengths(minus(vec_2d(in + 2), vec_2d(in)), out); }
void segment_3d_lengths(const float *in, verdict *out) { lengths(minus(vec(in + 3), vec(in)), out); }

void ray_of_points(const float *in, verdict *out) {
    const float ray[7] = {in[0], in[1], in[2], in[3] - in[0], in[4] - in[1], in[5] - in[2], 1};
    if (!flaw_of('r', ray)) allow_floats(out, ray, 7);
}

void unit_ray(const float *in, verdict *out) {
    const V direction = vec(in + 3);
    if (!sgn(square(direction))) return;
    allow_floats(out, in, 7);
    allow_vector(out, 3, unit(direction), 1, 0);
    if (!isinf(in[6])) allow(out, 6, mul(of(in[6]), root(square(direction))), 1, 0);
}

void point_on_ray(const float *in, verdict *out) {
    out->code = true;
    allow_vector(out, 0, plus(vec(in), scaled(vec(in + 3), of(in[6]))), 1, 0);
}

/* q e q^-1, written out for the vector part v and the scalar part w. */
void rotated_box(const float *in, verdict *out) {
    allow_floats(out, (float[]){in[0], in[1], in[2], fabsf(in[3]), fabsf(in[4]), fabsf(in[5])}, 6);
    const V v = vec(in + 6);
    const Q w = of(in[9]);
    for (int k = 0; k < 3; k++) {
        const V e = vec((float[]){k == 0, k == 1, k == 2}), half = plus(scaled(e, w), cross(v, e));
        const V whole = plus(plus(scaled(v, dot(v, e)), scaled(half, w)), cross(v, half));
        allow_vector(out, 6 + 3 * k, scaled(whole, over(of(1), add(square(v), mul(w, w)))), 0, 0x1p-24);
    }
}

/* The last value is the rounded normal times the point. The library may refuse only if that could overflow. */
static void through(V normal, V point, int axes, verdict *out) {
    const V rounded = axes == 2 ? vec_2d(out->claimed) : vec(out->claimed);
    if (!sgn(square(rounded)) && fabs(mpq_get_d(dot(normal, point))) > FLT_MAX * (1 - 0x1p-20)) return;
    out->code = true;
    allow_vector(out, 0, normal, 1, 0);
    allow(out, axes, dot(rounded, point), 1, 0);
}

void plane_of_points(const float *in, verdict *out) {
    const V a = vec(in), b = vec(in + 3), c = vec(in + 6), normal = plus(plus(cross(a, b), cross(b, c)), cross(c, a));
    if (sgn(square(normal))) through(unit(normal), a, 3, out);
}

void plane_of_point(const float *in, verdict *out) { through(unit(vec(in)), vec(in + 3), 3, out); }

void plane_of_distance(const float *in, verdict *out) {
    allow_floats(out, in, 4);
    allow_vector(out, 0, unit(vec(in)), 1, 0);
}

static void line_with_normal(Q a, Q b, const float *point, verdict *out) {
    const double largest = mpq_get_d(most(size(a), size(b)));
    Q scale = of(ldexp(1, -1 - ilogb(largest)));
    if (fmaxf(fabsf(out->claimed[0]), fabsf(out->claimed[1])) == 0.5f && mpq_get_d(scale) * largest > 0.75)
        scale = mul(scale, of(0.5)); /* it was rounded up to a power of two first */
    through(scaled((V){{a, b, of(0)}}, scale), vec_2d(point), 2, out);
}

void line_of_points(const float *in, verdict *out) {
    line_with_normal(sub(of(in[3]), of(in[1])), sub(of(in[0]), of(in[2])), in, out);
}

void line_of_slope(const float *in, verdict *out) {
    line_with_normal(of(isinf(in[2]) ? copysign(1, in[2]) : in[2]), of(isinf(in[2]) ? 0 : -1), in, out);
}
void line_of_equation(const float *in, verdict *out) { allow_floats(out, in, 3); }
