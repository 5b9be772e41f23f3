/* The public views of every shape in one common form. */
#ifndef CAROM_BATCH_VIEW_H
#define CAROM_BATCH_VIEW_H

#include "kernel.h"

/* An oriented box has the most fields. shapes/kernels.h asserts that every shape fits. */
enum { MAX_SHAPE_FIELDS = 15 };

/* A missing array stands for zeros, but for ones in this field. No shape but the largest has that many. */
enum { UNIT_FIELD = MAX_SHAPE_FIELDS - 1 };

CAROM_INLINE float missing_value(size_t field) { return field == UNIT_FIELD ? 1.0f : 0.0f; }

typedef struct shape_view {
    const float *arrays[MAX_SHAPE_FIELDS]; /* for a NULL one, see missing_value */
    uint32_t fields, count;
    bool usable; /* the caller gave a view, and every array that the view needs */
} shape_view;

CAROM_INLINE float field_at(const shape_view *set, size_t field, size_t index) {
    return set->arrays[field] ? set->arrays[field][index] : missing_value(field);
}

/* Makes a set's arrays, from shape `first` on, the first inputs of a batch. */
CAROM_INLINE void start_inputs_at(const shape_view *set, uint32_t first, kernel_batch *batch) {
    for (uint32_t k = 0; k < set->fields; k++)
        batch->in[k] = set->arrays[k] ? set->arrays[k] + first : NULL;
}

/* Sets usable. The arrays whose bit is set in optional may be missing, but only all together. */
CAROM_INLINE shape_view checked_view(shape_view set, uint32_t optional) {
    set.usable =
        are_present(set.arrays, set.fields, 0) || are_present(set.arrays, set.fields, optional) || set.count == 0;
    return set;
}

#endif
