/* A vector of pairs, in the frame in which their separation is estimated. The origin is the first point of the second
 * shape, b, so that errors go with the pair's size and not with its place. If the first shape, a, is an oriented box,
 * the frame turns with it. */
#ifndef CAROM_SHAPES_PAIR_FRAME_INL
#define CAROM_SHAPES_PAIR_FRAME_INL

#include "../../exact/plain_floats.inl"
#include "separation.h"

/* What is left of a shape without its radius. The first three are also their numbers of corners. Only a can be an
 * aligned box, and only b a turned one. */
typedef enum core_kind { POINT_CORE = 1, SEGMENT_CORE, TRIANGLE_CORE, ALIGNED_BOX_CORE, TURNED_BOX_CORE } core_kind;

CAROM_INLINE bool is_round_core(core_kind kind) { return kind <= SEGMENT_CORE; }
CAROM_INLINE uint32_t stored_corners_of(core_kind kind) { return kind == ALIGNED_BOX_CORE ? 2 : (uint32_t)kind; }
CAROM_INLINE uint32_t edge_directions_of(core_kind kind) { return is_round_core(kind) ? (uint32_t)kind - 1 : 3; }

typedef struct local_core {
    vfloat corners[3][3]; /* of an aligned box, the lowest and the highest */
    vfloat edges[3][3];   /* from each corner to the next; of a turned box, its unit axes */
    vfloat half_size[3];  /* of a turned box, whose centre is the origin */
    vfloat radius;
} local_core;

enum { LOW_CORNER, HIGH_CORNER };

typedef struct pair_frame {
    local_core a, b;
    vfloat origin[3];  /* in the world, before it is displaced */
    vfloat moved[3];   /* the displacement of b beside a */
    vfloat axes[3][3]; /* in the world, if the frame is turned */
    vfloat size;       /* the largest coordinate of the cores, plus the radii */
    vmask is_flat;     /* both lie in the plane z = 0 */
    vmask may_be_flat; /* that, or there is an oriented box that may lie in the plane, with its axes in another order */
    vmask is_usable;
    bool is_turned;
} pair_frame;

/* One shape's rows, from the first lane of the vector on. */
typedef struct shape_rows {
    const float *first;
    carom_shape shape;
} shape_rows;

CAROM_INLINE vfloat load_field(shape_rows rows, size_t field) { return load(rows.first + field * PAIR_ROW); }

CAROM_INLINE void load_point(shape_rows rows, size_t field, vfloat out[3]) {
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        out[k] = load_field(rows, field + k);
}

CAROM_INLINE void require_flat(pair_frame *frame, vmask is_flat, vmask may_be_flat) {
    frame->is_flat = both(frame->is_flat, is_flat);
    frame->may_be_flat = both(frame->may_be_flat, may_be_flat);
}

CAROM_INLINE void require_usable(pair_frame *frame, vmask condition) {
    frame->is_usable = both(frame->is_usable, condition);
}

/* Loads a point, a segment or a triangle, with its corners and edges as they are in the world. */
CAROM_INLINE void load_corners(shape_rows rows, core_kind kind, pair_frame *frame, local_core *out) {
    out->radius = zero();
    if (kind == SEGMENT_CORE && rows.shape == CAROM_SHAPE_SEGMENT) {
        CAROM_UNROLL
        for (size_t k = 0; k < SEGMENT_FIELDS; k++)
            out->corners[k / 2][k % 2] = load_field(rows, k);
        out->corners[0][Z] = out->corners[1][Z] = zero();
    } else {
        CAROM_UNROLL
        for (size_t corner = 0; corner < (size_t)kind; corner++)
            load_point(rows, 3 * corner, out->corners[corner]);
        if (is_round_core(kind)) out->radius = load_field(rows, 3 * (size_t)kind);
    }
    if (is_round_core(kind)) require_usable(frame, at_most(zero(), out->radius));
    CAROM_UNROLL
    for (uint32_t corner = 0; corner < (uint32_t)kind; corner++) {
        const vmask is_level = equal(out->corners[corner][Z], zero());
        require_flat(frame, is_level, is_level);
        if (corner < edge_directions_of(kind))
            plain_offset(out->corners[corner], out->corners[(corner + 1) % 3], out->edges[corner]);
    }
}

/* Taking axes for unit vectors at right angles moves a point by at most the sum of the errors of their six dot
 * products, times its distance from the origin. */
