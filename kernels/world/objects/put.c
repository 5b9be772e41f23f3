/* Putting shapes. Tasks first find the objects' indices, each for a share of the ids. Then the calling thread adds the
 * new objects, and tasks write the shapes, each for a share of the pages. */
#include "../state.h"

enum {
    SHAPES_PER_TASK = SPLIT_SIZE(8192),
    LARGE_PUT = 1 << 15, /* from this many on, fetching ahead saves more than it costs */
    WIDE_BLOCK = 32      /* wide shapes that are bounded at once; more would take too much of a task's stack */
};

/* The caller's shapes: either `each`, or a set of one kind. The ids, and each field of the set, lie stride bytes apart.
 */
typedef struct put_input {
    const uint32_t *ids;
    const carom_geometry *each;
    const shape_view *set;
    carom_shape shape;
    size_t stride;
    uint32_t count;
} put_input;

CAROM_INLINE uint32_t word_at(const void *first, size_t stride, size_t i) {
    uint32_t word = 0;
    if (first) memcpy(&word, (const char *)first + i * stride, sizeof word);
    return word;
}

CAROM_INLINE carom_shape shape_at(const put_input *input, size_t i) {
    return input->each ? input->each[i].shape : input->shape;
}

/* Writes shape i, a box or a sphere, into a record of a fresh page. Returns whether that changed it. */
CAROM_INLINE bool write_record(object_record *record, const put_input *input, size_t i) {
    const carom_shape shape = shape_at(input, i);
    const uint32_t tag = (record->tag & FILTER_MASK) | tag_of_shape(shape);
    uint32_t words[BOX_FIELDS], difference = tag ^ record->tag;
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++) {
        if (input->each)
            words[k] = k < SPHERE_FIELDS || shape == CAROM_SHAPE_AABB ? bits_at(fields_of(&input->each[i]) + k) : 0;
        else
            words[k] = word_at(input->set->arrays[k], input->stride, i);
        difference |= words[k] ^ bits_at(&record->shape[k]);
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        memcpy(&record->shape[k], &words[k], sizeof(float));
    record->tag = tag;
    return difference != 0;
}

/* Some consecutive wide shapes of a put, as rows: the bounds, and the two halves of each cell. */
enum { HALF_CELL = CELL_FLOATS / 2 };
typedef struct wide_shapes {
    float bounds[WIDE_BLOCK][ROW_WORDS], halves[2][WIDE_BLOCK][HALF_CELL];
} wide_shapes;

/* Runs the bounds kernel on the batch's inputs, and writes a row for each shape. */
static void bound_shapes(carom_shape shape, kernel_batch *batch, float rows[][ROW_WORDS]) {
    float columns[BOX_FIELDS][WIDE_BLOCK];
    const float *from[ROW_WORDS] = {NULL};
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        from[k] = batch->values[k] = columns[k];
    batch->output = NULL;
    batch_form(carom_shape_kernels[shape].bounds)(batch);
    current_batch_functions()->columns_to_rows(from, batch->count, rows[0]);
}

static void stage_set(const put_input *input, uint32_t first, uint32_t count, wide_shapes *out) {
    kernel_batch batch;
    batch.count = count;
    memset(batch.in, 0, CELL_FLOATS * sizeof *batch.in);
    start_inputs_at(input->set, first, &batch);
    for (size_t half = 0; half < 2; half++)
        current_batch_functions()->columns_to_rows(batch.in + half * HALF_CELL, count, out->halves[half][0]);
    for (uint32_t i = 0; input->set->fields > UNIT_FIELD && !batch.in[UNIT_FIELD] && i < count; i++)
        out->halves[1][i][UNIT_FIELD - HALF_CELL] = missing_value(UNIT_FIELD);
    bound_shapes(input->shape, &batch, out->bounds);
}

