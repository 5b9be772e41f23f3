/* The public functions that bring data into arrays, and shapes into their bounds. */
#include "../kernels.h"

carom_aabbs carom_aabb_arrays_view(const carom_aabb_arrays *arrays, uint32_t count) {
    carom_aabbs view = {.count = count};
    for (uint32_t k = 0; arrays && k < 3; k++) {
        view.min[k] = arrays->min[k];
        view.max[k] = arrays->max[k];
    }
    return view;
}

carom_status carom_floats_unpack(const float *first, size_t stride, uint32_t count, uint32_t field_count,
                                 float *const *arrays) {
    if (count == 0 || field_count == 0) return CAROM_OK;
    if (!first || !arrays || stride / sizeof(float) < field_count) return CAROM_INVALID_ARGUMENT;
    for (uint32_t k = 0; k < field_count; k++)
        if (!arrays[k]) return CAROM_INVALID_ARGUMENT;
    current_batch_functions()->unpack_structs(first, stride, count, field_count, arrays);
    return CAROM_OK;
}

carom_status carom_call_into_boxes(kernel_function *kernel, kernel_call *call, const carom_aabb_arrays *out) {
    const carom_aabbs view = carom_aabb_arrays_view(out, call->batch.count);
    if (!out || !view_of_aabbs(&view).usable) return CAROM_INVALID_ARGUMENT;
    for (uint32_t k = 0; k < 3; k++) {
        call->batch.values[BOX_MIN + k] = out->min[k];
        call->batch.values[BOX_MAX + k] = out->max[k];
    }
    return run_call(kernel, call);
}

carom_status carom_aabbs_from_centers(const carom_vectors *centers, const carom_vectors *half_sizes,
                                      const carom_aabb_arrays *out) {
    kernel_call call;
    start_call(&call, view_of_vectors(centers));
    add_arrays(&call, view_of_vectors(half_sizes));
    return carom_call_into_boxes(BATCH(aabbs_from_centers), &call, out);
}

carom_status carom_spheres_bounds(const carom_spheres *set, const carom_aabb_arrays *out) {
    return call_bounds(BATCH(spheres_bounds), view_of_spheres(set), out);
}

carom_status carom_segments_bounds(const carom_segments *set, const carom_aabb_arrays *out) {
    return call_bounds(BATCH(segments_bounds), view_of_segments(set), out);
}

carom_status carom_triangles_bounds(const carom_triangles *set, const carom_aabb_arrays *out) {
    return call_bounds(BATCH(triangles_bounds), view_of_triangles(set), out);
}

carom_status carom_obbs_bounds(const carom_obbs *set, const carom_aabb_arrays *out) {
    return call_bounds(BATCH(obbs_bounds), view_of_obbs(set), out);
}
