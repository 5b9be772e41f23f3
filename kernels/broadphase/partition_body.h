/* Counts or makes the copies, a block at a time. Vector code sorts the block's boxes into lists by the cells that they
 * touch, so that the loops which place them have no branch that depends on a box. */
#ifndef CAROM_BROADPHASE_PARTITION_BODY_H
#define CAROM_BROADPHASE_PARTITION_BODY_H

#include "../scalar/rule_aabbs.h"
#include "partition.h"
#include "record_body.h"

/* A narrow box touches at most two cells on each axis. It is listed under its first cell, and under each that follows.
 */
enum { FIRST_CELL, NEXT_ON_U, NEXT_ON_V, NEXT_ON_BOTH, WIDE, CELL_LISTS };

/* An entry is a cell number, and below it the box's slot in the block. */
enum { SLOT_BITS = 8, SLOT_MASK = (1 << SLOT_BITS) - 1 };

typedef struct cell_lists {
    uint32_t entries[CELL_LISTS][PARTITION_BLOCK + SPARE];
    uint32_t more[PARTITION_BLOCK + SPARE]; /* for each wide box, its further cells: on u << 16 | on v */
    uint32_t counts[CELL_LISTS];
} cell_lists;

/* Loads the boxes from index first, and returns the lanes that hold valid ones. */
CAROM_INLINE uint32_t load_boxes(const box_list *list, uint32_t first, uint32_t left, vfloat out[RECORD_FIELDS]) {
    if (list->records) {
        load_records(list->records + first, out);
        return live_lanes(left);
    }
    vmask valid = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const float *const min = list->fields[BOX_MIN + k], *const max = list->fields[BOX_MAX + k];
        const bool whole = left >= LANES, flat = k == Z && !min;
        out[RECORD_MIN + k] = flat ? zero() : whole ? load(min + first) : load_some(min + first, left);
        out[RECORD_MAX + k] = flat ? zero() : whole ? load(max + first) : load_some(max + first, left);
        valid = both(valid, is_interval(out[RECORD_MIN + k], out[RECORD_MAX + k]));
    }
    out[RECORD_ID] = as_float(counting_from(list->first_id + first));
    out[RECORD_LATE] = zero();
    return bits_of(valid) & live_lanes(left);
}

CAROM_INLINE vint slab_of(const cell_grid *grid, vfloat x) {
    vfloat slab = zero();
    for (uint32_t cut = 0; cut + 1 < grid->cells[0]; cut++)
        slab = add(slab, choose(at_most(splat(grid->cuts[cut]), x), splat(1), zero()));
    return to_int(slab);
}

/* A grid, ready for vectors. */
typedef struct vgrid {
    const cell_grid *slabs; /* or NULL */
    vruler u, v;
    uint32_t u_axis, v_axis;
    int shift;
} vgrid;

CAROM_INLINE vgrid vgrid_of(const cell_grid *grid) {
    return (vgrid){grid->slabs ? grid : NULL,
                   ruler_between(grid->rulers[0], 0, (float)(grid->cells[0] - 1)),
                   ruler_between(grid->rulers[1], 0, (float)(grid->cells[1] - 1)),
                   grid->rulers[0].axis,
                   grid->rulers[1].axis,
                   (int)grid->shift};
}

CAROM_INLINE void list_by_cell(const vgrid *grid, const vfloat box[RECORD_FIELDS], uint32_t valid, uint32_t slot,
                               cell_lists *lists, uint32_t counts[CELL_LISTS]) {
    const vfloat u_min = box[RECORD_MIN + grid->u_axis], u_max = box[RECORD_MAX + grid->u_axis];
    const vint u = grid->slabs ? slab_of(grid->slabs, u_min) : mark_of(grid->u, u_min);
    const vint v = mark_of(grid->v, box[RECORD_MIN + grid->v_axis]);
    const vint more_u = int_sub(grid->slabs ? slab_of(grid->slabs, u_max) : mark_of(grid->u, u_max), u);
    const vint more_v = int_sub(mark_of(grid->v, box[RECORD_MAX + grid->v_axis]), v);
    const vint entry = int_or(shift_left(int_or(shift_left(u, grid->shift), v), SLOT_BITS), counting_from(slot));

    const vint one = int_splat(1);
    const uint32_t wide = valid & bits_of(int_less(one, int_or(more_u, more_v))), narrow = valid & ~wide;
    const uint32_t on_u = narrow & bits_of(int_equal(more_u, one)), on_v = narrow & bits_of(int_equal(more_v, one));
    const uint32_t members[WIDE] = {narrow, on_u, on_v, on_u & on_v};
    CAROM_UNROLL
    for (uint32_t kind = 0; kind < WIDE; kind++)
        counts[kind] = append_lanes(lists->entries[kind], counts[kind], entry, members[kind]);
    if (wide) {
        append_lanes(lists->more, counts[WIDE], int_or(shift_left(more_u, 16), more_v), wide);
        counts[WIDE] = append_lanes(lists->entries[WIDE], counts[WIDE], entry, wide);
    }
}

