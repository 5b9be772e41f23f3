/* A sequence of frames, generated or read from a file.
 *
 *     scene *source = scene_open(&(scene_request){.name = "uniform-2d", .count = 1000, .frames = 60}, &why);
 *     for (frame shapes; scene_next(source, &shapes);)
 *         draw(&shapes);
 *     scene_close(source);
 */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "common/arguments.h"
#include "common/failure.h"
#include "scenes/registry.h"

#define SCENE_MAX_COUNT (UINT32_C(1) << 26)
#define SCENE_MAX_FRAMES UINT32_C(100000000)
#define SCENE_DEFAULT_COUNT UINT32_C(10000)

/* What the user says of a CSV file, where the file itself does not. */
typedef struct table_request {
    const char *columns; /* their names, with commas between; or NULL to take them from the header */
    double radius;       /* of every sphere or capsule; or 0 to take it from a column */
} table_request;

static inline bool table_request_is_empty(table_request table) { return !table.columns && table.radius == 0; }

#define TABLE_OPTIONS(table)                                                                                           \
    {"columns", 0, "NAME,...", "the columns of a CSV file that has no header", .text = &(table).columns}, {            \
        "radius", 0, "R", "read a CSV file's positions as spheres of this radius", .number = &(table).radius           \
    }

/* A zero field means the default. */
typedef struct scene_request {
    const char *name;          /* a generated scene, with "-2d" for its flat form; anything else is a path */
    uint32_t frames;           /* at most this many; by default all of a file */
    uint32_t count;            /* this and the rest apply to generated scenes only, but a mesh also takes shape */
    uint32_t seed;             /* default 0 */
    const char *shape;         /* "boxes" or "spheres"; by default the scene's own, which is boxes for all but approach.
                                * For a mesh, "triangles"; by default "boxes", one around each triangle */
    double frame_rate;         /* per second; default 60 */
    scene_family family;       /* in which to look for the name; by default the bodies */
    uint32_t generated_frames; /* the default of frames for a generated scene; by default 1 */
    table_request table;
    bool is_shown;         /* it is played to a viewer, so a file too may have a frame rate */
    bool needs_only_edits; /* it only goes to playback_step, so a recording's frames need hold no objects */
} scene_request;

/* The options that fill a request. */
#define SCENE_OPTIONS(request)                                                                                         \
    {"count", 0, "N", "shapes in a generated scene", .integer = &(request).count, .min = 1, .max = SCENE_MAX_COUNT},   \
        {"seed", 0, "N", "another scene of the same kind (default 0)", .integer = &(request).seed, .max = UINT32_MAX}, \
        {"shape", 0, "SHAPE", "boxes or spheres in a generated scene; triangles for a mesh",                           \
         .text = &(request).shape},                                                                                    \
        TABLE_OPTIONS((request).table), {"frames",                                                                     \
                                         0,                                                                            \
                                         "N",                                                                          \
                                         "stop after this many frames",                                                \
                                         .integer = &(request).frames,                                                 \
                                         .min = 1,                                                                     \
                                         .max = SCENE_MAX_FRAMES},                                                     \
    {                                                                                                                  \
        "frame-rate", 0, "HZ", "frames per second of a generated scene or a replay (default 60)",                      \
            .number = &(request).frame_rate                                                                            \
    }

typedef struct scene_facts {
    const char *name; /* the generated scene's, or the file's without its folders */
    shape_kind shape;
    uint32_t kind_set; /* the SHAPE_BIT of each kind of shape in the scene */
    bool has_layers, has_groups, has_masks;
    const char *const *id_names; /* if the file's ids are not 32-bit numbers, the text of each id; else NULL */
    uint32_t dimensions;
    uint32_t frames;
    double frame_rate;
    uint32_t max_count;                  /* of shapes in one frame */
    uint32_t collide[CAROM_LAYER_COUNT]; /* bit b of collide[a]: layers a and b collide; in a recording, as of the last
                                            frame that was read */

    /* Of a file, for the lines that tell the user what was read. */
    bool count_varies, matrix_varies;
} scene_facts;

typedef struct scene scene;

/* A file is read and checked in full here, so nothing after this can fail. A line on stderr says how it was
 * understood. */
scene *scene_open(const scene_request *request, failure *why);
void scene_close(scene *source); /* NULL is allowed */

const scene_facts *scene_describe(const scene *source);
bool scene_is_generated(const scene *source);

/* False after the last frame. The frame's arrays live until the next call on source; those of a mesh live until
 * scene_close. */
bool scene_next(scene *source, frame *out);
void scene_rewind(scene *source);

#endif
