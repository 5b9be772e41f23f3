/* The shapes and the probes of the rows that ask questions of a tree. */
#ifndef BENCH_TREE_INPUT_H
#define BENCH_TREE_INPUT_H

#include "suites/trial.h"

typedef struct tree_scene {
    tree_input input;
    carom_aabb bounds;
    bool is_level;
    float size; /* the longest side of the bounds */
} tree_scene;

/* Of the trial's current frame, in the trial's memory. Equal corners of triangles become one vertex. */
tree_scene tree_scene_make(trial *run, tree_content content);

typedef enum probe_pattern {
    RANDOM_RAYS, /* from anywhere in the bounds, in any direction, with no end */
    CAMERA_RAYS, /* a square picture of the whole scene, row by row */
    ON_SURFACE,  /* short, and from a vertex */
    SHORT_MOVES  /* from anywhere in the bounds */
} probe_pattern;

/* Probe i of count. A camera's count is a square. Other probes differ with each call. In the level, they are a
 * character's line of sight, body and stride. */
tree_probe tree_scene_probe(const tree_scene *self, probe_pattern pattern, uint32_t i, uint32_t count,
                            random_state *random);

#endif
