#include "draw.h"
#include "../kernels/rational.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A letter for each field. x, y, z: a position. r: a size. d: part of an axis. */
static const char *const roles[SHAPES] = {"xyzxyz", "xyzr", "xyxy", "xyzxyzr", "xyzrrrddddddddd", "xyzxyzxyz"};

int field_count(carom_shape shape) { return (int)strlen(roles[shape]); }

uint32_t rounds_of(uint32_t usual) {
    const char *const factor = getenv("CAROM_TEST_ROUNDS");
    return usual * (factor ? (uint32_t)strtoul(factor, NULL, 10) : 1);
}

void print_shape(const carom_geometry *shape) {
    fprintf(stderr, "shape %d:", shape->shape);
    for (int k = 0; k < field_count(shape->shape); k++)
        fprintf(stderr, " %a", ((const float *)&shape->as)[k]);
    fputc('\n', stderr);
}

carom_flaw flaw_of_shape(const carom_geometry *shape) {
    const float *const f = (const float *)&shape->as;
    bool is_infinite = false, is_negative = false, is_inverted = false;
    for (int k = 0; k < field_count(shape->shape); k++) {
        if (isnan(f[k])) return CAROM_FLAW_NAN;
        const bool is_box = shape->shape == CAROM_SHAPE_AABB;
        is_infinite |= is_box ? f[k] == (k < 3 ? INFINITY : -INFINITY) : isinf(f[k]) != 0;
        is_inverted |= is_box && k < 3 && f[k] > f[k + 3];
        is_negative |= roles[shape->shape][k] == 'r' && f[k] < 0;
    }
    if (is_inverted) return CAROM_FLAW_INVERTED;
    if (is_infinite) return CAROM_FLAW_INFINITE;
    if (is_negative) return CAROM_FLAW_NEGATIVE_SIZE;
    const bool has_volume = shape->shape != CAROM_SHAPE_OBB || sgn(dot(vec(f + 6), cross(vec(f + 9), vec(f + 12))));
    return has_volume ? CAROM_FLAW_NONE : CAROM_FLAW_DEGENERATE;
}

static float draw_whole(uint64_t *seed, int low, int high) {
    return (float)(low + (int)draw_below(seed, high - low + 1));
}

static void order_corners(carom_geometry *shape) {
    if (shape->shape != CAROM_SHAPE_AABB) return;
    const float *const f = fields(shape);
    shape->as.aabb = carom_aabb_from_corners((carom_point){f[0], f[1], f[2]}, (carom_point){f[3], f[4], f[5]});
}

static void turn(carom_geometry *shape, carom_quaternion rotation) {
    carom_obb *const box = &shape->as.obb;
    if (shape->shape == CAROM_SHAPE_OBB) (void)carom_obb_from_quaternion(box->center, box->half_size, rotation, box);
}

static void shift(carom_geometry *shape, int axis, float distance) {
    for (int k = 0; k < field_count(shape->shape); k++)
        if (roles[shape->shape][k] == 'x' + axis) fields(shape)[k] += distance;
}

static void scale(carom_geometry *shape, float factor) {
    for (int k = 0; k < field_count(shape->shape); k++)
        if (roles[shape->shape][k] != 'd') fields(shape)[k] *= factor;
}

/* Most oriented boxes are rotated ones. The others keep any three vectors as their axes. */
static carom_geometry draw_shape(carom_shape kind, bool on_lattice, uint64_t *seed) {
    carom_geometry shape = {kind, {.obb = {{0, 0, 0}, {0, 0, 0}, {{0, 0, 0}}}}};
    for (int k = 0; k < field_count(kind); k++) {
        const char role = roles[kind][k];
        const int low = role == 'r' ? 0 : role == 'd' ? -1 : -2, high = role == 'd' ? 1 : 2;
        fields(&shape)[k] =
            on_lattice ? draw_whole(seed, low, high) : draw_between(seed, (float)low, role == 'r' ? 1 : (float)high);
    }
    order_corners(&shape);
    float q[4];
    for (int k = 0; k < 4; k++)
        q[k] =
            on_lattice ? draw_whole(seed, -1, k == 3 ? 2 : 1) * (float)draw_below(seed, 2) : draw_between(seed, -1, 1);
    if (draw_below(seed, 4)) turn(&shape, (carom_quaternion){q[0], q[1], q[2], q[3]});
    return shape;
}

static void shake(carom_geometry *shape, float amount, uint64_t *seed) {
    for (int k = 0; k < field_count(shape->shape); k++)
        fields(shape)[k] += draw_between(seed, roles[shape->shape][k] == 'r' ? 0 : -amount, amount);
    order_corners(shape);
}

static bool touches(const shape_pair *pair) { return carom_geometry_overlaps(&pair->a, &pair->b); }

/* Slides b to where the library's answer changes. If that is the wrong place, the oracle says so of one side of it. */
static void graze(shape_pair *pair, float far, uint64_t *seed) {
    const int axis = (int)draw_below(seed, 2);
    const float way = draw_below(seed, 2) ? 1 : -1;
    shape_pair sides[2] = {*pair, *pair};
    float near = 0;
    for (int step = 0; step < 40; step++) {
        const float middle = (near + far) / 2;
        shape_pair moved = *pair;
        shift(&moved.b, axis, way * middle);
        const bool hit = touches(&moved);
        sides[hit] = moved;
        *(hit ? &near : &far) = middle;
    }
    *pair = sides[draw_below(seed, 2)];
}

