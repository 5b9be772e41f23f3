// Bullet's dynamic tree broadphase.
#include "peers/adapter.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace {

btVector3 vector_of(const float *xyz) { return {xyz[0], xyz[1], xyz[2]}; }

// A proxy's client object is its handle.
uint32_t handle_of(const btBroadphaseProxy *proxy) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(proxy->m_clientObject));
}

// The tree holds padded boxes, so each callback tests the true one.
struct BoxCallback final : btBroadphaseAabbCallback {
    btVector3 min, max;
    uint32_t *indices = nullptr;
    uint32_t found = 0;

    bool process(const btBroadphaseProxy *proxy) override {
        if (TestAabbAgainstAabb2(min, max, proxy->m_aabbMin, proxy->m_aabbMax)) indices[found++] = handle_of(proxy);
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
        if (enter <= leave && (enter < closest.t || (enter == closest.t && handle_of(proxy) < closest.id)))
            closest = {handle_of(proxy), enter};
        return true;
    }
};

// A box that leaves its leaf gets a new one, which is wider by the margin on every side, and longer in the direction of
// its motion by the prediction times its half size. More padding means fewer such moves, but more pairs and slower
// queries. The last is Bullet's default.
constexpr peer_setting paddings[] = {{"margin 0.1, prediction 1", {0.1F, 1}},
                                     {"margin 0.1, prediction 0.25", {0.1F, 0.25F}},
                                     {"margin 0, prediction 1", {0, 1}},
                                     {"margin 0, prediction 2", {0, 2}},
                                     {"margin 0.2, prediction 2", {0.2F, 2}},
                                     {"margin 0.05, prediction 0", {0.05F, 0}},
                                     {}};

class Bullet {
  public:
    // One pass of the tree against itself is quicker than a query for each box, but only if all boxes are new.
    Bullet(const peer_setting *padding, bool single_use) {
        gDbvtMargin = padding->values[0]; // a global, but one tree lives at a time
        tree_.setVelocityPrediction(padding->values[1]);
        tree_.m_deferedcollide = single_use;
    }

    // destroyProxy searches all pairs each time. The tree frees its nodes and pairs itself.
    ~Bullet() {
        for (const Object &object : objects_)
            btAlignedFree(object.proxy);
    }

    // A box that has not moved is left alone, so that Bullet puts it in its tree of fixed objects.
    void update(const carom_bench_frame &boxes) {
        objects_.resize(boxes.handle_limit);
        for (uint32_t k = 0; k < boxes.removed_count; k++)
            tree_.destroyProxy(std::exchange(objects_[boxes.removed[k]].proxy, nullptr), nullptr);
        for (uint32_t i = 0; i < boxes.count; i++) {
            Object &object = objects_[boxes.handles[i]];
            const carom_aabb box = box_at(&boxes, i);
            const btVector3 min = vector_of(box.min), max = vector_of(box.max);
            if (object.proxy == nullptr) {
                void *const client =
                    reinterpret_cast<void *>(uintptr_t{boxes.handles[i]}); // NOLINT(performance-no-int-to-ptr)
                object = {tree_.createProxy(min, max, BOX_SHAPE_PROXYTYPE, client, 1, 1, nullptr), box};
            } else if (!same_box(box, object.box)) {
                tree_.setAabb(object.proxy, min, max, nullptr);
                object.box = box;
            }
        }
        tree_.calculateOverlappingPairs(nullptr);
    }

    const PairList &candidates() {
        const btBroadphasePairArray &found = tree_.getOverlappingPairCache()->getOverlappingPairArray();
        pairs_.clear();
        for (int i = 0; i < found.size(); i++)
            pairs_.push_back({handle_of(found[i].m_pProxy0), handle_of(found[i].m_pProxy1)});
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
    struct Object {
        btBroadphaseProxy *proxy = nullptr;
        carom_aabb box{};
    };

    btDbvtBroadphase tree_;
    std::vector<Object> objects_; // by handle
    PairList pairs_;
};

constexpr peer_queries queries = {Bullet::prepare, Bullet::query_aabb, Bullet::raycast_closest};

} // namespace

const broadphase_peer bullet_peer =
    adapt<Bullet>("bullet", DOES_3D | KEEPS_STATE | KEEPS_FAT_PAIRS, paddings, &queries);
