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

/* Where the shapes of one side of some pairs lie. All are of one shape. */
typedef struct shape_rows {
    const char *first;
    size_t size;
    uint32_t fields;
    uint32_t numbers[LONGEST_BATCH];
} shape_rows;

/* Also starts to fetch them. */
static void find_rows(const object_table *objects, const carom_pair *pairs, uint32_t count, bool is_b,
                      shape_rows *out) {
    const uint32_t sample = is_b ? pairs[0].b : pairs[0].a;
    const bool in_cells = is_wide(sample);
    out->first = in_cells ? objects->cells.data : objects->edited.data;
    out->size = in_cells ? sizeof(shape_cell) : sizeof(object_record);
    out->fields = carom_shape_kernels[shape_of(sample)].fields;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t handle = is_b ? pairs[i].b : pairs[i].a;
        out->numbers[i] = in_cells ? cell_of(handle) : index_of(handle);
        prefetch(out->first + out->numbers[i] * out->size);
    }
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
        shape_rows sides[2];
        for (uint32_t side = 0; side < 2; side++)
            find_rows(objects, pairs + first, batch.count, side != kernel.swapped, &sides[side]);
        for (uint32_t side = 0, field = 0; side < 2; field += sides[side++].fields)
            current_world_functions()->gather_shapes(sides[side].first, sides[side].size, sides[side].numbers,
                                                     batch.count, sides[side].fields,
                                                     (box_columns){columns + field * stride, stride});
        batch_form(kernel.forms)(&batch);
        const uint32_t found = current_batch_functions()->list_bits(bits, batch.count, first, hits), end = kept->count;
        for (size_t i = 0; i < found; i++) {
            kept->a[end + i] = pairs[hits[i]].a;
            kept->b[end + i] = pairs[hits[i]].b;
        }
        kept->count += found;
    }
}

/* A counting sort. The shape is in a handle's highest bits, so ordering a pair of handles orders its shapes. */
CAROM_OUTLINE void sort_by_shapes(const candidates *list, carom_pair *sorted, uint32_t starts[SHAPE_PAIRS + 1]) {
    uint8_t kinds[JOIN_BLOCK];
    uint16_t places[JOIN_BLOCK];
    const size_t count = list->count;
    for (size_t i = 0; i < count; i++) {
        const carom_pair handles = ordered_pair(list->a[i], list->b[i]);
        kinds[i] = (uint8_t)(shape_of(handles.a) * SHAPE_COUNT + shape_of(handles.b));
    }
    for (size_t i = 0; i < count; i++)
        places[i] = (uint16_t)starts[kinds[i] + 1]++;
    for (uint32_t k = 1; k <= SHAPE_PAIRS; k++)
        starts[k] += starts[k - 1];
    for (size_t i = 0; i < count; i++)
        places[i] = (uint16_t)(places[i] + starts[kinds[i]]);
    for (size_t i = 0; i < count; i++)
        sorted[places[i]] = ordered_pair(list->a[i], list->b[i]);
}

/* sorted has room for the list. */
static void drop_near_misses(const object_table *objects, candidates *list, carom_pair *sorted) {
    uint32_t starts[SHAPE_PAIRS + 1] = {0};
    sort_by_shapes(list, sorted, starts);
    for (list->count = 0; list->count < starts[1]; list->count++) { /* two boxes are their own bounds */
        list->a[list->count] = sorted[list->count].a;
        list->b[list->count] = sorted[list->count].b;
    }
    for (uint32_t k = 1; k < SHAPE_PAIRS; k++)
        if (starts[k + 1] > starts[k]) keep_touching(objects, sorted + starts[k], starts[k + 1] - starts[k], list);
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
