/* For the rows that ask questions of a tree: the shapes, the probes, and the library's trees in the form of a peer. */
#ifndef BENCH_TREES_H
#define BENCH_TREES_H

#include "suites/trial.h"

#include <math.h>

typedef struct tree_scene {
    tree_input input;
    carom_aabb bounds;
    bool is_level;
    float size; /* the longest side of the bounds */
} tree_scene;

/* Of the trial's current frame, in the trial's memory. Equal corners of triangles become one vertex. */
tree_scene tree_scene_make(trial *run, tree_content content);

typedef enum probe_pattern {
    RANDOM_RAYS,  /* from anywhere in the bounds, in any direction, with no end */
    CAMERA_RAYS,  /* a square picture of the whole scene, row by row */
    CAMERA_TILES, /* the same in tiles of 4 by 4, which suit packets */
    AROUND,       /* a sphere of radius 1, anywhere in the bounds */
    ON_SURFACE,   /* short, and from a vertex */
    SHORT_MOVES,  /* from anywhere in the bounds */
    LOW_STRIDES,  /* in the level, a move of 1 by a sphere that starts just above the floor */
    TALL_STRIDES  /* the same by a whole body */
} probe_pattern;

/* Probe i of count. A camera's count is the square of a multiple of 4. Other probes differ with each call. In the
 * level, they are a character's line of sight, body and stride. */
tree_probe tree_scene_probe(const tree_scene *self, probe_pattern pattern, uint32_t i, uint32_t count,
                            random_state *random);

/* Builds the library's tree, or returns NULL. */
void *tree_create(const tree_input *input, const carom_options *options);

/* carom_tree asks and destroys such a tree. single_peer is the same without batches, and scan_peer is the batch kernel
 * over all the boxes of a world. */
extern const tree_peer carom_tree, single_peer, scan_peer;

const carom_bvh *tree_bvh(void *tree);

/* Whether no shape of such a tree touches the probe's sphere or body at its origin. */
bool tree_is_clear(void *tree, const tree_probe *probe, tree_question question);

/* Gives prop ids[i] of such a tree places[i]. */
carom_status tree_move_props(void *tree, const uint32_t *ids, const prop_place *places, uint32_t count);

/* The shape that a question about touching asks with. */
carom_geometry tree_probe_shape(const tree_probe *probe, tree_question question);

/* Likewise, the sweep of a body. */
carom_sweep tree_probe_sweep(const tree_probe *probe, tree_question question);

/* Folds a contact into the answer to ASK_CONTACTS, which starts as infinity. */
static inline float tree_deeper(float deepest, const carom_proximity *contact) {
    const float depth = 0 - contact->separation.distance;
    return deepest == INFINITY || depth > deepest ? depth : deepest;
}

tree_batch tree_batch_make(memory_pool *memory, tree_question question, const tree_probe *probes, uint32_t count,
                           uint32_t call_size);
tree_batch_asker tree_ask_batch;

#endif
