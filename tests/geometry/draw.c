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

static bool is_position(const carom_geometry *shape, int k) { return roles[shape->shape][k] >= 'x'; }

/* The largest finite position or size. */
static float extent_of(shape_pair pair) {
    float extent = 0;
    for (int side = 0; side < 2; side++) {
        carom_geometry *const shape = side ? &pair.b : &pair.a;
        for (int k = 0; k < field_count(shape->shape); k++)
            if (roles[shape->shape][k] != 'd' && isfinite(fields(shape)[k]))
                extent = fmaxf(extent, fabsf(fields(shape)[k]));
    }
    return extent;
}

/* Whether the pair has positions off the plane z = 0, and both shapes can move along z. */
static bool is_spatial(shape_pair pair) {
    bool has_z = false;
    for (int side = 0; side < 2; side++) {
        carom_geometry *const shape = side ? &pair.b : &pair.a;
        if (shape->shape == CAROM_SHAPE_SEGMENT) return false;
        for (int k = 0; k < field_count(shape->shape); k++)
            has_z |= roles[shape->shape][k] == 'z' && fields(shape)[k] != 0;
    }
    return has_z;
}

/* Moves the mean of the shape's finite positions to the origin. */
static void center(carom_geometry *shape) {
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0, count = 0;
        for (int k = 0; k < field_count(shape->shape); k++) {
            if (roles[shape->shape][k] != 'x' + axis || !isfinite(fields(shape)[k])) continue;
            sum += fields(shape)[k];
            count++;
        }
        if (count > 0) shift(shape, axis, (float)(-sum / count));
    }
}

/* Turns positions and axes from one coordinate axis towards the next. Boxes that are axis-aligned stay so. */
static void rotate(carom_geometry *shape, int from, double angle) {
    if (shape->shape == CAROM_SHAPE_AABB) return;
    const int width = shape->shape == CAROM_SHAPE_SEGMENT ? 2 : 3, to = (from + 1) % 3;
    for (int k = 0; k + width <= field_count(shape->shape); k += width) {
        float *const point = fields(shape) + k;
        if (roles[shape->shape][k] == 'r') continue;
        const double u = point[from], v = point[to];
        point[from] = (float)(u * cos(angle) - v * sin(angle));
        point[to] = (float)(u * sin(angle) + v * cos(angle));
    }
}

static void skew(carom_geometry *shape, uint64_t *seed) {
    if (shape->shape != CAROM_SHAPE_OBB) return;
    const carom_geometry old = *shape;
    const float *const half = &old.as.obb.half_size.x, *const axes = &old.as.obb.axes[0].x;
    static const float factors[] = {1, -1, 1 + 0x1p-20f, 1.001f, 3, 0x1p-30f, 0x1p40f};
    static const float shears[] = {0, 0, 0x1p-21f, 0x1p-16f, 0.01f, 0.5f, -1, 300};
    const uint32_t first = draw_below(seed, 3), step = 1 + draw_below(seed, 2);
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t place = (first + k * step) % 3;
        const float factor = factors[draw_below(seed, COUNT_OF(factors))];
        const float shear = k < 2 ? shears[draw_below(seed, COUNT_OF(shears))] : 0;
        fields(shape)[3 + place] = half[k] * fabsf(factor);
        for (uint32_t j = 0; j < 3; j++)
            fields(shape)[6 + 3 * place + j] = factor * (axes[3 * k + j] + shear * axes[3 * ((k + 1) % 3) + j]);
    }
}

