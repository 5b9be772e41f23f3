/* Both kinds of box as the float filters see them: in the box's own coordinates, where it is centred on the origin
 * and lies along the axes.
 *
 * The other shape is given by an anchor, which is one of its points, and by offsets from that anchor. Its extent is
 * the sum of the sizes of those offsets and of its radius. */
#ifndef CAROM_SHAPES_BOX_FRAME_INL
#define CAROM_SHAPES_BOX_FRAME_INL

#include "../../primitives/aabb.h"
#include "../../primitives/obb.h"
#include "common.inl"

typedef enum box_kind { ALIGNED_BOX, ORIENTED_BOX } box_kind;

/* An oriented box whose axes have about the length 1. */
typedef struct unit_obb {
    vfloat half_size[3], axes[3][3];
    vfloat skew;   /* a length along these axes differs from the true one by less than this share */
    vfloat growth; /* of the pair's size, to cover any rounding in those */
    vmask invalid;
} unit_obb;

/* How far the axes are from unit vectors at right angles: the sum of the sizes of the errors of their dot products. Up
 * to 9u of rounding, it bounds the norm of A A^T - I. */
CAROM_INLINE vfloat skew_of(const unit_obb *box) {
    vfloat skew = zero();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat *const axis = box->axes[k];
        const vfloat errors =
            add(absolute(f32_add_dot(splat(-1), axis, axis, 3)), absolute(f32_dot(axis, box->axes[(k + 1) % 3])));
        skew = k ? add(skew, errors) : errors;
    }
    return skew;
}

/* More skew than rounding leaves in a rotation is mostly a scale. Multiplying an axis and its half size by one factor
 * gives the same slab, but for a rounding of each. That moves a face by under 2u of the pair's size and a corner by
 * under 3u. Every bound has at least 12u of that size, or 26u with two boxes, so a quarter more covers it.
 *
 * The skew is NaN from 1/16 on, where the filters give up. Any less also proves that the axes are not in one plane. */
CAROM_INLINE unit_obb with_unit_axes(const vfloat *fields) {
    unit_obb box;
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        box.half_size[k] = fields[OBB_HALF_SIZE + k];
        f32_vector(fields + OBB_AXES + 3 * k, box.axes[k]);
    }
    box.invalid = less(minimum(minimum(box.half_size[X], box.half_size[Y]), box.half_size[Z]), zero());
    box.skew = skew_of(&box);
    box.growth = splat(1);
    if (!CAROM_RARELY(!all(less(box.skew, splat(0x1p-17f))))) return box;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat factor = divide(splat(1), square_root(f32_dot(box.axes[k], box.axes[k])));
        box.half_size[k] = mul(box.half_size[k], factor);
        CAROM_UNROLL
        for (uint32_t j = 0; j < 3; j++)
            box.axes[k][j] = mul(box.axes[k][j], factor);
    }
    const vfloat skew = skew_of(&box);
    box.skew = choose(less(skew, splat(0x1p-4f)), skew, splat(standard_nan()));
    box.growth = add(splat(1.25f), nan_unless_finite(box.skew));
    return box;
}

typedef struct box_frame {
    box_kind kind;
    unit_obb box; /* an axis-aligned one has no axes */
    vfloat anchor[3];
    vfloat size; /* of the pair, guarded */
    vmask may_be_flat;
} box_frame;

/* Each coordinate is off by at most 4.2u of the offset's length, the offset's own rounding included. */
CAROM_INLINE void turn_into_frame(const box_frame *frame, const vfloat offset[3], vfloat out[3]) {
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        out[k] = frame->kind == ORIENTED_BOX ? f32_dot(frame->box.axes[k], offset) : offset[k];
}

/* An axis-aligned box is first clamped to a cube of twice the extent around the anchor. That changes no answer, and
 * keeps a huge or infinite box from swelling the error bound. */
CAROM_INLINE box_frame make_box_frame(box_kind kind, const vfloat *box, const vfloat anchor[3], vfloat extent) {
    box_frame frame;
    vfloat offset[3], sides[3];
    frame.kind = kind;
    if (kind == ORIENTED_BOX) {
        frame.box = with_unit_axes(box);
        f32_vector(box + OBB_HALF_SIZE, sides);
        f32_offset(box, anchor, offset);
    } else {
        const vfloat limit = add_product(splat(0x1p-29f), extent, splat(2));
        vmask valid = are_finite(anchor, 3);
        f32_offset(box + BOX_MIN, box + BOX_MAX, sides);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat low = clamp(sub(box[BOX_MIN + k], anchor[k]), negative(limit), limit);
            const vfloat high = clamp(sub(box[BOX_MAX + k], anchor[k]), negative(limit), limit);
            offset[k] = mul(add(low, high), splat(-0.5f));
            frame.box.half_size[k] = mul(sub(high, low), splat(0.5f));
            valid = both(valid, at_most(zero(), sides[k]));
        }
        frame.box.skew = zero();
        frame.box.invalid = not(valid);
    }
    turn_into_frame(&frame, offset, frame.anchor);
    const vfloat size = add(add(f32_l1_norm(offset, 3), f32_l1_norm(frame.box.half_size, 3)), extent);
    frame.size = guarded_size(kind == ORIENTED_BOX ? mul(size, frame.box.growth) : size);
    frame.may_be_flat = equal(minimum(minimum(sides[X], sides[Y]), sides[Z]), zero());
    return frame;
}

/* In 2D the box has no thickness, so along one of its axes the shapes always just touch. If the other shape lies wholly
 * in such a slab, the slab may as well be thick, and its gap is then plainly negative.
 *
 * is_level says along which coordinate axes all of that shape has the anchor's coordinate. */
CAROM_INLINE void thicken_box(box_frame *frame, const vfloat *box, const vfloat anchor[3], const vmask is_level[3],
                              vfloat gaps[3]) {
    vmask is_central[3];
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++)
        is_central[j] = both(is_level[j], equal(anchor[j], box[j]));
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        vmask is_within = frame->kind == ORIENTED_BOX ? always() : is_central[k];
        CAROM_UNROLL
        for (size_t j = 0; j < 3; j++)
            if (frame->kind == ORIENTED_BOX)
                is_within = both(is_within, either(is_central[j], equal(box[OBB_AXES + 3 * k + j], zero())));
        frame->box.half_size[k] = choose(is_within, frame->size, frame->box.half_size[k]);
        gaps[k] = choose(is_within, negative(frame->size), gaps[k]);
    }
}

CAROM_INLINE vfloat largest_of(const vfloat v[3]) { return maximum(maximum(v[X], v[Y]), v[Z]); }

#endif