/* Turns the shape about y alone, makes its underside or its top level, and puts that at the height 0. */
static void stand(carom_geometry *shape, float up, uint64_t *seed) {
    float *const f = fields(shape);
    turn(shape, (carom_quaternion){0, draw_between(seed, -1, 1), 0, 1});
    for (int k = 0; k < field_count(shape->shape); k++)
        if (roles[shape->shape][k] == 'y') f[k] = 0;
    if (shape->shape == CAROM_SHAPE_AABB) f[up > 0 ? 4 : 1] = up;
    if (shape->shape == CAROM_SHAPE_SPHERE) f[1] = up * f[3];
    if (shape->shape == CAROM_SHAPE_OBB) f[1] = up * f[4];
    if (shape->shape != CAROM_SHAPE_CAPSULE) return;
    f[1] = f[4] = up * f[6];
    if (draw_below(seed, 2)) shape->as.capsule.b = (carom_point){f[0], f[1] + up, f[2]};
}

static void flatten(carom_geometry *shape, uint64_t *seed) {
    turn(shape, (carom_quaternion){0, 0, draw_whole(seed, -2, 2), 1});
    for (int k = 0; k < field_count(shape->shape); k++)
        if (roles[shape->shape][k] == 'z') fields(shape)[k] = 0;
    if (shape->shape == CAROM_SHAPE_OBB && draw_below(seed, 4)) shape->as.obb.half_size.z = 0;
}

static void spoil(carom_geometry *shape, flavour kind, uint64_t *seed) {
    static const float odd[] = {NAN,      INFINITY,  -INFINITY,  INFINITY, -INFINITY, FLT_MAX,
                                -FLT_MAX, 0x1p-149f, -0x1p-149f, -0.0f,    -1};
    float *const f = fields(shape);
    const int count = field_count(shape->shape);
    for (int k = 0; k < count; k++) {
        if (kind == RESIDUES && f[k] == 0 && roles[shape->shape][k] != 'r') f[k] = draw_residue(seed);
        if (kind == WILD && draw_below(seed, 2)) f[k] = ldexpf(f[k], (int)draw_below(seed, 270) - 145);
        if (kind == INVALID && draw_below(seed, 2 * count) == 0) f[k] = odd[draw_below(seed, COUNT_OF(odd))];
    }
    if (kind == WILD || kind == RESIDUES) order_corners(shape);
}

static void draw_extras(shape_pair *pair, flavour kind, uint64_t *seed) {
    carom_geometry *const one = draw_below(seed, 2) ? &pair->a : &pair->b;
    if (kind == NUDGED) {
        float *const field = &fields(one)[draw_below(seed, field_count(one->shape))];
        *field = nextafterf(*field, draw_below(seed, 2) ? 9 : -9);
    }
    if (kind == PARALLEL) shake(one, ldexpf(1, -6 - (int)draw_below(seed, 20)), seed);
    if (kind == LOPSIDED) scale(one, ldexpf(1, 4 + (int)draw_below(seed, 16)));
    if (kind == GRAZING || kind == PARALLEL || kind == LOPSIDED) graze(pair, kind == LOPSIDED ? 0x1p23f : 16, seed);
    if (kind == FLAT && draw_below(seed, 2)) graze(pair, 16, seed);
    if (kind == RESTING && draw_below(seed, 2)) shift(one, 1, draw_between(seed, -1e-7f, 1e-7f));
    if (one->shape == CAROM_SHAPE_AABB && draw_below(seed, 4) == 0) {
        const uint32_t face = draw_below(seed, 6);
        fields(one)[face] = face < 3 ? -INFINITY : INFINITY;
    }
}

shape_pair draw_pair(carom_shape a, carom_shape b, flavour kind, uint64_t *seed) {
    const bool on_lattice = kind == LATTICE || kind == NUDGED || kind == RESIDUES || kind == PARALLEL ||
                            (kind >= FLAT && draw_below(seed, 2));
    shape_pair pair;
    pair.a = draw_shape(a, on_lattice, seed);
    pair.b = draw_shape(b, on_lattice, seed);
    static const float scales[] = {1,        1,       1,        1,       0.1f,      1234.567f,
                                   0x1p-20f, 0x1p35f, 0x1p-70f, 0x1p60f, 0x1p-140f, 0x1p100f};
    const float factor = kind < WILD ? scales[draw_below(seed, COUNT_OF(scales))] : 1;
    const bool is_exact = kind == LATTICE || kind == NUDGED;
    for (int side = 0; side < 2; side++) {
        carom_geometry *const shape = side ? &pair.b : &pair.a;
        if (kind == RESTING) stand(shape, side ? 1 : -1, seed);
        if (kind == FLAT) flatten(shape, seed);
        if (is_exact) scale(shape, factor);
        spoil(shape, kind, seed);
    }
    draw_extras(&pair, kind, seed);
    if (!is_exact && factor != 0.1f && factor != 1234.567f) {
        scale(&pair.a, factor);
        scale(&pair.b, factor);
    }
    return pair;
}
