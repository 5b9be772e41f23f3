// CGAL's way to all touching triangles: box_intersection_d, and then do_intersect with exact predicates.
#include "peers/cgal_box.hpp"
#include "peers/triangle_peers.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

namespace {

using Triangle = CGAL::Epick::Triangle_3;

std::vector<Triangle> convert(const carom_triangles &set) {
    std::vector<Triangle> triangles;
    triangles.reserve(set.count);
    for (uint32_t i = 0; i < set.count; i++) {
        const auto point = [i](const float *const(&corner)[3]) {
            return CGAL::Epick::Point_3(corner[0][i], corner[1][i], corner[2][i]);
        };
        triangles.emplace_back(point(set.a), point(set.b), point(set.c));
    }
    return triangles;
}

// do_intersect is not defined for a triangle with no area.
bool accepts(const carom_triangles *set) {
    const std::vector<Triangle> triangles = convert(*set);
    return std::none_of(triangles.begin(), triangles.end(), [](const Triangle &one) { return one.is_degenerate(); });
}

class CgalTriangles {
  public:
    CgalTriangles(const carom_triangles &a, const carom_triangles *b) : triangles_(convert(a)), first_of_b_(a.count) {
        if (b == nullptr) return;
        const std::vector<Triangle> more = convert(*b);
        triangles_.insert(triangles_.end(), more.begin(), more.end());
    }

    carom_pairs find() {
        bound_triangles();
        pairs_.clear();
        const bool between = first_of_b_ < triangles_.size();
        const auto test = [this, between](const Box<3> &p, const Box<3> &q) {
            const uint32_t a = std::min(p.index, q.index), b = std::max(p.index, q.index);
            if (CGAL::do_intersect(triangles_[a], triangles_[b])) pairs_.push_back({a, between ? b - first_of_b_ : b});
        };
        const auto middle = boxes_.begin() + first_of_b_;
        if (between)
            CGAL::box_intersection_d(boxes_.begin(), middle, middle, boxes_.end(), test, cutoff);
        else
            CGAL::box_self_intersection_d(boxes_.begin(), boxes_.end(), test, cutoff);
        return view_of(pairs_);
    }

  private:
    void bound_triangles() {
        boxes_.resize(triangles_.size());
        for (uint32_t i = 0; i < triangles_.size(); i++) {
            const CGAL::Bbox_3 bounds = triangles_[i].bbox();
            boxes_[i].index = i;
            for (int axis = 0; axis < 3; axis++) {
                boxes_[i].min[axis] = static_cast<float>(bounds.min(axis));
                boxes_[i].max[axis] = static_cast<float>(bounds.max(axis));
            }
        }
    }

    std::vector<Triangle> triangles_;
    uint32_t first_of_b_;
    std::vector<Box<3>> boxes_;
    PairList pairs_;
};

void *create(const carom_triangles *a, const carom_triangles *b) { return new CgalTriangles(*a, b); }
void destroy(void *state) { delete static_cast<CgalTriangles *>(state); }
carom_pairs find(void *state) { return static_cast<CgalTriangles *>(state)->find(); }

} // namespace

const triangle_peer cgal_triangle_peer = {"cgal", accepts, create, destroy, find};
