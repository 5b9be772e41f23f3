// CGAL's way to all touching triangles: box_intersection_d, and then do_intersect with exact predicates. As in CGAL's
// own mesh code, triangles that share a vertex are known by its number, and need no test.
#include "peers/cgal_box.hpp"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include <array>
#include <map>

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
bool accepts(const carom_geometries *set) {
    const std::vector<Triangle> triangles = convert(set->as.triangles);
    return std::none_of(triangles.begin(), triangles.end(), [](const Triangle &one) { return one.is_degenerate(); });
}

class CgalTriangles {
  public:
    CgalTriangles(const carom_geometries &a, const carom_geometries *b, const peer_setting &setting)
        : triangles_(convert(a.as.triangles)), first_of_b_(a.as.triangles.count), cutoff_(cutoff_of(setting)) {
        if (b != nullptr) {
            const std::vector<Triangle> more = convert(b->as.triangles);
            triangles_.insert(triangles_.end(), more.begin(), more.end());
        }
        std::map<CGAL::Epick::Point_3, uint32_t> numbers;
        const auto number_of = [&numbers](const CGAL::Epick::Point_3 &vertex) {
            return numbers.try_emplace(vertex, static_cast<uint32_t>(numbers.size())).first->second;
        };
        for (const Triangle &one : triangles_)
            vertices_.push_back({number_of(one[0]), number_of(one[1]), number_of(one[2])});
    }

    carom_pairs find() {
        bound_triangles();
        pairs_.clear();
        const bool between = first_of_b_ < triangles_.size();
        const auto test = [this, between](const Box<3> &p, const Box<3> &q) {
            const uint32_t a = std::min(p.index, q.index), b = std::max(p.index, q.index);
            if (share_a_vertex(vertices_[a], vertices_[b]) || CGAL::do_intersect(triangles_[a], triangles_[b]))
                pairs_.push_back({a, between ? b - first_of_b_ : b});
        };
        const auto middle = boxes_.begin() + first_of_b_;
        if (between)
            CGAL::box_intersection_d(boxes_.begin(), middle, middle, boxes_.end(), test, cutoff_);
        else
            CGAL::box_self_intersection_d(boxes_.begin(), boxes_.end(), test, cutoff_);
        return view_of(pairs_);
    }

  private:
    using Vertices = std::array<uint32_t, 3>;

    static bool share_a_vertex(const Vertices &a, const Vertices &b) {
        return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
    }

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
    std::vector<Vertices> vertices_;
    uint32_t first_of_b_;
    std::ptrdiff_t cutoff_;
    std::vector<Box<3>> boxes_;
    PairList pairs_;
};

} // namespace

const touching_peer cgal_triangle_peer =
    adapt_touching<CgalTriangles>({"cgal", TOUCHING_PEER, cutoffs, nullptr}, CAROM_SHAPE_TRIANGLE, accepts);
