/* Every batch function: the shapes that it takes, its oracle, and its form for one element. */
#include "oracle.h"

static void timed(float t, result *out) {
    out->values[0] = t;
    out->code = isfinite(t);
}

SINGLE(sphere_overlaps) { out->code = carom_sphere_overlaps(AS(sphere, in), AS(sphere, in + 4)); }
SINGLE(aabb_overlaps) { out->code = carom_aabb_overlaps(AS(aabb, in), AS(aabb, in + 6)); }
SINGLE(sphere_overlaps_aabb) { out->code = carom_sphere_overlaps_aabb(AS(sphere, in), AS(aabb, in + 4)); }
SINGLE(aabb_overlaps_sphere) { out->code = carom_sphere_overlaps_aabb(AS(sphere, in + 6), AS(aabb, in)); }
SINGLE(sphere_overlaps_segment) { out->code = carom_sphere_overlaps_segment(AS(sphere, in), AS(segment, in + 4)); }
SINGLE(line_relation) { out->code = carom_line_intersect(AS(line, in), AS(line, in + 3), NULL); }
SINGLE(line_intersect) { out->code = carom_line_intersect(AS(line, in), AS(line, in + 3), out->values); }
SINGLE(line_through_relation) { out->code = carom_line_through_intersect(AS(segment, in), AS(segment, in + 4), NULL); }
SINGLE(line_through_intersect) {
    out->code = carom_line_through_intersect(AS(segment, in), AS(segment, in + 4), out->values);
}
SINGLE(segment_relation) { out->code = carom_segment_intersect(AS(segment, in), AS(segment, in + 4), NULL); }
SINGLE(segment_intersect) { out->code = carom_segment_intersect(AS(segment, in), AS(segment, in + 4), out->values); }
SINGLE(segment_overlaps) {
    out->code = carom_segment_intersect(AS(segment, in), AS(segment, in + 4), NULL) != CAROM_MEET_NONE;
}
SINGLE(sphere_contains) { out->code = carom_sphere_contains(AS(sphere, in + 3), AS(point, in)); }
SINGLE(aabb_contains) { out->code = carom_aabb_contains(AS(aabb, in + 3), AS(point, in)); }
SINGLE(obb_contains) { out->code = carom_obb_contains(AS(obb, in + 3), AS(point, in)); }
SINGLE(triangle_2d_contains) { out->code = carom_triangle_2d_contains(AS(triangle_2d, in + 3), AS(point, in)); }
SINGLE(side_of_point) { out->code = carom_point_side(AS(point, in), AS(plane, in + 3)); }
SINGLE(sphere_in_frustum) {
    out->code = carom_sphere_in_frustum(AS(sphere, in), &AS(plane, in + 4), (uint32_t)(fields - 4) / 4);
}
SINGLE(aabb_in_frustum) {
    out->code = carom_aabb_in_frustum(AS(aabb, in), &AS(plane, in + 6), (uint32_t)(fields - 6) / 4);
}
SINGLE(sphere_raycast) { timed(carom_sphere_raycast(AS(sphere, in), AS(ray, in + 4)), out); }
SINGLE(aabb_raycast) { timed(carom_aabb_raycast(AS(aabb, in), AS(ray, in + 6)), out); }
SINGLE(obb_raycast) { timed(carom_obb_raycast(AS(obb, in), AS(ray, in + 15)), out); }
SINGLE(plane_raycast) { timed(carom_plane_raycast(AS(plane, in), AS(ray, in + 4)), out); }
SINGLE(triangle_raycast) { timed(carom_triangle_raycast(AS(triangle, in), AS(ray, in + 9)), out); }
SINGLE(sphere_sweep) {
    timed(carom_sphere_sweep(AS(sphere, in), AS(vector, in + 4), AS(sphere, in + 7), AS(vector, in + 11)), out);
}
SINGLE(aabb_sweep) {
    timed(carom_aabb_sweep(AS(aabb, in), AS(vector, in + 6), AS(aabb, in + 9), AS(vector, in + 15)), out);
}
SINGLE(sphere_contact) {
    AS_RESULT(contact) = carom_sphere_contact(AS(sphere, in), AS(sphere, in + 4));
    out->code = isfinite(out->values[0]);
}
SINGLE(sphere_bounds) { boxed(carom_sphere_bounds(AS(sphere, in)), out); }
SINGLE(segment_bounds) { boxed(carom_segment_bounds(AS(segment, in)), out); }
SINGLE(triangle_bounds) { boxed(carom_triangle_bounds(AS(triangle, in)), out); }
SINGLE(obb_bounds) { boxed(carom_obb_bounds(AS(obb, in)), out); }
SINGLE(aabb_from_center) { boxed(carom_aabb_from_center(AS(point, in), AS(vector, in + 3)), out); }

