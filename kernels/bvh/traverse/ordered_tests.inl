/* The tests of a node and of a leaf that give the keys of ordered.h. kind is a constant in each. */
#ifndef CAROM_BVH_ORDERED_TESTS_INL
#define CAROM_BVH_ORDERED_TESTS_INL

#include "../../shapes/rays/sphere_ray.inl"
#include "ray_triangles.inl"

/* What the test of a node needs, as a value that can live in registers. */
typedef struct probe_vectors {
    slab_vectors slabs;
    vfloat point[3], limit;
    vint layers;
    const ordered_probe *whole;
} probe_vectors;

CAROM_INLINE probe_vectors splat_probe(const ordered_probe *probe, ordered_kind kind, float limit) {
    probe_vectors out = {.limit = splat(limit), .layers = int_splat(probe->layers), .whole = probe};
    if (kind != FROM_POINT) out.slabs = splat_slabs(&probe->slabs);
    if (is_thin_ray(kind)) memcpy(out.slabs.exit_origin, out.slabs.entry_origin, sizeof out.slabs.exit_origin);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out.point[k] = kind == FROM_POINT ? splat(probe->origin[k]) : zero();
    return out;
}

/* Takes a time by which a rounded box has not touched the boxes to a later one, by one step of conservative advancement
 * (see shapes/sweeps/advance.h). Its centre, its way from the boxes and its closing speed are each off by less than
 * four roundings of its largest coordinate, which ROUNDED_BOX_ERROR covers. */
CAROM_INLINE vfloat advance_rounded_box(const ordered_probe *probe, box_rows boxes, uint32_t lane, vfloat t) {
    vfloat way[3], move[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat center = add_product(splat(probe->origin[k]), t, splat(probe->direction[k]));
        const vfloat half = splat(probe->core_half_size[k]);
        way[k] = sub(
            clamp(center, sub(load_row(boxes, BOX_MIN + k, lane), half), add(load_row(boxes, BOX_MAX + k, lane), half)),
            center);
        move[k] = splat(probe->direction[k]);
    }
    const vfloat distance = square_root(f32_dot(way, way)), gap = sub(distance, splat(probe->thickness));
    const vfloat closing = maximum(f32_dot(way, move), zero());
    return choose(less(zero(), gap), add(t, divide(mul(gap, distance), closing)), t);
}

/* Returns the lanes whose boxes may be within the limit, and their keys. */
CAROM_INLINE vmask test_boxes(const probe_vectors *probe, ordered_kind kind, box_rows boxes, uint32_t lane,
                              vfloat *keys) {
    if (kind == MOVING_ROUNDED_BOX) {
        const vmask within = passes_slabs(&probe->slabs, probe->limit, boxes, lane, keys);
        *keys = advance_rounded_box(probe->whole, boxes, lane, *keys);
        return both(within, at_most(*keys, probe->limit));
    }
    if (kind != FROM_POINT) return passes_slabs(&probe->slabs, probe->limit, boxes, lane, keys);
    *keys = squared_distance_to_boxes(probe->point, boxes, lane);
    return at_most(*keys, probe->limit);
}

/* The same for a node's children. A fixed set has one layer, and an ordinary ray misses an empty lane's bounds. */
CAROM_INLINE vmask test_children(const probe_vectors *probe, ordered_kind kind, const node *in, uint32_t lane,
                                 vfloat *keys) {
    const vmask within = test_boxes(probe, kind, rows_of_node(in), lane, keys);
    if (kind == RAY_AMONG_TRIANGLES || kind == THICK_RAY_AMONG_TRIANGLES || kind == RAY_AMONG_SPHERES) return within;
    return and_not(within, is_unwanted(in->layers + lane, probe->layers));
}

CAROM_INLINE vmask may_hit_spheres(const ordered_probe *ray, vfloat limit, const leaf_view *leaf, uint32_t lane) {
    vfloat in[SPHERE_FIELDS + RAY_FIELDS];
    load_rows(rows_of_leaf(leaf), SPHERE_FIELDS, lane, in);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        in[SPHERE_FIELDS + RAY_ORIGIN + k] = splat(ray->origin[k]);
        in[SPHERE_FIELDS + RAY_DIRECTION + k] = splat(ray->direction[k]);
    }
    in[SPHERE_FIELDS + RAY_LIMIT] = limit;
    return not(filter_sphere_ray(in, 3).certain);
}

/* A sphere is within a distance d if its centre is within d + radius. The margin covers 9 x 2^-24. */
CAROM_INLINE vmask may_reach_spheres(const probe_vectors *probe, vfloat reach, const leaf_view *leaf, uint32_t lane) {
    vfloat sphere[SPHERE_FIELDS], offset[3];
    load_rows(rows_of_leaf(leaf), SPHERE_FIELDS, lane, sphere);
    f32_offset(probe->point, sphere, offset);
    const vfloat most = mul(add(sphere[RADIUS], reach), splat(1 + 0x1p-20f));
    return at_most(f32_dot(offset, offset), mul(most, most));
}

/* With wide vectors, testing a few empty lanes costs less than a branch that depends on the leaf. */
CAROM_INLINE uint32_t lanes_to_test(const leaf_view *leaf, leaf_format format) {
    return LANES == NODE_WIDTH ? leaf_size_of(format) : leaf->count;
}

/* Writes the keys of one vector of a leaf's lanes, and returns their bits. */
CAROM_INLINE uint32_t note_lanes(float *all_keys, uint32_t lane, vmask within, vfloat keys) {
    store(all_keys + lane, keys);
    return bits_of(within) << lane;
}

/* keys has room for the largest leaf of the format. */
CAROM_INLINE leaf_arrival test_leaf(const ordered_probe *probe, const probe_vectors *vectors, ordered_kind kind,
                                    const tree_view *in, leaf_format format, uint32_t reference, float *keys) {
    const leaf_view leaf = open_leaf(in, format, reference);
    uint32_t bits = 0, certain = 0;
    if (kind == RAY_AMONG_TRIANGLES || kind == THICK_RAY_AMONG_TRIANGLES) {
        for (uint32_t lane = 0; lane < lanes_to_test(&leaf, PACKED_TRIANGLES); lane += LANES) {
            const triangle_test test =
                filter_triangles(probe, !is_thin_ray(kind), vectors->limit, rows_of_leaf(&leaf), lane);
            bits |= note_lanes(keys, lane, not(test.misses), test.earliest);
            certain |= bits_of(test.hits) << lane;
        }
    } else if (kind == RAY_AMONG_SPHERES) {
        for (uint32_t lane = 0; lane < lanes_to_test(&leaf, PACKED_SPHERES); lane += LANES)
            bits |= note_lanes(keys, lane, may_hit_spheres(probe, vectors->limit, &leaf, lane), zero());
    } else if (kind == FROM_POINT && format == PACKED_SPHERES) {
        const vfloat reach = square_root(vectors->limit);
        for (uint32_t lane = 0; lane < lanes_to_test(&leaf, PACKED_SPHERES); lane += LANES)
            bits |= note_lanes(keys, lane, may_reach_spheres(vectors, reach, &leaf, lane), zero());
    } else {
        leaf_bounds room;
        const box_rows boxes = bounds_in_leaf(&leaf, &room);
        for (uint32_t lane = 0; lane < leaf.count; lane += LANES) {
            vfloat key;
            const vmask within = test_boxes(vectors, kind, boxes, lane, &key);
            bits |= note_lanes(keys, lane, within, key);
        }
    }
    bits &= wanted_in_leaf(&leaf, probe->layers);
    return (leaf_arrival){reference, bits, certain & bits};
}

#endif
