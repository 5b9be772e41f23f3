/* Sorts the items by size class, orders each class by the centres of its boxes, and then takes them a node at a time.
 */
#include "bulk_build.h"

#include "../functions.h"

enum {
    SIZE_SAMPLES = 32,      /* boxes from which a typical size is judged */
    LEFT_OUT = SIZE_CLASSES /* the class of an invalid item */
};

typedef struct gathered_block {
    float bounds[BOX_FIELDS][BUILD_BLOCK];
    uint32_t items[BUILD_BLOCK];
} gathered_block;

/* Replaces the block's first count indices by items, and writes their bounds. */
static void gather_block(item_source source, gathered_block *block, uint32_t count) {
    source.gather_bounds(source.records, block->items, count, (box_columns){(float *)(void *)block, BUILD_BLOCK});
}

static void prefetch_record(item_source source, uint32_t index) {
    prefetch((const char *)source.records + index * source.record_size);
}

static box_size median_of_block(item_source source, gathered_block *block, uint32_t count) {
    gather_block(source, block, count);
    box_size sizes[SIZE_SAMPLES];
    uint32_t valid = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!isnan(block->bounds[BOX_MIN + X][i]))
            sizes[valid++] = size_of(box_in_columns((const float *)(void *)block, BUILD_BLOCK, i));
    return carom_median_size(sizes, valid);
}

/* Sample i of count items. The golden ratio spreads the samples out without following any rhythm in the items. */
static uint32_t sample_at(uint32_t i, uint32_t count) {
    return count <= SIZE_SAMPLES ? i : (uint32_t)((uint64_t)(i * UINT32_C(0x9E3779B9)) * count >> 32);
}

static box_size typical_of_input(const build_input *input, uint32_t count) {
    gathered_block block;
    const uint32_t samples = min_u32(count, SIZE_SAMPLES);
    for (uint32_t i = 0; i < samples; i++) {
        uint32_t at = sample_at(i, count), left = input->layers;
        for (; at >= input->counts[lowest_bit(left)]; left &= left - 1)
            at -= input->counts[lowest_bit(left)];
        block.items[i] = input->indices[input->firsts[lowest_bit(left)] + at];
    }
    return median_of_block(input->source, &block, samples);
}

static box_size typical_of_points(item_source source, const kd_point *points, uint32_t count) {
    gathered_block block;
    const uint32_t samples = min_u32(count, SIZE_SAMPLES);
    for (uint32_t i = 0; i < samples; i++)
        block.items[i] = points[sample_at(i, count)].label & ITEM_INDEX_MASK;
    return median_of_block(source, &block, samples);
}

/* Writes the centre and the class of each item of a block. A point's label is its index, with its layer above. Returns
 * the bitwise OR of the classes. The loop is written so that compilers vectorise it. */
static uint32_t describe_block(const gathered_block *restrict block, uint32_t count, uint32_t layer, box_size typical,
                               kd_point *restrict points, uint8_t *restrict classes) {
    uint32_t in_any = 0, wide[BUILD_BLOCK];
    for (size_t i = 0; i < count; i++) {
        uint32_t size_class = isnan(block->bounds[BOX_MIN + X][i]) ? LEFT_OUT : 0;
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const float min = block->bounds[BOX_MIN + k][i], max = block->bounds[BOX_MAX + k][i];
            size_class |= side_of(min, max) > LONG_SIDE_RATIO * typical.sides[k] ? 1U << k : 0;
            points[i].at[k] = middle_of(min, max);
        }
        points[i].label = (block->items[i] & ITEM_INDEX_MASK) | layer << ITEM_INDEX_BITS;
        in_any |= wide[i] = size_class;
    }
    for (size_t i = 0; i < count; i++)
        classes[i] = (uint8_t)wide[i];
    return in_any;
}

