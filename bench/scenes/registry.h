/* The one list of generated scenes. To add a scene, write its recipe in one of the tables below. Every scene is the
 * same on all platforms, because it uses only integers and the operations that IEEE 754 rounds exactly. */
#ifndef BENCH_REGISTRY_H
#define BENCH_REGISTRY_H

#include "scenes/frame.h"
#include "scenes/random.h"

/* A scene's family says what it holds, and so which rows run it. The first three are made of frames. */
typedef enum scene_family {
    FAMILY_BODIES,   /* boxes or spheres that may move. Every command takes these, and only run takes the others */
    FAMILY_SHAPES,   /* still shapes, for the search for those that touch */
    FAMILY_TREES,    /* still shapes, for queries */
    FAMILY_BATCHES,  /* the arguments of a kernel */
    FAMILY_PAIRS,    /* lists of pairs */
    FAMILY_GAMES,    /* bodies of several shapes, which their suites lay out */
    FAMILY_PATTERNS, /* ways to use a world */
    FAMILY_COUNT
} scene_family;

typedef enum scene_forms { BOTH_FORMS, ONLY_3D, ONLY_2D } scene_forms; /* the name of a 2D form ends in "-2d" */

/* The variants of some families. */
typedef enum tree_variant { TREE_MESH, TREE_LEVEL, TREE_SPHERES, TREE_POINTS, TREE_BOXES } tree_variant;
typedef enum batch_content {
    BATCH_RANDOM,
    BATCH_EXTREME, /* huge, tiny and invalid */
    BATCH_SLIVERS,
    BATCH_FLAT,
    BATCH_SCALED,
    BATCH_TIES, /* those from here on start as ties */
    BATCH_TURNED,
    BATCH_TILTED,
    BATCH_TILES,
    BATCH_VERTICES,
    BATCH_EDGE_ON
} batch_content;
typedef enum pair_order { PAIRS_STEADY, PAIRS_SHUFFLED } pair_order;

enum { MOST_SHAPE_FIELDS = 9 };

/* A pattern's cost in nanoseconds, and that of what it is compared with. */
typedef struct cliff_costs {
    double cost, usual;
} cliff_costs;

struct generator;
struct cliff_stage;

typedef struct recipe {
    const char *name, *summary;

    /* Bodies. */
    void (*lay_out)(struct generator *scene);
    void (*advance)(struct generator *scene, double seconds); /* NULL for a still scene */
    bool hard;                                                /* made to find a broadphase's weak spots */
    uint32_t movers;                                          /* if only the first few bodies ever change */

    /* Still shapes. make writes the fields of one, in the order of its struct. The first three come with a random
     * point, in a space that has this volume for each shape. Without make, the shapes are those points. */
    void (*make)(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]);
    double volume;
    uint32_t (*round_count)(uint32_t wanted); /* if it cannot be made with every count */

    cliff_costs (*play)(struct cliff_stage *stage); /* a pattern */

    shape_kind shape; /* of bodies, by default */
    scene_forms forms;
    uint32_t variant;
    uint32_t hits;  /* of a batch, in percent */
    uint32_t count; /* of a pattern, by default; of bodies, if it cannot be chosen */
    bool equal;     /* still spheres of one radius */
} recipe;

/* Each table ends with a NULL name. */
extern const recipe everyday_recipes[], hard_recipes[], shape_recipes[], tree_recipes[], pattern_recipes[];

/* The recipes of a family, from index 0; then NULL. */
const recipe *recipe_at(scene_family family, uint32_t index);

/* NULL if the family has no scene of that name. */
const recipe *recipe_find(scene_family family, const char *name, uint32_t *dimensions);

#endif
