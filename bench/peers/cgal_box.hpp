// The boxes that CGAL's box_intersection_d sorts.
#ifndef BENCH_PEERS_CGAL_BOX_HPP
#define BENCH_PEERS_CGAL_BOX_HPP

#include "peers/adapter.hpp"

#include <CGAL/box_intersection_d.h>

// Below this many boxes it scans instead of dividing. Its default, 10, is several times slower.
constexpr std::ptrdiff_t cutoff = 300;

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