static void thin(carom_geometry *shape, uint64_t *seed) {
    float *const f = fields(shape);
    const float share = draw_below(seed, 8) ? ldexpf(1, -4 - (int)draw_below(seed, 22)) : 0;
    const uint32_t axis = draw_below(seed, 3);
    const float along = draw_below(seed, 2) ? 0 : draw_between(seed, -1, 2);
    if (shape->shape == CAROM_SHAPE_AABB) f[3 + axis] = f[axis] + share * (f[3 + axis] - f[axis]);
    if (shape->shape == CAROM_SHAPE_SPHERE) f[3] *= share;
    if (shape->shape == CAROM_SHAPE_OBB) f[3 + axis] *= share;
    for (int k = 0; k < 3; k++) {
        if (shape->shape == CAROM_SHAPE_SEGMENT && k < 2) f[2 + k] = f[k] + share * (f[2 + k] - f[k]);
        if (shape->shape == CAROM_SHAPE_CAPSULE) f[3 + k] = f[k] + share * (f[3 + k] - f[k]);
        if (shape->shape == CAROM_SHAPE_TRIANGLE)
            f[6 + k] = f[k] + along * (f[3 + k] - f[k]) + share * (f[6 + k] - f[k]);
    }
}

static void add_twist(shape_pair *pair, twist kind, uint64_t *seed) {
    const int axes = is_spatial(*pair) ? 3 : 2;
    const float extent = extent_of(*pair);
    for (int axis = 0; axis < axes && kind == FAR_OUT; axis++) {
        const float offset = ldexpf(extent, 4 + (int)draw_below(seed, 18));
        shift(&pair->a, axis, axis == 1 ? -offset : offset);
        shift(&pair->b, axis, axis == 1 ? -offset : offset);
    }
    for (int axis = 0; axis < (axes == 3 ? 3 : 1) && kind == ROTATED; axis++) {
        const float angle = draw_between(seed, -3, 3);
        rotate(&pair->a, axis, angle);
        rotate(&pair->b, axis, angle);
    }
    for (int side = 0; side < 2; side++) {
        carom_geometry *const shape = side ? &pair->b : &pair->a;
        if (kind == CONCENTRIC || kind == UNEQUAL) center(shape);
        if (kind == SKEWED) skew(shape, seed);
        if (kind == THIN && draw_below(seed, 4)) thin(shape, seed);
        for (int k = 0; k < 6 && kind == ENDLESS && shape->shape == CAROM_SHAPE_AABB; k++)
            if (k % 3 < axes && draw_below(seed, 2)) fields(shape)[k] = k < 3 ? -INFINITY : INFINITY;
    }
    if (kind == CONCENTRIC && pair->a.shape == pair->b.shape && draw_below(seed, 2)) pair->b = pair->a;
    if (kind == UNEQUAL) {
        carom_geometry *const speck = draw_below(seed, 2) ? &pair->a : &pair->b;
        scale(speck, ldexpf(1, -4 - (int)draw_below(seed, 20)));
        if (draw_below(seed, 4)) graze(pair, 8 * extent, seed);
    }
}

shape_pair draw_hard_pair(uint32_t round, uint64_t *seed) {
    const uint32_t cell = round % (SHAPES * SHAPES), way = round / (SHAPES * SHAPES);
    shape_pair pair = draw_pair(cell % SHAPES, cell / SHAPES, way % FLAVOURS, seed);
    add_twist(&pair, way / FLAVOURS % TWISTS, seed);
    return pair;
}

/* Moves each coordinate to the next axis, which rounds nothing. */
static void cycle_axes(carom_geometry *shape) {
    for (int k = 0; k + 3 <= field_count(shape->shape); k += 3) {
        float *const v = fields(shape) + k;
        if (roles[shape->shape][k] != 'r') memcpy(v, (float[]){v[2], v[0], v[1]}, 3 * sizeof(float));
    }
}

static void scale_axes(carom_geometry *shape, float shear, uint64_t *seed) {
    for (int k = 0; k < 3 && shape->shape == CAROM_SHAPE_OBB; k++) {
        const float factor = draw_below(seed, 2) ? draw_whole(seed, 1, 5) : draw_between(seed, 0.1f, 9);
        float *const axes = fields(shape) + 6;
        fields(shape)[3 + k] *= factor;
        for (int j = 0; j < 3; j++)
            axes[3 * k + j] = factor * (axes[3 * k + j] + (k == 0 ? shear * axes[6 + j] : 0));
    }
}

