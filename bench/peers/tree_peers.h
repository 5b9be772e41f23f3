/* Other libraries' trees of a fixed set of shapes. Those that were not found at configure time are absent. */
#ifndef BENCH_TREE_PEERS_H
#define BENCH_TREE_PEERS_H

#include <carom/carom.h>

CAROM_BEGIN

typedef enum tree_content { OF_TRIANGLES, OF_SPHERES, OF_POINTS, OF_WORLD } tree_content;

/* The arrays outlive the tree, and have a spare float at the end. */
typedef struct tree_input {
    tree_content content;
    uint32_t count, vertex_count;
    const float *vertices;   /* three floats each; for spheres and points four, of which the last is the radius */
    const uint32_t *indices; /* three for each triangle */
} tree_input;

/* A ray; or a sphere of that radius, which moves or stretches from the origin by the direction; or only the origin. */
typedef struct tree_probe {
    carom_ray ray;
    float radius;
} tree_probe;

enum { NEIGHBORS = 8 };

/* The answer to each question is one number, which is infinite for a miss. */
typedef enum tree_question {
    ASK_CLOSEST, /* t */
    ASK_ANY,     /* 0 */
    ASK_CAPSULE, /* how many shapes touch it */
    ASK_SWEEP,   /* t */
    ASK_NEAREST, /* the distance of the last of the neighbours */
    ASK_FRUSTUM, /* how many boxes are in view */
    TREE_QUESTIONS
} tree_question;

typedef float tree_asker(void *tree, const tree_probe *probe);

typedef struct tree_peer {
    const char *name;
    uint32_t contents; /* a bit for each tree_content that it takes */
    void *(*create)(const tree_input *input);
    void (*destroy)(void *tree);
    tree_asker *ask[TREE_QUESTIONS]; /* NULL for those that it cannot answer */
} tree_peer;

/* It ends with NULL. */
extern const tree_peer *const tree_peers[];

extern const tree_peer embree_peer, embree_robust_peer, bullet_mesh_peer, nanoflann_tree_peer;

CAROM_END

#endif
