#include "files/scene_file.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

/* Returns the array that replaces items, which has one item of size bytes for each row. */
typedef void *array_change(void *items, size_t size, const void *context);

static void change_arrays(scene_file *content, array_change *change, const void *context) {
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (content->columns[column])
            content->columns[column] = change(content->columns[column], sizeof(float), context);
    uint32_t **const words[] = {&content->ids,   &content->layers,  &content->groups,
                                &content->kinds, &content->numbers, &content->lines};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (*words[i]) *words[i] = change(*words[i], sizeof(uint32_t), context);
    uint64_t **const bit_sets[] = {&content->categories, &content->masks};
    for (size_t i = 0; i < COUNT_OF(bit_sets); i++)
        if (*bit_sets[i]) *bit_sets[i] = change(*bit_sets[i], sizeof(uint64_t), context);
}

static void *resized(void *items, size_t size, const void *capacity) {
    return memory_resize(items, *(const uint32_t *)capacity, size);
}

static void *freed(void *items, size_t size, const void *unused) {
    (void)size, (void)unused;
    free(items);
    return NULL;
}

/* Row i of the result is row order->items[i].b of items. */
static void *reordered(void *items, size_t size, const void *context) {
    const carom_pairs *order = context;
    char *sorted = memory_allocate(order->count, size);
    for (size_t i = 0; i < order->count; i++)
        memcpy(sorted + i * size, (const char *)items + order->items[i].b * size, size);
    free(items);
    return sorted;
}

static void allocate_missing_columns(scene_file *content) {
    for (shape_kind shape = 0; shape < SHAPE_KIND_COUNT; shape++)
        for (uint32_t column = 0; column < FRAME_COLUMNS && content->facts.kind_set & SHAPE_BIT(shape); column++)
            if (!content->columns[column] && frame_has_column(shape, content->facts.dimensions, column))
                content->columns[column] = memory_allocate(content->capacity, sizeof(float));
}

void scene_file_allocate(scene_file *content, uint32_t capacity) {
    content->capacity = capacity;
    content->ids = memory_allocate(capacity, sizeof(uint32_t));
    content->numbers = memory_allocate(capacity, sizeof(uint32_t));
    content->lines = memory_allocate(capacity, sizeof(uint32_t));
    if (content->facts.shape == SHAPE_MIXED) content->kinds = memory_allocate(capacity, sizeof(uint32_t));
    if (content->facts.has_layers) content->layers = memory_allocate(capacity, sizeof(uint32_t));
    if (content->facts.has_groups) content->groups = memory_allocate(capacity, sizeof(uint32_t));
    if (content->facts.has_masks) content->categories = memory_allocate(capacity, sizeof(uint64_t));
    if (content->facts.has_masks) content->masks = memory_allocate(capacity, sizeof(uint64_t));
    allocate_missing_columns(content);
}

/* Makes room for a row of a new kind, or for the first 3D row. Earlier rows get 0 in each new column. */
static void widen(scene_file *content, const scene_file_row *row) {
    if (content->rows == 0) content->facts.shape = row->shape;
    if (content->facts.shape != row->shape && content->facts.shape != SHAPE_MIXED) {
        content->kinds = memory_allocate(content->capacity, sizeof(uint32_t));
        for (uint32_t i = 0; i < content->rows; i++)
            content->kinds[i] = content->facts.shape;
        content->facts.shape = SHAPE_MIXED;
    }
    content->facts.kind_set |= SHAPE_BIT(row->shape);
    if (row->dimensions > content->facts.dimensions) content->facts.dimensions = row->dimensions;
    allocate_missing_columns(content);
}

bool scene_file_add(scene_file *content, const scene_file_row *row, const char *path, failure *why) {
    if (content->rows == SCENE_FILE_MAX_ROWS)
        return FAIL(why, "%s: more than %" PRIu32 " shapes, which is the limit", path, SCENE_FILE_MAX_ROWS);
    if (content->capacity == 0) scene_file_allocate(content, 1024);
    if (content->rows == content->capacity) {
        content->capacity *= 2;
        change_arrays(content, resized, &content->capacity);
    }
    if (!(content->facts.kind_set & SHAPE_BIT(row->shape)) || row->dimensions > content->facts.dimensions)
        widen(content, row);
    scene_file_set(content, content->rows++, row);
    return true;
}

void scene_file_set(scene_file *content, uint32_t at, const scene_file_row *row) {
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (content->columns[column]) content->columns[column][at] = row->values[column];
    content->ids[at] = row->id;
    content->numbers[at] = row->frame;
    content->lines[at] = row->line;
    if (content->layers) content->layers[at] = row->layer;
    if (content->groups) content->groups[at] = row->group;
    if (content->kinds) content->kinds[at] = row->shape;
    if (content->categories) content->categories[at] = row->category;
    if (content->masks) content->masks[at] = row->mask;
}

