/* Traversing a tree with boxes or a ray. These loops are compiled once per target, and expect the default
 * floating-point mode. */
#ifndef CAROM_BVH_FUNCTIONS_H
#define CAROM_BVH_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "tree.h"

/* The most hits that a traversal reports at once. It keeps two lists of this length on the stack for each level. */
enum { HIT_BLOCK = 128 };

/* Probe probes[i] touches the bounds of items[i]. Returns false to stop the traversal. */
typedef bool hit_visitor(void *visitor, const uint32_t *probes, const uint32_t *items, uint32_t count);

/* Boxes first to end - 1 against a tree. They are valid, or else their min x is NaN. */
typedef struct box_traversal {
    const node *nodes;
    tree in;
    box_columns probes;
    uint32_t first, end;
    hit_visitor *visit;
    void *visitor;
} box_traversal;

/* A ray against a tree, nearer boxes first. It visits every object that the ray hits by limit, and a few more. */
typedef struct ray_traversal {
    const node *nodes;
    tree in;
    float origin[3];
    float entry_scale[3], exit_scale[3]; /* 1 / direction, made a little smaller and a little larger */
    uint32_t entry_field[3], exit_field[3];
    float limit; /* visit may lower it; below 0 it stops the traversal */
    void (*visit)(struct ray_traversal *traversal, uint32_t item);
    void *visitor;
} ray_traversal;

typedef struct bvh_functions {
    bool (*traverse_boxes)(const box_traversal *traversal); /* false if the visitor stopped it */
    void (*traverse_ray)(ray_traversal *traversal);
} bvh_functions;

extern const bvh_functions carom_bvh_scalar, carom_bvh_vec128, carom_bvh_avx2, carom_bvh_avx512;

CAROM_INLINE const bvh_functions *current_bvh_functions(void) {
    static const bvh_functions *const tables[] = {FOR_EACH_TARGET(carom_bvh)};
    return tables[current_target()];
}

#endif
