/* The two passes of culling: the bounds of a set, and the boxes of the other set that overlap them. */
#ifndef CAROM_BROADPHASE_CULL_INL
#define CAROM_BROADPHASE_CULL_INL

#include "cull.h"
#include "record.inl"

static void bound_boxes(cull_job *job) {
    const box_list list = *job->list;
    vextent bounds[3];
    for (uint32_t k = 0; k < 3; k++)
        bounds[k] = (vextent){splat(INFINITY), splat(-INFINITY)};
    uint32_t count = 0;
    for (uint32_t first = job->begin, end = job->end; first < end; first += LANES) {
        vfloat box[RECORD_FIELDS];
        const vmask valid = load_boxes(&list, first, end - first, box);
        count += count_lanes(bits_of(valid));
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vextent extent = extent_of(list.form, box, k);
            bounds[k].min = choose(valid, minimum(extent.min, bounds[k].min), bounds[k].min);
            bounds[k].max = choose(valid, maximum(extent.max, bounds[k].max), bounds[k].max);
        }
    }
    for (uint32_t k = 0; k < 3; k++) {
        job->bounds.min[k] = least_lane(bounds[k].min);
        job->bounds.max[k] = greatest_lane(bounds[k].max);
    }
    job->valid = count;
}

static void select_boxes(cull_job *job) {
    const box_list list = *job->list;
    vextent bounds[3];
    for (uint32_t k = 0; k < 3; k++)
        bounds[k] = (vextent){splat(job->bounds.min[k]), splat(job->bounds.max[k])};
    uint32_t count = 0, selected = 0, *const indices = job->indices;
    for (uint32_t first = job->begin, end = job->end; first < end; first += LANES) {
        vfloat box[RECORD_FIELDS];
        vmask wanted = load_boxes(&list, first, end - first, box);
        count += count_lanes(bits_of(wanted));
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            wanted = both(wanted, extents_overlap(extent_of(list.form, box, k), bounds[k]));
        selected = append_lanes(indices, selected, counting_from(first), bits_of(wanted));
    }
    job->valid = count;
    job->selected = selected;
}

#endif
