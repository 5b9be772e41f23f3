/* A node's children come after it, so one pass from the last node to the first sees each child before its parent.
 *
 * A node's normal is the sum of its children's, each turned to agree with those before. Its slab holds the corners of
 * its leaves' triangles. Of an inner child it knows only the slab and the box: along the new normal, the child reaches
 * as far as along its own, plus as far as its box reaches along the difference of the two. */
#include "details.h"

#include "../doubles.h"

typedef struct span {
    double low, high;
} span;

CAROM_INLINE span widened_to(span range, double low, double high) {
    return (span){low < range.low ? low : range.low, high > range.high ? high : range.high};
}

/* That of the leaf's first triangle, at any length. */
static void normal_of_leaf(const leaf_view *leaf, double out[3]) {
    double ab[3], ac[3];
    for (size_t k = 0; k < 3; k++) {
        ab[k] = (double)leaf->fields[(TRIANGLE_B + k) * leaf->count] - (double)leaf->fields[k * leaf->count];
        ac[k] = (double)leaf->fields[(TRIANGLE_C + k) * leaf->count] - (double)leaf->fields[k * leaf->count];
    }
    for (size_t k = 0; k < 3; k++)
        out[k] = ab[(k + 1) % 3] * ac[(k + 2) % 3] - ab[(k + 2) % 3] * ac[(k + 1) % 3];
}

/* Which of its two sides the normal points to is arbitrary. */
static void choose_normal(const tree_view *in, const node *parent, const node_details *all, float normal[3]) {
    double sum[3] = {0, 0, 0};
    for (uint32_t lane = 0; lane < NODE_WIDTH && parent->layers[lane]; lane++) {
        const uint32_t child = parent->children[lane];
        double own[3];
        if (child & IS_LEAF) {
            const leaf_view leaf = open_leaf(in, PACKED_TRIANGLES, child);
            normal_of_leaf(&leaf, own);
        } else {
            for (uint32_t k = 0; k < 3; k++)
                own[k] = all[child].normal[k];
        }
        const double scale = copysign(1 / (l1_norm(own) + DBL_MIN), dot_of(own, sum));
        for (uint32_t k = 0; k < 3; k++)
            sum[k] += own[k] * scale;
    }
    for (uint32_t k = 0; k < 3; k++)
        normal[k] = (float)(sum[k] / (l1_norm(sum) + DBL_MIN));
}

static span with_leaf(span range, const leaf_view *leaf, const float normal[3]) {
    for (size_t corner = 0; corner < TRIANGLE_FIELDS; corner += 3) {
        const float *const x = leaf->fields + corner * leaf->count, *const y = x + leaf->count,
                           *const z = y + leaf->count;
        for (size_t i = 0; i < leaf->count; i++) {
            const double level = (double)normal[X] * x[i] + (double)normal[Y] * y[i] + (double)normal[Z] * z[i];
            range = widened_to(range, level, level);
        }
    }
    return range;
}

static span with_child(span range, const node_details *child, carom_aabb box, const float normal[3]) {
    const bool is_opposed =
        child->normal[X] * normal[X] + child->normal[Y] * normal[Y] + child->normal[Z] * normal[Z] < 0;
    span own = is_opposed ? (span){-child->high, -child->low} : (span){child->low, child->high};
    for (uint32_t k = 0; k < 3; k++) {
        const double rest = (double)normal[k] + (is_opposed ? child->normal[k] : -child->normal[k]);
        own.low += rest * (rest < 0 ? box.max[k] : box.min[k]);
        own.high += rest * (rest < 0 ? box.min[k] : box.max[k]);
    }
    return widened_to(range, own.low, own.high);
}

/* A normal's 1-norm is about 1, so the doubles lose less than 2^-48 of the reach. The ends are rounded outward. */
static void find_slab(const tree_view *in, const node *parent, const node_details *all, node_details *out) {
    choose_normal(in, parent, all, out->normal);
    span range = {INFINITY, -INFINITY};
    for (uint32_t lane = 0; lane < NODE_WIDTH && parent->layers[lane]; lane++) {
        const uint32_t child = parent->children[lane];
        if (child & IS_LEAF) {
            const leaf_view leaf = open_leaf(in, PACKED_TRIANGLES, child);
            range = with_leaf(range, &leaf, out->normal);
        } else {
            range = with_child(range, &all[child], box_in_lane(parent, lane), out->normal);
        }
    }
    const double error = (double)in->reach * 0x1p-46 + 0x1p-148;
    out->low = (float)(range.low - fabs(range.low) * 0x1p-23 - error);
    out->high = (float)(range.high + fabs(range.high) * 0x1p-23 + error);
}

static uint32_t least_of(const uint32_t *items, uint32_t count) {
    uint32_t least = ITEM_INDEX_MASK;
    for (size_t i = 0; i < count; i++)
        least = min_u32(least, items[i] & ITEM_INDEX_MASK);
    return least;
}

void carom_describe_nodes(const tree_view *in, uint32_t node_count, node_details *out) {
    const bool has_slabs = in->format == PACKED_TRIANGLES && in->reach < FAR_AWAY;
    for (uint32_t index = node_count; index-- > 0;) {
        const node *const parent = &in->nodes[index];
        node_details *const own = &out[index];
        *own = (node_details){.low = 0};
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            const uint32_t child = parent->children[lane];
            if (!parent->layers[lane]) {
                own->least_ids[lane] = ITEM_INDEX_MASK;
            } else if (child & IS_LEAF) {
                const leaf_view leaf = open_leaf(in, in->format, child);
                own->least_ids[lane] = least_of(leaf.items, leaf.count);
            } else {
                own->least_ids[lane] = least_of(out[child].least_ids, NODE_WIDTH);
            }
        }
        if (has_slabs) find_slab(in, parent, out, own);
    }
}
