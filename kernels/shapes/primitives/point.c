/* The public functions that test points against other shapes. */
#include "../kernels.h"

carom_status carom_points_validate(const carom_points *set, carom_invalid *first) {
    return carom_call_validate(BATCH(points_validate), view_of_vectors(set), carom_explain_shape, first);
}

carom_status carom_points_query_sphere(const carom_points *set, carom_sphere probe, uint32_t *indices,
                                       uint32_t *found) {
    return call_query(BATCH(points_query_sphere), view_of_vectors(set), &probe, sizeof probe, indices, found);
}

carom_status carom_points_query_aabb(const carom_points *set, carom_aabb probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(points_query_aabb), view_of_vectors(set), &probe, sizeof probe, indices, found);
}

carom_status carom_points_query_obb(const carom_points *set, carom_obb probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(points_query_obb), view_of_vectors(set), &probe, sizeof probe, indices, found);
}

carom_status carom_points_query_triangle_2d(const carom_points *set, carom_triangle_2d probe, uint32_t *indices,
                                            uint32_t *found) {
    return call_query(BATCH(points_query_triangle), view_of_vectors(set), &probe, sizeof probe, indices, found);
}

bool carom_sphere_contains(carom_sphere sphere, carom_point point) {
    return SINGLE_CODE(SINGLE(points_query_sphere), point, sphere);
}

bool carom_aabb_contains(carom_aabb box, carom_point point) {
    return SINGLE_CODE(SINGLE(points_query_aabb), point, box);
}

bool carom_obb_contains(carom_obb box, carom_point point) { return SINGLE_CODE(SINGLE(points_query_obb), point, box); }

bool carom_triangle_2d_contains(carom_triangle_2d triangle, carom_point point) {
    return SINGLE_CODE(SINGLE(points_query_triangle), point, triangle);
}