#define RUN(name, invocation)                                                                                          \
    static carom_status name(const call *c) { return invocation; }
#define A c->views[0]
#define B c->views[1]
#define LISTED c->indices, c->found
#define KEPT c->candidates, c->kept
#define CONTACTS (&(carom_contact_arrays){c->values[0], {c->values[1], c->values[2], c->values[3]}})
#define BOXES                                                                                                          \
    (&(carom_aabb_arrays){{c->values[0], c->values[1], c->values[2]}, {c->values[3], c->values[4], c->values[5]}})

RUN(spheres_overlap, carom_spheres_overlap(A, B, c->bytes))
RUN(spheres_query, carom_spheres_query(A, AS(sphere, c->probe), LISTED))
RUN(spheres_filter, carom_spheres_filter(A, B, KEPT, c->kept_count))
RUN(aabbs_overlap, carom_aabbs_overlap(A, B, c->bytes))
RUN(aabbs_query, carom_aabbs_query(A, AS(aabb, c->probe), LISTED))
RUN(aabbs_filter, carom_aabbs_filter(A, B, KEPT, c->kept_count))
RUN(spheres_overlap_aabbs, carom_spheres_overlap_aabbs(A, B, c->bytes))
RUN(spheres_query_aabb, carom_spheres_query_aabb(A, AS(aabb, c->probe), LISTED))
RUN(spheres_filter_aabbs, carom_spheres_filter_aabbs(A, B, KEPT, c->kept_count))
RUN(aabbs_query_sphere, carom_aabbs_query_sphere(A, AS(sphere, c->probe), LISTED))
RUN(spheres_overlap_segments, carom_spheres_overlap_segments(A, B, c->bytes))
RUN(spheres_query_segment, carom_spheres_query_segment(A, AS(segment, c->probe), LISTED))
RUN(spheres_filter_segments, carom_spheres_filter_segments(A, B, KEPT, c->kept_count))
RUN(lines_relation, carom_lines_intersect(A, B, c->bytes, NULL, NULL))
RUN(lines_intersect, carom_lines_intersect(A, B, c->bytes, c->values[0], c->values[1]))
RUN(lines_through_relation, carom_lines_through_intersect(A, B, c->bytes, NULL, NULL))
RUN(lines_through_intersect, carom_lines_through_intersect(A, B, c->bytes, c->values[0], c->values[1]))
RUN(segments_relation, carom_segments_intersect(A, B, c->bytes, NULL, NULL))
RUN(segments_intersect, carom_segments_intersect(A, B, c->bytes, c->values[0], c->values[1]))
RUN(segments_query, carom_segments_query(A, AS(segment, c->probe), LISTED))
RUN(segments_filter, carom_segments_filter(A, B, KEPT, c->kept_count))
RUN(points_query_sphere, carom_points_query_sphere(A, AS(sphere, c->probe), LISTED))
RUN(points_query_aabb, carom_points_query_aabb(A, AS(aabb, c->probe), LISTED))
RUN(points_query_obb, carom_points_query_obb(A, AS(obb, c->probe), LISTED))
RUN(points_query_triangle_2d, carom_points_query_triangle_2d(A, AS(triangle_2d, c->probe), LISTED))
RUN(points_side, carom_points_side(A, AS(plane, c->probe), c->bytes))
RUN(spheres_query_frustum, carom_spheres_query_frustum(A, &AS(plane, c->probe), c->planes, LISTED))
RUN(aabbs_query_frustum, carom_aabbs_query_frustum(A, &AS(plane, c->probe), c->planes, LISTED))
RUN(spheres_raycast, carom_spheres_raycast(A, AS(ray, c->probe), c->values[0]))
RUN(aabbs_raycast, carom_aabbs_raycast(A, AS(ray, c->probe), c->values[0]))
RUN(obbs_raycast, carom_obbs_raycast(A, AS(ray, c->probe), c->values[0]))
RUN(planes_raycast, carom_planes_raycast(A, AS(ray, c->probe), c->values[0]))
RUN(triangles_raycast, carom_triangles_raycast(A, AS(ray, c->probe), c->values[0]))
RUN(spheres_sweep, carom_spheres_sweep(A, B, c->views[2], c->views[3], c->values[0]))
RUN(spheres_sweep_filter, carom_spheres_sweep_filter(A, B, c->views[2], c->views[3], KEPT, c->values[0], c->kept_count))
RUN(aabbs_sweep, carom_aabbs_sweep(A, B, c->views[2], c->views[3], c->values[0]))
RUN(aabbs_sweep_filter, carom_aabbs_sweep_filter(A, B, c->views[2], c->views[3], KEPT, c->values[0], c->kept_count))
RUN(spheres_contact, carom_spheres_contact(A, B, CONTACTS))
RUN(spheres_contact_filter, carom_spheres_contact_filter(A, B, KEPT, CONTACTS, c->kept_count))
RUN(spheres_bounds, carom_spheres_bounds(A, BOXES))
RUN(segments_bounds, carom_segments_bounds(A, BOXES))
RUN(triangles_bounds, carom_triangles_bounds(A, BOXES))
RUN(obbs_bounds, carom_obbs_bounds(A, BOXES))
RUN(aabbs_from_centers, carom_aabbs_from_centers(A, B, BOXES))
RUN(spheres_sweep_bounds, carom_spheres_sweep_bounds(A, B, BOXES))
RUN(aabbs_sweep_bounds, carom_aabbs_sweep_bounds(A, B, BOXES))

