// CGAL's streamed segment tree (Zomorodian and Edelsbrunner, 2002).
#include "peers/cgal_box.hpp"

namespace {

class Cgal {
  public:
    Cgal(const peer_setting *setting, bool /*single_use*/) : cutoff_(cutoff_of(*setting)) {}

    void update(const carom_bench_frame &boxes) { boxes.min[2] != nullptr ? find(boxes, solid_) : find(boxes, flat_); }

    const PairList &candidates() const { return pairs_; }

  private:
    template <typename Item>
    void find(const carom_bench_frame &boxes, std::vector<Item> &items) {
        items.resize(boxes.count);
        for (uint32_t i = 0; i < boxes.count; i++) {
            items[i].index = i;
            for (int axis = 0; axis < Item::dimension(); axis++) {
                items[i].min[axis] = boxes.min[axis][i];
                items[i].max[axis] = boxes.max[axis][i];
            }
        }
        pairs_.clear();
        const auto report = [this](const Item &a, const Item &b) { pairs_.push_back({a.index, b.index}); };
        CGAL::box_self_intersection_d(items.begin(), items.end(), report, cutoff_);
    }

    std::ptrdiff_t cutoff_;
    std::vector<Box<2>> flat_;
    std::vector<Box<3>> solid_;
    PairList pairs_;
};

} // namespace

const broadphase_peer cgal_peer = adapt<Cgal>("cgal", DOES_2D | DOES_3D, cutoffs);
