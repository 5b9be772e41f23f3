/* Counts the copies of boxes in each cell, and then makes them, a block at a time. Only wide boxes take branches of
 * their own. */
#ifndef CAROM_BROADPHASE_PARTITION_INL
#define CAROM_BROADPHASE_PARTITION_INL

#include "footprint.inl"

/* Records ahead of a column's end that are fetched before they are written. */
enum { WRITE_AHEAD = 4 };

CAROM_INLINE void place_copy(uint32_t *cursor, record *records, const record *box, uint32_t continued) {
    record *const copy = records + (*cursor)++;
    prefetch_to_write(copy + WRITE_AHEAD);
    copy_record(copy, box);
    if (continued) copy->continued = box->continued | continued;
}

/* Moves a cursor for each copy of each wide box, and makes the copies if there is a block. Returns how many. */
CAROM_INLINE uint32_t place_wide_boxes(const partition_job *job, const wide_boxes *wide, const record *block) {
    const uint32_t u_bit = 1U << job->grid->quantizers[0].axis, v_bit = 1U << job->grid->quantizers[1].axis;
    uint32_t copies = 0;
    for (uint32_t i = 0; i < wide->count; i++) {
        const uint32_t more_u = wide->more[i] >> 16, more_v = wide->more[i] & 0xFFFF, slot = wide->slots[i] & 0xFF;
        uint32_t *row = job->cursors + (wide->slots[i] >> 8);
        for (uint32_t u = 0; u <= more_u; u++, row += job->grid->cells[1]) {
            for (uint32_t v = 0; v <= more_v; v++) {
                if (block)
                    place_copy(row + v, job->records, block + slot, (u ? u_bit : 0) | (v ? v_bit : 0));
                else
                    row[v]++;
            }
        }
        copies += (more_u + 1) * (more_v + 1);
    }
    return copies;
}

/* Adds the narrow boxes, which the histogram counts by footprint, to the counts of the cells that they touch. */
CAROM_INLINE void add_histogram(partition_job *job) {
    const uint32_t row = job->grid->cells[1];
    for (uint32_t cell = 0; cell < cell_count(job->grid); cell++) {
        const uint32_t *const counts = job->histogram + (size_t)(cell + 1) * FOOTPRINTS_PER_CELL;
        const uint32_t on_both = counts[NEXT_ON_U | NEXT_ON_V];
        const uint32_t on_u = counts[NEXT_ON_U] + on_both, on_v = counts[NEXT_ON_V] + on_both;
        const uint32_t boxes = counts[0] + counts[NEXT_ON_U] + on_v;
        job->cursors[cell] += boxes;
        if (on_u) job->cursors[cell + row] += on_u;
        if (on_v) job->cursors[cell + 1] += on_v;
        if (on_both) job->cursors[cell + row + 1] += on_both;
        job->valid += boxes;
        job->copies += boxes + on_u + on_v + on_both;
    }
}

static void count_boxes(partition_job *job) {
    CAROM_ASSERT(job->begin % PARTITION_BLOCK == 0 || job->begin == job->end);
    const vgrid grid = vgrid_of(job->grid);
    uint32_t *const histogram = job->histogram;
    memset(histogram, 0, (cell_count(job->grid) + 1) * sizeof(uint32_t) * FOOTPRINTS_PER_CELL);
    memset(job->cursors, 0, cell_count(job->grid) * sizeof(uint32_t));
    for (uint32_t first = job->begin; first < job->end && job->copies <= job->limit; first += PARTITION_BLOCK) {
        const uint32_t size = min_u32(job->end - first, PARTITION_BLOCK);
        _Alignas(CACHE_LINE) uint32_t footprints[PARTITION_BLOCK];
        wide_boxes wide;
        find_footprints(job->list, &grid, first, size, footprints, &wide, NULL);
        CAROM_UNROLL_A_LITTLE
        for (size_t slot = 0; slot < size; slot++)
            histogram[footprints[slot]]++;
        job->valid += wide.count;
        job->copies += place_wide_boxes(job, &wide, NULL);
    }
    add_histogram(job);
}

