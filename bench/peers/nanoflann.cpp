// nanoflann's k-d tree, asked for all pairs of equal spheres, and for the nearest few points.
#include "peers/adapter.hpp"

#include <nanoflann.hpp>

#include <array>
#include <cmath>

namespace {

constexpr peer_setting leaves[] = {
    {"leaves of 32", {32}}, {"leaves of 10", {10}}, {"leaves of 16", {16}}, {"leaves of 64", {64}}, {}};

// A data set, with the names that nanoflann asks for.
struct Cloud {
    std::vector<std::array<float, 3>> points;

    size_t kdtree_get_point_count() const { return points.size(); }
    float kdtree_get_pt(size_t index, size_t axis) const { return points[index][axis]; }
    template <typename Box>
    bool kdtree_get_bbox(Box & /*unused*/) const {
        return false;
    }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3, uint32_t>;

// A result set, likewise.
struct LaterNeighbours {
    using DistanceType = float;
    using IndexType = uint32_t;

    PairList &pairs;
    uint32_t own;
    float squared_reach;

    static bool full() { return true; }
    static void sort() {}
    float worstDist() const { return squared_reach; }
    bool addPoint(float /*distance*/, uint32_t index) {
        if (index > own) pairs.push_back({own, index});
        return true;
    }
};

// The tree is built anew for each search. The points are asked in the order of the tree's leaves, which keeps the
// searches in the cache, and the hits go straight to the list of pairs.
class AllPairs {
  public:
    AllPairs(const carom_geometries &set, const carom_geometries * /*other*/, const peer_setting &setting)
        : spheres_(set.as.spheres), leaf_size_(static_cast<size_t>(setting.values[0])) {}

    carom_pairs find() {
        pairs_.clear();
        cloud_.points.resize(spheres_.count);
        for (uint32_t i = 0; i < spheres_.count; i++)
            cloud_.points[i] = {spheres_.x[i], spheres_.y[i], spheres_.z[i]};
        const Tree tree(3, cloud_, {leaf_size_});
#if NANOFLANN_VERSION >= 0x150
        const auto &order = tree.vAcc_;
#else
        const auto &order = tree.vAcc;
#endif
        for (const uint32_t own : order) {
            LaterNeighbours results{pairs_, own, 4 * spheres_.radius[0] * spheres_.radius[0]};
            tree.findNeighbors(results, cloud_.points[own].data(), {});
        }
        return view_of(pairs_);
    }

  private:
    carom_spheres spheres_;
    size_t leaf_size_;
    Cloud cloud_;
    PairList pairs_;
};

struct FixedTree {
    Cloud cloud;
    Tree index;

    FixedTree(Cloud points, size_t leaf_size) : cloud(std::move(points)), index(3, cloud, {leaf_size}) {}
};

void *create(const tree_input *input, const peer_setting *setting) {
    Cloud cloud;
    for (const float *point = input->vertices; cloud.points.size() < input->count; point += 4)
        cloud.points.push_back({point[0], point[1], point[2]});
    return new FixedTree(std::move(cloud), static_cast<size_t>(setting->values[0]));
}

float nearest(void *tree, const tree_probe *probe) {
    uint32_t ids[NEIGHBORS];
    float squares[NEIGHBORS];
    const size_t found = static_cast<FixedTree *>(tree)->index.knnSearch(probe->ray.origin, NEIGHBORS, ids, squares);
    return found > 0 ? std::sqrt(squares[found - 1]) : INFINITY;
}

} // namespace

const touching_peer nanoflann_peer =
    adapt_touching<AllPairs>({"nanoflann", TOUCHING_PEER, leaves, nullptr}, CAROM_SHAPE_SPHERE);
const tree_peer nanoflann_tree_peer = {{"nanoflann", TREE_PEER, leaves, nullptr},
                                       1U << OF_POINTS | RIVALS_BATCHES,
                                       create,
                                       destroy_peer<FixedTree>,
                                       {nullptr, nullptr, nullptr, nullptr, nearest},
                                       nullptr};
