// carom as the broadphase of Bullet. Any engine needs the same three things:
//
//     a body is added, moved or removed  ->  put or remove its id
//     once a frame                       ->  step, and pass on the exits and enters
//     a ray or a box is tested           ->  sync the queries, and ask the world's tree
//
// An engine whose groups and masks change only through its own calls should also give those to carom_world_set_mask.
// Bullet's are public fields, and a callback may overrule them, so here carom finds every overlap and Bullet chooses.
// The price is that carom also stores the pairs that Bullet refuses, such as those of two static bodies.
//
// As in btCollisionWorld, a proxy's client is a btCollisionObject. A ray's callback may make queries, but must not add,
// move or remove a body.
#ifndef CAROM_BROADPHASE_HPP
#define CAROM_BROADPHASE_HPP

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <btBulletCollisionCommon.h>
#include <carom/carom.h>

#include <cmath>
#include <deque>
#include <memory>
#include <stdexcept>
#include <vector>

class CaromBroadphase final : public btBroadphaseInterface {
  public:
    // A proxy's id is its place in proxies_. An id may be used again at once: carom knows the new object from the old.
    btBroadphaseProxy *createProxy(const btVector3 &min, const btVector3 &max, int /*shape*/, void *body, int group,
                                   int mask, btDispatcher * /*dispatcher*/) override {
        if (free_ids_.empty()) {
            free_ids_.push_back(static_cast<uint32_t>(proxies_.size()));
            proxies_.emplace_back();
        }
        Proxy &proxy = proxies_[free_ids_.back()] = Proxy(min, max, body, group, mask);
        proxy.m_uniqueId = static_cast<int>(free_ids_.back());
        free_ids_.pop_back();
        proxy.is_ghost = body != nullptr && btGhostObject::upcast(static_cast<btCollisionObject *>(body)) != nullptr;
        ghost_count_ += proxy.is_ghost ? 1 : 0;
        put(proxy);
        return &proxy;
    }

    // Bullet must forget the body's pairs now. Their exits come with the next step, and then find nothing to remove.
    void destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override {
        const uint32_t id = id_of(proxy);
        check(carom_world_remove(world_.get(), &id, 1));
        if (proxies_[id].is_ghost) {
            check(carom_world_remove(ghosts_.get(), &id, 1));
            ghost_count_--;
        }
        proxies_[id].is_destroyed = true;
        pairs_.removeOverlappingPairsContainingProxy(proxy, dispatcher);
        free_ids_.push_back(id);
    }

    // Bullet calls this for sleeping bodies too. One that has not changed is left alone, and so becomes still.
    void setAabb(btBroadphaseProxy *base, const btVector3 &min, const btVector3 &max,
                 btDispatcher * /*dispatcher*/) override {
        Proxy &proxy = proxies_[id_of(base)];
        if (proxy.m_aabbMin == min && proxy.m_aabbMax == max && proxy.group == proxy.m_collisionFilterGroup &&
            proxy.mask == proxy.m_collisionFilterMask)
            return;
        proxy.m_aabbMin = min;
        proxy.m_aabbMax = max;
        put(proxy);
    }

    // A pair that Bullet's filter has refused, or that the game has removed, is offered again whenever one of its
    // bodies changes.
    void calculateOverlappingPairs(btDispatcher *dispatcher) override {
        carom_events events;
        check(carom_world_step(ghosts_.get(), &events)); // so that its edits do not pile up
        check(carom_world_step(world_.get(), &events));
        for (const carom_pair early : early_pairs_)
            if (!carom_aabb_overlaps(box_of(early.a).as.aabb, box_of(early.b).as.aabb)) part(early, dispatcher);
        early_pairs_.clear();
        for (size_t k = 0; k < events.exit.count; k++)
            part(events.exit.items[k], dispatcher);
        for (size_t k = 0; k < events.enter.count; k++)
            offer(events.enter.items[k]);
        for (size_t k = 0; pairs_.any_lack_until >= frame_ && k < events.stay.count; k++) {
            Proxy &a = proxies_[events.stay.items[k].a], &b = proxies_[events.stay.items[k].b];
            if (a.lack_until < frame_ || b.lack_until < frame_) continue;
            if (a.changed_at == frame_ || b.changed_at == frame_)
                offer(events.stay.items[k]);
            else
                pairs_.note_lack(&a, &b);
        }
        frame_++;
    }

