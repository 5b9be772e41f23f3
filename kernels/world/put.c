/* Putting shapes. Tasks first find the objects' indices, each for a share of the ids. Then the calling thread adds the
 * new objects, and tasks write the shapes, each for a share of the pages. */
#include "state.h"

enum {
    SHAPES_PER_TASK = SPLIT_SIZE(4096),
    LARGE_PUT = 1 << 15, /* from this many on, fetching ahead saves more than it costs */
    FEW_SHAPES = 4       /* boxes or spheres that are put one by one */
};

/* The caller's shapes, whose fields lie stride bytes apart. */
typedef struct put_input {
    const uint32_t *ids;
    const shape_view *set;
    size_t stride;
    uint32_t shape_bits;
} put_input;

CAROM_INLINE uint32_t word_at(const void *first, size_t stride, size_t i) {
    uint32_t word = 0;
    if (first) memcpy(&word, (const char *)first + i * stride, sizeof word);
    return word;
}

/* Writes a box or a sphere into a record of a fresh page. Returns whether that changed it. */
CAROM_INLINE bool write_record(object_record *record, const put_input *input, size_t i) {
    uint32_t old[BOX_FIELDS], words[BOX_FIELDS];
    memcpy(old, record->shape, sizeof old);
    const uint32_t tag = (record->tag & ~(SHAPE_BITS | SECOND_CELL)) | input->shape_bits;
    uint32_t difference = tag ^ record->tag;
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++) {
        words[k] = word_at(input->set->arrays[k], input->stride, i);
        difference |= words[k] ^ old[k];
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        memcpy(&record->shape[k], &words[k], sizeof(float));
    record->tag = tag;
    return difference != 0;
}

/* The pages from first to last. */
typedef struct page_range {
    uint32_t first, last;
} page_range;

typedef struct put_job {
    object_table *table;
    put_input input;
    uint32_t tasks;
    uint32_t *indices, *absent, *ids; /* ids is room to unpack them, if they are strided */
    page_range *touched;              /* with several tasks, the pages that each run of 64 shapes writes */
    page_range pages;                 /* the pages that the whole put writes */
    uint32_t absent_counts[MAX_WORKERS];
} put_job;

