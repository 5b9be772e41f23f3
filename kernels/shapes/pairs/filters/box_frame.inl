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

typedef struct box_frame {
    vfloat anchor[3], half_size[3];
    vfloat size;        /* of the pair, guarded */
    vfloat skew;        /* a length in these coordinates differs from the true one by less than this share */
    const vfloat *axes; /* nine floats, or NULL for an axis-aligned box */
    vmask invalid;
} box_frame;

/* How far an oriented box's axes are from unit vectors at right angles: the sum of the sizes of the errors of their dot
 * products. Up to 9u of rounding, it bounds the norm of A A^T - I. It is NaN from 1/16 on, where the filters give up.
 * Any less also proves that the axes are not in one plane. */
CAROM_INLINE vfloat obb_skew(const vfloat *box) {
    vfloat skew = zero();
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const vfloat *const axis = box + OBB_AXES + 3 * k, *const next = box + OBB_AXES + 3 * ((k + 1) % 3);
        const vfloat errors = add(absolute(f32_add_dot(splat(-1), axis, axis, 3)), absolute(f32_dot(axis, next)));
        skew = k ? add(skew, errors) : errors;
    }
    return choose(less(skew, splat(0x1p-4f)), skew, splat(standard_nan()));
}

CAROM_INLINE vmask has_negative_half_size(const vfloat *box) {
    return less(minimum(minimum(box[OBB_HALF_SIZE + X], box[OBB_HALF_SIZE + Y]), box[OBB_HALF_SIZE + Z]), zero());
}

/* Takes any scale out of an oriented box's axes. Returns false, and changes nothing, if no lane has more of one than
 * rounding leaves in a rotation.
 *
 * Multiplying an axis and its half size by one factor gives the same slab, but for a rounding of each. That moves a
 * face by under 2u of the pair's size, and a corner by under 3u. Every filter's bound allows for it. But thicken_in_2d
 * trusts a component that is 0, so a box in which one underflows to 0 gets NaN for a half size, and stays uncertain. */
CAROM_INLINE bool remove_scale(vfloat *box) {
    vfloat *const axes = box + OBB_AXES, squares[3], excess = zero();
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        squares[k] = f32_dot(axes + 3 * k, axes + 3 * k);
        excess = add(excess, absolute(sub(squares[k], splat(1))));
    }
    if (!any(less(splat(0x1p-18f), excess))) return false;
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const vfloat factor = divide(splat(1), square_root(squares[k]));
        vmask in_doubt = less(box[OBB_HALF_SIZE + k], zero()); /* it could round to -0 */
        CAROM_UNROLL
        for (size_t j = 0; j < 3; j++) {
            const vfloat scaled = mul(axes[3 * k + j], factor);
            in_doubt = either(in_doubt, and_not(equal(scaled, zero()), equal(axes[3 * k + j], zero())));
            axes[3 * k + j] = scaled;
        }
        box[OBB_HALF_SIZE + k] = choose(in_doubt, splat(standard_nan()), mul(box[OBB_HALF_SIZE + k], factor));
    }
    return true;
}

/* Each coordinate is off by at most 4.2u of the offset's length, the offset's own rounding included. */
CAROM_INLINE void turn_into_frame(const box_frame *frame, const vfloat offset[3], vfloat out[3]) {
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        out[k] = frame->axes ? f32_dot(frame->axes + 3 * k, offset) : offset[k];
}

/* An axis-aligned box is first clamped to a cube of twice the extent around the anchor. That changes no answer, and
 * keeps a huge or infinite box from swelling the error bound. */
CAROM_INLINE box_frame make_box_frame(box_kind kind, const vfloat *box, const vfloat anchor[3], vfloat extent) {
    box_frame frame;
    vfloat offset[3];
    if (kind == ORIENTED_BOX) {
        frame.axes = box + OBB_AXES;
        frame.skew = obb_skew(box);
        frame.invalid = has_negative_half_size(box);
        f32_offset(box, anchor, offset);
        f32_vector(box + OBB_HALF_SIZE, frame.half_size);
    } else {
        const vfloat limit = add_product(splat(0x1p-29f), extent, splat(2));
        vmask valid = are_finite(anchor, 3);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat low = clamp(sub(box[BOX_MIN + k], anchor[k]), negative(limit), limit);
            const vfloat high = clamp(sub(box[BOX_MAX + k], anchor[k]), negative(limit), limit);
            offset[k] = mul(add(low, high), splat(-0.5f));
            frame.half_size[k] = mul(sub(high, low), splat(0.5f));
            valid = both(valid, at_most(zero(), sub(box[BOX_MAX + k], box[BOX_MIN + k])));
        }
        frame.axes = NULL;
        frame.skew = zero();
        frame.invalid = not(valid);
    }
    turn_into_frame(&frame, offset, frame.anchor);
    const vfloat size = add(add(f32_l1_norm(offset, 3), f32_l1_norm(frame.half_size, 3)), extent);
    frame.size = guarded_size(frame.axes ? add(size, nan_unless_finite(frame.skew)) : size);
    return frame;
}

CAROM_INLINE vfloat largest_of(const vfloat v[3]) { return maximum(maximum(v[X], v[Y]), v[Z]); }

/* In 2D the box has no thickness, so along z the shapes always just touch. But if the other shape lies wholly in the
 * box's third slab, that slab may as well be thick. The caller passes a rise of 0 where that shape has the anchor's z
 * throughout, and any other value elsewhere.
 *
 * This widens the frame's third half size. Of the gaps along the box's three axes, it returns the largest that is
 * left. */
CAROM_INLINE vfloat thicken_in_2d(box_frame *frame, const vfloat *box, const vfloat anchor[3], vfloat rise,
                                  const vfloat gaps[3]) {
    vfloat offsets = zero_if_both(rise, sub(anchor[Z], box[Z]));
    if (frame->axes) offsets = zero_if_both(offsets, zero_if_both(frame->axes[6 + X], frame->axes[6 + Y]));
    const vmask is_within = equal(offsets, zero());
    if (!CAROM_RARELY(any(is_within))) return largest_of(gaps);
    const vfloat more = choose(is_within, frame->size, zero());
    frame->half_size[Z] = add(frame->half_size[Z], more);
    return maximum(maximum(gaps[X], gaps[Y]), sub(gaps[Z], more));
}

#endif
