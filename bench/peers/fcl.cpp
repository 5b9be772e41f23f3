// FCL's dynamic tree, in the precision for which FCL is built.
#include "peers/adapter.hpp"

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>

#include <memory>
#include <utility>

namespace {

// Takes its box as given, which spares FCL from working it out from a shape and a transform.
struct Object final : fcl::CollisionObjectd {
    Object(const std::shared_ptr<fcl::CollisionGeometryd> &shape, uint32_t own_handle)
        : CollisionObject(shape), handle(own_handle) {}

    void set(const carom_aabb &box) {
        aabb.min_ = {box.min[0], box.min[1], box.min[2]};
        aabb.max_ = {box.max[0], box.max[1], box.max[2]};
    }

    uint32_t handle;
};

class Fcl {
  public:
    // Level 2 builds by Morton code, which is quicker. The default makes a better tree, which pays over many frames.
    Fcl(const peer_setting * /*setting*/, bool single_use) { tree_.tree_init_level = single_use ? 2 : 0; }

    void update(const carom_bench_frame &boxes) {
        std::vector<fcl::CollisionObjectd *> added;
        objects_.resize(boxes.handle_limit);
        for (uint32_t k = 0; k < boxes.removed_count; k++)
            tree_.unregisterObject(std::exchange(objects_[boxes.removed[k]], nullptr).get());
        for (uint32_t i = 0; i < boxes.count; i++) {
            std::unique_ptr<Object> &object = objects_[boxes.handles[i]];
            if (!object) added.push_back((object = std::make_unique<Object>(shape_, boxes.handles[i])).get());
            object->set(box_at(&boxes, i));
        }
        if (added.size() < boxes.count) tree_.update();
        tree_.registerObjects(added);
        pairs_.clear();
        tree_.collide(&pairs_, [](fcl::CollisionObjectd *a, fcl::CollisionObjectd *b, void *pairs) {
            static_cast<PairList *>(pairs)->push_back(
                {static_cast<Object *>(a)->handle, static_cast<Object *>(b)->handle});
            return false;
        });
    }

    const PairList &candidates() const { return pairs_; }

  private:
    std::shared_ptr<fcl::CollisionGeometryd> shape_ = std::make_shared<fcl::Boxd>(1, 1, 1);
    std::vector<std::unique_ptr<Object>> objects_; // by handle
    fcl::DynamicAABBTreeCollisionManagerd tree_;
    PairList pairs_;
};

} // namespace

const broadphase_peer fcl_peer = adapt<Fcl>("fcl", DOES_3D | KEEPS_STATE);
