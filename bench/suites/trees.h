/* For the rows that ask questions of a tree: the shapes, the probes, and the library's trees in the form of a peer. */
#ifndef BENCH_TREES_H
#define BENCH_TREES_H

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

/* Builds the library's tree, or returns NULL. For OF_WORLD, the tree is a world in which the spheres' boxes rest. */
void *tree_create(const tree_input *input, const carom_options *options);

/* carom_tree asks and destroys such a tree. scan_peer is the batch kernel over all those boxes. */
extern const tree_peer carom_tree, scan_peer;

/* Whether no shape of such a tree touches the probe's sphere at its origin. */
bool tree_is_clear(void *tree, const tree_probe *probe);

#endif
