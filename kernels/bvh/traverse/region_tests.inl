/* The tests of a region against one vector of boxes. */
#ifndef CAROM_BVH_REGION_TESTS_INL
#define CAROM_BVH_REGION_TESTS_INL

#include "lanes.inl"

/* How far the boxes' front corners are in front of the plane to which they are nearest, and the error of that. */
typedef struct clearance {
    vfloat least, error;
} clearance;

/* Let m be a box's largest finite coordinate. Where a height is near 0, the distance is below m too, so four roundings
 * lose less than 8u m. A front corner that is infinite is in front of its plane. Its height is infinite, or else NaN
 * and so left out. */
CAROM_INLINE clearance clearance_of(const region *self, box_rows boxes, uint32_t lane) {
    vint twice_largest = int_splat(0); /* one is added to each exponent, which makes an infinity negative */
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        twice_largest =
            int_maximum(twice_largest, int_add(as_int(absolute(load_row(boxes, k, lane))), int_splat(1 << 23)));
    vfloat least = splat(INFINITY);
    for (const culling_plane *plane = self->as.planes.each, *end = plane + self->as.planes.count; plane < end;
         plane++) {
        vfloat height = splat(plane->minus_distance);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            height = add_product(height, splat(plane->normal[k]), load_face(boxes, plane->corner[k], lane));
        least = minimum(height, least);
    }
    return (clearance){least, error_bound(as_float(twice_largest), 4)};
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

/* The lanes whose boxes may touch a region, and those of them that certainly do. */
typedef struct region_test {
    vmask may_touch, touches;
} region_test;

/* The bounds of an invalid shape are NaN, and are never certain to touch. */
CAROM_INLINE region_test test_region(const region *self, region_kind kind, box_rows boxes, uint32_t lane) {
    if (kind == REGION_PLANES) {
        const clearance front = clearance_of(self, boxes, lane);
        const vfloat min_x = load_row(boxes, BOX_MIN + X, lane);
        return (region_test){not(less(front.least, negative(front.error))),
                             both(less(front.error, front.least), equal(min_x, min_x))};
    }
    if (kind == REGION_PATH) {
        const slab_vectors path = splat_slabs(&self->as.path);
        vfloat entry;
        return (region_test){passes_slabs(&path, splat(1), boxes, lane, &entry), never()};
    }
    if (kind == REGION_BALL) {
        const vfloat distance = squared_distance_to_ball(self, boxes, lane);
        return (region_test){at_most(distance, splat(self->as.ball.outer)), less(distance, splat(self->as.ball.inner))};
    }
    vfloat probe[BOX_FIELDS], box[BOX_FIELDS];
    splat_box(&self->as.box, probe);
    load_rows(boxes, BOX_FIELDS, lane, box);
    return (region_test){valid_boxes_touch(probe, box, 3), always()};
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

#endif
