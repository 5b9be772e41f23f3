/* Finds the cells that a vector of boxes touches. The count and the copy must agree on that, so both use this file. */
#ifndef CAROM_BROADPHASE_FOOTPRINT_INL
#define CAROM_BROADPHASE_FOOTPRINT_INL

#include "partition.h"
#include "record.inl"

/* A grid, ready for vectors. */
typedef struct vgrid {
    vquantizer u, v;
    vfloat row;             /* the step in cell numbers from one u to the next */
    const cell_grid *slabs; /* or NULL */
    uint32_t u_axis, v_axis;
} vgrid;

CAROM_INLINE vgrid vgrid_of(const cell_grid *grid) {
    return (vgrid){clamped_quantizer(grid->quantizers[0], 0, (float)(grid->cells[0] - 1)),
                   clamped_quantizer(grid->quantizers[1], 0, (float)(grid->cells[1] - 1)),
                   splat((float)grid->cells[1]),
                   grid->slabs ? grid : NULL,
                   grid->quantizers[0].axis,
                   grid->quantizers[1].axis};
}

/* The distances of the nearest and the furthest point from the centre of shells. */
CAROM_INLINE vextent extent_from(const float center[3], record_form form, const vfloat box[RECORD_FIELDS]) {
    vextent distance = {zero(), zero()};
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vextent extent = extent_of(form, box, k);
        const vfloat at = splat(center[k]);
        distance.min = maximum(maximum(sub(extent.min, at), sub(at, extent.max)), distance.min);
        distance.max = maximum(maximum(sub(extent.max, at), sub(at, extent.min)), distance.max);
    }
    return distance;
}

typedef struct cell_span {
    vint first;          /* the number of the first cell */
    vint more_u, more_v; /* further cells on each axis */
    vmask wide;          /* more than one further, on either */
} cell_span;

CAROM_INLINE cell_span span_in_slabs(const cell_grid *grid, record_form form, const vfloat box[RECORD_FIELDS]) {
    const uint32_t axis = grid->quantizers[0].axis;
    const vextent extent = axis < SHELL_AXIS ? extent_of(form, box, axis) : extent_from(grid->center, form, box);
    vfloat first = zero(), last = zero();
    for (uint32_t cut = 0; cut + 1 < grid->cells[0]; cut++) {
        const vfloat at = splat(grid->cuts[cut]);
        first = add(first, choose(at_most(at, extent.min), splat(1), zero()));
        last = add(last, choose(at_most(at, extent.max), splat(1), zero()));
    }
    const vint more = to_int(sub(last, first));
    return (cell_span){to_int(first), more, int_splat(0), int_less(int_splat(1), more)};
}

CAROM_INLINE cell_span span_of(const vgrid *grid, record_form form, const vfloat box[RECORD_FIELDS]) {
    if (grid->slabs) return span_in_slabs(grid->slabs, form, box);
    const vextent on_u = extent_of(form, box, grid->u_axis), on_v = extent_of(form, box, grid->v_axis);
    const vint u = quantize(grid->u, on_u.min), more_u = int_sub(quantize(grid->u, on_u.max), u);
    const vint v = quantize(grid->v, on_v.min), more_v = int_sub(quantize(grid->v, on_v.max), v);
    return (cell_span){int_add(to_int(mul(to_float(u), grid->row)), v), more_u, more_v,
                       int_less(int_splat(1), int_or(more_u, more_v))};
}

/* A box's footprint says in one number which cells it touches. A narrow box, the usual kind, spans at most two cells
 * on each axis. Bit 0 of its footprint is set if it reaches the next cell on v, and bit 1 likewise on u. The bits
 * above hold the number of its first cell, plus 1. An invalid or a wide box has footprint 0. */
enum { NEXT_ON_V = 1, NEXT_ON_U = 2, FOOTPRINTS_PER_CELL = 4 };

_Static_assert(PARTITION_BLOCK <= 256, "a slot in a block must fit 8 bits");

/* The boxes of a block that span more than two cells on an axis. */
typedef struct wide_boxes {
    uint32_t slots[PARTITION_BLOCK + PADDING]; /* first cell << 8 | its slot in the block */
    uint32_t more[PARTITION_BLOCK + PADDING];  /* further cells on u << 16 | on v */
    uint32_t count;
} wide_boxes;

CAROM_INLINE void find_footprints_of(const box_list *list, const vgrid *grid, size_t first, size_t slot, uint32_t left,
                                     uint32_t *footprints, wide_boxes *wide, record *staging) {
    vfloat box[RECORD_FIELDS];
    const vmask valid = load_boxes(list, first + slot, left, box);
    if (staging && !list->records) store_octets((float *)(staging + slot), box);
    const cell_span span = span_of(grid, list->form, box);
    const vint footprint = int_add(int_add(shift_left(span.first, 2), int_add(span.more_u, span.more_u)),
                                   int_add(span.more_v, int_splat(FOOTPRINTS_PER_CELL)));
    int_store(footprints + slot, as_int(choose(and_not(valid, span.wide), as_float(footprint), zero())));
    const uint32_t wide_lanes = bits_of(both(valid, span.wide));
    if (CAROM_RARELY(wide_lanes)) {
        append_lanes(wide->more, wide->count, int_or(shift_left(span.more_u, 16), span.more_v), wide_lanes);
        wide->count = append_lanes(wide->slots, wide->count,
                                   int_or(shift_left(span.first, 8), counting_from((uint32_t)slot)), wide_lanes);
    }
}

/* From about this many boxes on, writing the copies keeps the CPU from fetching the next ones by itself. */
enum { MORE_THAN_CACHED = 1 << 15 };

CAROM_INLINE void prefetch_block(const box_list *list, size_t first) {
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        for (size_t at = 0; list->fields[k] && at < PARTITION_BLOCK * sizeof(float); at += CACHE_LINE)
            prefetch_ahead(list->fields[k], first * sizeof(float) + at);
}

/* Finds the footprints of a block of boxes, and writes 0 in the spare lanes after it. If there is a staging array,
 * the caller's boxes are also written to it as records. */
CAROM_OUTLINE void find_footprints(const box_list *shared, const vgrid *restrict grid, size_t first, uint32_t size,
                                   uint32_t *footprints, wide_boxes *wide, record *staging) {
    const box_list copy = *shared, *const list = &copy; /* a copy that the stores cannot alias */
    wide->count = 0;
    if (staging && list->count >= MORE_THAN_CACHED) prefetch_block(list, first + PARTITION_BLOCK);
    size_t slot = 0;
    if (!list->records && !list->rows && !grid->slabs) /* the usual case gets a loop of its own */
        for (; slot + LANES <= size; slot += LANES)
            find_footprints_of(list, grid, first, slot, LANES, footprints, wide, staging);
    for (; slot < size; slot += LANES)
        find_footprints_of(list, grid, first, slot, size - (uint32_t)slot, footprints, wide, staging);
}

#endif
