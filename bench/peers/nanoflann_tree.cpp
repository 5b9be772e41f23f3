// nanoflann's k-d tree, asked for the nearest few points.
#include "peers/tree_peers.h"

#include <nanoflann.hpp>

#include <cmath>

namespace {

// A data set, with the names that nanoflann asks for.
struct Points {
    tree_input input;

    size_t kdtree_get_point_count() const { return input.count; }
    float kdtree_get_pt(size_t index, size_t axis) const { return input.vertices[4 * index + axis]; }
    template <typename Box>
    bool kdtree_get_bbox(Box & /*box*/) const {
        return false;
    }
};

struct Tree {
    Points points;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Points>, Points, 3, uint32_t> index;

    explicit Tree(const tree_input &input) : points{input}, index(3, points) {}
};

float nearest(void *tree, const tree_probe *probe) {
    uint32_t ids[NEIGHBORS];
    float squares[NEIGHBORS];
    const size_t found = static_cast<Tree *>(tree)->index.knnSearch(probe->ray.origin, NEIGHBORS, ids, squares);
    return found > 0 ? std::sqrt(squares[found - 1]) : INFINITY;
}

void *create(const tree_input *input) { return new Tree(*input); }
void destroy(void *tree) { delete static_cast<Tree *>(tree); }

} // namespace

const tree_peer nanoflann_tree_peer = {
    "nanoflann", 1U << OF_POINTS, create, destroy, {nullptr, nullptr, nullptr, nullptr, nearest}};
