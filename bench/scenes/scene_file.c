#include "scenes/scene_file.h"

#include "common/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void grow(scene_file *content) {
    const uint32_t capacity = content->capacity = content->capacity ? 2 * content->capacity : 1024;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (frame_column_name(content->shape, content->dimensions, column))
            content->columns[column] = memory_resize(content->columns[column], capacity, sizeof(float));
    uint32_t **const lists[] = {&content->ids, &content->layers, &content->numbers, &content->lines};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        *lists[list] = memory_resize(*lists[list], capacity, sizeof(uint32_t));
}

bool scene_file_add(scene_file *content, const scene_file_row *row, const char *path, failure *why) {
    if (content->rows == SCENE_FILE_MAX_ROWS)
        return FAIL(why, "%s: more than %" PRIu32 " shapes, which is the limit", path, SCENE_FILE_MAX_ROWS);
    if (content->rows == content->capacity) grow(content);
    const uint32_t at = content->rows++;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (content->columns[column]) content->columns[column][at] = row->values[column];
    content->ids[at] = row->id;
    content->layers[at] = row->layer;
    content->numbers[at] = row->frame;
    content->lines[at] = row->line;
    return true;
}

/* Returns (key, row) pairs, sorted by key. Rows with equal keys keep the order of the file. */
static carom_pair *order_by(const uint32_t *keys, uint32_t count) {
    carom_pair *order = memory_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (carom_pair){keys[i], i};
    carom_pairs_sort(order, count);
    return order;
}

/* For a list of any 4-byte items. Frees the old list. */
static void *reordered(void *list, const carom_pair *order, uint32_t count) {
    if (!list) return NULL;
    uint32_t *sorted = memory_allocate(count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++)
        memcpy(&sorted[i], (const uint32_t *)list + order[i].b, sizeof *sorted);
    free(list);
    return sorted;
}

/* A spreadsheet may have sorted the rows by something else. */
static void sort_by_frame(scene_file *content) {
    uint32_t in_order = 1;
    while (in_order < content->rows && content->numbers[in_order - 1] <= content->numbers[in_order])
        in_order++;
    if (in_order == content->rows) return;

    carom_pair *order = order_by(content->numbers, content->rows);
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        content->columns[column] = reordered(content->columns[column], order, content->rows);
    uint32_t **const lists[] = {&content->ids, &content->layers, &content->numbers, &content->lines};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        *lists[list] = reordered(*lists[list], order, content->rows);
    free(order);
}

static void find_frames(scene_file *content) {
    content->starts = memory_allocate((size_t)content->rows + 1, sizeof(uint32_t));
    for (uint32_t i = 0; i < content->rows; i++)
        if (i == 0 || content->numbers[i] != content->numbers[i - 1]) content->starts[content->frames++] = i;
    content->starts[content->frames] = content->rows;
}

static bool check_ids(const scene_file *content, uint32_t first, uint32_t count, const char *path, failure *why) {
    carom_pair *order = order_by(content->ids + first, count);
    uint32_t i = 1;
    while (i < count && order[i].a != order[i - 1].a)
        i++;
    if (i < count)
        failure_set(why,
                    "%s: line %" PRIu32 ", column id: %" PRIu32 " is already on line %" PRIu32 " of the same frame",
                    path, content->lines[first + order[i].b], order[i].a, content->lines[first + order[i - 1].b]);
    free(order);
    return i >= count;
}

bool scene_file_finish(scene_file *content, const char *path, failure *why) {
    if (content->rows == 0) return FAIL(why, "%s: there are no shapes in it", path);
    sort_by_frame(content);
    find_frames(content);
    for (uint32_t index = 0; index < content->frames; index++) {
        const uint32_t first = content->starts[index], count = content->starts[index + 1] - first;
        if (content->has_ids && !check_ids(content, first, count, path, why)) return false;
        for (uint32_t i = 0; i < count && !content->has_ids; i++)
            content->ids[first + i] = i;
    }
    return true;
}

void scene_file_release(scene_file *content) {
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        free(content->columns[column]);
    uint32_t *const lists[] = {content->ids, content->layers, content->numbers, content->lines, content->starts};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        free(lists[list]);
    *content = (scene_file){0};
}

frame scene_file_frame(const scene_file *content, uint32_t index) {
    const uint32_t first = content->starts[index], count = content->starts[index + 1] - first;
    frame shapes = {.shape = content->shape,
                    .dimensions = content->dimensions,
                    .number = content->numbers[first],
                    .count = count,
                    .changed = count,
                    .ids = content->ids + first,
                    .layers = content->has_layers ? content->layers + first : NULL};
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (content->columns[column]) shapes.columns[column] = content->columns[column] + first;
    return shapes;
}

static void write_matrix(FILE *stream, const uint32_t collide[CAROM_LAYER_COUNT]) {
    uint32_t with_all = CAROM_ALL_LAYERS;
    for (unsigned a = 0; a < CAROM_LAYER_COUNT; a++)
        with_all &= collide[a];
    if (with_all == CAROM_ALL_LAYERS) return;
    fputs("# collide:", stream);
    for (unsigned a = 0; a < CAROM_LAYER_COUNT; a++)
        for (unsigned b = a; b < CAROM_LAYER_COUNT; b++)
            if (collide[a] >> b & 1) fprintf(stream, " %u-%u", a, b);
    fputc('\n', stream);
}

void scene_file_write_header(FILE *stream, const frame *shapes, const uint32_t collide[CAROM_LAYER_COUNT]) {
    write_matrix(stream, collide);
    fputs(shapes->layers ? "frame,id,layer" : "frame,id", stream);
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (shapes->columns[column])
            fprintf(stream, ",%s", frame_column_name(shapes->shape, shapes->dimensions, column));
    fputc('\n', stream);
}

void scene_file_write_frame(FILE *stream, const frame *shapes) {
    for (uint32_t i = 0; i < shapes->count; i++) {
        fprintf(stream, "%" PRIu32 ",%" PRIu32, shapes->number, shapes->ids[i]);
        if (shapes->layers) fprintf(stream, ",%" PRIu32, shapes->layers[i]);
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
            if (!shapes->columns[column]) continue;
            const float value = shapes->columns[column][i];
            if (isnan(value))
                fputs(",nan", stream); /* C libraries spell it in several ways */
            else
                fprintf(stream, ",%.9g", (double)value);
        }
        fputc('\n', stream);
    }
}
