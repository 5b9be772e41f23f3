/* Moving the origin. The objects do not count as changed, so the resting ones stay in their tree, whose boxes follow
 * them. Rounding can make or break any pair, so the next step searches all objects. */
#include "state.h"

enum { PAGES_PER_TASK = SPLIT_SIZE(64) };

/* Each shape's fields begin with its positions: how many points, and how many coordinates each has. */
static const struct {
    uint8_t points, coordinates;
} positions_in[SHAPE_COUNT] = {
    [CAROM_SHAPE_AABB] = {2, 3},    [CAROM_SHAPE_SPHERE] = {1, 3}, [CAROM_SHAPE_SEGMENT] = {2, 2},
    [CAROM_SHAPE_CAPSULE] = {2, 3}, [CAROM_SHAPE_OBB] = {1, 3},    [CAROM_SHAPE_TRIANGLE] = {3, 3}};

typedef struct shift_job {
    object_table *table;
    float offset[3];
    uint32_t tasks;
} shift_job;

/* A NaN keeps its bits, which a sum would not on every CPU. Returns whether a coordinate overflowed. */
CAROM_INLINE bool shift_point(float *point, uint32_t coordinates, const float offset[3]) {
    bool overflows = false;
    for (uint32_t k = 0; k < coordinates; k++) {
        const float moved = point[k] + offset[k];
        if (CAROM_RARELY(!(fabsf(moved) < INFINITY))) {
            if (!(fabsf(point[k]) < INFINITY)) continue;
            overflows = true;
        }
        point[k] = moved;
    }
    return overflows;
}

CAROM_INLINE bool is_inverted(const float box[BOX_FIELDS]) {
    return (box[BOX_MIN + X] > box[BOX_MAX + X]) | (box[BOX_MIN + Y] > box[BOX_MAX + Y]) |
           (box[BOX_MIN + Z] > box[BOX_MAX + Z]);
}

/* Returns whether the shape may have become valid or invalid. */
static bool shift_object(object_table *table, uint32_t index, const float offset[3]) {
    object_record *const record = &edited_records(table)[index];
    carom_shape shape = shape_of(record->tag);
    if (shape == CAROM_SHAPE_AABB) {
        const bool was_inverted = is_inverted(record->shape),
                   min_overflows = shift_point(record->shape + BOX_MIN, 3, offset);
        return shift_point(record->shape + BOX_MAX, 3, offset) || min_overflows || was_inverted;
    }
    if (shape == CAROM_SHAPE_SPHERE) return shift_point(record->shape, 3, offset);

    const float *const old = cell_at(table, handle_of(record, index));
    record->tag = (record->tag & ~SECOND_CELL) | unseen_cell(table, index);
    float *const cell =
        memmove(cell_at(table, handle_of(record, index)), old, carom_shape_kernels[shape].fields * sizeof *old);
    if (shape == CAROM_SHAPE_SEGMENT && offset[Z] != 0) {
        const float capsule[CAPSULE_FIELDS] = {cell[0], cell[1], 0, cell[2], cell[3], 0, 0};
        memcpy(cell, capsule, sizeof capsule);
        shape = CAROM_SHAPE_CAPSULE;
        record->tag = (record->tag & ~SHAPE_BITS) | (uint32_t)shape << SHAPE_SHIFT;
    }
    bool overflows = false;
    for (size_t point = 0; point < positions_in[shape].points; point++)
        overflows |=
            shift_point(cell + point * positions_in[shape].coordinates, positions_in[shape].coordinates, offset);
    memcpy(record->shape, carom_shape_kernels[shape].bounds.single(cell).values, sizeof record->shape);
    return overflows;
}

static void shift_pages(void *data, uint32_t task) {
    const shift_job job = *(const shift_job *)data;
    const uint32_t end = share_start(job.table->page_count, job.tasks, task + 1);
    for (uint32_t page = share_start(job.table->page_count, job.tasks, task); page < end; page++) {
        page_flags *const flags = page_at(job.table, page);
        freshen_page(job.table, page);
        for (uint64_t left = flags->live; left; left &= left - 1)
            if (shift_object(job.table, page * PAGE_OBJECTS + lowest_bit(left), job.offset))
                flags->changed |= bit_at(lowest_bit(left));
        flags->unsynced |= flags->live;
    }
}

carom_status carom_world_shift(carom_world *world, carom_vector offset) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    object_table *const table = &world->objects;
    shift_job job = {.table = table, .tasks = tasks_for(&world->host, table->page_count, PAGES_PER_TASK)};
    memcpy(job.offset, &offset, sizeof job.offset);
    if (!are_all_finite(job.offset, 3)) return CAROM_INVALID_ARGUMENT;
    carom_host_run(&world->host, job.tasks, shift_pages, &job);
    FOR_EACH_PAGE(table, occupied, page) note_unsynced_page(table, page);
    world->edits.is_shifted = world->edits.needs_refit = true;
    carom_record_shift(&world->recorder, job.offset);
    return CAROM_OK;
}
