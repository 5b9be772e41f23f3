// Box2D 2.4's broadphase. It reports only the pairs of boxes that left their padding. In a game its contact manager
// then drops the repeats and the pairs that have parted, which candidates() does here. The padding is fixed when Box2D
// is built, so it has no settings.
#include "peers/adapter.hpp"

#include <box2d/b2_broad_phase.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace {

class Box2d {
  public:
    Box2d(const peer_setting * /*setting*/, bool /*single_use*/) {}

    void update(const carom_bench_frame &boxes) {
        proxies_.resize(boxes.handle_limit);
        for (uint32_t k = 0; k < boxes.removed_count; k++)
            tree_.DestroyProxy(std::exchange(proxies_[boxes.removed[k]].id, b2BroadPhase::e_nullProxy));
        for (uint32_t i = 0; i < boxes.count; i++) {
            Proxy &proxy = proxies_[boxes.handles[i]];
            const carom_aabb box = box_at(&boxes, i);
            const b2AABB bounds{{box.min[0], box.min[1]}, {box.max[0], box.max[1]}};
            if (proxy.id == b2BroadPhase::e_nullProxy)
                proxy.id = tree_.CreateProxy(
                    bounds, reinterpret_cast<void *>(uintptr_t{boxes.handles[i]})); // NOLINT(performance-no-int-to-ptr)
            else if (!same_box(box, proxy.box))
                tree_.MoveProxy(proxy.id, bounds, displacement(proxy.box, box));
            proxy.box = box;
        }
        tree_.UpdatePairs(this);
    }

    void AddPair(void *a, void *b) { reported_.push_back({handle_of(a), handle_of(b)}); }

    const PairList &candidates() {
        for (const carom_pair pair : reported_)
            if (known_.insert(key_of(pair)).second) pairs_.push_back(pair);
        reported_.clear();
        const auto parted = std::partition(pairs_.begin(), pairs_.end(), [this](carom_pair pair) {
            const int32 a = proxies_[pair.a].id, b = proxies_[pair.b].id;
            return a != b2BroadPhase::e_nullProxy && b != b2BroadPhase::e_nullProxy && tree_.TestOverlap(a, b);
        });
        std::for_each(parted, pairs_.end(), [this](carom_pair pair) { known_.erase(key_of(pair)); });
        pairs_.erase(parted, pairs_.end());
        return pairs_;
    }

  private:
    struct Proxy {
        int32 id = b2BroadPhase::e_nullProxy;
        carom_aabb box{};
    };

    // Box2D stretches the padding along it. A jump of more than the box's size is a teleport, which predicts nothing.
    static b2Vec2 displacement(const carom_aabb &from, const carom_aabb &to) {
        const b2Vec2 moved(to.min[0] - from.min[0], to.min[1] - from.min[1]);
        const b2Vec2 size(to.max[0] - to.min[0], to.max[1] - to.min[1]);
        return moved.LengthSquared() > size.LengthSquared() ? b2Vec2(0, 0) : moved;
    }

    static uint32_t handle_of(void *user_data) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(user_data)); }

    static uint64_t key_of(carom_pair pair) {
        return uint64_t{std::min(pair.a, pair.b)} << 32 | std::max(pair.a, pair.b);
    }

    b2BroadPhase tree_;
    std::vector<Proxy> proxies_;
    PairList reported_, pairs_;
    std::unordered_set<uint64_t> known_; // the keys of pairs_
};

} // namespace

const broadphase_peer box2d_peer = adapt<Box2d>("box2d", DOES_2D | KEEPS_STATE | KEEPS_FAT_PAIRS);