static uint32_t first_of_share(const put_job *job, uint32_t task) {
    const uint32_t count = job->input.set->count;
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
    if (job->tasks > 1) note_touched_pages(job, job->absent[0] / PAGE_OBJECTS * PAGE_OBJECTS, job->input.set->count);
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

static bool is_whole_page(const uint32_t *indices, uint32_t count) {
    if (count < PAGE_OBJECTS || indices[0] % PAGE_OBJECTS != 0) return false;
    uint32_t difference = 0;
    for (uint32_t i = 0; i < PAGE_OBJECTS; i++)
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

static void write_page(put_piece piece) {
    const put_input *const input = &piece.job->input;
    object_table *const table = piece.job->table;
    const uint32_t index = piece.job->indices[piece.first];
    if (!is_own(piece.own, index)) return;
    const bool is_strided = input->stride != sizeof(float);
    float arrays[BOX_FIELDS][PAGE_OBJECTS];
    given_shapes given = {.shape_bits = input->shape_bits, .is_large = input->set->count >= LARGE_PUT};
    memcpy(given.fields, input->set->arrays, sizeof given.fields);
    if (is_strided) unpack_page(input, piece.first, arrays, &given);
    const uint64_t changed = current_world_functions()->put_page(
        latest_record(table, index), edited_records(table) + index, &given, is_strided ? 0 : piece.first);
    page_of(table, index)->is_stale = false;
    flag_written(piece.job, index / PAGE_OBJECTS, changed);
}

/* Lists the positions of the piece's shapes that this task may write, and gets their records ready. */
static uint32_t pick_own(put_piece piece, uint32_t positions[PAGE_OBJECTS]) {
    const uint32_t *const indices = piece.job->indices;
    uint32_t count = 0;
    for (uint32_t i = piece.first; i < piece.first + piece.count; i++) {
        positions[count] = i;
        count += piece.job->tasks == 1 || is_own(piece.own, indices[i]);
    }
    for (uint32_t k = 0; k < count; k++) {
        prefetch(&edited_records(piece.job->table)[indices[positions[k]]]);
        freshen_page(piece.job->table, indices[positions[k]] / PAGE_OBJECTS);
    }
    return count;
}

static void write_scattered(put_piece piece) {
    const shape_view set = *piece.job->input.set; /* copies that the stores cannot alias */
    const put_input input = {NULL, &set, piece.job->input.stride, piece.job->input.shape_bits};
    object_record *const records = edited_records(piece.job->table);
    uint32_t positions[PAGE_OBJECTS], indices[PAGE_OBJECTS];
    const uint32_t count = pick_own(piece, positions);
    for (uint32_t k = 0; k < count; k++)
        indices[k] = piece.job->indices[positions[k]];
    uint64_t changed = 0;
    for (uint32_t k = 0; k < count; k++)
        changed |= (uint64_t)write_record(&records[indices[k]], &input, positions[k]) << k;
    for (; changed; changed &= changed - 1)
        flag_written(piece.job, indices[lowest_bit(changed)] / PAGE_OBJECTS, bit_at(indices[lowest_bit(changed)]));
}

static void write_wide(put_piece piece) {
    const put_input *const input = &piece.job->input;
    object_table *const table = piece.job->table;
    uint32_t positions[PAGE_OBJECTS];
    const uint32_t count = pick_own(piece, positions), fields = input->set->fields;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t index = piece.job->indices[positions[n]];
        prefetch(&stepped_records(table)[index]);
        prefetch(cell_at(table, index));
        prefetch(cell_at(table, index | SECOND_CELL));
    }
    float bounds[BOX_FIELDS][PAGE_OBJECTS];
    kernel_batch batch = {.count = piece.count};
    for (uint32_t k = 0; k < fields; k++)
        batch.in[k] = input->set->arrays[k] ? input->set->arrays[k] + piece.first : NULL;
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        batch.values[k] = bounds[k];
    batch_form(carom_shape_kernels[shape_of(input->shape_bits)].bounds)(&batch);

    for (uint32_t n = 0; n < count; n++) {
        const uint32_t index = piece.job->indices[positions[n]], i = positions[n] - piece.first;
        object_record *const record = &edited_records(table)[index];
        const float *const old = cell_at(table, handle_of(record, index));
        float shape[MAX_SHAPE_FIELDS];
        for (uint32_t k = 0; k < fields; k++)
            shape[k] = field_at(input->set, k, positions[n]);
        if ((record->tag & SHAPE_BITS) == input->shape_bits && memcmp(old, shape, fields * sizeof(float)) == 0)
            continue;
        record->tag = (record->tag & ~(SHAPE_BITS | SECOND_CELL)) | input->shape_bits | unseen_cell(table, index);
        memcpy(cell_at(table, handle_of(record, index)), shape, fields * sizeof(float));
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            record->shape[k] = bounds[k][i];
        flag_written(piece.job, index / PAGE_OBJECTS, bit_at(index));
    }
}

/* Writes the shapes that fall in this task's pages. Where the indices are consecutive, a piece stops at the end of a
 * page, so that the pieces after it are whole pages. */
static void write_shapes(void *data, uint32_t task) {
    const put_job *const job = data;
    const uint32_t *const indices = job->indices, count = job->input.set->count,
                          pages = job->pages.last - job->pages.first + 1;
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
        if (is_wide(job->input.shape_bits))
            write_wide(piece);
        else if (is_whole_page(indices + piece.first, piece.count))
            write_page(piece);
        else
            write_scattered(piece);
    }
}

