// The boxes that CGAL's box_intersection_d sorts.
#ifndef BENCH_PEERS_CGAL_BOX_HPP
#define BENCH_PEERS_CGAL_BOX_HPP

#include "peers/adapter.hpp"

#include <CGAL/box_intersection_d.h>

// Below this many boxes it scans instead of dividing. Its default, 10, is several times slower.
constexpr peer_setting cutoffs[] = {
    {"cutoff 300", {300}}, {"cutoff 100", {100}}, {"cutoff 1000", {1000}}, {"cutoff 3000", {3000}}, {}};

inline std::ptrdiff_t cutoff_of(const peer_setting &setting) { return static_cast<std::ptrdiff_t>(setting.values[0]); }

// The interface that CGAL's Box_traits_d asks for, with the index as the id.
template <int Dimensions>
struct Box {
    using NT = float;
    using ID = uint32_t;
    float min[static_cast<size_t>(Dimensions)], max[static_cast<size_t>(Dimensions)];
    uint32_t index;

    static int dimension() { return Dimensions; }
    float min_coord(int axis) const { return min[axis]; }
    float max_coord(int axis) const { return max[axis]; }
    uint32_t id() const { return index; }
};

#endif
