/* Traversing a tree with boxes and with a ray. Both recurse once per level. */
#ifndef CAROM_BVH_TRAVERSE_INL
#define CAROM_BVH_TRAVERSE_INL

#include "../shapes/aabb.inl"
#include "functions.h"

/* Boxes go breadth first: a list of (probe, node) gives the list for the level below. That takes no branch per node,
 * and lets the cache misses of many nodes overlap. */
typedef struct hit_list {
    uint32_t probes[HIT_BLOCK], children[HIT_BLOCK];
} hit_list;

CAROM_INLINE uint32_t append_hits(hit_list *hits, uint32_t count, const node *in, box_columns probes, uint32_t probe) {
    vfloat box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        box[k] = splat(probes.first[k * probes.stride + probe]);
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat bounds[BOX_FIELDS];
        CAROM_UNROLL
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            bounds[k] = load(in->bounds[k] + lane);
        int_store(hits->probes + count, int_splat(probe));
        count = append_lanes(hits->children, count, int_load(in->children + lane),
                             bits_of(valid_boxes_touch(box, bounds, 3)));
    }
    return count;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool traverse_level(const box_traversal *traversal, uint32_t height, const hit_list *above, uint32_t count) {
    if (height == 0) return traversal->visit(traversal->visitor, above->probes, above->children, count);
    const node *const nodes = traversal->nodes;
    const box_columns probes = traversal->probes;
    hit_list hits;
    for (uint32_t at = 0; at < count;) {
        uint32_t found = 0;
        for (; at < count && found <= HIT_BLOCK - NODE_WIDTH; at++)
            found = append_hits(&hits, found, &nodes[above->children[at]], probes, above->probes[at]);
        if (found > 0 && !traverse_level(traversal, height - 1, &hits, found)) return false;
    }
    return true;
}

static bool traverse_boxes(const box_traversal *traversal) {
    hit_list roots;
    for (uint32_t first = traversal->first; first < traversal->end; first += HIT_BLOCK) {
        const uint32_t count = min_u32(traversal->end - first, HIT_BLOCK);
        for (uint32_t i = 0; i < count; i++) {
            roots.probes[i] = first + i;
            roots.children[i] = traversal->in.root;
        }
        if (!traverse_level(traversal, traversal->in.height, &roots, count)) return false;
    }
    return true;
}

/* The slab test. Lists the lanes that the ray may hit, each as the bits of a time no later than its entry, with the
 * lane in place of the lowest four. A NaN, from 0 x infinity in the plane of a face, leaves that face out. */
CAROM_INLINE uint32_t list_entries(const ray_traversal *traversal, const node *in, uint32_t entries[NODE_WIDTH]) {
    uint32_t count = 0;
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat entry = zero(), leave = splat(traversal->limit);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat origin = splat(traversal->origin[k]);
            const vfloat front = sub(load(in->bounds[traversal->entry_field[k]] + lane), origin);
            const vfloat back = sub(load(in->bounds[traversal->exit_field[k]] + lane), origin);
            entry = maximum(mul(front, splat(traversal->entry_scale[k])), entry);
            leave = minimum(mul(back, splat(traversal->exit_scale[k])), leave);
        }
        const vfloat min_x = load(in->bounds[BOX_MIN + X] + lane);
        const vint keys = int_or(int_and(as_int(entry), int_splat(0U - NODE_WIDTH)), counting_from(lane));
        count = append_lanes(entries, count, keys, bits_of(both(at_most(entry, leave), equal(min_x, min_x))));
    }
    return count;
}

/* Takes the least of count entries out of the list. */
CAROM_INLINE uint32_t take_nearest(uint32_t *entries, uint32_t count) {
    uint32_t nearest = entries[count - 1];
    for (uint32_t i = 0; i + 1 < count; i++) {
        const uint32_t other = entries[i];
        entries[i] = max_u32(nearest, other);
        nearest = min_u32(nearest, other);
    }
    return nearest;
}

static void traverse_ray_from(ray_traversal *traversal, const node *in,
                              uint32_t height) { /* NOLINT(misc-no-recursion) */
    uint32_t entries[NODE_WIDTH];
    for (uint32_t count = list_entries(traversal, in, entries); count > 0; count--) {
        const uint32_t nearest = take_nearest(entries, count), lane = nearest % NODE_WIDTH;
        if (float_of_bits(nearest - lane) > traversal->limit) return;
        if (height == 1)
            traversal->visit(traversal, in->children[lane]);
        else
            traverse_ray_from(traversal, &traversal->nodes[in->children[lane]], height - 1);
    }
}

static void traverse_ray(ray_traversal *traversal) {
    traverse_ray_from(traversal, &traversal->nodes[traversal->in.root], traversal->in.height);
}

#endif
