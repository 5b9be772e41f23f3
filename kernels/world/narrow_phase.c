/* The narrow phase: of the candidates, whose bounds overlap, it keeps those that really touch. They are sorted by their
 * two shapes, so that each pair of shapes gets its batch kernel. */
#include "state.h"

enum {
    SHAPE_PAIRS = SHAPE_COUNT * SHAPE_COUNT,
    BATCH_FLOATS = 1024, /* of room for the fields of the candidates that a kernel gets at once */
    LONGEST_BATCH = BATCH_FLOATS / (2 * SPHERE_FIELDS)
};
_Static_assert(BATCH_FLOATS / (2 * MAX_SHAPE_FIELDS) >= GATHER_WIDTH, "the widest shapes fill a vector");

static void drop_same_group(const object_record *records, candidates *list) {
    uint32_t kept = 0;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        const uint32_t a = list->a[kept] = list->a[i], b = list->b[kept] = list->b[i];
        kept += !(a & b & IS_GROUPED) || records[index_of(a)].group != records[index_of(b)].group;
    }
    list->count = kept;
}

static const void *shape_address(const object_table *objects, uint32_t handle) {
    return is_wide(handle) ? (const void *)cell_at(objects, handle) : &edited_records(objects)[index_of(handle)];
}

/* All the handles are of one shape. Returns how many fields that has. */
static uint32_t gather_side(const object_table *objects, const carom_pair *pairs, uint32_t count, bool is_b,
                            box_columns out) {
    const uint32_t sample = is_b ? pairs[0].b : pairs[0].a, fields = carom_shape_kernels[shape_of(sample)].fields;
    uint32_t rows[LONGEST_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t handle = is_b ? pairs[i].b : pairs[i].a;
        rows[i] = is_wide(sample) ? cell_of(handle) : index_of(handle);
    }
    current_world_functions()->gather_shapes(is_wide(sample) ? objects->cells.data : objects->edited.data,
                                             is_wide(sample) ? sizeof(shape_cell) : sizeof(object_record), rows, count,
                                             fields, out);
    return fields;
}

/* Appends the pairs of handles that touch to kept. All are of the same two shapes. */
static void keep_touching(const object_table *objects, const carom_pair *pairs, uint32_t count, candidates *kept) {
    const carom_shape a = shape_of(pairs[0].a), b = shape_of(pairs[0].b);
    const overlap_kernel kernel = carom_overlap_kernel(a, b);
    const uint32_t fields = carom_shape_kernels[a].fields + carom_shape_kernels[b].fields;
    const uint32_t stride = BATCH_FLOATS / fields / GATHER_WIDTH * GATHER_WIDTH;
    _Alignas(CACHE_LINE) float columns[BATCH_FLOATS];
    uint8_t bits[LONGEST_BATCH / 8];
    uint32_t hits[LONGEST_BATCH];
    kernel_batch batch = {.output = bits};
    for (uint32_t k = 0; k < fields; k++)
        batch.in[k] = columns + k * stride;
    for (uint32_t first = 0; first < count; first += stride) {
        batch.count = min_u32(count - first, stride);
        const uint32_t taken =
            gather_side(objects, pairs + first, batch.count, kernel.swapped, (box_columns){columns, stride});
        gather_side(objects, pairs + first, batch.count, !kernel.swapped,
                    (box_columns){columns + taken * stride, stride});
        batch_form(kernel.forms)(&batch);
        const uint32_t found = current_batch_functions()->list_bits(bits, batch.count, first, hits), end = kept->count;
        for (size_t i = 0; i < found; i++) {
            kept->a[end + i] = pairs[hits[i]].a;
            kept->b[end + i] = pairs[hits[i]].b;
        }
        kept->count += found;
    }
}

CAROM_INLINE uint32_t shape_pair_of(carom_pair handles) {
    return shape_of(handles.a) * SHAPE_COUNT + shape_of(handles.b);
}

/* The shape is in a handle's highest bits, so ordering a pair orders its shapes. sorted has room for the list. */
static void drop_near_misses(const object_table *objects, candidates *list, carom_pair *sorted) {
    uint32_t ends[SHAPE_PAIRS + 1] = {0};
    const uint32_t count = list->count;
    for (uint32_t i = 0; i < count; i++) {
        prefetch(shape_address(objects, list->a[i]));
        prefetch(shape_address(objects, list->b[i]));
        ends[shape_pair_of(ordered_pair(list->a[i], list->b[i])) + 1]++;
    }
    for (uint32_t k = 1; k < SHAPE_PAIRS; k++)
        ends[k] += ends[k - 1];
    for (uint32_t i = 0; i < count; i++) {
        const carom_pair handles = ordered_pair(list->a[i], list->b[i]);
        sorted[ends[shape_pair_of(handles)]++] = handles;
    }
    for (list->count = 0; list->count < ends[0]; list->count++) { /* two boxes are their own bounds */
        list->a[list->count] = sorted[list->count].a;
        list->b[list->count] = sorted[list->count].b;
    }
    for (uint32_t k = 1; k < SHAPE_PAIRS; k++)
        if (ends[k] > ends[k - 1]) keep_touching(objects, sorted + ends[k - 1], ends[k] - ends[k - 1], list);
}

uint32_t carom_keys_of_touching(const object_table *objects, candidates *list, carom_pair *keys) {
    const world_functions *const kernels = current_world_functions();
    const handle_bits bits = kernels->make_keys(list, keys);
    if (!(bits.in_both & IS_GROUPED) && !(bits.in_any & SHAPE_BITS)) return list->count;
    if (bits.in_both & IS_GROUPED) drop_same_group(edited_records(objects), list);
    if (bits.in_any & SHAPE_BITS) drop_near_misses(objects, list, keys);
    kernels->make_keys(list, keys);
    return list->count;
}