/* Bounds the wide shapes among the first count, a kind at a time. */
static void stage_each(const carom_geometry *shapes, uint32_t count, wide_shapes *out) {
    uint32_t of_kind[SHAPE_COUNT] = {0}; /* a bit for each shape */
    for (uint32_t i = 0; i < count; i++)
        of_kind[shapes[i].shape] |= 1U << i;
    for (uint32_t kind = CAROM_SHAPE_SEGMENT; kind < SHAPE_COUNT; kind++) {
        if (!of_kind[kind]) continue;
        const uint32_t fields = carom_shape_kernels[kind].fields;
        uint32_t places[WIDE_BLOCK];
        union {
            float columns[MAX_SHAPE_FIELDS][WIDE_BLOCK], bounds[WIDE_BLOCK][ROW_WORDS];
        } room;
        kernel_batch batch;
        batch.count = append_set_bits(places, 0, 0, of_kind[kind]);
        for (uint32_t n = 0; n < batch.count; n++) {
            shape_cell cell = {{0}};
            for (uint32_t k = 0; k < fields; k++) {
                memcpy(&cell.fields[k], fields_of(&shapes[places[n]]) + k, sizeof(float));
                room.columns[k][n] = cell.fields[k];
            }
            for (size_t half = 0; half < 2; half++)
                memcpy(out->halves[half][places[n]], cell.fields + half * HALF_CELL, sizeof out->halves[0][0]);
        }
        for (uint32_t k = 0; k < fields; k++)
            batch.in[k] = room.columns[k];
        bound_shapes((carom_shape)kind, &batch, room.bounds);
        for (uint32_t n = 0; n < batch.count; n++)
            memcpy(out->bounds[places[n]], room.bounds[n], sizeof room.bounds[n]);
    }
}

/* Writes staged shape i to an object of a fresh page. Returns whether that changed it. */
CAROM_INLINE bool write_cell(object_table *table, uint32_t index, carom_shape shape, const wide_shapes *staged,
                             size_t i) {
    object_record *const record = &edited_records(table)[index];
    if (shape_of(record->tag) == shape && memcmp(record->shape, staged->bounds[i], sizeof record->shape) == 0) {
        const float *const old = fields_in(table, record, index);
        if (memcmp(old, staged->halves[0][i], sizeof staged->halves[0][i]) == 0 &&
            memcmp(old + HALF_CELL, staged->halves[1][i], sizeof staged->halves[1][i]) == 0)
            return false;
    }
    shape_cell *const cell = take_unseen_cell(table, index, shape);
    for (size_t half = 0; half < 2; half++)
        memcpy(cell->fields + half * HALF_CELL, staged->halves[half][i], sizeof staged->halves[half][i]);
    memcpy(record->shape, staged->bounds[i], sizeof record->shape);
    return true;
}

/* The pages from first to last. */
typedef struct page_range {
    uint32_t first, last;
} page_range;

typedef struct put_job {
    object_table *table;
    put_input input;
    uint32_t shapes; /* a bit for each kind in the input */
    uint32_t tasks;
    uint32_t *indices, *absent, *ids; /* ids is room to unpack them, if they are strided */
    page_range *touched;              /* with several tasks, the pages that each run of 64 shapes writes */
    page_range pages;                 /* the pages that the whole put writes */
    uint32_t absent_counts[MAX_WORKERS];
} put_job;

static uint32_t first_of_share(const put_job *job, uint32_t task) {
    const uint32_t count = job->input.count;
    return min_u32(share_start(words_for(count), job->tasks, task) * PAGE_OBJECTS, count);
}

static void note_touched_pages(put_job *job, uint32_t first, uint32_t end) {
    for (; first < end; first += PAGE_OBJECTS) {
        int32_t lowest = INT32_MAX, highest = 0; /* signed, which every target can vectorise */
        for (size_t i = first, stop = min_u32(first + PAGE_OBJECTS, end); i < stop; i++) {
            const int32_t index = (int32_t)job->indices[i];
            lowest = index < lowest ? index : lowest;
            highest = index > highest ? index : highest;
        }
        job->touched[first / PAGE_OBJECTS] =
            (page_range){(uint32_t)lowest / PAGE_OBJECTS, (uint32_t)highest / PAGE_OBJECTS};
    }
}

static void find_indices(void *data, uint32_t task) {
    put_job *const job = data;
    const uint32_t first = first_of_share(job, task), end = first_of_share(job, task + 1);
    for (size_t i = first; i < end && job->ids; i++)
        job->ids[i] = word_at(job->input.ids, job->input.stride, i);
    job->absent_counts[task] = carom_objects_find(job->table, (job->ids ? job->ids : job->input.ids) + first,
                                                  end - first, job->indices + first, job->absent + first);
    if (job->tasks > 1) note_touched_pages(job, first, end);
}