CAROM_INLINE vmask are_orthonormal(vfloat axes[3][3]) {
    vfloat errors[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        errors[k] =
            add(absolute(sub(plain_dot(axes[k], axes[k]), splat(1))), absolute(plain_dot(axes[k], axes[(k + 1) % 3])));
    return at_most(add(add(errors[X], errors[Y]), errors[Z]), splat(24 * 0x1p-24f));
}

typedef struct oriented_box {
    vfloat half_size[3], axes[3][3];
} oriented_box;

/* Moves any scale from the axes to the half sizes, in the lanes that are not orthonormal. Returns those that now are.
 */
CAROM_OUTLINE vmask unscale_axes(oriented_box *box) {
    const vmask is_ready = are_orthonormal(box->axes);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat length = choose(is_ready, splat(1), square_root(plain_dot(box->axes[k], box->axes[k])));
        box->half_size[k] = divide(box->half_size[k], length);
        CAROM_UNROLL
        for (uint32_t j = 0; j < 3; j++)
            box->axes[k][j] = divide(box->axes[k][j], length);
    }
    return are_orthonormal(box->axes);
}

CAROM_INLINE void load_oriented_box(shape_rows rows, pair_frame *frame, vfloat half_size[3], vfloat axes[3][3]) {
    const vfloat center_z = load_field(rows, Z);
    load_point(rows, OBB_HALF_SIZE, half_size);
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        load_point(rows, OBB_AXES + 3 * k, axes[k]);
    const vfloat thinnest = minimum(minimum(half_size[X], half_size[Y]), half_size[Z]);
    const vmask may_be_flat = both(equal(center_z, zero()), equal(thinnest, zero()));
    vmask is_rectangle = may_be_flat;
    if (any(may_be_flat)) {
        const vfloat tilts[3] = {axes[Z][X], axes[Z][Y], half_size[Z]}, rises[3] = {axes[X][Z], axes[Y][Z], center_z};
        is_rectangle = both(is_zero_vector(tilts), is_zero_vector(rises));
    }
    require_flat(frame, is_rectangle, may_be_flat);
    require_usable(frame, at_most(zero(), thinnest));
    if (!CAROM_RARELY(!all(are_orthonormal(axes)))) return;
    oriented_box copy; /* so that the others can stay in registers */
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        copy.half_size[k] = half_size[k];
        plain_vector(axes[k], copy.axes[k]);
    }
    require_usable(frame, unscale_axes(&copy));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        half_size[k] = copy.half_size[k];
        plain_vector(copy.axes[k], axes[k]);
    }
}

CAROM_INLINE void load_aligned_box(shape_rows rows, pair_frame *frame, local_core *out) {
    load_point(rows, BOX_MIN, out->corners[LOW_CORNER]);
    load_point(rows, BOX_MAX, out->corners[HIGH_CORNER]);
    const vmask is_level =
        both(equal(out->corners[LOW_CORNER][Z], zero()), equal(out->corners[HIGH_CORNER][Z], zero()));
    require_flat(frame, is_level, is_level);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        require_usable(frame, at_most(zero(), sub(out->corners[HIGH_CORNER][k], out->corners[LOW_CORNER][k])));
    out->radius = zero();
}

/* Takes a point of a from the world to the frame, but does not turn it. */
CAROM_INLINE void offset_from_b(const pair_frame *frame, vfloat point[3]) {
    plain_offset(frame->origin, point, point);
    plain_offset(frame->moved, point, point);
}

CAROM_INLINE void turn_into_frame(const pair_frame *frame, vfloat v[3]) {
    const vfloat turned[3] = {plain_dot(frame->axes[X], v), plain_dot(frame->axes[Y], v), plain_dot(frame->axes[Z], v)};
    plain_vector(turned, v);
}

/* The sum of three vectors, each times its weight. */
CAROM_INLINE void combine_axes(const vfloat x[3], const vfloat y[3], const vfloat z[3], const vfloat weights[3],
                               vfloat out[3]) {
    vfloat sum[3];
    plain_scale(x, weights[X], sum);
    plain_step(sum, weights[Y], y, sum);
    plain_step(sum, weights[Z], z, out);
}

CAROM_INLINE void turn_into_world(const pair_frame *frame, vfloat v[3]) {
    combine_axes(frame->axes[X], frame->axes[Y], frame->axes[Z], v, v);
}

