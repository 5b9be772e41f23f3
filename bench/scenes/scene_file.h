/* The content of a scene file: rows of shapes, grouped into frames. */
#ifndef BENCH_SCENE_FILE_H
#define BENCH_SCENE_FILE_H

#include "common/failure.h"
#include "scenes/frame.h"

#define SCENE_FILE_MAX_ROWS (UINT32_C(1) << 26)

typedef struct scene_file_row {
    float values[FRAME_COLUMNS]; /* in the order of frame.columns */
    uint32_t id, layer, frame;
    uint32_t line; /* for messages */
} scene_file_row;

typedef struct scene_file {
    shape_kind shape;
    uint32_t dimensions;
    bool has_ids, has_layers;
    bool has_matrix;
    uint32_t collide[CAROM_LAYER_COUNT];
    uint32_t rows, capacity;
    float *columns[FRAME_COLUMNS];
    uint32_t *ids, *layers, *numbers, *lines;
    uint32_t frames, *starts; /* frame f is the rows from starts[f] up to starts[f + 1] */
} scene_file;

/* Both start from a zeroed scene_file, which needs scene_file_release whether they succeed or not. */
bool scene_file_read_csv(scene_file *out, FILE *stream, const char *path, failure *why);
bool scene_file_read_mesh(scene_file *out, const char *path, failure *why);
void scene_file_release(scene_file *content);

/* Whether the name ends as a mesh file's does. */
bool scene_file_is_mesh(const char *path);

frame scene_file_frame(const scene_file *content, uint32_t index);

/* For the readers: set the shape and dimensions, add each row, then finish. */
bool scene_file_add(scene_file *content, const scene_file_row *row, const char *path, failure *why);
bool scene_file_finish(scene_file *content, const char *path, failure *why);

/* The other way: a header for frames like this one, and then each frame's rows. */
void scene_file_write_header(FILE *stream, const frame *shapes, const uint32_t collide[CAROM_LAYER_COUNT]);
void scene_file_write_frame(FILE *stream, const frame *shapes);

#endif
