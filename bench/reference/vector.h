/* Vector arithmetic for the plain kernels. */
#ifndef BENCH_REFERENCE_VECTOR_H
#define BENCH_REFERENCE_VECTOR_H

#include <carom/carom.h>
#include <math.h>

/* Unlike fminf and fmaxf these need not handle NaN, so each is one instruction. */
static inline float plain_min(float a, float b) { return a < b ? a : b; }
static inline float plain_max(float a, float b) { return a > b ? a : b; }
static inline float plain_clamp(float value, float low, float high) { return plain_min(plain_max(value, low), high); }

static inline carom_vector vector_from(const float xyz[3]) { return (carom_vector){xyz[0], xyz[1], xyz[2]}; }
static inline carom_point sphere_center(carom_sphere sphere) { return (carom_point){sphere.x, sphere.y, sphere.z}; }

static inline carom_vector vector_add(carom_vector u, carom_vector v) {
    return (carom_vector){u.x + v.x, u.y + v.y, u.z + v.z};
}

static inline carom_vector vector_sub(carom_vector u, carom_vector v) {
    return (carom_vector){u.x - v.x, u.y - v.y, u.z - v.z};
}

static inline carom_vector vector_scale(carom_vector v, float factor) {
    return (carom_vector){v.x * factor, v.y * factor, v.z * factor};
}

static inline carom_vector vector_add_scaled(carom_vector u, carom_vector v, float factor) {
    return vector_add(u, vector_scale(v, factor));
}

static inline carom_vector vector_multiply(carom_vector u, carom_vector v) {
    return (carom_vector){u.x * v.x, u.y * v.y, u.z * v.z};
}

static inline carom_vector vector_copysign(carom_vector v, carom_vector signs) {
    return (carom_vector){copysignf(v.x, signs.x), copysignf(v.y, signs.y), copysignf(v.z, signs.z)};
}

static inline carom_vector vector_abs(carom_vector v) { return (carom_vector){fabsf(v.x), fabsf(v.y), fabsf(v.z)}; }

static inline carom_vector vector_min(carom_vector u, carom_vector v) {
    return (carom_vector){plain_min(u.x, v.x), plain_min(u.y, v.y), plain_min(u.z, v.z)};
}

static inline carom_vector vector_max(carom_vector u, carom_vector v) {
    return (carom_vector){plain_max(u.x, v.x), plain_max(u.y, v.y), plain_max(u.z, v.z)};
}

static inline float vector_dot(carom_vector u, carom_vector v) { return u.x * v.x + u.y * v.y + u.z * v.z; }
static inline float vector_length_squared(carom_vector v) { return vector_dot(v, v); }

static inline carom_vector vector_cross(carom_vector u, carom_vector v) {
    return (carom_vector){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

/* The coordinates of v along the axes of an oriented box. */
static inline carom_vector vector_in_obb_axes(carom_vector v, carom_obb box) {
    return (carom_vector){vector_dot(v, box.axes[0]), vector_dot(v, box.axes[1]), vector_dot(v, box.axes[2])};
}

/* The vector that has those coordinates along the axes. */
static inline carom_vector vector_from_axes(carom_vector v, const carom_vector axes[3]) {
    return vector_add_scaled(vector_add_scaled(vector_scale(axes[0], v.x), axes[1], v.y), axes[2], v.z);
}

#endif