static carom_status add_new_objects(host_link *host, put_job *job) {
    uint32_t count = 0;
    for (uint32_t task = 0; task < job->tasks; task++)
        for (uint32_t k = 0, first = first_of_share(job, task); k < job->absent_counts[task]; k++)
            job->absent[count++] = first + job->absent[first + k];
    if (count == 0) return CAROM_OK;
    if (count > CAROM_MAX_OBJECTS - job->table->count) return CAROM_LIMIT_EXCEEDED;
    if (!carom_objects_reserve(host, job->table, job->table->count + count)) return CAROM_OUT_OF_MEMORY;
    carom_objects_add(job->table, job->ids ? job->ids : job->input.ids, job->absent, count, job->indices);
    if (job->tasks > 1) note_touched_pages(job, job->absent[0] / PAGE_OBJECTS * PAGE_OBJECTS, job->input.count);
    return CAROM_OK;
}

/* Consecutive shapes of a put, at most a page's number. */
typedef struct put_piece {
    const put_job *job;
    uint32_t first, count;
    page_range own; /* the pages that this task may write */
} put_piece;

CAROM_INLINE bool is_own(page_range own, uint32_t index) {
    return index / PAGE_OBJECTS - own.first <= own.last - own.first;
}

CAROM_INLINE void flag_written(const put_job *job, uint32_t page, uint64_t bits) {
    flag_edited(page_at(job->table, page), bits);
    if (job->tasks == 1 && bits) note_unsynced_page(job->table, page);
}

/* Whether the indices follow each other within one page. */
CAROM_INLINE bool are_consecutive(const uint32_t *indices, uint32_t count) {
    if (indices[0] % PAGE_OBJECTS + count > PAGE_OBJECTS) return false;
    uint32_t difference = 0;
    for (uint32_t i = 0; i < count; i++)
        difference |= indices[i] ^ (indices[0] + i);
    return difference == 0;
}

static void unpack_page(const put_input *input, uint32_t first, float arrays[BOX_FIELDS][PAGE_OBJECTS],
                        given_shapes *out) {
    const float *const *const fields = input->set->arrays;
    float *columns[BOX_FIELDS];
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        out->fields[k] = columns[k] = fields[k] ? arrays[k] : NULL;
    for (uint32_t k = 0, adjacent; k < BOX_FIELDS; k += adjacent) {
        adjacent = 1;
        if (!fields[k]) continue;
        while (k + adjacent < BOX_FIELDS && fields[k + adjacent] == fields[k] + adjacent)
            adjacent++;
        current_batch_functions()->unpack_structs((const char *)fields[k] + first * input->stride, input->stride,
                                                  PAGE_OBJECTS, adjacent, columns + k);
    }
}

/* Writes a set's boxes or spheres to a whole page, a vector at a time. */
CAROM_OUTLINE void write_page(put_piece piece) {
    const put_input *const input = &piece.job->input;
    object_table *const table = piece.job->table;
    const uint32_t index = piece.job->indices[piece.first];
    if (!is_own(piece.own, index)) return;
    const bool is_strided = input->stride != sizeof(float);
    float arrays[BOX_FIELDS][PAGE_OBJECTS];
    given_shapes given = {.tag = tag_of_shape(input->shape), .is_large = input->count >= LARGE_PUT};
    memcpy(given.fields, input->set->arrays, sizeof given.fields);
    if (is_strided) unpack_page(input, piece.first, arrays, &given);
    const uint64_t changed = current_world_functions()->put_page(
        latest_record(table, index), edited_records(table) + index, &given, is_strided ? 0 : piece.first);
    page_of(table, index)->is_stale = false;
    flag_written(piece.job, index / PAGE_OBJECTS, changed);
}

