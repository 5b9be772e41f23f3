/* The content of a scene file: rows of shapes, grouped into frames. */
#ifndef BENCH_RECORDING_H
#define BENCH_RECORDING_H

#include "common/failure.h"
#include "scenes/frame.h"

#define RECORDING_MAX_ROWS (UINT32_C(1) << 26)

typedef struct recording_row {
    float values[FRAME_COLUMNS]; /* in the order of frame.columns */
    uint32_t id, layer, frame;
    uint32_t line; /* for messages */
} recording_row;

typedef struct recording {
    shape_kind shape;
    uint32_t dimensions;
    bool has_ids, has_layers;
    bool has_matrix;
    uint32_t collide[CAROM_LAYER_COUNT];
    uint32_t rows, capacity;
    float *columns[FRAME_COLUMNS];
    uint32_t *ids, *layers, *numbers, *lines;
    uint32_t frames, *starts; /* frame f is the rows from starts[f] up to starts[f + 1] */
} recording;

/* Both start from a zeroed recording, which needs recording_release whether they succeed or not. */
bool recording_read_csv(recording *out, FILE *stream, const char *path, failure *why);
bool recording_read_mesh(recording *out, const char *path, failure *why);
void recording_release(recording *content);

/* Whether the name ends as a mesh file's does. */
bool recording_is_mesh(const char *path);

frame recording_frame(const recording *content, uint32_t index);

/* For the readers: set the shape and dimensions, add each row, then finish. */
bool recording_add(recording *content, const recording_row *row, const char *path, failure *why);
bool recording_finish(recording *content, const char *path, failure *why);

/* The other way: a header for frames like this one, and then each frame's rows. */
void recording_write_header(FILE *stream, const frame *shapes);
void recording_write_frame(FILE *stream, const frame *shapes);

#endif
