/* Any bytes are either refused in a message that names the file, or give a scene that survives being written and read
 * again. */
#include "fuzz.h"
#include "gz_bytes.h"

#include "bench/write_csv.h"
#include "files/scene_file.h"

#include <math.h>
#include <string.h>

#define NAME "scene.csv"

static bool read_text(const void *text, size_t size, table_request given, scene_file *out) {
    gzFile stream = gz_stream_of(text, size);
    failure why = {""};
    const bool read = scene_file_read_csv(out, stream, NAME, given, &why);
    gzclose(stream);
    REQUIRE(read || strncmp(why.text, NAME ": ", strlen(NAME ": ")) == 0);
    return read;
}

static void require_well_formed(const scene_file *content) {
    uint32_t rows = 0;
    for (uint32_t index = 0; index < content->facts.frames; index++) {
        const frame shapes = scene_file_frame(content, index);
        REQUIRE(shapes.count > 0);
        REQUIRE(index == 0 || scene_file_frame(content, index - 1).number < shapes.number);
        for (uint32_t i = 0; i < shapes.count; i++) {
            REQUIRE(!shapes.layers || shapes.layers[i] < CAROM_LAYER_COUNT);
            for (uint32_t j = 0; j < i; j++)
                REQUIRE(shapes.ids[i] != shapes.ids[j]);
        }
        rows += shapes.count;
    }
    REQUIRE(rows > 0 && rows == content->rows);
}

static void require_equal_parts(const frame *a, const frame *b) {
    REQUIRE(a->shape == b->shape && a->count == b->count && a->number == b->number);
    for (uint32_t i = 0; i < a->count; i++) {
        REQUIRE(a->ids[i] == b->ids[i] && (!a->layers || a->layers[i] == b->layers[i]));
        REQUIRE(!a->groups || a->groups[i] == b->groups[i]);
        REQUIRE(!a->masks || (a->masks[i] == b->masks[i] && a->categories[i] == b->categories[i]));
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
            if (!frame_column_name(a->shape, a->dimensions, column)) continue;
            const float x = a->columns[column][i], y = b->columns[column][i];
            REQUIRE(x == y || (isnan(x) && isnan(y)));
        }
    }
}

static void require_equal(const scene_file *a, const scene_file *b) {
    REQUIRE(a->facts.kind_set == b->facts.kind_set && a->facts.dimensions == b->facts.dimensions &&
            a->facts.frames == b->facts.frames);
    REQUIRE(a->rows == b->rows && !a->facts.id_names == !b->facts.id_names);
    for (uint32_t index = 0; index < a->facts.frames; index++) {
        const frame first = scene_file_frame(a, index), second = scene_file_frame(b, index);
        frame first_parts[SHAPE_KIND_COUNT], second_parts[SHAPE_KIND_COUNT];
        const uint32_t count = frame_split(&first, first_parts);
        REQUIRE(frame_split(&second, second_parts) == count);
        for (uint32_t part = 0; part < count; part++)
            require_equal_parts(&first_parts[part], &second_parts[part]);
    }
    for (uint32_t row = 0; row < a->rows && a->facts.id_names; row++)
        REQUIRE(!strcmp(a->facts.id_names[a->ids[row]], b->facts.id_names[b->ids[row]]));
}

static void require_round_trip(const scene_file *content) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream);
    write_csv(stream, content);
    fclose(stream);

    scene_file again = {0};
    REQUIRE(read_text(text, size, (table_request){0}, &again));
    require_equal(content, &again);
    scene_file_release(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const table_request requests[] = {{NULL, 0}, {NULL, 0.5}, {"frame,id,x,y", 0.5}};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        scene_file content = {0};
        if (read_text(data, size, requests[i], &content)) {
            require_well_formed(&content);
            require_round_trip(&content);
        }
        scene_file_release(&content);
    }
    return 0;
}
