/* The exact test of pairs of objects of any shapes, which both the search and the test of kept candidates use. */
#include "../../containers/counting_sort.h"
#include "stages.h"

/* With more objects than this, the records of a pair are worth fetching ahead. */
enum { CACHED_OBJECTS = 1 << 16 };

typedef struct test_workspace {
    float gathered[2 * CELL_FLOATS * NARROW_BLOCK];
    undecided_pairs undecided;
    carom_pair rows[PAIR_SLACK]; /* of the shapes of the undecided pairs of one kind */
    uint16_t sorted[PAIR_SLACK]; /* the undecided pairs by their kinds */
    uint8_t kinds[PAIR_SLACK];
} test_workspace;

/* A row is a cell for a wide shape, and else a record. */
CAROM_INLINE uint32_t row_of_shape(uint32_t handle) { return is_wide(handle) ? cell_of(handle) : index_of(handle); }

static void describe_rows(const object_table *table, carom_shape shape, shape_source *out) {
    const bool in_cells = is_wide(tag_of_shape(shape));
    out->packed = in_cells ? table->cells.data : table->edited.data;
    out->row_quads = (uint32_t)(in_cells ? sizeof(shape_cell) : sizeof(object_record)) / (4 * sizeof(float));
    out->set.fields = carom_shape_kernels[shape].fields;
    for (uint32_t k = 0; k < out->set.fields; k++)
        out->set.arrays[k] = out->packed; /* no field is missing */
}

/* Runs the kernel of two kinds of shape on some undecided pairs, and sets the bits of those that touch. */
static void test_one_kind(const object_table *table, test_workspace *work, const uint16_t *which, uint32_t count,
                          uint8_t *bits) {
    const undecided_pairs *const pairs = &work->undecided;
    const carom_shape lower = shape_of(pairs->lower[which[0]]), higher = shape_of(pairs->higher[which[0]]);
    const overlap_kernel kernel = carom_overlap_kernel(lower, higher);
    shape_pairing shapes;
    shapes.kernel = batch_form(kernel.forms);
    shapes.swapped = kernel.swapped;
    describe_rows(table, lower, &shapes.sides[0]);
    describe_rows(table, higher, &shapes.sides[1]);
    CAROM_ASSERT(table->shapes_used >> lower & table->shapes_used >> higher & 1);
    for (size_t i = 0; i < count; i++)
        work->rows[i] = (carom_pair){row_of_shape(pairs->lower[which[i]]), row_of_shape(pairs->higher[which[i]])};

    uint8_t hits[PAIR_SLACK / 8];
    carom_test_pairs(&shapes, work->gathered, work->rows, count, hits);
    uint32_t *const touching = (uint32_t *)(void *)work->rows;
    const uint32_t found = current_batch_functions()->list_bits(hits, count, 0, touching);
    for (size_t i = 0; i < found; i++) {
        const uint32_t place = pairs->places[which[touching[i]]];
        bits[place / 8] |= (uint8_t)(1U << place % 8);
    }
}

/* Bounds decide most pairs. The others are sorted by their two shapes, so that each kind gets its batch kernel. */
static void test_objects(const void *objects, void *scratch, carom_pair *pairs, uint32_t count, uint8_t *bits) {
    const object_table *const table = objects;
    test_workspace *const work = scratch;
    for (uint32_t i = count; i % MAX_LANES != 0; i++)
        pairs[i] = pairs[0];
    const uint32_t undecided = current_world_functions()->compare_records(
        edited_records(table), table->shapes_used, pairs, count, table->count > CACHED_OBJECTS, bits, &work->undecided);
    if (undecided == 0) return;
    if ((table->shapes_used & (table->shapes_used - 1)) == 0) {
        for (uint32_t i = 0; i < undecided; i++)
            work->sorted[i] = (uint16_t)i;
        test_one_kind(table, work, work->sorted, undecided, bits);
        return;
    }

    uint32_t ends[PAIR_KINDS];
    for (size_t i = 0; i < undecided; i++)
        work->kinds[i] = kind_of_pair(work->undecided.lower[i], work->undecided.higher[i]);
    carom_sort_by_small_keys(work->kinds, undecided, PAIR_KINDS, ends, work->sorted);
    for (uint32_t kind = 0, first = 0; kind < PAIR_KINDS; first = ends[kind++])
        if (ends[kind] > first) test_one_kind(table, work, work->sorted + first, ends[kind] - first, bits);
}

narrow_phase carom_narrow_phase_of_objects(const object_table *table) {
    return (narrow_phase){test_objects, table, sizeof(test_workspace)};
}
