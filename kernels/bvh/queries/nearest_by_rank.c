/* The nearest search for when float boxes are no help: many objects have the same rounded distance, because they
 * coincide or the point is far away, or a far point faces a tilted surface, from which the boxes' corners stand out.
 *
 * This search bounds the rank below each child: its distance in doubles, from its box and its node's slab, and its
 * least id. That costs several times as much for each node as the usual search does. */
#include "nearest.h"

#include "../doubles.h"

/* How a point lies to a node's slab. The squared distance to anything in the slab is at least the squared height plus
 * its squared distance from the foot. */
typedef struct slab_foot {
    double foot[3], height_squared;
    double error; /* of a distance that is found so */
} slab_foot;

/* The slab of a placed node is that of the points which the inverse takes into the mesh's slab, widened by the
 * rounding of the placed vertices and by as much again for the inverse's own error. */
static slab_foot find_foot(const node_details *slab, const placement *placed, const double point[3]) {
    slab_foot out = {{point[X], point[Y], point[Z]}, 0, 0};
    if (placed && !placed->has_inverse) return out;
    const double own[3] = {slab->normal[X], slab->normal[Y], slab->normal[Z]};
    const double widening = placed ? 2 * placed->rounding * l1_norm(own) : 0;
    double normal[3], offset[3], size = 0;
    for (uint32_t k = 0; k < 3; k++) {
        normal[k] = own[k];
        offset[k] = point[k];
        if (placed) {
            normal[k] = dot_of(own, (double[]){placed->inverse[X][k], placed->inverse[Y][k], placed->inverse[Z][k]});
            offset[k] -= placed->transform[k][3];
        }
        size += fabs(point[k]) + fabs(offset[k]);
    }
    const double level = dot_of(normal, offset), length_squared = dot_of(normal, normal);
    const double excess = larger(level - (slab->high + widening), 0) - larger(slab->low - widening - level, 0);
    if (excess == 0 || length_squared == 0) return out;
    const double steps = excess / length_squared;
    for (uint32_t k = 0; k < 3; k++)
        out.foot[k] -= steps * normal[k];
    out.height_squared = excess * steps;
    out.error = size * 0x1p-47;
    return out;
}

static double squared_distance_to_box(const double point[3], const float box[BOX_FIELDS]) {
    double gaps[3];
    for (uint32_t k = 0; k < 3; k++)
        gaps[k] = larger(larger(box[BOX_MIN + k] - point[k], point[k] - box[BOX_MAX + k]), 0);
    return dot_of(gaps, gaps);
}

/* A query gives each distance rounded up, and at most max_distance and FLT_MAX. */
static uint64_t least_rank(const nearest_query *self, const double point[3], const slab_foot *slab,
                           const float box[BOX_FIELDS], uint32_t least_id) {
    double distance = sqrt(squared_distance_to_box(point, box));
    if (slab->height_squared > 0)
        distance =
            larger(sqrt(slab->height_squared + squared_distance_to_box(slab->foot, box)) - slab->error, distance);
    distance *= 1 - 0x1p-48;
    if (distance > self->max_distance) return NO_RANK;
    return rank_of(min_f32(round_upward(distance), FLT_MAX), least_id);
}

bool carom_may_rank_better(const nearest_query *self, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    const double point[3] = {self->point[X], self->point[Y], self->point[Z]};
    const slab_foot no_slab = {.height_squared = 0};
    float box[BOX_FIELDS];
    copy_fields(leaf->fields + lane, leaf->count, BOX_FIELDS, box, 1);
    return least_rank(self, point, &no_slab, box, id) < self->worst;
}

CAROM_OUTLINE void rank_children(const nearest_query *self, const tree_view *in, uint32_t index,
                                 uint64_t ranks[NODE_WIDTH]) {
    const node *const parent = &in->nodes[index];
    const double point[3] = {self->point[X], self->point[Y], self->point[Z]};
    const slab_foot slab = find_foot(&in->details[index], in->placed, point);
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
        float box[BOX_FIELDS];
        copy_fields(bounds_of(parent) + lane, NODE_WIDTH, BOX_FIELDS, box, 1);
        if (in->placed) carom_place_box(in->placed, box, box);
        ranks[lane] =
            parent->layers[lane] ? least_rank(self, point, &slab, box, in->details[index].least_ids[lane]) : NO_RANK;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth bounds it */
CAROM_OUTLINE void search_below(nearest_query *self, const tree_view *in, uint32_t reference) {
    if (reference & IS_LEAF) {
        carom_search_leaf(self, in, reference);
        return;
    }
    uint64_t ranks[NODE_WIDTH];
    rank_children(self, in, reference, ranks);
    for (;;) {
        uint32_t best = 0;
        for (uint32_t lane = 1; lane < NODE_WIDTH; lane++)
            best = ranks[lane] < ranks[best] ? lane : best;
        if (ranks[best] >= self->worst || ranks[best] == NO_RANK) return;
        ranks[best] = NO_RANK;
        search_below(self, in, in->nodes[reference].children[best]);
    }
}

/* The worst neighbour that was kept must be found again. NOLINTNEXTLINE(misc-no-recursion) */
void carom_search_by_rank(nearest_query *self, const tree_view *in) {
    self->worst += self->worst == worst_rank(&self->best) && self->worst != NO_RANK;
    empty_ranking(&self->best);
    search_below(self, in, in->roots[0]);
}
