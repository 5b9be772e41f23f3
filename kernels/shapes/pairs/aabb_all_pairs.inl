/* Every box against every other. The broadphase compiles this too, for small sets. */
#ifndef CAROM_SHAPES_AABB_ALL_PAIRS_INL
#define CAROM_SHAPES_AABB_ALL_PAIRS_INL

#include "../../batch/all_pairs.inl"
#include "../primitives/aabb.inl"

CAROM_INLINE answer filter_valid_boxes(const vfloat *in, uint32_t axes) {
    return (answer){.hit = valid_boxes_touch(in, in + BOX_FIELDS, axes), .certain = always()};
}

CAROM_OUTLINE void fill_box_tile(const float *const *arrays, tile *out) {
    fill_tile(BOX_FIELDS, validate_box, arrays, out);
}

static size_t aabbs_all_pairs(const all_pairs_job *job) {
    return pair_all((pair_test){BOX_FIELDS, NULL, NULL, fill_box_tile}, filter_valid_boxes, job);
}

#endif