/* An entry is footprint << 8 | slot. Lists the entries whose footprint has a bit of `wanted`. The list may overwrite
 * the entries. */
CAROM_INLINE uint32_t select_entries(const uint32_t *entries, uint32_t count, uint32_t wanted, uint32_t *list) {
    uint32_t selected = 0;
    for (size_t i = 0; i < count; i += LANES) {
        const vint entry = int_load(entries + i);
        selected = append_lanes(list, selected, entry,
                                bits_of(int_less(int_splat(0), int_and(entry, int_splat(wanted << 8)))));
    }
    int_store(list + selected, int_splat(0));
    return selected;
}

/* Gives each entry a copy in the cell that lies step numbers after its first. */
CAROM_OUTLINE void place_entries(const partition_job *job, const record *block, const uint32_t *entries, size_t count,
                                 uint32_t step, uint32_t continued) {
    uint32_t *const cursors = job->cursors + step;
    record *const records = job->records;
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        place_copy(cursors + ((size_t)(entries[i] >> 10) - 1), records, block + (entries[i] & 0xFF), continued);
}

CAROM_INLINE void place_narrow_boxes(const partition_job *job, const record *block, uint32_t *entries, uint32_t size) {
    const uint32_t u_bit = 1U << job->grid->quantizers[0].axis, v_bit = 1U << job->grid->quantizers[1].axis;
    const uint32_t row = job->grid->cells[1];
    uint32_t count = 0, straddlers[PARTITION_BLOCK + PADDING];
    for (size_t slot = 0; slot < size; slot += LANES) {
        const vint footprint = int_load(entries + slot);
        count = append_lanes(entries, count, int_or(shift_left(footprint, 8), counting_from((uint32_t)slot)),
                             bits_of(int_less(int_splat(0), footprint)));
    }
    int_store(entries + count, int_splat(0));
    const uint32_t straddling = select_entries(entries, count, NEXT_ON_U | NEXT_ON_V, straddlers);
    place_entries(job, block, entries, count, 0, 0);
    place_entries(job, block, entries, select_entries(straddlers, straddling, NEXT_ON_U, entries), row, u_bit);
    count = select_entries(straddlers, straddling, NEXT_ON_V, entries);
    place_entries(job, block, entries, count, 1, v_bit);
    place_entries(job, block, entries, select_entries(entries, count, NEXT_ON_U, entries), row + 1, u_bit | v_bit);
}

/* With one cell there is nothing to count or sort out: the valid boxes become records, in order. */
CAROM_INLINE void copy_into_one_cell(partition_job *job) {
    const box_list list = *job->list;
    record *const start = job->records + job->cursors[0], *next = start;
    for (uint32_t first = job->begin; first < job->end; first += LANES) {
        vfloat box[RECORD_FIELDS];
        const uint32_t valid = bits_of(load_boxes(&list, first, job->end - first, box));
        if (valid != ALL_LANES) {
            CAROM_UNROLL
            for (uint32_t k = 0; k < RECORD_FIELDS; k++)
                box[k] = as_float(compress(as_int(box[k]), valid));
        }
        store_octets((float *)next, box);
        next += count_lanes(valid);
    }
    job->cursors[0] += (uint32_t)(next - start);
}

static void copy_boxes(partition_job *job) {
    if (cell_count(job->grid) == 1) {
        copy_into_one_cell(job);
        return;
    }
    const vgrid grid = vgrid_of(job->grid);
    for (uint32_t first = job->begin; first < job->end; first += PARTITION_BLOCK) {
        const uint32_t size = min_u32(job->end - first, PARTITION_BLOCK);
        _Alignas(CACHE_LINE) record staging[PARTITION_BLOCK];
        _Alignas(CACHE_LINE) uint32_t footprints[PARTITION_BLOCK + PADDING];
        wide_boxes wide;
        find_footprints(job->list, &grid, first, size, footprints, &wide, staging);
        const record *const block = job->list->records ? job->list->records + first : staging;
        place_narrow_boxes(job, block, footprints, size);
        place_wide_boxes(job, &wide, block);
    }
}

#endif