shape_pair draw_resting_pair(carom_shape a, carom_shape b, uint32_t round, uint64_t *seed) {
    const uint32_t tilt = round % 3, way = round / 3 % 4;
    const bool on_lattice = draw_below(seed, 2), is_flat = a == CAROM_SHAPE_SEGMENT || b == CAROM_SHAPE_SEGMENT;
    shape_pair pair = {draw_shape(a, on_lattice, seed), draw_shape(b, on_lattice, seed)};
    const float yaw = draw_between(seed, -3, 3), slope = draw_between(seed, -1, 1);
    const uint32_t cycles = is_flat ? 0 : draw_below(seed, 3);
    for (int side = 0; side < 2; side++) {
        carom_geometry *const shape = side ? &pair.b : &pair.a;
        stand(shape, side ? 1 : -1, seed);
        if (on_lattice && draw_below(seed, 2)) turn(shape, (carom_quaternion){0, draw_whole(seed, 0, 1), 0, 1});
        if (shape->shape == CAROM_SHAPE_TRIANGLE && draw_below(seed, 2)) fields(shape)[7] = side ? 1 : -1;
        if (way == 1) scale_axes(shape, draw_below(seed, 2) ? 0 : 0.02f, seed);
        if (way == 2 && draw_below(seed, 2)) thin(shape, seed);
        if (way == 3 && shape->shape == CAROM_SHAPE_CAPSULE) fields(shape)[2] = fields(shape)[5] = 0; /* logs */
        if (tilt > 0 && !is_flat) rotate(shape, 2, yaw);
        if (tilt > 1) rotate(shape, 0, slope);
        for (uint32_t k = 0; k < cycles; k++)
            cycle_axes(shape);
    }
    if (draw_below(seed, 4) == 0) graze(&pair, 8, seed);
    return pair;
}

/* The longest distance along an axis between two finite positions of the pair, plus its largest size. */
static float span_of(shape_pair pair) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, size = 0, span = 0;
    for (int side = 0; side < 2; side++) {
        carom_geometry *const shape = side ? &pair.b : &pair.a;
        for (int k = 0; k < field_count(shape->shape); k++) {
            const float value = fields(shape)[k];
            if (roles[shape->shape][k] == 'r') size = fmaxf(size, value);
            if (!is_position(shape, k) || !isfinite(value)) continue;
            const int axis = roles[shape->shape][k] - 'x';
            low[axis] = fminf(low[axis], value);
            high[axis] = fmaxf(high[axis], value);
            span = fmaxf(span, high[axis] - low[axis]);
        }
    }
    return span + size;
}

carom_sweep draw_sweep(const shape_pair *pair, uint64_t *seed) {
    static const float lengths[] = {1, 1, 1, 4, 4, 0.25f, 0x1p-6f, 0x1p-12f, 64, 0x1p14f};
    static const float skins[] = {0, 0, 0, 0x1p-20f, 0x1p-8f, 0x1p-8f, 0.125f, 1};
    static const float starts[] = {0, 0, 0.5f, 0.75f, 0.75f, 1};
    const float span = span_of(*pair), length = span * lengths[draw_below(seed, COUNT_OF(lengths))];
    const float start = starts[draw_below(seed, COUNT_OF(starts))];
    const bool on_lattice = draw_below(seed, 2), leaves_plane = is_spatial(*pair) || draw_below(seed, 8) == 0;
    carom_sweep sweep = {pair->b, {0, 0, 0}, span * skins[draw_below(seed, COUNT_OF(skins))]};
    for (int axis = 0; axis < (leaves_plane ? 3 : 2); axis++) {
        const float along = length * (on_lattice ? draw_whole(seed, -1, 1) : draw_between(seed, -1, 1));
        (&sweep.move.x)[axis] = along;
        shift(&sweep.shape, axis, -start * along);
    }
    return sweep;
}
