/* The tests of a region against one vector of boxes. */
#ifndef CAROM_BVH_REGION_TESTS_INL
#define CAROM_BVH_REGION_TESTS_INL

#include "lanes.inl"

/* A corner is moved by this share of each coordinate, which is four times the error of a dot product with it. */
#define CORNER_MARGIN 0x1p-20f

/* The lanes in which a front corner is in front of every plane: with outward, the lanes where it may be, and without,
 * the lanes where it certainly is. The error is made up for by moving the corner, so an infinite face needs no care. */
CAROM_INLINE vmask passes_planes(const region *self, box_rows boxes, uint32_t lane, bool outward) {
    vfloat corners[BOX_FIELDS + 1];
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++) {
        const vfloat face = load_row(boxes, k, lane);
        const vfloat grown = mul(face, splat(1 + CORNER_MARGIN)), shrunk = mul(face, splat(1 - CORNER_MARGIN));
        corners[k] = (k >= BOX_MAX) == outward ? maximum(grown, shrunk) : minimum(grown, shrunk);
    }
    corners[BOX_FIELDS] = zero();
    vmask behind = never(), in_front = equal(corners[X], corners[X]); /* an invalid shape has NaN bounds */
    for (uint32_t p = 0; p < self->as.planes.count; p++) {
        const culling_plane *const plane = &self->as.planes.each[p];
        vfloat height = mul(corners[plane->corner[X]], splat(plane->normal[X]));
        height = add_product(height, corners[plane->corner[Y]], splat(plane->normal[Y]));
        height = add_product(height, corners[plane->corner[Z]], splat(plane->normal[Z]));
        if (outward)
            behind = either(behind, both(less(height, splat(plane->outer)), is_finite(height)));
        else
            in_front = both(in_front, both(at_most(splat(plane->inner), height), is_finite(height)));
    }
    return outward ? not(behind) : in_front;
}

CAROM_INLINE void splat_box(const carom_aabb *box, vfloat out[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        out[BOX_MIN + k] = splat(box->min[k]);
        out[BOX_MAX + k] = splat(box->max[k]);
    }
}

CAROM_INLINE vfloat squared_distance_to_ball(const region *self, box_rows boxes, uint32_t lane) {
    const float *const center = self->as.ball.center;
    const vfloat point[3] = {splat(center[X]), splat(center[Y]), splat(center[Z])};
    return squared_distance_to_boxes(point, boxes, lane);
}

/* The lanes whose boxes may touch the region. */
CAROM_INLINE vmask may_touch(const region *self, region_kind kind, box_rows boxes, uint32_t lane) {
    vfloat probe[BOX_FIELDS], box[BOX_FIELDS], entry;
    if (kind == REGION_PLANES) return passes_planes(self, boxes, lane, true);
    if (kind == REGION_PATH) {
        const slab_vectors path = splat_slabs(&self->as.path);
        return passes_slabs(&path, splat(1), boxes, lane, &entry);
    }
    if (kind == REGION_BALL)
        return at_most(squared_distance_to_ball(self, boxes, lane), splat(self->as.ball.outer));
    splat_box(&self->as.box, probe);
    load_rows(boxes, BOX_FIELDS, lane, box);
    return valid_boxes_touch(probe, box, 3);
}

/* Of the lanes that may_touch returns, the ones whose boxes certainly touch the region. */
CAROM_INLINE vmask must_touch(const region *self, region_kind kind, box_rows boxes, uint32_t lane) {
    if (kind == REGION_PLANES) return passes_planes(self, boxes, lane, false);
    if (kind != REGION_BALL) return always();
    return less(squared_distance_to_ball(self, boxes, lane), splat(self->as.ball.inner));
}

/* The lanes whose boxes certainly lie inside a box or a ball. */
CAROM_INLINE vmask lies_inside(const region *self, region_kind kind, box_rows boxes, uint32_t lane) {
    vfloat box[BOX_FIELDS], farthest[3];
    load_rows(boxes, BOX_FIELDS, lane, box);
    vmask inside = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        if (kind == REGION_BALL) {
            const vfloat center = splat(self->as.ball.center[k]);
            farthest[k] = maximum(sub(center, box[BOX_MIN + k]), sub(box[BOX_MAX + k], center));
        } else {
            inside = both(inside, both(at_most(splat(self->as.box.min[k]), box[BOX_MIN + k]),
                                       at_most(box[BOX_MAX + k], splat(self->as.box.max[k]))));
        }
    }
    return kind == REGION_BALL ? less(f32_dot(farthest, farthest), splat(self->as.ball.inner)) : inside;
}

/* Of the lanes that may touch a box or a ball that is its probe, the ones that are certainly hits. */
CAROM_INLINE uint32_t certain_hits(const region *self, region_kind kind, box_rows boxes, uint32_t lane, vmask is_box) {
    return bits_of(either(both(must_touch(self, kind, boxes, lane), is_box), lies_inside(self, kind, boxes, lane)));
}

#endif
