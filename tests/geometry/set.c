#include "set.h"
#include "../support/guard_pages.h"

#include <string.h>

/* The value that each field has if its array is left out, or a dot if it cannot be. */
static const char *const missing[SHAPES] = {"..0..0", "..0.", "....", "..0..0.", "..0..0..0..0001", "..0..0..0"};

/* Every view is its arrays, in the order of the single shape's fields, and then its count. */
shape_set make_set(const carom_geometry *shapes, size_t stride, uint32_t count) {
    shape_set set = {.view.shape = shapes->shape, .count = count};
    const int width = field_count(shapes->shape);
    const char *const left_out = missing[shapes->shape];
    bool is_flat = true;
    for (int k = 0; k < width; k++) {
        set.arrays[k] = allocate_guarded(count * sizeof(float));
        for (uint32_t i = 0; i < count; i++) {
            set.arrays[k][i] = ((const float *)((const char *)&shapes->as + i * stride))[k];
            is_flat &= left_out[k] == '.' || set.arrays[k][i] == (float)(left_out[k] - '0');
        }
    }
    const float **const arrays = (const float **)&set.view.as;
    for (int k = 0; k < width; k++)
        arrays[k] = is_flat && left_out[k] != '.' ? NULL : set.arrays[k];
    memcpy(arrays + width, &count, sizeof count);
    return set;
}

void release_set(shape_set *set) {
    for (int k = 0; k < field_count(set->view.shape); k++)
        release_guarded(set->arrays[k], set->count * sizeof(float));
}
