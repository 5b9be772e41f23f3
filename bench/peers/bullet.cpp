// Bullet's dynamic tree broadphase.
#include "peers/adapter.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <algorithm>
#include <cmath>

namespace {

btVector3 vector_of(const float *xyz) { return {xyz[0], xyz[1], xyz[2]}; }

// A proxy's unique id counts from 1, in the order of creation.
uint32_t index_of(const btBroadphaseProxy *proxy) { return static_cast<uint32_t>(proxy->getUid() - 1); }

// The tree holds padded boxes, so each callback tests the true one.
struct BoxCallback final : btBroadphaseAabbCallback {
    btVector3 min, max;
    uint32_t *indices = nullptr;
    uint32_t found = 0;

    bool process(const btBroadphaseProxy *proxy) override {
        if (TestAabbAgainstAabb2(min, max, proxy->m_aabbMin, proxy->m_aabbMax)) indices[found++] = index_of(proxy);
        return true;
    }
};

struct RayCallback final : btBroadphaseRayCallback {
    btVector3 origin;
    carom_ray_hit closest{0, INFINITY};

    explicit RayCallback(const carom_ray &ray) : origin(vector_of(ray.origin)) {
        m_rayDirectionInverse = btVector3(1, 1, 1) / vector_of(ray.direction);
        for (int axis = 0; axis < 3; axis++)
            m_signs[axis] = m_rayDirectionInverse[axis] < 0 ? 1 : 0;
        m_lambda_max = ray.max_t;
    }

    bool process(const btBroadphaseProxy *proxy) override {
        const btVector3 low = (proxy->m_aabbMin - origin) * m_rayDirectionInverse;
        const btVector3 high = (proxy->m_aabbMax - origin) * m_rayDirectionInverse;
        float enter = 0, leave = m_lambda_max;
        for (int axis = 0; axis < 3; axis++) {
            enter = std::max(enter, std::min(low[axis], high[axis]));
            leave = std::min(leave, std::max(low[axis], high[axis]));
        }
        if (enter <= leave && (enter < closest.t || (enter == closest.t && index_of(proxy) < closest.id)))
            closest = {index_of(proxy), enter};
        return true;
    }
};

class Bullet {
  public:
    // One pass of the tree against itself is quicker than a query for each box, but only if all boxes are new.
    explicit Bullet(bool single_use) {
        tree_.setVelocityPrediction(0.5F);
        tree_.m_deferedcollide = single_use;
    }

    // destroyProxy searches all pairs each time. The tree frees its nodes and pairs itself.
    ~Bullet() {
        for (btBroadphaseProxy *proxy : proxies_)
            btAlignedFree(proxy);
    }

    // A box that has not moved is left alone, so that Bullet puts it in its tree of fixed objects.
    void update(const carom_aabbs &boxes) {
        for (uint32_t i = 0; i < boxes.count; i++) {
            const carom_aabb box = box_at(boxes, i);
            const btVector3 min = vector_of(box.min), max = vector_of(box.max);
            if (i == proxies_.size()) {
                proxies_.push_back(tree_.createProxy(min, max, BOX_SHAPE_PROXYTYPE, nullptr, 1, 1, nullptr));
                last_.push_back(box);
            } else if (!same_box(box, last_[i])) {
                tree_.setAabb(proxies_[i], min, max, nullptr);
                last_[i] = box;
            }
        }
        tree_.calculateOverlappingPairs(nullptr);
    }

    const PairList &candidates() {
        const btBroadphasePairArray &found = tree_.getOverlappingPairCache()->getOverlappingPairArray();
        pairs_.clear();
        for (int i = 0; i < found.size(); i++)
            pairs_.push_back({index_of(found[i].m_pProxy0), index_of(found[i].m_pProxy1)});
        return pairs_;
    }

    static void prepare(void *state) { static_cast<Bullet *>(state)->tree_.optimize(); }

    static uint32_t query_aabb(void *state, carom_aabb probe, uint32_t *indices) {
        BoxCallback callback;
        callback.min = vector_of(probe.min);
        callback.max = vector_of(probe.max);
        callback.indices = indices;
        static_cast<Bullet *>(state)->tree_.aabbTest(callback.min, callback.max, callback);
        return callback.found;
    }

    static carom_ray_hit raycast_closest(void *state, carom_ray ray) {
        RayCallback callback(ray);
        const btVector3 end = callback.origin + vector_of(ray.direction) * ray.max_t;
        static_cast<Bullet *>(state)->tree_.rayTest(callback.origin, end, callback);
        return callback.closest;
    }

  private:
    btDbvtBroadphase tree_;
    std::vector<btBroadphaseProxy *> proxies_;
    std::vector<carom_aabb> last_;
    PairList pairs_;
};

constexpr peer_queries queries = {Bullet::prepare, Bullet::query_aabb, Bullet::raycast_closest};

} // namespace

const broadphase_peer bullet_peer = adapt<Bullet>("bullet", DOES_3D | KEEPS_STATE, &queries);
