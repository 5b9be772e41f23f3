/* The public functions of triangles. */
#include "../kernels.h"

carom_status carom_triangles_validate(const carom_triangles *set, carom_invalid *first) {
    return carom_call_validate(BATCH(triangles_validate), view_of_triangles(set), carom_explain_shape, first);
}

static carom_triangle in_space(carom_triangle_2d flat) {
    return (carom_triangle){{flat.x0, flat.y0, 0}, {flat.x1, flat.y1, 0}, {flat.x2, flat.y2, 0}};
}

carom_aabb carom_triangle_bounds(carom_triangle triangle) {
    return carom_call_bounds(SINGLE(triangles_bounds), &triangle, sizeof triangle);
}

carom_aabb carom_triangle_2d_bounds(carom_triangle_2d triangle) { return carom_triangle_bounds(in_space(triangle)); }

carom_status carom_triangle_closest_point(carom_triangle triangle, carom_point point, carom_point *out) {
    return call_closest(SINGLE(triangle_closest), &triangle, sizeof triangle, point, out);
}

carom_status carom_triangle_2d_closest_point(carom_triangle_2d triangle, carom_point point, carom_point *out) {
    return carom_triangle_closest_point(in_space(triangle), point, out);
}
