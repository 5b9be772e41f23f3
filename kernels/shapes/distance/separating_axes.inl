/* The gap between two cores along a direction, and the separating axis along which that gap is largest. No gap is more
 * than the cores' distance. If they overlap, the largest gap is minus their depth. */
#ifndef CAROM_SHAPES_SEPARATING_AXES_INL
#define CAROM_SHAPES_SEPARATING_AXES_INL

#include "pair_frame.inl"

/* A squared length below this may have lost bits to underflow. */
#define SHORTEST_SQUARED 0x1p-120f

typedef struct span {
    vfloat least, most;
} span;

/* The range of direction . point over a core. is_second says that its first corner is the origin. */
CAROM_INLINE span span_along(const local_core *core, core_kind kind, bool is_second, const vfloat direction[3]) {
    if (kind == TURNED_BOX_CORE) {
        const vfloat cosines[3] = {absolute(plain_dot(core->edges[X], direction)),
                                   absolute(plain_dot(core->edges[Y], direction)),
                                   absolute(plain_dot(core->edges[Z], direction))};
        const vfloat reach = plain_dot(cosines, core->half_size);
        return (span){negative(reach), reach};
    }
    span found = {zero(), zero()};
    if (kind == ALIGNED_BOX_CORE) {
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat low = mul(direction[k], core->corners[LOW_CORNER][k]);
            const vfloat high = mul(direction[k], core->corners[HIGH_CORNER][k]);
            const span own = {minimum(low, high), maximum(low, high)};
            found = k == 0 ? own : (span){add(found.least, own.least), add(found.most, own.most)};
        }
        return found;
    }
    if (!is_second) found.least = found.most = plain_dot(direction, core->corners[0]);
    CAROM_UNROLL
    for (uint32_t corner = 1; corner < (uint32_t)kind; corner++) {
        const vfloat height = plain_dot(direction, core->corners[corner]);
        found = (span){minimum(height, found.least), maximum(height, found.most)};
    }
    return found;
}

typedef struct axis_gap {
    vfloat normal[3]; /* a unit vector from a towards b */
    vfloat gap;       /* -infinity if there is no normal */
} axis_gap;

/* Dividing keeps a coordinate axis exact. Returns the lanes in which the direction was long enough. */
CAROM_INLINE vmask normalize(const vfloat direction[3], vfloat out[3]) {
    const vfloat squared = plain_dot(direction, direction), length = square_root(squared);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = divide(direction[k], length);
    return less(splat(SHORTEST_SQUARED), squared);
}

CAROM_INLINE axis_gap gap_along(const pair_frame *frame, core_kind a_kind, core_kind b_kind,
                                const vfloat direction[3]) {
    axis_gap found;
    const vmask has_normal = normalize(direction, found.normal);
    const vfloat gap = sub(span_along(&frame->b, b_kind, true, found.normal).least,
                           span_along(&frame->a, a_kind, false, found.normal).most);
    found.gap = choose(has_normal, gap, splat(-INFINITY));
    return found;
}

/* The part of v that is at right angles to an edge. Returns the share of the edge that was taken off. */
CAROM_INLINE vfloat remove_edge(const vfloat v[3], const vfloat edge[3], vfloat inverse_squared, vfloat out[3]) {
    const vfloat share = mul(plain_dot(v, edge), inverse_squared);
    plain_step_back(v, share, edge, out);
    return share;
}

CAROM_INLINE vfloat inverse_squared_length(const vfloat v[3]) { return divide(splat(1), plain_dot(v, v)); }

/* Whether more than rounding noise is left of v once an edge is removed from it. */
CAROM_INLINE vmask is_more_than_noise(const vfloat rest[3], const vfloat v[3]) {
    return less(mul(plain_dot(v, v), splat(0x1p-40f)), plain_dot(rest, rest));
}

/* u x v, or zero if they are parallel. A plain cross product of nearly parallel edges may lean any way. This one is at
 * right angles to u, and to a v that is off by a rounding. */
CAROM_INLINE void normal_of_edges(const vfloat u[3], const vfloat v[3], vfloat out[3]) {
    const vfloat none[3] = {zero(), zero(), zero()};
    vfloat rest[3];
    remove_edge(v, u, inverse_squared_length(u), rest);
    plain_cross(u, rest, out);
    choose_vector(is_more_than_noise(rest, v), out, none, out);
}

/* Two boxes have the most: 15 in space, and 8 where other lanes are flat. */
typedef struct axis_list {
    vfloat axes[15 + 8][3];
    uint32_t count, spatial_count;
} axis_list;