    // min and max bound a convex shape that is swept along the ray. For a plain ray they are zero.
    void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback, const btVector3 &min,
                 const btVector3 &max) override {
        cast(from + (min + max) / 2, to - from, (max - min) / 2,
             [&](btBroadphaseProxy &proxy) { return btScalar(callback.process(&proxy) ? 1 : -1); });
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
        for (const uint32_t id : find_touching(world_.get(), box_around(min, max))) {
            const Proxy &proxy = proxies_[id]; // the callback may have removed this body, and given its id to another
            if (!proxy.is_destroyed && TestAabbAgainstAabb2(min, max, proxy.m_aabbMin, proxy.m_aabbMax))
                callback.process(&proxy);
        }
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
    struct Proxy : btBroadphaseProxy {
        using btBroadphaseProxy::btBroadphaseProxy;
        int group = 0, mask = 0; // as of the last change
        uint64_t changed_at = 0; // a frame
        bool is_ghost = false, is_destroyed = false;
        uint64_t lack_until = 0; // up to this frame, Bullet may lack one of its pairs
    };

    // Notes which bodies lack a pair that carom has. A note lapses after the next frame, unless that renews it.
    struct PairCache : btHashedOverlappingPairCache {
        explicit PairCache(const uint64_t &current_frame) : frame(current_frame) {}

        btBroadphasePair *addOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b) override {
            btBroadphasePair *const pair = btHashedOverlappingPairCache::addOverlappingPair(a, b);
            if (pair == nullptr) note_lack(a, b);
            return pair;
        }

        void *removeOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b, btDispatcher *dispatcher) override {
            note_lack(a, b);
            return btHashedOverlappingPairCache::removeOverlappingPair(a, b, dispatcher);
        }

        void note_lack(btBroadphaseProxy *base_a, btBroadphaseProxy *base_b) {
            Proxy &a = *static_cast<Proxy *>(base_a), &b = *static_cast<Proxy *>(base_b);
            if (!a.is_destroyed && !b.is_destroyed) any_lack_until = a.lack_until = b.lack_until = frame + 1;
        }

        const uint64_t &frame;
        uint64_t any_lack_until = 0;
    };

    using World = std::unique_ptr<carom_world, void (*)(carom_world *)>;

    static void check(carom_status status) {
        if (status != CAROM_OK) throw std::runtime_error(carom_status_text(status));
    }

    static uint32_t id_of(const btBroadphaseProxy *proxy) { return static_cast<uint32_t>(proxy->m_uniqueId); }

    static World create_world() {
        carom_world *world = nullptr;
        check(carom_world_create(nullptr, &world));
        return {world, carom_world_destroy};
    }

    // carom takes floats. If Bullet has doubles, rounding outward loses no pair and no hit.
    static float round_up(btScalar value) {
        const auto nearest = static_cast<float>(value);
        return nearest < value ? std::nextafter(nearest, INFINITY) : nearest;
    }

    static carom_geometry box_around(const btVector3 &min, const btVector3 &max) {
        return {CAROM_SHAPE_AABB,
                {{{-round_up(-min.x()), -round_up(-min.y()), -round_up(-min.z())},
                  {round_up(max.x()), round_up(max.y()), round_up(max.z())}}}};
    }

    // Syncing lets a query see bodies that were added or moved since the last step. It costs only those edits.
    // The list is the caller's own, so a callback may make queries too.
    static std::vector<uint32_t> find_touching(carom_world *world, const carom_geometry &box) {
        check(carom_world_sync_queries(world));
        std::vector<uint32_t> ids;
        uint32_t found = 32;
        while (found > ids.size()) {
            ids.resize(found);
            check(carom_bvh_query(carom_world_bvh(world), &box, nullptr, ids.data(), found, &found));
        }
        ids.resize(found);
        return ids;
    }

    // Bullet's character controller sweeps only against what its ghost already has a pair with, and so counts on seeing
    // a wall a little early. btDbvtBroadphase pads both boxes by 0.05, so here a ghost alone gets twice that.
    carom_geometry box_of(uint32_t id) const {
        constexpr btScalar ghost_padding = 0.1F;
        const Proxy &proxy = proxies_[id];
        const btVector3 padding = btVector3(1, 1, 1) * (proxy.is_ghost ? ghost_padding : 0);
        return box_around(proxy.m_aabbMin - padding, proxy.m_aabbMax + padding);
    }

    void put(Proxy &proxy) {
        proxy.group = proxy.m_collisionFilterGroup;
        proxy.mask = proxy.m_collisionFilterMask;
        proxy.changed_at = frame_;
        const uint32_t id = id_of(&proxy);
        const carom_geometry box = box_of(id);
        check(carom_world_put_each(world_.get(), &id, &box, 1));
        if (proxy.is_ghost) check(carom_world_put_each(ghosts_.get(), &id, &box, 1));
        if (ghost_count_ > 0) pair_at_once(proxy, box);
    }

    bool offer(carom_pair pair) { return pairs_.addOverlappingPair(&proxies_[pair.a], &proxies_[pair.b]) != nullptr; }

    // These boxes no longer overlap, so there is no lack to note.
    void part(carom_pair pair, btDispatcher *dispatcher) {
        pairs_.btHashedOverlappingPairCache::removeOverlappingPair(&proxies_[pair.a], &proxies_[pair.b], dispatcher);
    }

    // Bullet reads a ghost object's pairs right after moving it, as its character controller does several times in a
    // frame. So those cannot wait for the step. If such a pair has parted again by then, carom gives no exit for it.
    void pair_at_once(const Proxy &proxy, const carom_geometry &box) {
        for (const uint32_t other : find_touching(proxy.is_ghost ? world_.get() : ghosts_.get(), box)) {
            const carom_pair pair = {id_of(&proxy), other};
            if (pair.a != pair.b && offer(pair)) early_pairs_.push_back(pair);
        }
    }

    // test returns the share of the ray that is still wanted, or -1 to stop. The box grows by what rounding takes from
    // the ray.
    template <typename Test>
    void cast(const btVector3 &start, const btVector3 &move, const btVector3 &half_size, Test test) {
        auto test_id = [&](uint32_t id) { return round_up(test(proxies_[id])); };
        const auto visit = [](void *context, uint32_t id, float /*max_t*/) {
            return (*static_cast<decltype(test_id) *>(context))(id);
        };
        carom_ray ray = {{}, {}, 1};
        float half[3];
        for (int k = 0; k < 3; k++) {
            ray.origin[k] = static_cast<float>(start[k]);
            ray.direction[k] = static_cast<float>(move[k]);
            half[k] = round_up(half_size[k] + btFabs(start[k] - ray.origin[k]) + btFabs(move[k] - ray.direction[k]));
        }
        check(carom_world_sync_queries(world_.get()));
        check(
            carom_bvh_cast(carom_world_bvh(world_.get()), ray, {half[0], half[1], half[2]}, nullptr, visit, &test_id));
    }

    World world_ = create_world(), ghosts_ = create_world(); // the second has only the ghosts
    std::deque<Proxy> proxies_;                              // a deque, so that growing moves none of them
    std::vector<uint32_t> free_ids_;
    std::vector<carom_pair> early_pairs_;
    uint64_t frame_ = 1;
    int ghost_count_ = 0;
    PairCache pairs_{frame_};
};

#endif
