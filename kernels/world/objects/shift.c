/* Moving the origin. The objects do not count as changed, so the still ones stay in their tree, whose boxes follow
 * them. Rounding can make or break any pair, so the next step searches all objects. */
#include "../state.h"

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

    const shape_cell old = *cell_at(table, handle_of(record, index));
    const bool leaves_plane = shape == CAROM_SHAPE_SEGMENT && offset[Z] != 0;
    if (leaves_plane) shape = CAROM_SHAPE_CAPSULE;
    shape_cell *const moved = take_unseen_cell(table, index, shape);
    *moved = leaves_plane ? (shape_cell){{old.fields[0], old.fields[1], 0, old.fields[2], old.fields[3]}} : old;
    float *const cell = moved->fields;
    bool overflows = false;
    for (size_t point = 0; point < positions_in[shape].points; point++)
        overflows |=
            shift_point(cell + point * positions_in[shape].coordinates, positions_in[shape].coordinates, offset);
    memcpy(record->shape, carom_shape_kernels[shape].bounds.single(cell).values, sizeof record->shape);
    return overflows;
}

static void shift_pages(void *data, uint32_t task) {
    const shift_job job = *(const shift_job *)data;
    FOR_SHARE_OF_PAGES(job.table, occupied, job.tasks, task, page) {
        page_flags *const flags = page_at(job.table, page);
        freshen_page(job.table, page);
        FOR_EACH_INDEX(page, flags->live, index)
            if (shift_object(job.table, index, job.offset)) flags->changed |= bit_at(index);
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
    FOR_EACH_PAGE(table, occupied, page)
        note_unsynced_page(table, page);
    if (table->shapes_used >> CAROM_SHAPE_SEGMENT & 1) table->shapes_used |= 1U << CAROM_SHAPE_CAPSULE;
    world->edits.is_shifted = world->still.needs_refit = true;
    carom_record_shift(&world->recorder, job.offset);
    return CAROM_OK;
}
