/* When a moving sphere first touches a shape, and the normal where a ray enters a capsule.
 *
 * The distance is a convex function of time, so Newton's method approaches the first touch from before and never
 * passes it. This is conservative advancement, and each step proves its stretch of the path to be free. If the
 * sphere is provably touching two floats later, the time is found. If not, the exact predicate searches the floats
 * that are left. */
#ifndef CAROM_SHAPES_TIME_OF_IMPACT_INL
#define CAROM_SHAPES_TIME_OF_IMPACT_INL

#include "../distance/hull.inl"
#include "../distance/proximity.h"

/* A path that grazes a shape halves its distance from the touch at each step, and the others converge much faster. */
enum { MAX_ADVANCES = 64 };

typedef struct impact_search {
    carom_shape shape;
    const float *fields, *path;
    hull target; /* from the start of the path */
    double move[3], reach;
} impact_search;

static void start_impact_search(carom_shape shape, const float *fields, const float *path, impact_search *out) {
    out->shape = shape;
    out->fields = fields;
    out->path = path;
    f64_vector(path + PATH_MOVE, out->move);
    make_hull(shape, fields, path, path[RADIUS] + path[PATH_TIME] * f64_l1_norm(out->move, 3), &out->target);
    out->target.size += path[RADIUS];
    out->reach = path[RADIUS] + out->target.radius;
}

static nearness nearness_at(const impact_search *search, double t) {
    const double center[3] = {t * search->move[X], t * search->move[Y], t * search->move[Z]};
    return measure_nearness(&search->target, center);
}

/* Returns a time up to which the path is free, or -1 if not even its start is certainly so. last is how the sphere lay
 * at the last step. */
static double advance(const impact_search *search, nearness *last) {
    const double speed_error = 2 * HULL_TOLERANCE * f64_l1_norm(search->move, 3);
    double t = 0;
    for (uint32_t step = 0; step < MAX_ADVANCES; step++) {
        *last = nearness_at(search, t);
        const double clearance = last->lower_bound - search->reach - last->error;
        if (!(clearance > 0)) return step ? t : -1;
        const double closing = f64_dot(last->direction, search->move) + speed_error;
        if (closing <= 0) return INFINITY;
        t += clearance / closing;
        if (t >= search->path[PATH_TIME] || clearance < last->error) break;
    }
    return t;
}

/* Whether the sphere has touched by then, exactly. */
static bool has_touched(const impact_search *search, float t) {
    static single_function *const predicates[SHAPE_COUNT] = {[CAROM_SHAPE_AABB] = SINGLE(path_touches_aabb),
                                                             [CAROM_SHAPE_CAPSULE] = SINGLE(path_touches_capsule),
                                                             [CAROM_SHAPE_OBB] = SINGLE(path_touches_obb),
                                                             [CAROM_SHAPE_TRIANGLE] = SINGLE(path_touches_triangle)};
    float in[PATH_FIELDS + MAX_SHAPE_FIELDS];
    memcpy(in, search->path, sizeof(float[PATH_FIELDS]));
    memcpy(in + PATH_FIELDS, search->fields, carom_shape_kernels[search->shape].fields * sizeof(float));
    in[PATH_TIME] = t;
    return predicates[search->shape](in).code;
}

/* The first float from earliest on by which the sphere has touched. The bits of positive floats are in their order. The
 * answer is nearly always close to earliest, so the strides start small and grow. */
static float search_floats(const impact_search *search, float earliest) {
    const float limit = search->path[PATH_TIME];
    if (has_touched(search, earliest)) return earliest;
    if (!has_touched(search, limit)) return INFINITY;
    uint32_t before = float_bits(earliest), after = float_bits(min_f32(limit, FLT_MAX));
    for (uint32_t stride = 1; after - before > 1;) {
        stride = min_u32(stride, (after - before) / 2);
        if (has_touched(search, float_of_bits(before + stride))) {
            after = before + stride;
        } else {
            before += stride;
            stride *= 2;
        }
    }
    return float_of_bits(after);
}

static inline float next_float(float positive) { return float_of_bits(float_bits(positive) + 1); }

