// Presents a class with update() and candidates() as a broadphase_peer, and one with find() as a particle_peer.
#ifndef BENCH_PEERS_ADAPTER_HPP
#define BENCH_PEERS_ADAPTER_HPP

#include "peers/particle_peers.h"
#include "peers/peers.h"

#include <type_traits>
#include <vector>

using PairList = std::vector<carom_pair>;

inline carom_pairs view_of(const PairList &pairs) { return {pairs.data(), pairs.size()}; }

inline carom_aabb box_at(const carom_bench_frame &boxes, uint32_t i) {
    const bool is_3d = boxes.min[2] != nullptr;
    return {{boxes.min[0][i], boxes.min[1][i], is_3d ? boxes.min[2][i] : 0},
            {boxes.max[0][i], boxes.max[1][i], is_3d ? boxes.max[2][i] : 0}};
}

inline bool same_box(const carom_aabb &a, const carom_aabb &b) {
    return a.min[0] == b.min[0] && a.min[1] == b.min[1] && a.min[2] == b.min[2] && a.max[0] == b.max[0] &&
           a.max[1] == b.max[1] && a.max[2] == b.max[2];
}

template <typename Peer>
void *create_peer([[maybe_unused]] bool single_use) {
    if constexpr (std::is_constructible_v<Peer, bool>)
        return new Peer(single_use);
    else
        return new Peer;
}

enum PeerTraits : unsigned {
    DOES_2D = CAROM_BENCH_PEER_2D,
    DOES_3D = CAROM_BENCH_PEER_3D,
    KEEPS_STATE = CAROM_BENCH_PEER_KEEPS_STATE
};

template <typename Peer>
constexpr broadphase_peer adapt(const char *name, unsigned traits, const peer_queries *queries = nullptr) noexcept {
    return {name,
            traits,
            create_peer<Peer>,
            [](void *state) { delete static_cast<Peer *>(state); },
            [](void *state, const carom_bench_frame *boxes) { static_cast<Peer *>(state)->update(*boxes); },
            [](void *state) { return view_of(static_cast<Peer *>(state)->candidates()); },
            queries};
}

template <typename Peer>
constexpr particle_peer adapt_particles(const char *name, bool (*runs_here)()) noexcept {
    return {name, runs_here, []() -> void * { return new Peer; },
            [](void *state) { delete static_cast<Peer *>(state); },
            [](void *state, const carom_spheres *spheres) { return static_cast<Peer *>(state)->find(*spheres); }};
}

#endif
