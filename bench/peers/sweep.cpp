// The textbook broadphase: sort along x, and test each box against those that start before it ends.
#include "peers/adapter.hpp"

#include <algorithm>

namespace {

class Sweep {
  public:
    Sweep(const peer_setting * /*setting*/, bool /*single_use*/) {}

    void update(const carom_bench_frame &boxes) {
        entries_.resize(boxes.count);
        for (uint32_t i = 0; i < boxes.count; i++)
            entries_[i] = {box_at(&boxes, i), i};
        std::sort(entries_.begin(), entries_.end(), [](auto &a, auto &b) { return a.box.min[0] < b.box.min[0]; });
        pairs_.clear();
        for (auto first = entries_.begin(), end = entries_.end(); first != end; ++first) {
            const carom_aabb a = first->box;
            for (auto next = first + 1; next != end && next->box.min[0] <= a.max[0]; ++next) {
                const carom_aabb &b = next->box; // one rare branch is quicker than four likely ones
                const int sides = int{a.min[1] <= b.max[1]} & int{b.min[1] <= a.max[1]} & int{a.min[2] <= b.max[2]} &
                                  int{b.min[2] <= a.max[2]};
                if (sides != 0) pairs_.push_back({first->index, next->index});
            }
        }
    }

    const PairList &candidates() const { return pairs_; }

  private:
    struct Entry {
        carom_aabb box;
        uint32_t index;
    };
    std::vector<Entry> entries_;
    PairList pairs_;
};

} // namespace

const broadphase_peer sweep_peer = adapt<Sweep>("sweep", DOES_2D | DOES_3D);