CAROM_INLINE void list_axis(axis_list *list, vfloat x, vfloat y, vfloat z) {
    vfloat *const axis = list->axes[list->count++];
    axis[X] = x;
    axis[Y] = y;
    axis[Z] = z;
}

CAROM_INLINE void list_face_normals(const local_core *core, core_kind kind, axis_list *list) {
    if (kind == TRIANGLE_CORE) normal_of_edges(core->edges[0], core->edges[2], list->axes[list->count++]);
    if (kind < ALIGNED_BOX_CORE) return;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        if (kind == ALIGNED_BOX_CORE)
            list_axis(list, splat(k == X), splat(k == Y), splat(k == Z));
        else
            plain_vector(core->edges[k], list->axes[list->count++]);
}

/* The normals of the faces, and of each edge of a with each edge of b. Of axes that tie, the first wins. A triangle's
 * face comes before a box's, so that a box that rests on a mesh is not held by a seam that it just reaches. */
CAROM_INLINE void list_axes_in_space(const pair_frame *frame, core_kind a_kind, core_kind b_kind, axis_list *list) {
    if (b_kind == TRIANGLE_CORE && a_kind == ALIGNED_BOX_CORE) {
        list_face_normals(&frame->b, b_kind, list);
        list_face_normals(&frame->a, a_kind, list);
    } else {
        list_face_normals(&frame->a, a_kind, list);
        list_face_normals(&frame->b, b_kind, list);
    }
    CAROM_KEEP_LOOP
    for (uint32_t j = 0; j < edge_directions_of(b_kind); j++) {
        const vfloat *const edge = frame->b.edges[j];
        if (a_kind == ALIGNED_BOX_CORE) {
            list_axis(list, zero(), negative(edge[Z]), edge[Y]);
            list_axis(list, edge[Z], zero(), negative(edge[X]));
            list_axis(list, negative(edge[Y]), edge[X], zero());
            continue;
        }
        CAROM_KEEP_LOOP
        for (uint32_t i = 0; i < edge_directions_of(a_kind); i++)
            normal_of_edges(edge, frame->a.edges[i], list->axes[list->count++]);
    }
}

/* The normals of a flat core's edges, within its plane. */
CAROM_INLINE void list_axes_in_plane(const local_core *core, core_kind kind, axis_list *list) {
    if (kind == ALIGNED_BOX_CORE) {
        list_axis(list, splat(1), zero(), zero());
        list_axis(list, zero(), splat(1), zero());
        return;
    }
    const uint32_t count = kind == TURNED_BOX_CORE ? 2 : edge_directions_of(kind);
    CAROM_UNROLL
    for (uint32_t k = 0; k < count; k++)
        list_axis(list, core->edges[k][Y], negative(core->edges[k][X]), zero());
}

CAROM_INLINE axis_gap best_separating_axis(const pair_frame *frame, core_kind a_kind, core_kind b_kind) {
    axis_list list;
    list.count = 0;
    if (!all(frame->is_flat)) list_axes_in_space(frame, a_kind, b_kind, &list);
    list.spatial_count = list.count;
    if (any(frame->is_flat)) {
        list_axes_in_plane(&frame->a, a_kind, &list);
        list_axes_in_plane(&frame->b, b_kind, &list);
    }
    vfloat best[3] = {zero(), zero(), zero()}, best_gap = splat(-INFINITY), best_way = zero();
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < list.count; i++) {
        const vfloat *const axis = list.axes[i], squared = plain_dot(axis, axis);
        const span a = span_along(&frame->a, a_kind, false, axis), b = span_along(&frame->b, b_kind, true, axis);
        const vfloat forward = sub(b.least, a.most), backward = sub(a.least, b.most);
        const vfloat gap = divide(maximum(forward, backward), square_root(squared));
        const vmask applies = i < list.spatial_count ? not(frame->is_flat) : frame->is_flat;
        const vmask is_better = both(both(applies, less(splat(SHORTEST_SQUARED), squared)), less(best_gap, gap));
        best_gap = choose(is_better, gap, best_gap);
        best_way = choose(is_better, sub(forward, backward), best_way);
        choose_vector(is_better, axis, best, best);
    }
    axis_gap found;
    found.gap = best_gap;
    plain_scale(best, choose(less(best_way, zero()), splat(-1), splat(1)), best);
    (void)normalize(best, found.normal);
    return found;
}

#endif
