/* The content of a scene file: rows of shapes, grouped into frames. */
#ifndef BENCH_SCENE_FILE_H
#define BENCH_SCENE_FILE_H

#include "common/text.h"
#include "files/string_table.h"
#include "scenes/scene.h"

#include <zlib.h>

#define SCENE_FILE_MAX_ROWS (UINT32_C(1) << 26)
#define SCENE_FILE_MAX_NOTES 4

/* Rounding to float is worth a note if it moves a shape by more than this share of its size. */
#define SCENE_FILE_NOTABLE_ROUNDING 0.05

typedef struct scene_file_row {
    shape_kind shape;
    uint32_t dimensions;
    float values[FRAME_COLUMNS]; /* in the order of frame.columns */
    uint32_t id, layer, group, frame;
    uint64_t category, mask;
    uint32_t line; /* for messages */
} scene_file_row;

typedef struct scene_file {
    scene_facts facts; /* without a name, and without the counts that scene_file_facts adds */
    bool has_ids, has_matrix;

    /* An array is NULL if no row needs it. */
    uint32_t rows, capacity;
    float *columns[FRAME_COLUMNS];
    uint32_t *ids, *layers, *groups, *kinds, *numbers, *lines;
    uint64_t *categories, *masks;
    uint32_t *starts; /* frame f is the rows from starts[f] up to starts[f + 1] */

    string_table id_texts; /* the strings of facts.id_names */

    /* For the user: how the file was understood, as clauses that each begin with "; ", and what may be wrong with it.
     */
    failure remarks, notes[SCENE_FILE_MAX_NOTES];
    uint32_t note_count;
} scene_file;

/* Both start from a zeroed scene_file, which needs scene_file_release whether they succeed or not. A mesh is read as
 * SHAPE_TRIANGLES, or as SHAPE_BOXES for the bounds of each triangle. */
bool scene_file_read_csv(scene_file *out, gzFile stream, const char *path, table_request given, failure *why);
bool scene_file_read_mesh(scene_file *out, const char *path, shape_kind shape, failure *why);
void scene_file_release(scene_file *content);

/* Whether the name ends as a mesh file's does. */
bool scene_file_is_mesh(const char *path);
#define SCENE_FILE_MESH_ENDINGS ".obj, .stl, .ply, .gltf, .glb or .fbx"

/* Of its first frames. The name is left out. */
scene_facts scene_file_facts(const scene_file *content, uint32_t frames);

frame scene_file_frame(const scene_file *content, uint32_t index);

/* For the readers: set the has_ flags, add each row, then finish. Without ids, a row's id is its index in its frame. */
bool scene_file_add(scene_file *content, const scene_file_row *row, const char *path, failure *why);
bool scene_file_finish(scene_file *content, const char *path, failure *why);

/* For a reader that knows the facts beforehand, and holds one frame at a time: allocate, and then set any row. */
void scene_file_allocate(scene_file *content, uint32_t capacity);
void scene_file_set(scene_file *content, uint32_t at, const scene_file_row *row);
frame scene_file_rows(const scene_file *content, uint32_t first, uint32_t end);

/* After finishing: finds an id that is twice in one frame, and the two lines that have it. */
bool scene_file_find_repeated_id(const scene_file *content, uint32_t *id, carom_pair *lines);

/* After finishing: numbers the rows as if the file had no ids. */
void scene_file_drop_ids(scene_file *content);

/* Adds a note, unless there are too many. */
void scene_file_note(scene_file *content, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether two of the keys are equal. If so, indices is where they are, the lower one as a. */
bool find_repeated_key(const uint32_t *keys, uint32_t count, carom_pair *indices);

#endif
