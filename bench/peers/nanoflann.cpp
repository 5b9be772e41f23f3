// nanoflann's k-d tree, built anew each frame, with a radius search for each point. The points are asked in the order
// of the tree's leaves, which keeps the searches in the cache, and the hits go straight to the list of pairs.
#include "peers/adapter.hpp"

#include <nanoflann.hpp>

#include <array>

namespace {

struct Cloud {
    std::vector<std::array<float, 3>> points;

    size_t kdtree_get_point_count() const { return points.size(); }
    float kdtree_get_pt(size_t index, size_t axis) const { return points[index][axis]; }
    template <typename Box>
    bool kdtree_get_bbox(Box & /*unused*/) const {
        return false;
    }
};

// A result set, with the names that nanoflann asks for.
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

class Nanoflann {
  public:
    carom_pairs find(const carom_spheres &spheres) {
        pairs_.clear();
        if (spheres.count == 0) return {};
        cloud_.points.resize(spheres.count);
        for (uint32_t i = 0; i < spheres.count; i++)
            cloud_.points[i] = {spheres.x[i], spheres.y[i], spheres.z[i]};
        const Tree tree(3, cloud_, {LEAF_SIZE});
#if NANOFLANN_VERSION >= 0x150
        const auto &order = tree.vAcc_;
#else
        const auto &order = tree.vAcc;
#endif
        for (const uint32_t own : order) {
            LaterNeighbours results{pairs_, own, 4 * spheres.radius[0] * spheres.radius[0]};
            tree.findNeighbors(results, cloud_.points[own].data(), {});
        }
        return view_of(pairs_);
    }

  private:
    using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3, uint32_t>;
    static constexpr size_t LEAF_SIZE = 24;

    Cloud cloud_;
    PairList pairs_;
};

} // namespace

const particle_peer nanoflann_peer = adapt_particles<Nanoflann>("nanoflann", [] { return true; });