/* Writes up to WIDE_BLOCK shapes of any kinds to any objects, one by one. */
CAROM_OUTLINE void write_objects(put_piece piece) {
    const put_input input = piece.job->input; /* a copy that the stores cannot alias */
    object_table *const table = piece.job->table;
    const uint32_t *const indices = piece.job->indices + piece.first;
    const bool has_wide = has_wide_shape(piece.job->shapes);
    const bool is_run = are_consecutive(indices, piece.count); /* then they share their page's work */
    uint64_t own = is_run && is_own(piece.own, indices[0]) ? low_bits(piece.count) : 0, changed = 0;
    for (uint32_t i = 0; !is_run && i < piece.count; i++)
        own |= (uint64_t)is_own(piece.own, indices[i]) << i;
    FOR_EACH_INDEX(0, is_run ? own & 1 : own, i) {
        prefetch(&edited_records(table)[indices[i]]);
        if (has_wide) prefetch(&stepped_records(table)[indices[i]]);
        freshen_page(table, indices[i] / PAGE_OBJECTS);
    }

    wide_shapes staged;
    if (has_wide && input.each) stage_each(input.each + piece.first, piece.count, &staged);
    if (has_wide && !input.each) stage_set(&input, piece.first, piece.count, &staged);
    FOR_EACH_INDEX(0, own, i) {
        const carom_shape shape = shape_at(&input, piece.first + i);
        const bool is_changed = has_wide && is_wide(tag_of_shape(shape))
                                    ? write_cell(table, indices[i], shape, &staged, i)
                                    : write_record(&edited_records(table)[indices[i]], &input, piece.first + i);
        changed |= (uint64_t)is_changed << i;
    }
    if (is_run && changed) flag_written(piece.job, indices[0] / PAGE_OBJECTS, changed << indices[0] % PAGE_OBJECTS);
    FOR_EACH_INDEX(0, is_run ? 0 : changed, i)
        flag_written(piece.job, indices[i] / PAGE_OBJECTS, bit_at(indices[i]));
}

static void write_piece(put_piece piece) {
    if (piece.job->input.set && !has_wide_shape(piece.job->shapes) && piece.count == PAGE_OBJECTS &&
        are_consecutive(piece.job->indices + piece.first, PAGE_OBJECTS)) {
        write_page(piece);
        return;
    }
    for (uint32_t done = 0; done < piece.count; done += WIDE_BLOCK)
        write_objects((put_piece){piece.job, piece.first + done, min_u32(piece.count - done, WIDE_BLOCK), piece.own});
}

/* Writes the shapes that fall in this task's pages. Where the indices are consecutive, a piece stops at the end of a
 * page, so that the pieces after it are whole pages. */
static void write_shapes(void *data, uint32_t task) {
    const put_job *const job = data;
    const uint32_t *const indices = job->indices, count = job->input.count;
    const uint32_t pages = job->pages.last - job->pages.first + 1;
    const uint32_t first_page = share_start(pages, job->tasks, task),
                   end_page = share_start(pages, job->tasks, task + 1);
    put_piece piece = {job, 0, 0, {job->pages.first + first_page, job->pages.first + end_page - 1}};
    for (; piece.first < count && first_page < end_page; piece.first += piece.count) {
        const page_range touched = job->tasks > 1 ? job->touched[piece.first / PAGE_OBJECTS] : piece.own;
        if (touched.last < piece.own.first || touched.first > piece.own.last) {
            piece.count = PAGE_OBJECTS - piece.first % PAGE_OBJECTS;
            continue;
        }
        const uint32_t index = indices[piece.first], rest_of_page = PAGE_OBJECTS - index % PAGE_OBJECTS;
        const bool runs_on =
            rest_of_page < count - piece.first && indices[piece.first + rest_of_page] == index + rest_of_page;
        piece.count = runs_on ? rest_of_page : min_u32(count - piece.first, PAGE_OBJECTS);
        write_piece(piece);
    }
}

static uint64_t lay_out_put(put_job *job, void *scratch) {
    const uint32_t count = job->input.count;
    arena room = {scratch, 0};
    job->indices = take_array(&room, count, sizeof(uint32_t));
    job->absent = take_array(&room, count, sizeof(uint32_t));
    job->ids = job->input.stride != sizeof(float) ? take_array(&room, count, sizeof(uint32_t)) : NULL;
    job->touched = take_array(&room, words_for(count), sizeof(page_range));
    return room.used;
}

