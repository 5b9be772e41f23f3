/* A vector of pairs, in the frame in which their separation is estimated. The origin is the first point of the second
 * shape, b, so that errors go with the pair's size and not with its place. If the first shape, a, is an oriented box,
 * the frame turns with it. */
#ifndef CAROM_SHAPES_PAIR_FRAME_INL
#define CAROM_SHAPES_PAIR_FRAME_INL

#include "../../exact/plain_floats.inl"
#include "separation.h"

/* What is left of a shape without its radius. The first three are also their numbers of corners. Only a can be an
 * aligned box, and only b a turned one. A kind is a constant wherever it is passed. */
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
    size_t stride;
    carom_shape shape;
} shape_rows;

CAROM_INLINE vfloat load_field(shape_rows rows, size_t field) { return load(rows.first + field * rows.stride); }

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

CAROM_INLINE void load_oriented_box(shape_rows rows, pair_frame *frame, vfloat center[3], vfloat half_size[3],
                                    vfloat axes[3][3]) {
    load_point(rows, 0, center);
    load_point(rows, OBB_HALF_SIZE, half_size);
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        load_point(rows, OBB_AXES + 3 * k, axes[k]);
    const vfloat thinnest = minimum(minimum(half_size[X], half_size[Y]), half_size[Z]);
    const vmask may_be_flat = both(equal(center[Z], zero()), equal(thinnest, zero()));
    vmask is_rectangle = may_be_flat;
    if (any(may_be_flat)) {
        const vfloat tilts[3] = {axes[Z][X], axes[Z][Y], half_size[Z]}, rises[3] = {axes[X][Z], axes[Y][Z], center[Z]};
        is_rectangle = both(is_zero_vector(tilts), is_zero_vector(rises));
    }
    require_flat(frame, is_rectangle, may_be_flat);
    require_usable(frame, at_most(zero(), thinnest));
    if (!CAROM_RARELY(!all(are_orthonormal(axes)))) return;
    oriented_box copy; /* so that the others can stay in registers */
    memcpy(copy.half_size, half_size, sizeof copy.half_size);
    memcpy(copy.axes, axes, sizeof copy.axes);
    require_usable(frame, unscale_axes(&copy));
    memcpy(half_size, copy.half_size, sizeof copy.half_size);
    memcpy(axes, copy.axes, sizeof copy.axes);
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

/* Starts a frame for the vector at a lane of a block. is_swapped says that b is the block's shape 0. */
CAROM_INLINE void start_frame(const pair_block *block, uint32_t lane, bool is_swapped, pair_frame *frame) {
    frame->is_usable = always();
    frame->is_flat = block->is_3d ? never() : always();
    frame->is_turned = false;
    frame->moved[X] = frame->moved[Y] = frame->moved[Z] = zero();
    if (block->moved) {
        const shape_rows rows = {block->moved + lane, block->stride, CAROM_SHAPE_MAX};
        load_point(rows, 0, frame->moved);
        plain_scale(frame->moved, splat(is_swapped ? -1.0f : 1.0f), frame->moved);
        frame->is_flat = both(frame->is_flat, equal(load_field(rows, 3), zero()));
    }
    frame->may_be_flat = frame->is_flat;
}

CAROM_INLINE void load_second_core(shape_rows rows, core_kind kind, pair_frame *frame) {
    local_core *const b = &frame->b;
    if (kind == TURNED_BOX_CORE) {
        load_oriented_box(rows, frame, frame->origin, b->half_size, b->edges);
        b->radius = zero();
    } else {
        load_corners(rows, kind, frame, b);
        plain_vector(b->corners[0], frame->origin);
    }
    b->corners[0][X] = b->corners[0][Y] = b->corners[0][Z] = zero();
}

/* b has been loaded, and is turned here if the frame is. */
CAROM_INLINE void load_first_core(shape_rows rows, core_kind kind, core_kind b_kind, pair_frame *frame) {
    local_core *const a = &frame->a;
    if (kind != ALIGNED_BOX_CORE) {
        load_corners(rows, kind, frame, a);
        CAROM_UNROLL
        for (uint32_t corner = 0; corner < (uint32_t)kind; corner++)
            offset_from_b(frame, a->corners[corner]);
    } else if (rows.shape == CAROM_SHAPE_AABB) {
        load_aligned_box(rows, frame, a);
        offset_from_b(frame, a->corners[LOW_CORNER]);
        offset_from_b(frame, a->corners[HIGH_CORNER]);
        memset(frame->axes, 0, sizeof frame->axes);
    } else {
        vfloat center[3], half_size[3];
        load_oriented_box(rows, frame, center, half_size, frame->axes);
        frame->is_turned = true;
        offset_from_b(frame, center);
        turn_into_frame(frame, center);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            a->corners[LOW_CORNER][k] = sub(center[k], half_size[k]);
            a->corners[HIGH_CORNER][k] = add(center[k], half_size[k]);
            if (k < edge_directions_of(b_kind)) turn_into_frame(frame, frame->b.edges[k]);
        }
        a->radius = zero();
    }
}

/* On the bits, where NaN is larger than anything. */
CAROM_INLINE vfloat larger_size(vfloat size, const vfloat v[3]) {
    vint largest = as_int(size);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        largest = int_maximum(largest, as_int(absolute(v[k])));
    return as_float(largest);
}

/* Within this range no product of up to four lengths overflows, or underflows to any effect. */
CAROM_INLINE void set_size(pair_frame *frame, vfloat of_cores) {
    frame->size = add(of_cores, add(frame->a.radius, frame->b.radius));
    require_usable(frame, both(at_most(splat(0x1p-12f), frame->size), at_most(frame->size, splat(0x1p24f))));
}

CAROM_INLINE void load_frame(shape_rows a, core_kind a_kind, shape_rows b, core_kind b_kind, pair_frame *frame) {
    load_second_core(b, b_kind, frame);
    load_first_core(a, a_kind, b_kind, frame);
    frame->is_usable = and_not(frame->is_usable, and_not(frame->may_be_flat, frame->is_flat));
    local_core *const second = &frame->b;
    vfloat size = zero();
    if (b_kind == TURNED_BOX_CORE) size = larger_size(size, second->half_size);
    if (b_kind == SEGMENT_CORE || b_kind == TRIANGLE_CORE) {
        plain_vector(second->edges[0], second->corners[1]);
        size = larger_size(size, second->corners[1]);
    }
    if (b_kind == TRIANGLE_CORE) {
        plain_scale(second->edges[2], splat(-1), second->corners[2]);
        size = larger_size(size, second->corners[2]);
    }
    CAROM_UNROLL
    for (uint32_t corner = 0; corner < stored_corners_of(a_kind); corner++)
        size = larger_size(size, frame->a.corners[corner]);
    set_size(frame, size);
}

#endif