/* Returns whether any item is long or invalid. */
static bool describe_items(const build_input *input, box_size typical, kd_point *points, uint8_t *classes) {
    uint32_t in_any = 0, done = 0;
    for (uint32_t left = input->layers; left; left &= left - 1) {
        const uint32_t layer = lowest_bit(left), *const indices = input->indices + input->firsts[layer];
        for (uint32_t first = 0; first < input->counts[layer]; first += BUILD_BLOCK) {
            const uint32_t count = min_u32(input->counts[layer] - first, BUILD_BLOCK);
            gathered_block block;
            memcpy(block.items, indices + first, count * sizeof *indices);
            gather_block(input->source, &block, count);
            in_any |= describe_block(&block, count, layer, typical, points + done, classes + done);
            done += count;
        }
    }
    return in_any != 0;
}

/* A counting sort by the classes in scratch.bins. Takes the invalid items off their layers' counts. */
static void sort_by_class(kd_point *points, uint32_t count, kd_scratch scratch, uint32_t firsts[SIZE_CLASSES + 1],
                          uint32_t layer_counts[TREE_LAYERS]) {
    uint32_t next[SIZE_CLASSES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[min_u32(scratch.bins[i], LEFT_OUT)]++;
    for (uint32_t size_class = 0, first = 0; size_class <= LEFT_OUT; size_class++) {
        firsts[size_class] = first;
        first += next[size_class];
        next[size_class] = firsts[size_class];
    }
    for (size_t i = 0; i < count; i++)
        scratch.points[next[min_u32(scratch.bins[i], LEFT_OUT)]++] = points[i];
    memcpy(points, scratch.points, count * sizeof *points);
    for (size_t i = firsts[LEFT_OUT]; i < count; i++)
        layer_counts[points[i].label >> ITEM_INDEX_BITS]--;
}

void carom_fill_leaves(item_source source, uint32_t *indices, uint32_t *layers, uint32_t count, node *leaves) {
    float bounds[BOX_FIELDS * BUILD_BLOCK];
    source.gather_bounds(source.records, indices, count, (box_columns){bounds, BUILD_BLOCK});
    const float *const min_x = bounds + (size_t)(BOX_MIN + X) * BUILD_BLOCK;
    uint32_t invalid = 0;
    for (size_t i = 0; i < count; i++)
        invalid += isnan(min_x[i]) != 0;
    for (uint32_t at = 0; at < count; at += NODE_WIDTH) {
        node *const leaf = &leaves[at / NODE_WIDTH];
        for (size_t k = 0; k < BOX_FIELDS; k++)
            memcpy(leaf->bounds[k], bounds + k * BUILD_BLOCK + at, sizeof leaf->bounds[k]);
        memcpy(leaf->children, indices + at, sizeof leaf->children);
        memcpy(leaf->layers, layers + at, sizeof leaf->layers);
        clear_lanes(leaf, min_u32(count - at, NODE_WIDTH), NODE_WIDTH);
    }

    /* An invalid item leaves its lane empty, or its NaN could reach the box of a parent and hide the other items. */
    for (uint32_t i = 0; invalid > 0 && i < count; i++)
        if (isnan(min_x[i])) clear_lanes(&leaves[i / NODE_WIDTH], i % NODE_WIDTH, i % NODE_WIDTH + 1);
}

static void make_leaves(item_source source, const kd_point *points, uint32_t count, node *leaves) {
    for (uint32_t first = 0; first < count; first += BUILD_BLOCK) {
        const uint32_t in_block = min_u32(count - first, BUILD_BLOCK);
        uint32_t indices[BUILD_BLOCK], layers[BUILD_BLOCK];
        for (uint32_t i = 0; i < in_block; i++) {
            indices[i] = points[first + i].label & ITEM_INDEX_MASK;
            layers[i] = 1U << (points[first + i].label >> ITEM_INDEX_BITS);
        }
        CAROM_UNROLL_A_LITTLE
        for (size_t i = first + BUILD_BLOCK; i < min_u32(first + 2 * BUILD_BLOCK, count); i++)
            prefetch_record(source, points[i].label & ITEM_INDEX_MASK);
        carom_fill_leaves(source, indices, layers, in_block, leaves + first / NODE_WIDTH);
    }
}

/* Makes the leaves from node first on, and then each level from the one below. The root comes last. */
static tree stack_nodes(item_source source, const kd_point *points, uint32_t count, node *nodes, uint32_t first) {
    make_leaves(source, points, count, nodes + first);
    uint32_t end = first + (count + NODE_WIDTH - 1) / NODE_WIDTH, height = 1;
    for (; end - first > 1; height++) {
        const uint32_t level_end = end;
        for (; first < level_end; first = min_u32(first + NODE_WIDTH, level_end)) {
            node *const parent = &nodes[end++];
            const uint32_t lanes = min_u32(level_end - first, NODE_WIDTH);
            for (uint32_t lane = 0; lane < lanes; lane++) {
                parent->children[lane] = (first + lane) | (height == 1 ? IS_LEAF : 0);
                carom_summarize_child(parent, lane, &nodes[first + lane]);
            }
            clear_lanes(parent, lanes, NODE_WIDTH);
        }
    }
    return (tree){first | (height == 1 ? IS_LEAF : 0), height};
}

/* Labels a point for each item, in their order, as one class. */
static void list_unsorted(forest *out, const build_input *input, kd_point *points) {
    for (uint32_t left = input->layers; left; left &= left - 1) {
        const uint32_t layer = lowest_bit(left), *const indices = input->indices + input->firsts[layer];
        for (size_t i = 0, count = input->counts[layer]; i < count; i++)
            points++->label = indices[i] | layer << ITEM_INDEX_BITS;
    }
    out->classes = 1;
}

/* Makes a point of each valid item, and orders the points by class and then by place. */
static void list_sorted(forest *out, const build_input *input, uint32_t count, node *unused_nodes,
                        uint32_t firsts[SIZE_CLASSES + 1]) {
    /* The sorts use the memory of the nodes that are not yet built, which is always large enough. */
    kd_point *const points = input->scratch, *const spare = (kd_point *)(void *)unused_nodes;
    uint32_t *const words = (uint32_t *)(void *)(spare + count);
    const kd_scratch scratch = {spare, words, (uint8_t *)(words + count)};
    out->typical = typical_of_input(input, count);
    if (describe_items(input, out->typical, points, scratch.bins))
        sort_by_class(points, count, scratch, firsts, out->counts);

    for (uint32_t size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        kd_point *const members = points + firsts[size_class];
        const uint32_t member_count = firsts[size_class + 1] - firsts[size_class];
        if (member_count == 0) continue;
        const box_size size = size_class ? typical_of_points(input->source, members, member_count) : out->typical;
        current_bvh_functions()->kd_order(members, member_count, carom_axis_weights(size, out->typical),
                                          input->effort == QUICK_BUILD, scratch);
        out->classes |= 1U << size_class;
    }
}

uint32_t carom_bulk_build(forest *out, node *nodes, uint32_t first, const build_input *input) {
    memset(out, 0, sizeof *out);
    uint32_t count = 0;
    for (uint32_t left = input->layers; left; left &= left - 1)
        count += out->counts[lowest_bit(left)] = input->counts[lowest_bit(left)];
    if (count == 0) return first;

    kd_point *const points = input->scratch;
    uint32_t firsts[SIZE_CLASSES + 1] = {0, count, count, count, count, count, count, count, count};
    if (input->effort == UNSORTED_BUILD)
        list_unsorted(out, input, points);
    else
        list_sorted(out, input, count, nodes + first, firsts);
    for (uint32_t left = out->classes; left; left &= left - 1) {
        const uint32_t size_class = lowest_bit(left), member_count = firsts[size_class + 1] - firsts[size_class];
        out->trees[size_class] = stack_nodes(input->source, points + firsts[size_class], member_count, nodes, first);
        first = position_of(out->trees[size_class].root) + 1;
    }
    for (uint32_t layer = 0; layer < TREE_LAYERS; layer++)
        out->used |= (uint32_t)(out->counts[layer] > 0) << layer;
    carom_measure_forest(out, nodes, count);
    return first;
}
