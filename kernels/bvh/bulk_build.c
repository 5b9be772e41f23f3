/* The bulk build. It orders the items as a k-d tree would, with each cut at a whole number of full subtrees, and then
 * takes them 16 at a time. A cut needs no exact order, so one counting sort along an axis makes up to three at once. */
#include "bulk_build.h"

enum {
    WAYS = 4,        /* parts per sort: more make fewer passes, and longer, thinner nodes */
    SAMPLES = 16,    /* points from which a part's extent is judged */
    MOST_BINS = 256, /* of a sort */
    REFINEMENTS = 4  /* times that a crowded bin with a cut in it is sorted again */
};

typedef struct point {
    float at[3];
    uint32_t record;
} point;
_Static_assert(sizeof(point) == BUILD_BYTES_PER_ITEM, "the scratch holds a point for each item");

typedef struct span {
    uint32_t first, count;
} span;

typedef struct axis_range {
    uint32_t axis;
    float low, length;
} axis_range;

carom_aabb carom_node_bounds(const node *in) {
    carom_aabb box;
    for (uint32_t k = 0; k < 3; k++) {
        float min[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, max[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        for (uint32_t first = 0; first < NODE_WIDTH; first += 4) {
            for (uint32_t i = 0; i < 4; i++) {
                min[i] = min_f32(in->bounds[BOX_MIN + k][first + i], min[i]);
                max[i] = max_f32(in->bounds[BOX_MAX + k][first + i], max[i]);
            }
        }
        box.min[k] = min_f32(min_f32(min[0], min[1]), min_f32(min[2], min[3]));
        box.max[k] = max_f32(max_f32(max[0], max[1]), max_f32(max[2], max[3]));
    }
    return box;
}

/* The longest axis of every step-th point, among those whose bit is set. */
static axis_range measure(const point *points, uint32_t count, uint32_t step, uint32_t axes) {
    float low[3], high[3];
    for (uint32_t k = 0; k < 3; k++)
        low[k] = high[k] = points[count - 1].at[k];
    for (uint32_t i = 0; i < count; i += step) {
        for (uint32_t k = 0; k < 3; k++) {
            low[k] = min_f32(points[i].at[k], low[k]);
            high[k] = max_f32(points[i].at[k], high[k]);
        }
    }
    axis_range longest = {0, 0, 0};
    for (uint32_t k = 0; k < 3; k++)
        if (axes >> k & 1 && high[k] - low[k] > longest.length) longest = (axis_range){k, low[k], high[k] - low[k]};
    return longest;
}

CAROM_INLINE uint32_t bin_of(const point *item, axis_range along, float scale, float last) {
    return (uint32_t)(int32_t)min_f32(max_f32((item->at[along.axis] - along.low) * scale, 0), last);
}

/* Sorts points into bins along the axis_range. Lists the crowded bins that hold a cut, and returns how many. The cuts
 * are at the multiples of part, where the first point has index offset. spare has room for a point and a byte for each.
 */
CAROM_OUTLINE uint32_t sort_into_bins(point *points, point *spare, uint32_t count, axis_range along, uint32_t offset,
                                      uint32_t part, span crowded[WAYS - 1]) {
    const uint32_t bins = min_u32(count / 2 + 1, MOST_BINS);
    const float scale = (float)bins / along.length, last = (float)(bins - 1);
    uint32_t next[MOST_BINS], crowded_count = 0;
    memset(next, 0, bins * sizeof *next);
    uint8_t *const chosen = (uint8_t *)(spare + count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t bin = bin_of(&points[i], along, scale, last);
        chosen[i] = (uint8_t)bin;
        next[bin]++;
    }
    for (uint32_t bin = 0, first = 0; bin < bins; bin++) {
        const uint32_t size = next[bin];
        if (CAROM_RARELY(size > 4 + part / 8) && (offset + first) / part != (offset + first + size - 1) / part)
            crowded[crowded_count++] = (span){first, size};
        next[bin] = first;
        first += size;
    }
    for (size_t i = 0; i < count; i++)
        spare[next[chosen[i]]++] = points[i];
    memcpy(points, spare, count * sizeof *points);
    return crowded_count;
}

/* Where a bin's points all agree on the axis, as on a grid, it goes on along another. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void cut(point *points, point *spare, uint32_t count, axis_range along, uint32_t offset, uint32_t part,
                uint32_t refinements) {
    if (along.length == 0) along = measure(points, count, 1, 7);
    if (along.length == 0) return;
    span crowded[WAYS - 1];
    const uint32_t crowded_count = sort_into_bins(points, spare, count, along, offset, part, crowded);
    for (uint32_t k = 0; k < crowded_count && refinements > 0; k++) {
        point *const bin = points + crowded[k].first;
        cut(bin, spare, crowded[k].count, measure(bin, crowded[k].count, 1, 1U << along.axis),
            offset + crowded[k].first, part, refinements - 1);
    }
}

/* Parts are a power of four leaves, so that every node's items end up as one part. */
static void arrange(point *points, point *spare, uint32_t count) { /* NOLINT(misc-no-recursion) */
    if (count <= NODE_WIDTH) return;
    uint32_t part = NODE_WIDTH;
    while (part * WAYS < count)
        part *= WAYS;
    cut(points, spare, count, measure(points, count, count / SAMPLES | 1, 7), 0, part, REFINEMENTS);
    for (uint32_t first = 0; first < count; first += part)
        arrange(points + first, spare, min_u32(part, count - first));
}

/* The centres of the valid items. Returns how many. */
static uint32_t find_centers(item_source source, const uint32_t *indices, uint32_t count, point *points) {
    uint32_t valid = 0;
    for (uint32_t first = 0; first < count; first += NODE_WIDTH) {
        const uint32_t lanes = min_u32(count - first, NODE_WIDTH);
        node batch = {{{0}}, {0}};
        memcpy(batch.children, indices + first, lanes * sizeof *indices);
        source.gather_bounds(source.records, batch.children, lanes, (box_columns){batch.bounds[0], NODE_WIDTH});
        float middles[3][NODE_WIDTH];
        for (uint32_t k = 0; k < 3; k++)
            for (uint32_t lane = 0; lane < NODE_WIDTH; lane++)
                middles[k][lane] = middle_of(batch.bounds[BOX_MIN + k][lane], batch.bounds[BOX_MAX + k][lane]);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            points[valid] = (point){{middles[X][lane], middles[Y][lane], middles[Z][lane]}, indices[first + lane]};
            valid += isnan(batch.bounds[BOX_MIN + X][lane]) ? 0U : 1U;
        }
    }
    return valid;
}

/* Makes the leaves, and then each level from the one below. The root comes last. */
static tree stack_nodes(item_source source, const point *points, uint32_t count, node *nodes, uint32_t first) {
    uint32_t end = first;
    for (uint32_t at = 0; at < count; at += NODE_WIDTH) {
        node *const leaf = &nodes[end++];
        const uint32_t lanes = min_u32(count - at, NODE_WIDTH);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            leaf->children[lane] = points[at + lane].record;
            prefetch_ahead(source.records,
                           source.record_size * points[min_u32(at + lane + 2 * NODE_WIDTH, count - 1)].record);
        }
        source.gather_bounds(source.records, leaf->children, lanes, (box_columns){leaf->bounds[0], NODE_WIDTH});
        clear_lanes(leaf, lanes, NODE_WIDTH);
    }
    uint32_t height = 1;
    for (; end - first > 1; height++) {
        const uint32_t level_end = end;
        for (; first < level_end; first = min_u32(first + NODE_WIDTH, level_end)) {
            node *const parent = &nodes[end++];
            const uint32_t lanes = min_u32(level_end - first, NODE_WIDTH);
            for (uint32_t lane = 0; lane < lanes; lane++) {
                parent->children[lane] = first + lane;
                set_box_in_lane(parent, lane, carom_node_bounds(&nodes[first + lane]));
            }
            clear_lanes(parent, lanes, NODE_WIDTH);
        }
    }
    return (tree){first, height, count};
}

uint32_t carom_bulk_build(forest *out, node *nodes, uint32_t first, const build_input *input) {
    point *const points = input->scratch;
    memset(out, 0, sizeof *out);
    for (uint32_t left = input->trees; left; left &= left - 1) {
        const uint32_t which = lowest_bit(left);
        const uint32_t valid =
            find_centers(input->source, input->indices + input->firsts[which], input->counts[which], points);
        if (valid == 0) continue;
        arrange(points, (point *)(void *)&nodes[first], valid); /* the leaves to come take more room than the points */
        out->trees[which] = stack_nodes(input->source, points, valid, nodes, first);
        out->used |= 1U << which;
        first = out->trees[which].root + 1;
    }
    return first;
}
