/* The shapes and the probes of the rows that ask questions of a tree. */
#ifndef BENCH_TREE_SCENES_H
#define BENCH_TREE_SCENES_H

#include "peers/tree_peers.h"
#include "scenes/random.h"
#include "suites/row.h"

typedef struct tree_scene {
    tree_input input;
    carom_aabb bounds;
    float size; /* the longest side of the bounds */
} tree_scene;

/* The triangles of the row's file, with equal vertices joined, or else a lumpy ball of about count. Other contents lie
 * evenly in a cube. */
tree_scene tree_scene_open(const row *self, tree_content content);
void tree_scene_close(tree_scene *self);

typedef enum probe_pattern {
    RANDOM_RAYS, /* from anywhere in the bounds, in any direction, with no end */
    CAMERA_RAYS, /* a square picture of the whole scene, row by row */
    ON_SURFACE,  /* short, and from a vertex */
    SHORT_MOVES  /* from anywhere in the bounds */
} probe_pattern;

/* Probe i of count. A camera's count is a square. Other probes differ with each call. */
tree_probe tree_scene_probe(const tree_scene *self, probe_pattern pattern, uint32_t i, uint32_t count,
                            random_state *random);

#endif
