/* The public functions of planes and frustums. */
#include "../kernels.h"

carom_status carom_planes_validate(const carom_planes *set, carom_invalid *first) {
    return carom_call_validate(BATCH(planes_validate), view_of_planes(set), carom_explain_shape, first);
}

carom_status carom_points_side(const carom_points *set, carom_plane plane, uint8_t *sides) {
    kernel_call call;
    start_call(&call, view_of_vectors(set));
    add_probe(&call, &plane, sizeof plane);
    require(&call, sides);
    call.batch.output = sides;
    return run_call(BATCH(points_side), &call);
}

carom_side carom_point_side(carom_point point, carom_plane plane) {
    return (carom_side)SINGLE_CODE(SINGLE(points_side), point, plane);
}

/* The kernels take FRUSTUM_PLANES at a time, from first on. The last plane fills any places that are left. */
static const carom_plane *plane_at(const carom_plane *planes, uint32_t count, uint32_t first, uint32_t place) {
    return planes + first + min_u32(place, count - first - 1);
}

/* Sets the bits of the shapes in one block that pass every plane, and returns the size of the block. */
static uint32_t cull_block(kernel_function *kernel, const shape_view *set, uint32_t first, const carom_plane *planes,
                           uint32_t plane_count, uint8_t *bits) {
    uint8_t more_bits[BIT_BLOCK / 8];
    kernel_call call;
    call.batch.count = 0;
    for (uint32_t done = 0; done < plane_count; done += min_u32(plane_count - done, FRUSTUM_PLANES)) {
        call.inputs = set->fields;
        for (uint32_t place = 0; place < FRUSTUM_PLANES; place++)
            add_probe(&call, plane_at(planes, plane_count, done, place), sizeof *planes);
        call.batch.output = done ? more_bits : bits;
        const uint32_t count = carom_run_block(kernel, set, first, &call.batch);
        for (uint32_t byte = 0; done && byte < (count + 7) / 8; byte++)
            bits[byte] &= more_bits[byte];
    }
    return call.batch.count;
}

/* With no planes, every valid shape passes. */
static carom_status query_frustum(kernel_function *kernel, kernel_function *validate, shape_view set,
                                  const carom_plane *planes, uint32_t plane_count, uint32_t *indices, uint32_t *found) {
    if (plane_count == 0) return call_query(validate, set, NULL, 0, indices, found);
    if (!set.usable || !planes || !found || (!indices && set.count)) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    uint32_t total = 0;
    for (uint32_t first = 0, count; first < set.count; first += count) {
        uint8_t bits[BIT_BLOCK / 8];
        count = cull_block(kernel, &set, first, planes, plane_count, bits);
        total += current_batch_functions()->list_bits(bits, count, first, indices + total);
    }
    leave_float_mode(host);
    *found = total;
    return CAROM_OK;
}

carom_status carom_spheres_query_frustum(const carom_spheres *set, const carom_plane *planes, uint32_t plane_count,
                                         uint32_t *indices, uint32_t *found) {
    return query_frustum(BATCH(spheres_query_frustum), BATCH(spheres_validate), view_of_spheres(set), planes,
                         plane_count, indices, found);
}

carom_status carom_aabbs_query_frustum(const carom_aabbs *set, const carom_plane *planes, uint32_t plane_count,
                                       uint32_t *indices, uint32_t *found) {
    return query_frustum(BATCH(aabbs_query_frustum), BATCH(aabbs_validate), view_of_aabbs(set), planes, plane_count,
                         indices, found);
}

static bool is_in_frustum(single_function *kernel, single_function *validate, const void *shape, size_t size,
                          const carom_plane *planes, uint32_t plane_count) {
    if (plane_count == 0) return call_single(validate, shape, size, shape, 0).code;
    bool passes = planes != NULL;
    for (uint32_t done = 0; passes && done < plane_count; done += min_u32(plane_count - done, FRUSTUM_PLANES)) {
        carom_plane some[FRUSTUM_PLANES];
        for (uint32_t place = 0; place < FRUSTUM_PLANES; place++)
            some[place] = *plane_at(planes, plane_count, done, place);
        passes = call_single(kernel, shape, size, some, sizeof some).code;
    }
    return passes;
}

bool carom_sphere_in_frustum(carom_sphere sphere, const carom_plane *planes, uint32_t plane_count) {
    return is_in_frustum(SINGLE(spheres_query_frustum), SINGLE(spheres_validate), &sphere, sizeof sphere, planes,
                         plane_count);
}

bool carom_aabb_in_frustum(carom_aabb box, const carom_plane *planes, uint32_t plane_count) {
    return is_in_frustum(SINGLE(aabbs_query_frustum), SINGLE(aabbs_validate), &box, sizeof box, planes, plane_count);
}

carom_status carom_plane_from_points(carom_point a, carom_point b, carom_point c, carom_plane *out) {
    const carom_point first_two[2] = {a, b};
    return carom_call_constructor(SINGLE(plane_from_points), first_two, sizeof first_two, &c, sizeof c, out,
                                  sizeof *out);
}

carom_status carom_plane_from_normal_and_point(carom_vector normal, carom_point point, carom_plane *out) {
    return carom_call_constructor(SINGLE(plane_from_point), &normal, sizeof normal, &point, sizeof point, out,
                                  sizeof *out);
}

carom_status carom_plane_from_normal_and_distance(carom_vector normal, float distance, carom_plane *out) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    if (!is_finite_float(distance)) return CAROM_INVALID_SHAPE;
    const carom_status status = carom_plane_from_normal_and_point(normal, (carom_point){0, 0, 0}, out);
    if (out && status == CAROM_OK && float_bits(distance) != float_bits(-0.0f)) out->distance = distance;
    return status;
}

carom_status carom_plane_closest_point(carom_plane plane, carom_point point, carom_point *out) {
    return call_closest(SINGLE(plane_closest), &plane, sizeof plane, point, out);
}
