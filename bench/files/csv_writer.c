#include "files/csv_writer.h"

#include "files/csv.h"
#include "scenes/world_edits.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The names of the columns of all the scene's kinds of shape, each once. */
typedef struct column_names {
    uint32_t count;
    const char *names[SHAPE_KIND_COUNT * FRAME_COLUMNS];
} column_names;

/* The index of the name, or the count of names if it is not among them. */
static uint32_t index_of(const column_names *all, const char *name) {
    uint32_t index = 0;
    while (index < all->count && strcmp(all->names[index], name) != 0)
        index++;
    return index;
}

static column_names names_of(const scene_facts *facts) {
    column_names all = {0};
    for (shape_kind shape = 0; shape < SHAPE_KIND_COUNT; shape++) {
        for (uint32_t column = 0; column < FRAME_COLUMNS && facts->kind_set & SHAPE_BIT(shape); column++) {
            const char *name = frame_column_name(shape, facts->dimensions, column);
            if (name && index_of(&all, name) == all.count) all.names[all.count++] = name;
        }
    }
    return all;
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

void csv_write_header(FILE *stream, const scene_facts *facts, const frame *first) {
    write_matrix(stream, facts->collide);
    fputs("frame,id", stream);
    if (first->layers) fputs(",layer", stream);
    if (first->groups) fputs(",group", stream);
    if (first->masks) fputs(",category,mask", stream);
    if (facts->shape == SHAPE_MIXED) fputs(",shape", stream);
    const column_names all = names_of(facts);
    for (uint32_t index = 0; index < all.count; index++)
        fprintf(stream, ",%s", all.names[index]);
    fputc('\n', stream);
}

void csv_write_id(FILE *stream, const scene_facts *facts, uint32_t id) {
    if (facts->id_names)
        csv_write_text(stream, facts->id_names[id]);
    else
        fprintf(stream, "%" PRIu32, id);
}

/* For a frame of one kind of shape. The cells of other kinds stay empty. */
static void write_part(FILE *stream, const scene_facts *facts, const column_names *all, const frame *part) {
    const float *values[COUNT_OF(all->names)] = {NULL};
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
        const char *name = frame_column_name(part->shape, part->dimensions, column);
        if (name) values[index_of(all, name)] = part->columns[column];
    }
    for (uint32_t i = 0; i < part->count; i++) {
        fprintf(stream, "%" PRIu32 ",", part->number);
        csv_write_id(stream, facts, part->ids[i]);
        if (part->layers) fprintf(stream, ",%" PRIu32, part->layers[i]);
        if (part->groups) fprintf(stream, ",%" PRIu32, part->groups[i]);
        if (part->masks) fprintf(stream, ",0x%" PRIx64 ",0x%" PRIx64, part->categories[i], part->masks[i]);
        if (facts->shape == SHAPE_MIXED) fprintf(stream, ",%s", shape_keyword(part->shape));
        for (uint32_t index = 0; index < all->count; index++) {
            if (!values[index])
                fputc(',', stream);
            else if (isnan(values[index][i]))
                fputs(",nan", stream); /* C libraries spell it in several ways */
            else
                fprintf(stream, ",%.9g", (double)values[index][i]);
        }
        fputc('\n', stream);
    }
}

/* A frame with no rows would not be played, so an empty frame gets one invalid shape, which hits nothing. */
static void write_empty_frame(FILE *stream, const scene_facts *facts, const column_names *all, const frame *empty) {
    static const uint32_t zero = 0;
    const float invalid = NAN;
    frame one = {.dimensions = empty->dimensions, .number = empty->number, .count = 1, .ids = &zero};
    while (!(facts->kind_set & SHAPE_BIT(one.shape)))
        one.shape++;
    if (empty->layers) one.layers = &NEW_OBJECT_SETTINGS.layer;
    if (empty->groups) one.groups = &NEW_OBJECT_SETTINGS.group;
    if (empty->masks) one.categories = &NEW_OBJECT_SETTINGS.category;
    if (empty->masks) one.masks = &NEW_OBJECT_SETTINGS.mask;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        one.columns[column] = &invalid;
    write_part(stream, facts, all, &one);
}

void csv_write_frame(FILE *stream, const scene_facts *facts, const frame *shapes) {
    const column_names all = names_of(facts);
    if (shapes->count == 0) write_empty_frame(stream, facts, &all, shapes);
    frame parts[SHAPE_KIND_COUNT];
    const uint32_t count = frame_split(shapes, parts);
    for (uint32_t part = 0; part < count; part++)
        write_part(stream, facts, &all, &parts[part]);
}
