#include "tree.h"

/* Folds each row in halves, which compilers vectorise. */
void carom_summarize_child(node *parent, uint32_t lane, const node *child) {
    enum { HALF = NODE_WIDTH / 2 };
    _Static_assert(HALF == 4, "the last two folds are written out");
    for (uint32_t k = 0; k < 3; k++) {
        float min[HALF], max[HALF];
        for (uint32_t i = 0; i < HALF; i++) {
            min[i] = min_f32(child->bounds[BOX_MIN + k][i], child->bounds[BOX_MIN + k][HALF + i]);
            max[i] = max_f32(child->bounds[BOX_MAX + k][i], child->bounds[BOX_MAX + k][HALF + i]);
        }
        parent->bounds[BOX_MIN + k][lane] = min_f32(min_f32(min[0], min[1]), min_f32(min[2], min[3]));
        parent->bounds[BOX_MAX + k][lane] = max_f32(max_f32(max[0], max[1]), max_f32(max[2], max[3]));
    }
    uint32_t layers = 0;
    for (uint32_t i = 0; i < NODE_WIDTH; i++)
        layers |= child->layers[i];
    parent->layers[lane] = layers;
}

void carom_measure_forest(forest *trees, const node *nodes, uint32_t count) {
    trees->reach = 0;
    for (uint32_t left = trees->classes; left; left &= left - 1) {
        node summary;
        carom_summarize_child(&summary, 0, &nodes[position_of(trees->trees[lowest_bit(left)].root)]);
        trees->reach = max_f32(reach_of_box(box_in_lane(&summary, 0)), trees->reach);
    }
    trees->farthest = farthest_origin(trees->reach, count);
}
