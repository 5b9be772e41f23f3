/* The two passes of culling: the bounds of a set, and the boxes of the other set that overlap them. */
#ifndef CAROM_BROADPHASE_CULL_INL
#define CAROM_BROADPHASE_CULL_INL

#include "cull.h"
#include "record.inl"

static void bound_boxes(cull_job *job) {
    const box_list list = *job->list;
    vextent bounds[3];
    for (uint32_t k = 0; k < 3; k++)
        bounds[k] = empty_extent();
    uint32_t count = 0;
    for (uint32_t first = job->begin, end = job->end; first < end; first += LANES) {
        vfloat box[RECORD_FIELDS];
        const vmask valid = load_boxes(&list, first, end - first, box);
        count += count_lanes(bits_of(valid));
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            bounds[k] = widened(bounds[k], extent_of(list.form, box, k), valid);
    }
    for (uint32_t k = 0; k < 3; k++)
        store_extent(bounds[k], &job->bounds.min[k], &job->bounds.max[k]);
    job->valid = count;
}

/* Loads up to `left` boxes, and appends the index of each that overlaps the bounds. */
CAROM_INLINE void select_vector(const box_list *list, const vextent bounds[3], uint32_t first, uint32_t left,
                                cull_job *job) {
    vfloat box[RECORD_FIELDS];
    vmask wanted = load_boxes(list, first, left, box);
    job->valid += count_lanes(bits_of(wanted));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        wanted = both(wanted, extents_overlap(extent_of(list->form, box, k), bounds[k]));
    if (any(wanted)) job->selected = append_lanes(job->indices, job->selected, counting_from(first), bits_of(wanted));
}

/* Floats ahead that are fetched. Six streams are more than some CPUs follow by themselves. */
enum { SELECT_AHEAD = 256 };

static void select_boxes(cull_job *shared) {
    cull_job job = *shared; /* copies that the stores cannot alias */
    const box_list list = *job.list;
    vextent bounds[3];
    for (uint32_t k = 0; k < 3; k++)
        bounds[k] = (vextent){splat(job.bounds.min[k]), splat(job.bounds.max[k])};
    uint32_t first = job.begin;
    if (LANES > 1 && !list.records && !list.rows && list.form == BOX_FORM) { /* the usual case gets a loop of its own */
        for (; job.end - first >= LANES; first += LANES) {
            CAROM_UNROLL
            for (uint32_t k = 0; k < BOX_FIELDS && LANES >= 8; k++)
                prefetch_ahead(list.fields[k], ((size_t)first + SELECT_AHEAD) * sizeof(float));
            select_vector(&list, bounds, first, LANES, &job);
        }
    }
    for (; first < job.end; first += LANES)
        select_vector(&list, bounds, first, job.end - first, &job);
    *shared = job;
}

#endif
