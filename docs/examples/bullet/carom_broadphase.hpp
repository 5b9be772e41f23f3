// carom as the broadphase of Bullet. Any engine needs the same four things:
//
//     a body is added, moved or removed  ->  put or remove its id
//     once a frame                       ->  step, and pass on the exits and enters
//     a ray or a box is tested           ->  sync the queries, and ask the world's tree
//     collision groups                   ->  categories and masks
#ifndef CAROM_BROADPHASE_HPP
#define CAROM_BROADPHASE_HPP

#include <btBulletCollisionCommon.h>
#include <carom/carom.h>

#include <deque>
#include <stdexcept>
#include <vector>

class CaromBroadphase final : public btBroadphaseInterface {
  public:
    CaromBroadphase() { check(carom_world_create(nullptr, &world_)); }
    ~CaromBroadphase() override { carom_world_destroy(world_); }
    CaromBroadphase(const CaromBroadphase &) = delete;
    CaromBroadphase &operator=(const CaromBroadphase &) = delete;

    // A proxy's id is its place in proxies_. An id may be used again at once: carom knows the new object from the old.
    btBroadphaseProxy *createProxy(const btVector3 &min, const btVector3 &max, int /*shape*/, void *body, int group,
                                   int mask, btDispatcher *dispatcher) override {
        if (free_ids_.empty()) {
            free_ids_.push_back(static_cast<uint32_t>(proxies_.size()));
            proxies_.emplace_back();
        }
        const uint32_t id = free_ids_.back();
        free_ids_.pop_back();
        btBroadphaseProxy &proxy = proxies_[id] = btBroadphaseProxy(min, max, body, group, mask);
        proxy.m_uniqueId = static_cast<int>(id);
        setAabb(&proxy, min, max, dispatcher);
        check(carom_world_set_mask(world_, &id, 1, static_cast<uint32_t>(group), static_cast<uint32_t>(mask)));
        return &proxy;
    }

    // Bullet must forget the body's pairs now. Their exits come with the next step, and then find nothing to remove.
    void destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override {
        const uint32_t id = id_of(proxy);
        check(carom_world_remove(world_, &id, 1));
        pairs_.removeOverlappingPairsContainingProxy(proxy, dispatcher);
        free_ids_.push_back(id);
    }

    // Bullet calls this for sleeping bodies too. A box that is put unchanged stays still.
    void setAabb(btBroadphaseProxy *proxy, const btVector3 &min, const btVector3 &max,
                 btDispatcher * /*dispatcher*/) override {
        const uint32_t id = id_of(proxy);
        const carom_aabbs box = {{&min.x(), &min.y(), &min.z()}, {&max.x(), &max.y(), &max.z()}, 1};
        check(carom_world_put_aabbs(world_, &id, &box));
        proxy->m_aabbMin = min;
        proxy->m_aabbMax = max;
    }

    void calculateOverlappingPairs(btDispatcher *dispatcher) override {
        carom_events events;
        check(carom_world_step(world_, &events));
        for (size_t k = 0; k < events.exit.count; k++)
            pairs_.removeOverlappingPair(&proxies_[events.exit.items[k].a], &proxies_[events.exit.items[k].b],
                                         dispatcher);
        for (size_t k = 0; k < events.enter.count; k++)
            pairs_.addOverlappingPair(&proxies_[events.enter.items[k].a], &proxies_[events.enter.items[k].b]);
    }

    // min and max bound a convex shape that is swept along the ray. For a plain ray they are zero.
    void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback, const btVector3 &min,
                 const btVector3 &max) override {
        cast(from + (min + max) / 2, to - from, (max - min) / 2,
             [&](btBroadphaseProxy &proxy) { return callback.process(&proxy) ? 1.0F : -1.0F; });
    }

    // The same answer as btCollisionWorld::rayTest, but quicker: the ray ends at the nearest hit so far, which Bullet's
    // interface has no way to tell a broadphase.
    void closestRayTest(btCollisionWorld::ClosestRayResultCallback &hit) {
        const btTransform from(btMatrix3x3::getIdentity(), hit.m_rayFromWorld),
            to(btMatrix3x3::getIdentity(), hit.m_rayToWorld);
        cast(hit.m_rayFromWorld, hit.m_rayToWorld - hit.m_rayFromWorld, {0, 0, 0}, [&](btBroadphaseProxy &proxy) {
            auto *const body = static_cast<btCollisionObject *>(proxy.m_clientObject);
            if (hit.needsCollision(&proxy))
                btCollisionWorld::rayTestSingle(from, to, body, body->getCollisionShape(), body->getWorldTransform(),
                                                hit);
            return hit.m_closestHitFraction;
        });
    }

    void aabbTest(const btVector3 &min, const btVector3 &max, btBroadphaseAabbCallback &callback) override {
        const carom_geometry box = {CAROM_SHAPE_AABB, {{{min.x(), min.y(), min.z()}, {max.x(), max.y(), max.z()}}}};
        found_ids_.resize(proxies_.size());
        uint32_t found = 0;
        check(carom_world_sync_queries(world_));
        check(carom_bvh_query(carom_world_bvh(world_), &box, nullptr, found_ids_.data(),
                              static_cast<uint32_t>(found_ids_.size()), &found));
        for (uint32_t k = 0; k < found; k++)
            callback.process(&proxies_[found_ids_[k]]);
    }

    void getAabb(btBroadphaseProxy *proxy, btVector3 &min, btVector3 &max) const override {
        min = proxy->m_aabbMin;
        max = proxy->m_aabbMax;
    }

    void getBroadphaseAabb(btVector3 &min, btVector3 &max) const override {
        max.setValue(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        min = -max;
    }

    btOverlappingPairCache *getOverlappingPairCache() override { return &pairs_; }
    const btOverlappingPairCache *getOverlappingPairCache() const override { return &pairs_; }
    void printStats() override {}

  private:
    static void check(carom_status status) {
        if (status != CAROM_OK) throw std::runtime_error(carom_status_text(status));
    }

    static uint32_t id_of(const btBroadphaseProxy *proxy) { return static_cast<uint32_t>(proxy->m_uniqueId); }

    // Syncing lets the query see bodies that were added or moved since the last step. It costs only those edits.
    // test returns the share of the ray that is still wanted, or -1 to stop.
    template <typename Test>
    void cast(const btVector3 &start, const btVector3 &move, const btVector3 &half_size, Test test) {
        auto test_id = [&](uint32_t id) { return test(proxies_[id]); };
        const auto visit = [](void *context, uint32_t id, float /*max_t*/) {
            return (*static_cast<decltype(test_id) *>(context))(id);
        };
        const carom_ray ray = {{start.x(), start.y(), start.z()}, {move.x(), move.y(), move.z()}, 1};
        check(carom_world_sync_queries(world_));
        check(carom_bvh_cast(carom_world_bvh(world_), ray, {half_size.x(), half_size.y(), half_size.z()}, nullptr,
                             visit, &test_id));
    }

    carom_world *world_ = nullptr;
    std::deque<btBroadphaseProxy> proxies_; // a deque, so that growing moves none of them
    std::vector<uint32_t> free_ids_, found_ids_;
    btHashedOverlappingPairCache pairs_;
};

#endif