static float search_impact(carom_shape shape, const float *fields, const float *path) {
    impact_search search;
    start_impact_search(shape, fields, path, &search);
    nearness last;
    const double free_until = advance(&search, &last);
    if (free_until >= path[PATH_TIME]) return INFINITY;
    if (free_until < 0) return last.upper_bound + last.error < search.reach ? 0 : search_floats(&search, 0);
    if (free_until >= FLT_MAX) return search_floats(&search, FLT_MAX);
    const float nearest = (float)free_until, earliest = nearest > free_until ? nearest : next_float(nearest);
    if (earliest < min_f32(path[PATH_TIME], FLT_MAX)) {
        last = nearness_at(&search, next_float(earliest));
        if (last.upper_bound + last.error < search.reach) return earliest;
    }
    return search_floats(&search, earliest);
}

/* With no radius on either side, the path is a ray against a shape with flat sides. */
static float cast_as_ray(carom_shape shape, const float *fields, const float *path) {
    float in[MAX_SHAPE_FIELDS + RAY_FIELDS];
    memcpy(in, fields, carom_shape_kernels[shape].fields * sizeof(float));
    if (shape == CAROM_SHAPE_CAPSULE) {
        memcpy(in + TRIANGLE_C, fields + CAPSULE_B, sizeof(float[3]));
        shape = CAROM_SHAPE_TRIANGLE;
    }
    float *const ray = in + carom_shape_kernels[shape].fields;
    memcpy(ray + RAY_ORIGIN, path, sizeof(float[3]));
    memcpy(ray + RAY_DIRECTION, path + PATH_MOVE, sizeof(float[3]));
    ray[RAY_LIMIT] = path[PATH_TIME];
    return carom_shape_kernels[shape].raycast.single(in).values[0];
}

float carom_time_of_impact(carom_shape shape, const float *fields, const float path[PATH_FIELDS]) {
    CAROM_ASSERT(shape == CAROM_SHAPE_CAPSULE || path[PATH_TIME] == 1);
    if (!are_finite_floats(path, PATH_TIME) || path[RADIUS] < 0 || !(path[PATH_TIME] >= 0) ||
        !is_valid_shape(shape, fields))
        return INFINITY;
    if (path[RADIUS] == 0 && (shape != CAROM_SHAPE_CAPSULE || fields[CAPSULE_RADIUS] == 0))
        return cast_as_ray(shape, fields, path);
    if (shape == CAROM_SHAPE_SPHERE) {
        float in[2 * MOVING_SPHERE_FIELDS] = {0};
        memcpy(in, path, sizeof(float[MOVING_SPHERE_FIELDS]));
        memcpy(in + MOVING_SPHERE_FIELDS, fields, sizeof(float[SPHERE_FIELDS]));
        return SINGLE(spheres_sweep)(in).values[0];
    }
    if (shape != CAROM_SHAPE_SEGMENT) return search_impact(shape, fields, path);
    float capsule[CAPSULE_FIELDS];
    capsule_of_segment(fields, capsule);
    return search_impact(CAROM_SHAPE_CAPSULE, capsule, path);
}

/* For a ray that is known to enter the capsule. The last point of the advance is at most 3 errors above the surface, so
 * its normal is off by at most sqrt(6 error / radius). */
static kernel_result normal_of_capsule_entry(const float *in) {
    float path[PATH_FIELDS];
    path_of_ray(in + CAPSULE_FIELDS, path);
    impact_search search;
    start_impact_search(CAROM_SHAPE_CAPSULE, in, path, &search);
    nearness last;
    (void)advance(&search, &last);
    const bool has_surface = search.reach > 0 && last.upper_bound > 0;
    kernel_result normal = {.code = CODE_HIT};
    for (uint32_t k = 0; k < 3; k++)
        normal.values[k] = round_to_float(has_surface ? -last.direction[k] : -search.move[k] / f64_length(search.move));
    return normal;
}

kernel_result carom_single_capsule_normal(const float *in) {
    float path[PATH_FIELDS];
    path_of_ray(in + CAPSULE_FIELDS, path);
    const float t = carom_time_of_impact(CAROM_SHAPE_CAPSULE, in, path);
    return t == 0 || t == INFINITY ? (kernel_result){.code = t < INFINITY} : normal_of_capsule_entry(in);
}

#endif