/* On the bits, where NaN is larger than anything. */
CAROM_INLINE void widen_size(pair_frame *frame, const vfloat v[3]) {
    const vint largest =
        int_maximum(int_maximum(as_int(absolute(v[X])), as_int(absolute(v[Y]))), as_int(absolute(v[Z])));
    frame->size = as_float(int_maximum(as_int(frame->size), largest));
}

/* The steps below make a frame, in their order. */

/* One vector of a block. first is the side that a is on. */
typedef struct vector_place {
    const pair_block *block;
    uint32_t lane, first;
} vector_place;

CAROM_INLINE shape_rows rows_of_side(vector_place place, uint32_t side) {
    return (shape_rows){place.block->fields[side] + place.lane, place.block->shapes[side]};
}

CAROM_INLINE void start_frame(vector_place place, pair_frame *frame) {
    const shape_rows b = rows_of_side(place, 1 - place.first);
    load_point(b, 0, frame->origin);
    if (b.shape == CAROM_SHAPE_SEGMENT) frame->origin[Z] = zero();
    frame->is_usable = always();
    frame->is_flat = place.block->is_3d ? never() : always();
    frame->is_turned = false;
    frame->size = frame->moved[X] = frame->moved[Y] = frame->moved[Z] = zero();
    if (place.block->moved) {
        const shape_rows rows = {place.block->moved + place.lane, CAROM_SHAPE_MAX};
        load_point(rows, 0, frame->moved);
        plain_scale(frame->moved, splat(place.first == 0 ? 1.0f : -1.0f), frame->moved);
        frame->is_flat =
            both(frame->is_flat, equal(load_field(rows, offsetof(displacement, move_z) / sizeof(float)), zero()));
    }
    frame->may_be_flat = frame->is_flat;
}

CAROM_INLINE void load_first_core(shape_rows rows, core_kind kind, pair_frame *frame) {
    local_core *const a = &frame->a;
    if (kind == ALIGNED_BOX_CORE && rows.shape == CAROM_SHAPE_OBB) {
        vfloat center[3], half_size[3];
        load_point(rows, 0, center);
        load_oriented_box(rows, frame, half_size, frame->axes);
        frame->is_turned = true;
        offset_from_b(frame, center);
        turn_into_frame(frame, center);
        plain_offset(half_size, center, a->corners[LOW_CORNER]);
        plain_step(center, splat(1), half_size, a->corners[HIGH_CORNER]);
        a->radius = zero();
    } else {
        if (kind == ALIGNED_BOX_CORE)
            load_aligned_box(rows, frame, a);
        else
            load_corners(rows, kind, frame, a);
        CAROM_UNROLL
        for (uint32_t corner = 0; corner < stored_corners_of(kind); corner++)
            offset_from_b(frame, a->corners[corner]);
    }
    CAROM_UNROLL
    for (uint32_t corner = 0; corner < stored_corners_of(kind); corner++)
        widen_size(frame, a->corners[corner]);
}

CAROM_INLINE void load_second_core(shape_rows rows, core_kind kind, pair_frame *frame) {
    local_core *const b = &frame->b;
    if (kind == TURNED_BOX_CORE) {
        load_oriented_box(rows, frame, b->half_size, b->edges);
        widen_size(frame, b->half_size);
        b->radius = zero();
    } else {
        load_corners(rows, kind, frame, b);
    }
    if (frame->is_turned) {
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < edge_directions_of(kind); k++)
            turn_into_frame(frame, b->edges[k]);
    }
    b->corners[0][X] = b->corners[0][Y] = b->corners[0][Z] = zero();
    if (kind == SEGMENT_CORE || kind == TRIANGLE_CORE) {
        plain_vector(b->edges[0], b->corners[1]);
        widen_size(frame, b->corners[1]);
    }
    if (kind == TRIANGLE_CORE) {
        plain_scale(b->edges[2], splat(-1), b->corners[2]);
        widen_size(frame, b->corners[2]);
    }
}

CAROM_INLINE void finish_frame(pair_frame *frame) {
    frame->size = add(frame->size, add(frame->a.radius, frame->b.radius));
    frame->is_usable = and_not(frame->is_usable, and_not(frame->may_be_flat, frame->is_flat));
}

/* Within this range of sizes no product of up to four lengths overflows, or underflows to any effect. */
CAROM_INLINE vmask can_estimate(const pair_frame *frame) {
    return both(frame->is_usable, both(at_most(splat(0x1p-12f), frame->size), at_most(frame->size, splat(0x1p24f))));
}

#endif
