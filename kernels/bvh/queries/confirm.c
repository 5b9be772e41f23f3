/* The exact tests of the items that a region leaves in doubt. Their shapes are gathered into short arrays, so that the
 * candidates of many probes fill whole vectors of one kernel. */
#include "overlaps.h"

enum {
    ROW_FLOATS = 16 * 32, /* of stack. Two shapes with more than 16 fields get shorter blocks */
    PAIR_BLOCK = 32, /* pairs that are gathered at once. More spread the cost of a call further, and take more stack */
    FEW_PAIRS = 3    /* this many are quicker one by one */
};

CAROM_INLINE const carom_geometry *probe_at(const overlap_query *query, size_t place) {
    return query->probes + probe_of_candidate(query->traversal.candidates[place]);
}

CAROM_INLINE uint32_t longest_block(carom_shape a, carom_shape b) {
    const uint32_t fields = carom_shape_kernels[a].fields + carom_shape_kernels[b].fields;
    return fields * PAIR_BLOCK <= ROW_FLOATS ? PAIR_BLOCK : PAIR_BLOCK / 2;
}

/* Tests the candidates at some places of their list, whose shapes are of one kind. */
CAROM_OUTLINE void test_block(const overlap_query *query, const placement *placed, const stored_shape *shapes,
                              const uint8_t *places, uint32_t count, bool *touches) {
    const carom_shape shape = shapes[places[0]].shape, probe_shape = probe_at(query, 0)->shape;
    const overlap_kernel kernel = carom_overlap_kernel(shape, probe_shape);
    const size_t fields = carom_shape_kernels[shape].fields, probe_fields = carom_shape_kernels[probe_shape].fields;
    _Alignas(CACHE_LINE) float rows[ROW_FLOATS];
    const size_t row = longest_block(shape, probe_shape);
    float *const shape_rows = rows + (kernel.swapped ? probe_fields : 0) * row;
    float *const probe_rows = rows + (kernel.swapped ? 0 : fields) * row;
    for (size_t i = 0; i < count; i++) {
        const stored_shape probe = {fields_of(probe_at(query, places[i])), 1, probe_shape};
        copy_shape(shapes[places[i]], placed, shape_rows + i, row);
        copy_shape(probe, NULL, probe_rows + i, row);
    }
    uint8_t bits[PAIR_BLOCK / 8];
    kernel_batch batch;
    for (size_t k = 0; k < fields + probe_fields; k++)
        batch.in[k] = rows + k * row;
    memset(batch.values, 0, sizeof batch.values);
    batch.output = bits;
    batch.count = count;
    batch_form(kernel.forms)(&batch);
    for (size_t i = 0; i < count; i++)
        touches[places[i]] = bits[i / 8] >> i % 8 & 1;
}

static bool touches_probe(stored_shape shape, const placement *placed, const carom_geometry *probe) {
    float fields[MAX_SHAPE_FIELDS];
    copy_shape(shape, placed, fields, 1);
    return carom_fields_overlap(shape.shape, fields, probe->shape, fields_of(probe));
}

static void test_shapes(const overlap_query *query, const tree_view *in, uint32_t count, bool *touches) {
    stored_shape shapes[MOST_CANDIDATES];
    uint32_t kinds = 0;
    for (size_t i = 0; i < count; i++) {
        const leaf_view leaf = open_leaf(in, in->format, query->traversal.candidate_leaves[i]);
        shapes[i] = find_shape(query->scope->bvh, &leaf, lane_of_candidate(query->traversal.candidates[i]));
        prefetch(shapes[i].fields);
        kinds |= 1U << shapes[i].shape;
    }
    for (; kinds; kinds &= kinds - 1) {
        uint8_t places[MOST_CANDIDATES];
        uint32_t listed = 0, done = 0;
        for (uint32_t i = 0; i < count; i++) {
            places[listed] = (uint8_t)i;
            listed += (uint32_t)shapes[i].shape == lowest_bit(kinds);
        }
        for (uint32_t some; listed - done > FEW_PAIRS; done += some) {
            some = min_u32(listed - done, longest_block((carom_shape)lowest_bit(kinds), probe_at(query, 0)->shape));
            test_block(query, in->placed, shapes, places + done, some, touches);
        }
        for (; done < listed; done++)
            touches[places[done]] = touches_probe(shapes[places[done]], in->placed, probe_at(query, places[done]));
    }
}

static void test_bounds(const overlap_query *query, const tree_view *in, uint32_t count, bool *touches) {
    for (size_t i = 0; i < count; i++) {
        const leaf_view leaf = open_leaf(in, in->format, query->traversal.candidate_leaves[i]);
        float bounds[BOX_FIELDS];
        read_bounds(query->scope->bvh, &leaf, lane_of_candidate(query->traversal.candidates[i]), bounds);
        touches[i] = carom_aabb_in_frustum(box_in_columns(bounds, 1, 0), query->planes, query->plane_count);
    }
}

void carom_confirm_candidates(const overlap_query *query, const tree_view *in, bool touches[MOST_CANDIDATES]) {
    if (query->probes)
        test_shapes(query, in, query->traversal.candidate_count, touches);
    else
        test_bounds(query, in, query->traversal.candidate_count, touches);
}