#define BATCH(name, word, judge, single, values, misses, gives)                                                        \
    { #name, word, judge, single, values, misses, name, gives }

const subject batch_subjects[] = {
    BATCH(spheres_overlap, "ss", spheres_touch, sphere_overlaps, 0, ZEROS, BITS),
    BATCH(spheres_query, "s|s", spheres_touch, sphere_overlaps, 0, ZEROS, LIST),
    BATCH(spheres_filter, "ss", spheres_touch, sphere_overlaps, 0, ZEROS, FILTER),
    BATCH(aabbs_overlap, "bb", boxes_touch, aabb_overlaps, 0, ZEROS, BITS),
    BATCH(aabbs_query, "b|b", boxes_touch, aabb_overlaps, 0, ZEROS, LIST),
    BATCH(aabbs_filter, "bb", boxes_touch, aabb_overlaps, 0, ZEROS, FILTER),
    BATCH(spheres_overlap_aabbs, "sb", sphere_touches_box, sphere_overlaps_aabb, 0, ZEROS, BITS),
    BATCH(spheres_query_aabb, "s|b", sphere_touches_box, sphere_overlaps_aabb, 0, ZEROS, LIST),
    BATCH(spheres_filter_aabbs, "sb", sphere_touches_box, sphere_overlaps_aabb, 0, ZEROS, FILTER),
    BATCH(aabbs_query_sphere, "b|s", box_touches_sphere, aabb_overlaps_sphere, 0, ZEROS, LIST),
    BATCH(spheres_overlap_segments, "sg", sphere_touches_segment, sphere_overlaps_segment, 0, ZEROS, BITS),
    BATCH(spheres_query_segment, "s|g", sphere_touches_segment, sphere_overlaps_segment, 0, ZEROS, LIST),
    BATCH(spheres_filter_segments, "sg", sphere_touches_segment, sphere_overlaps_segment, 0, ZEROS, FILTER),
    BATCH(lines_relation, "ll", lines_meet, line_relation, 0, NANS, BYTES),
    BATCH(lines_intersect, "ll", lines_meet, line_intersect, 2, NANS, BYTES),
    BATCH(lines_through_relation, "LL", lines_through_meet, line_through_relation, 0, NANS, BYTES),
    BATCH(lines_through_intersect, "LL", lines_through_meet, line_through_intersect, 2, NANS, BYTES),
    BATCH(segments_relation, "gg", segments_meet, segment_relation, 0, NANS, BYTES),
    BATCH(segments_intersect, "gg", segments_meet, segment_intersect, 2, NANS, BYTES),
    BATCH(segments_query, "g|g", segments_touch, segment_overlaps, 0, ZEROS, LIST),
    BATCH(segments_filter, "gg", segments_touch, segment_overlaps, 0, ZEROS, FILTER),
    BATCH(points_query_sphere, "p|s", point_in_sphere, sphere_contains, 0, ZEROS, LIST),
    BATCH(points_query_aabb, "p|b", point_in_box, aabb_contains, 0, ZEROS, LIST),
    BATCH(points_query_obb, "p|o", point_in_obb, obb_contains, 0, ZEROS, LIST),
    BATCH(points_query_triangle_2d, "p|t", point_in_triangle, triangle_2d_contains, 0, ZEROS, LIST),
    BATCH(points_side, "p|P", point_side, side_of_point, 0, NO_SIDE, BYTES),
    BATCH(spheres_query_frustum, "s|", sphere_in_planes, sphere_in_frustum, 0, ZEROS, LIST),
    BATCH(spheres_query_frustum, "s|F", sphere_in_planes, sphere_in_frustum, 0, ZEROS, LIST),
    BATCH(spheres_query_frustum, "s|FFFFFFF", sphere_in_planes, sphere_in_frustum, 0, ZEROS, LIST),
    BATCH(aabbs_query_frustum, "b|", box_in_planes, aabb_in_frustum, 0, ZEROS, LIST),
    BATCH(aabbs_query_frustum, "b|F", box_in_planes, aabb_in_frustum, 0, ZEROS, LIST),
    BATCH(aabbs_query_frustum, "b|FFFFFFF", box_in_planes, aabb_in_frustum, 0, ZEROS, LIST),
    BATCH(spheres_raycast, "s|r", sphere_ray, sphere_raycast, 1, NEVER, VALUES),
    BATCH(aabbs_raycast, "b|r", box_ray, aabb_raycast, 1, NEVER, VALUES),
    BATCH(obbs_raycast, "o|r", obb_ray, obb_raycast, 1, NEVER, VALUES),
    BATCH(planes_raycast, "P|r", plane_ray, plane_raycast, 1, NEVER, VALUES),
    BATCH(triangles_raycast, "T|r", triangle_ray, triangle_raycast, 1, NEVER, VALUES),
    BATCH(spheres_sweep, "smsm", spheres_moving, sphere_sweep, 1, NEVER, VALUES),
    BATCH(spheres_sweep_filter, "smsm", spheres_moving, sphere_sweep, 1, NEVER, FILTER),
    BATCH(aabbs_sweep, "bmbm", boxes_moving, aabb_sweep, 1, NEVER, VALUES),
    BATCH(aabbs_sweep_filter, "bmbm", boxes_moving, aabb_sweep, 1, NEVER, FILTER),
    BATCH(spheres_contact, "ss", spheres_depth, sphere_contact, 4, NO_DEPTH, VALUES),
    BATCH(spheres_contact_filter, "ss", spheres_depth, sphere_contact, 4, NO_DEPTH, FILTER),
    BATCH(spheres_bounds, "s", sphere_box_around, sphere_bounds, 6, NANS, BOXED),
    BATCH(segments_bounds, "g", flat_points_box, segment_bounds, 6, NANS, BOXED),
    BATCH(triangles_bounds, "T", points_box, triangle_bounds, 6, NANS, BOXED),
    BATCH(obbs_bounds, "o", obb_box_around, obb_bounds, 6, NANS, BOXED),
    BATCH(aabbs_from_centers, "pp", centered_box, aabb_from_center, 6, ANY_BOX, BOXED),
    BATCH(spheres_sweep_bounds, "sm", sphere_path_box, NULL, 6, NANS, BOXED),
    BATCH(aabbs_sweep_bounds, "bm", box_path_box, NULL, 6, NANS, BOXED),
    {0},
};
