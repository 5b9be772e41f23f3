// FCL's dynamic tree, in the precision for which FCL is built.
#include "peers/adapter.hpp"

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>

#include <deque>
#include <memory>

namespace {

// Takes its box as given, which spares FCL from working it out from a shape and a transform.
struct Object final : fcl::CollisionObjectd {
    Object(const std::shared_ptr<fcl::CollisionGeometryd> &shape, uint32_t place)
        : CollisionObject(shape), index(place) {}

    void set(const carom_aabb &box) {
        aabb.min_ = {box.min[0], box.min[1], box.min[2]};
        aabb.max_ = {box.max[0], box.max[1], box.max[2]};
    }

    uint32_t index;
};

class Fcl {
  public:
    // Level 2 builds by Morton code, which is quicker. The default makes a better tree, which pays over many frames.
    explicit Fcl(bool single_use) { tree_.tree_init_level = single_use ? 2 : 0; }

    void update(const carom_aabbs &boxes) {
        std::vector<fcl::CollisionObjectd *> added;
        for (uint32_t i = 0; i < boxes.count; i++) {
            if (i == objects_.size()) added.push_back(&objects_.emplace_back(shape_, i));
            objects_[i].set(box_at(boxes, i));
        }
        added.empty() ? tree_.update() : tree_.registerObjects(added);
        pairs_.clear();
        tree_.collide(&pairs_, [](fcl::CollisionObjectd *a, fcl::CollisionObjectd *b, void *pairs) {
            static_cast<PairList *>(pairs)->push_back(
                {static_cast<Object *>(a)->index, static_cast<Object *>(b)->index});
            return false;
        });
    }

    const PairList &candidates() const { return pairs_; }

  private:
    std::shared_ptr<fcl::CollisionGeometryd> shape_ = std::make_shared<fcl::Boxd>(1, 1, 1);
    std::deque<Object> objects_;
    fcl::DynamicAABBTreeCollisionManagerd tree_;
    PairList pairs_;
};

} // namespace

const broadphase_peer fcl_peer = adapt<Fcl>("fcl", DOES_3D | KEEPS_STATE);
