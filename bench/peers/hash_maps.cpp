// The pair cache that an engine would write: a hash map from each pair to the last frame that had it. This file is
// built once for each map.
#include "peers/adapter.hpp"

#include <algorithm>

#ifdef BENCH_WITH_ABSEIL
#include <absl/container/flat_hash_map.h>
#else
#include <unordered_map>
#endif

namespace {

template <typename Map>
class StampedPairs {
  public:
    explicit StampedPairs(size_t expected) { stamps_.reserve(expected + expected / 8); }

    carom_events update(carom_pairs now) {
        frame_++;
        enter_.clear();
        stay_.clear();
        exit_.clear();
        for (size_t i = 0; i < now.count; i++)
            stamp(now.items[i]);
        for (auto entry = stamps_.begin(); entry != stamps_.end();) {
            const auto current = entry++;
            if (current->second == frame_) continue;
            exit_.push_back({static_cast<uint32_t>(current->first >> 32), static_cast<uint32_t>(current->first)});
            stamps_.erase(current);
        }
        return {view_of(enter_), view_of(stay_), view_of(exit_)};
    }

  private:
    void stamp(carom_pair given) {
        const carom_pair pair = {std::min(given.a, given.b), std::max(given.a, given.b)};
        if (pair.a == pair.b) return;
        const auto [entry, added] = stamps_.try_emplace(uint64_t{pair.a} << 32 | pair.b, 0);
        if (entry->second != frame_) (added ? enter_ : stay_).push_back(pair);
        entry->second = frame_;
    }

    Map stamps_;
    uint32_t frame_ = 0;
    PairList enter_, stay_, exit_;
};

template <typename Map>
constexpr pair_cache_peer adapt_map(const char *name) noexcept {
    using Cache = StampedPairs<Map>;
    return {{name, PAIR_CACHE_PEER, nullptr, nullptr},
            [](size_t expected) -> void * { return new Cache(expected); },
            destroy_peer<Cache>,
            [](void *state, carom_pairs now) { return static_cast<Cache *>(state)->update(now); }};
}

} // namespace

#ifdef BENCH_WITH_ABSEIL
const pair_cache_peer flat_hash_map_peer = adapt_map<absl::flat_hash_map<uint64_t, uint32_t>>("flat_hash_map");
#else
const pair_cache_peer unordered_map_peer = adapt_map<std::unordered_map<uint64_t, uint32_t>>("unordered_map");
#endif