/* Returns (key, index) pairs, sorted by key. Equal keys keep their order. */
static carom_pair *order_by(const uint32_t *keys, uint32_t count) {
    carom_pair *order = memory_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (carom_pair){keys[i], i};
    carom_pairs_sort(order, count);
    return order;
}

/* A stable sort of the rows by one of their arrays. */
static void sort_rows(scene_file *content, const uint32_t *keys) {
    uint32_t in_order = 1;
    while (in_order < content->rows && keys[in_order - 1] <= keys[in_order])
        in_order++;
    if (in_order == content->rows) return;
    carom_pair *order = order_by(keys, content->rows);
    change_arrays(content, reordered, &(carom_pairs){order, content->rows});
    content->capacity = content->rows;
    free(order);
}

static void find_frames(scene_file *content) {
    content->starts = memory_allocate((size_t)content->rows + 1, sizeof(uint32_t));
    for (uint32_t i = 0; i < content->rows; i++)
        if (i == 0 || content->numbers[i] != content->numbers[i - 1]) content->starts[content->facts.frames++] = i;
    content->starts[content->facts.frames] = content->rows;
}

/* Gives each row its rank in its frame as its id. The rows of a mixed frame are by kind, so their lines decide. */
static void number_rows(scene_file *content) {
    for (uint32_t index = 0; index < content->facts.frames; index++) {
        const uint32_t first = content->starts[index], count = content->starts[index + 1] - first;
        carom_pair *order = content->kinds ? order_by(content->lines + first, count) : NULL;
        for (uint32_t i = 0; i < count; i++)
            content->ids[first + (order ? order[i].b : i)] = i;
        free(order);
    }
}

bool scene_file_finish(scene_file *content, const char *path, failure *why) {
    if (content->rows == 0) return FAIL(why, "%s: there are no shapes in it", path);
    if (content->kinds) sort_rows(content, content->kinds);
    sort_rows(content, content->numbers);
    find_frames(content);
    if (!content->has_matrix) memset(content->facts.collide, 0xff, sizeof content->facts.collide);
    if (!content->has_ids) number_rows(content);
    return true;
}

void scene_file_drop_ids(scene_file *content) {
    free((void *)content->facts.id_names);
    content->facts.id_names = NULL;
    content->has_ids = false;
    number_rows(content);
}

bool find_repeated_key(const uint32_t *keys, uint32_t count, carom_pair *indices) {
    carom_pair *order = order_by(keys, count);
    uint32_t i = 1;
    while (i < count && order[i].a != order[i - 1].a)
        i++;
    if (i < count) *indices = (carom_pair){order[i - 1].b, order[i].b};
    free(order);
    return i < count;
}

bool scene_file_find_repeated_id(const scene_file *content, uint32_t *id, carom_pair *lines) {
    for (uint32_t index = 0; index < content->facts.frames; index++) {
        const uint32_t first = content->starts[index];
        carom_pair rows;
        if (!find_repeated_key(content->ids + first, content->starts[index + 1] - first, &rows)) continue;
        const uint32_t a = content->lines[first + rows.a], b = content->lines[first + rows.b];
        *id = content->ids[first + rows.a];
        *lines = a < b ? (carom_pair){a, b} : (carom_pair){b, a};
        return true;
    }
    return false;
}

void scene_file_release(scene_file *content) {
    change_arrays(content, freed, NULL);
    free(content->starts);
    free((void *)content->facts.id_names);
    string_table_release(&content->id_texts);
    *content = (scene_file){0};
}

scene_facts scene_file_facts(const scene_file *content, uint32_t frames) {
    scene_facts facts = content->facts;
    facts.frames = frames;
    for (uint32_t index = 0; index < frames; index++) {
        const uint32_t count = content->starts[index + 1] - content->starts[index];
        facts.count_varies |= index > 0 && count != facts.max_count;
        if (count > facts.max_count) facts.max_count = count;
    }
    return facts;
}

frame scene_file_rows(const scene_file *content, uint32_t first, uint32_t end) {
    frame all = {content->facts.shape,
                 content->facts.dimensions,
                 content->numbers[first],
                 .ids = content->ids,
                 .layers = content->layers,
                 .groups = content->groups,
                 .categories = content->categories,
                 .masks = content->masks,
                 .kinds = content->kinds};
    memcpy((void *)all.columns, (const void *)content->columns, sizeof all.columns);
    return frame_part(&all, first, end);
}

frame scene_file_frame(const scene_file *content, uint32_t index) {
    return scene_file_rows(content, content->starts[index], content->starts[index + 1]);
}

void scene_file_note(scene_file *content, const char *format, ...) {
    if (content->note_count == SCENE_FILE_MAX_NOTES) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(content->notes[content->note_count++].text, sizeof content->notes->text, format, arguments);
    va_end(arguments);
}