static uint64_t lay_out_put(put_job *job, void *scratch) {
    const uint32_t count = job->input.set->count;
    arena room = {scratch, 0};
    job->indices = take_array(&room, count, sizeof(uint32_t));
    job->absent = take_array(&room, count, sizeof(uint32_t));
    job->ids = job->input.stride != sizeof(float) ? take_array(&room, count, sizeof(uint32_t)) : NULL;
    job->touched = take_array(&room, words_for(count), sizeof(page_range));
    return room.used;
}

CAROM_OUTLINE carom_status put_many(carom_world *world, const put_input *input) {
    host_link *const host = &world->host;
    object_table *const table = &world->objects;
    put_job job;
    job.table = table;
    job.input = *input;
    job.tasks = tasks_for(host, input->set->count, SHAPES_PER_TASK);
    if (!reserve_bytes(host, &world->scratch, lay_out_put(&job, NULL), 0) ||
        (is_wide(input->shape_bits) && !carom_objects_add_cells(host, table)))
        return CAROM_OUT_OF_MEMORY;
    lay_out_put(&job, world->scratch.data);
    carom_host_run(host, job.tasks, find_indices, &job);
    const carom_status status = add_new_objects(host, &job);
    if (status != CAROM_OK) return status;

    job.pages = job.tasks > 1 ? job.touched[0] : (page_range){0, table->page_count - 1};
    for (uint32_t run = 1; run < words_for(input->set->count) && job.tasks > 1; run++)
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

/* Puts a few boxes or spheres, unless one of them is new. */
CAROM_INLINE bool put_few(object_table *table, const put_input *input) {
    uint32_t indices[FEW_SHAPES];
    for (uint32_t i = 0; i < input->set->count; i++)
        if ((indices[i] = find_single(table, word_at(input->ids, input->stride, i))) == ABSENT) return false;
    for (uint32_t i = 0; i < input->set->count; i++) {
        freshen_page(table, indices[i] / PAGE_OBJECTS);
        if (write_record(&edited_records(table)[indices[i]], input, i)) mark_edited(table, indices[i]);
    }
    return true;
}

static carom_status put(carom_world *world, const uint32_t *ids, const shape_view *set, size_t stride,
                        carom_shape shape) {
    if (!world || !set->usable || (set->count && !ids) || stride < sizeof(float)) return CAROM_INVALID_ARGUMENT;
    if (set->count > CAROM_MAX_OBJECTS) return CAROM_LIMIT_EXCEEDED;
    const put_input input = {ids, set, stride, (uint32_t)shape << SHAPE_SHIFT};
    if (set->count == 0 || (set->count <= FEW_SHAPES && !is_wide(input.shape_bits) && put_few(&world->objects, &input)))
        return CAROM_OK;
    return put_many(world, &input);
}

carom_status carom_world_put(carom_world *world, const uint32_t *ids, const carom_geometries *shapes) {
    const shape_view set = carom_view_of_geometries(shapes);
    return put(world, ids, &set, sizeof(float), set.usable ? shapes->shape : CAROM_SHAPE_AABB);
}

carom_status carom_world_put_aabbs_strided(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes,
                                           size_t stride) {
    const shape_view set = view_of_aabbs(boxes);
    return put(world, ids, &set, stride, CAROM_SHAPE_AABB);
}

carom_status carom_world_put_spheres_strided(carom_world *world, const uint32_t *ids, const carom_spheres *spheres,
                                             size_t stride) {
    const shape_view set = view_of_spheres(spheres);
    return put(world, ids, &set, stride, CAROM_SHAPE_SPHERE);
}

carom_status carom_world_put_aabbs(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes) {
    return carom_world_put_aabbs_strided(world, ids, boxes, sizeof(float));
}

carom_status carom_world_put_spheres(carom_world *world, const uint32_t *ids, const carom_spheres *spheres) {
    return carom_world_put_spheres_strided(world, ids, spheres, sizeof(float));
}
