/* Points against one shape, frustum culling, and circles against segments. */
#include "suites/kernels/level_shapes.h"
#include "suites/kernels/table.h"

INLINED int point_in_sphere(test_case *it, loop_style style) {
    float offset[3];
    subtract(it->a, it->b, offset);
    return dot(offset, offset, style) <= it->b[3] * it->b[3];
}

INLINED int point_in_box(test_case *it, loop_style style) {
    int inside = 1;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis == 2 && !style.is_3d) continue;
        if (style.plain && (it->a[axis] < it->b[axis] || it->a[axis] > it->b[3 + axis])) return 0;
        if (!style.plain) inside &= (it->b[axis] <= it->a[axis]) & (it->a[axis] <= it->b[3 + axis]);
    }
    return inside;
}

INLINED int point_in_obb(test_case *it, loop_style style) {
    float offset[3];
    subtract(it->a, it->b, offset);
    int inside = 1;
    UNROLLED for (size_t axis = 0; axis < 3; axis++) {
        inside &= fabsf(dot(offset, it->b + 6 + 3 * axis, style)) <= it->b[3 + axis];
        if (style.plain && !inside) return 0;
    }
    return inside;
}

INLINED int point_in_triangle(test_case *it, loop_style style) {
    const float *corners = it->b, x = it->a[0] - corners[0], y = it->a[1] - corners[1];
    const float bx = corners[2] - corners[0], by = corners[3] - corners[1];
    const float cx = corners[4] - corners[0], cy = corners[5] - corners[1], scale = 1 / (bx * cy - by * cx);
    const float u = (x * cy - y * cx) * scale, v = (bx * y - by * x) * scale;
    return style.plain ? u >= 0 && v >= 0 && u + v <= 1 : (u >= 0) & (v >= 0) & (u + v <= 1);
}

INLINED int side_of_point(test_case *it, loop_style style) {
    const float height = dot(it->a, it->b, style) - it->b[3];
    return (height > 0) + 2 * (height == 0);
}

/* Engines take the normals to be unit vectors. */
INLINED int sphere_in_frustum(test_case *it, loop_style style) {
    int passes = 1;
    UNROLLED for (size_t plane = 0; plane < 24; plane += 4) {
        passes &= dot(it->a, it->b + plane, style) + it->a[3] >= it->b[plane + 3];
        if (style.plain && !passes) return 0;
    }
    return passes;
}

INLINED int box_in_frustum(test_case *it, loop_style style) {
    int passes = 1;
    UNROLLED for (size_t plane = 0; plane < 24; plane += 4) {
        float corner[3];
        UNROLLED for (size_t axis = 0; axis < 3; axis++) corner[axis] =
            it->b[plane + axis] < 0 ? it->a[axis] : it->a[3 + axis];
        passes &= dot(corner, it->b + plane, style) >= it->b[plane + 3];
        if (style.plain && !passes) return 0;
    }
    return passes;
}

INLINED int circle_touches_segment(test_case *it, loop_style style) {
    const float along[2] = {it->b[2] - it->b[0], it->b[3] - it->b[1]};
    const float center[2] = {it->a[0] - it->b[0], it->a[1] - it->b[1]};
    style.is_3d = false;
    const float t = lesser(greater(dot(center, along, style) * (1 / dot(along, along, style)), 0), 1);
    const float gap[2] = {center[0] - t * along[0], center[1] - t * along[1]};
    return dot(gap, gap, style) <= it->a[3] * it->a[3];
}

#define DEFINE_RUN_FRUSTUM(name, SET_OF)                                                                               \
    static carom_status run_##name(batch *work) {                                                                      \
        carom_plane planes[6];                                                                                         \
        memcpy(planes, work->probe, sizeof planes);                                                                    \
        uint32_t found = 0;                                                                                            \
        const carom_status status = carom_##name(SET_OF(work, a), planes, 6, work->indices, &found);                   \
        work->found = found;                                                                                           \
        return status;                                                                                                 \
    }

DEFINE_RUN_QUERY(points_query_sphere, POINTS_OF, sphere_from)
DEFINE_RUN_QUERY(points_query_aabb, POINTS_OF, aabb_from)
DEFINE_RUN_QUERY(points_query_obb, POINTS_OF, obb_from)
DEFINE_RUN_QUERY(points_query_triangle_2d, POINTS_OF, triangle_2d_from)
DEFINE_RUN(points_side, POINTS_OF(work, a), plane_from(work->probe), work->bytes)
DEFINE_RUN_FRUSTUM(spheres_query_frustum, SPHERES_OF)
DEFINE_RUN_FRUSTUM(aabbs_query_frustum, AABBS_OF)
DEFINE_RUN(spheres_overlap_segments, SPHERES_OF(work, a), SEGMENTS_OF(work, b), work->bytes)
DEFINE_RUN(spheres_filter_segments, SPHERES_OF(work, a), SEGMENTS_OF(work, b), work->candidates, work->pairs,
           &work->found)
DEFINE_RUN_QUERY(spheres_query_segment, SPHERES_OF, segment_from)

#define CIRCLES &sphere_type, &segment_type, .dimensions = 2, .tie = tie_sphere_segment

#define ROWS(ROW)                                                                                                      \
    ROW(points_query_sphere, point_in_sphere, &point_type, &sphere_type, QUERY, .tie = tie_point_sphere)               \
    ROW(points_query_aabb, point_in_box, &point_type, &box_type, QUERY, .tie = tie_point_box)                          \
    ROW(points_query_obb, point_in_obb, &point_type, &obb_type, QUERY, .tie = tie_point_obb, .dimensions = 3)          \
    ROW(points_query_triangle_2d, point_in_triangle, &point_type, &triangle_2d_type, QUERY, .tie = tie_point_triangle, \
        .dimensions = 2)                                                                                               \
    ROW(points_side, side_of_point, &point_type, &plane_type, PAIRING_PROBE, OUTCOME_BYTES, .tie = tie_point_plane,    \
        .dimensions = 3, .fixed_hit_rate = true)                                                                       \
    ROW(spheres_query_frustum, sphere_in_frustum, &sphere_type, &frustum_type, QUERY, .tie = tie_sphere_frustum,       \
        .dimensions = 3)                                                                                               \
    ROW(aabbs_query_frustum, box_in_frustum, &box_type, &frustum_type, QUERY, .tie = tie_box_frustum, .dimensions = 3) \
    ROW(spheres_overlap_segments, circle_touches_segment, CIRCLES, EACH_TO_BITS)                                       \
    ROW(spheres_filter_segments, circle_touches_segment, CIRCLES, FILTER)                                              \
    ROW(spheres_query_segment, circle_touches_segment, CIRCLES, QUERY)

DEFINE_KERNEL_TABLE(point_kernels, ROWS);