CAROM_OUTLINE carom_status put_many(carom_world *world, const put_input *input, uint32_t shapes) {
    host_link *const host = &world->host;
    object_table *const table = &world->objects;
    put_job job;
    job.table = table;
    job.input = *input;
    job.shapes = shapes;
    job.tasks = input->count < LEAST_SHARED ? 1 : tasks_for(host, input->count, SHAPES_PER_TASK);
    if (!reserve_bytes(host, &world->scratch, lay_out_put(&job, NULL), 0) ||
        !carom_objects_allow_shapes(host, table, shapes))
        return CAROM_OUT_OF_MEMORY;
    lay_out_put(&job, world->scratch.data);
    carom_host_run(host, job.tasks, find_indices, &job);
    const carom_status status = add_new_objects(host, &job);
    if (status != CAROM_OK) return status;

    job.pages = job.tasks > 1 ? job.touched[0] : (page_range){0, table->page_count - 1};
    for (uint32_t run = 1; run < words_for(input->count) && job.tasks > 1; run++)
        job.pages = (page_range){min_u32(job.pages.first, job.touched[run].first),
                                 max_u32(job.pages.last, job.touched[run].last)};
    carom_host_run(host, job.tasks, write_shapes, &job);
    for (uint32_t page = job.pages.first; page <= job.pages.last && job.tasks > 1; page++)
        if (page_at(table, page)->unsynced) note_unsynced_page(table, page);
    return CAROM_OK;
}

/* An engine that makes a call for each object mostly makes them in the same order each frame. */
CAROM_INLINE uint32_t find_single(object_table *table, uint32_t id) {
    uint32_t index = table->next_guess;
    if (index >= index_limit_of(table) || !(page_of(table, index)->live & bit_at(index)) ||
        edited_ids(table)[index] != id)
        index = index_of_id(table, id);
    table->next_guess = index + 1;
    return index;
}

/* shapes has a bit for each kind in the input. Moving one box or sphere needs no job. */
CAROM_INLINE carom_status put(carom_world *world, const put_input *input, uint32_t shapes) {
    object_table *const table = &world->objects;
    const uint32_t index =
        input->count == 1 && !has_wide_shape(shapes) ? find_single(table, word_at(input->ids, 0, 0)) : ABSENT;
    if (index == ABSENT) return input->count > 0 ? put_many(world, input, shapes) : CAROM_OK;
    table->shapes_used |= shapes;
    freshen_page(table, index / PAGE_OBJECTS);
    if (write_record(&edited_records(table)[index], input, 0)) mark_edited(table, index);
    return CAROM_OK;
}

static carom_status put_set(carom_world *world, const uint32_t *ids, const shape_view *set, size_t stride,
                            carom_shape shape) {
    if (!world || !set->usable || (set->count && !ids) || stride < sizeof(float)) return CAROM_INVALID_ARGUMENT;
    if (set->count > CAROM_MAX_OBJECTS) return CAROM_LIMIT_EXCEEDED;
    return put(world, &(put_input){ids, NULL, set, shape, stride, set->count}, 1U << shape);
}

carom_status carom_world_put_each(carom_world *world, const uint32_t *ids, const carom_geometry *shapes,
                                  uint32_t count) {
    if (!world || (count && (!ids || !shapes))) return CAROM_INVALID_ARGUMENT;
    if (count > CAROM_MAX_OBJECTS) return CAROM_LIMIT_EXCEEDED;
    uint32_t kinds = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_known_shape(shapes[i].shape)) return CAROM_INVALID_ARGUMENT;
        kinds |= 1U << shapes[i].shape;
    }
    return put(world, &(put_input){.ids = ids, .each = shapes, .stride = sizeof *ids, .count = count}, kinds);
}

carom_status carom_world_put(carom_world *world, const uint32_t *ids, const carom_geometries *shapes) {
    const shape_view set = carom_view_of_geometries(shapes);
    return put_set(world, ids, &set, sizeof(float), set.usable ? shapes->shape : CAROM_SHAPE_AABB);
}

carom_status carom_world_put_aabbs_strided(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes,
                                           size_t stride) {
    const shape_view set = view_of_aabbs(boxes);
    return put_set(world, ids, &set, stride, CAROM_SHAPE_AABB);
}

carom_status carom_world_put_spheres_strided(carom_world *world, const uint32_t *ids, const carom_spheres *spheres,
                                             size_t stride) {
    const shape_view set = view_of_spheres(spheres);
    return put_set(world, ids, &set, stride, CAROM_SHAPE_SPHERE);
}

carom_status carom_world_put_aabbs(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes) {
    return carom_world_put_aabbs_strided(world, ids, boxes, sizeof(float));
}

carom_status carom_world_put_spheres(carom_world *world, const uint32_t *ids, const carom_spheres *spheres) {
    return carom_world_put_spheres_strided(world, ids, spheres, sizeof(float));
}