/* Lists a block of boxes. If they are the caller's and there is a stage, they become records there. */
CAROM_INLINE void list_block(const box_list *list, const vgrid *grid, uint32_t first, uint32_t size, cell_lists *lists,
                             record *stage) {
    uint32_t counts[CELL_LISTS] = {0};
    for (uint32_t slot = 0; slot < size; slot += LANES) {
        vfloat box[RECORD_FIELDS];
        const uint32_t valid = load_boxes(list, first + slot, size - slot, box);
        if (stage && !list->records) store_octets((float *)(stage + slot), box);
        list_by_cell(grid, box, valid, slot, lists, counts);
    }
    CAROM_UNROLL
    for (uint32_t kind = 0; kind < CELL_LISTS; kind++)
        lists->counts[kind] = counts[kind];
}

/* Records ahead of a column's end that are fetched before they are written. */
enum { WRITE_AHEAD = 4 };

CAROM_INLINE void place_copy(uint32_t *cursor, record *records, const record *box, uint32_t late, bool copying) {
    const uint32_t place = (*cursor)++;
    if (!copying) return;
    prefetch(records + place + WRITE_AHEAD);
    copy_record(records + place, box);
    if (late) records[place].late = box->late | late;
}

/* Returns the number of copies. */
CAROM_INLINE uint32_t place_block(const partition_job *job, const cell_lists *lists, const record *block,
                                  bool copying) {
    const uint32_t row = 1U << job->grid->shift, steps[WIDE] = {0, row, 1, row + 1};
    const uint32_t u_bit = 1U << job->grid->rulers[0].axis, v_bit = 1U << job->grid->rulers[1].axis;
    const uint32_t late[WIDE] = {0, u_bit, v_bit, u_bit | v_bit};
    record *const records = job->records;
    uint32_t copies = 0;
    CAROM_UNROLL
    for (uint32_t kind = 0; kind < WIDE; kind++) {
        uint32_t *const cursors = job->cursors + steps[kind];
        const uint32_t count = lists->counts[kind];
        for (size_t i = 0; i < count; i++) {
            const uint32_t entry = lists->entries[kind][i];
            place_copy(cursors + (entry >> SLOT_BITS), records, copying ? block + (entry & SLOT_MASK) : NULL,
                       late[kind], copying);
        }
        copies += count;
    }
    for (uint32_t i = 0; i < lists->counts[WIDE]; i++) {
        const uint32_t entry = lists->entries[WIDE][i], more_u = lists->more[i] >> 16, more_v = lists->more[i] & 0xFFFF;
        const record *const box = copying ? block + (entry & SLOT_MASK) : NULL;
        for (uint32_t u = 0; u <= more_u; u++)
            for (uint32_t v = 0; v <= more_v; v++)
                place_copy(job->cursors + (entry >> SLOT_BITS) + (size_t)u * row + v, records, box,
                           (u ? u_bit : 0) | (v ? v_bit : 0), copying);
        copies += (more_u + 1) * (more_v + 1);
    }
    return copies;
}

CAROM_INLINE void partition_blocks(partition_job *job, record *stage, bool copying) {
    const box_list list = *job->list;
    const vgrid grid = vgrid_of(job->grid);
    cell_lists lists;
    for (uint32_t first = job->begin; first < job->end && job->copies <= job->limit; first += PARTITION_BLOCK) {
        list_block(&list, &grid, first, smaller(job->end - first, PARTITION_BLOCK), &lists, stage);
        job->copies += place_block(job, &lists, list.records ? list.records + first : stage, copying);
        job->valid += lists.counts[FIRST_CELL] + lists.counts[WIDE];
    }
}

static void count_boxes(partition_job *job) { partition_blocks(job, NULL, false); }

static void copy_boxes(partition_job *job) {
    _Alignas(CACHE_LINE) record stage[PARTITION_BLOCK];
    partition_blocks(job, stage, true);
}

#endif
