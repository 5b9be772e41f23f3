/* Any bytes are either refused in a message that names the file, or give a scene that survives being written and read
 * again. */
#include "fuzz.h"

#include "scenes/scene_file.h"

#include <math.h>
#include <string.h>

#define NAME "scene.csv"

static bool read_text(const void *text, size_t size, scene_file *out) {
    FILE *stream = fmemopen((void *)text, size, "rb");
    REQUIRE(stream);
    failure why = {""};
    const bool read = scene_file_read_csv(out, stream, NAME, &why);
    fclose(stream);
    REQUIRE(read || strncmp(why.text, NAME ": ", strlen(NAME ": ")) == 0);
    return read;
}

static void require_well_formed(const scene_file *content) {
    uint32_t rows = 0;
    for (uint32_t index = 0; index < content->frames; index++) {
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

static void require_equal(const scene_file *a, const scene_file *b) {
    REQUIRE(a->shape == b->shape && a->dimensions == b->dimensions && a->rows == b->rows && a->frames == b->frames);
    for (uint32_t row = 0; row < a->rows; row++) {
        REQUIRE(a->ids[row] == b->ids[row] && a->numbers[row] == b->numbers[row] && a->layers[row] == b->layers[row]);
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
            if (!a->columns[column]) continue;
            const float x = a->columns[column][row], y = b->columns[column][row];
            REQUIRE(x == y || (isnan(x) && isnan(y)));
        }
    }
}

static void require_round_trip(const scene_file *content) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream);
    for (uint32_t index = 0; index < content->frames; index++) {
        const frame shapes = scene_file_frame(content, index);
        if (index == 0) scene_file_write_header(stream, &shapes, content->collide);
        scene_file_write_frame(stream, &shapes);
    }
    fclose(stream);

    scene_file again = {0};
    REQUIRE(read_text(text, size, &again));
    require_equal(content, &again);
    scene_file_release(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scene_file content = {0};
    if (read_text(data, size, &content)) {
        require_well_formed(&content);
        require_round_trip(&content);
    }
    scene_file_release(&content);
    return 0;
}
