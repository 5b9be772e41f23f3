// Presents a class with update() and candidates() as a broadphase_peer, and one with find() as a touching_peer.
#ifndef BENCH_PEERS_ADAPTER_HPP
#define BENCH_PEERS_ADAPTER_HPP

#include "peers/peers.h"

#include <vector>

using PairList = std::vector<carom_pair>;

inline carom_pairs view_of(const PairList &pairs) { return {pairs.data(), pairs.size()}; }

inline bool same_box(const carom_aabb &a, const carom_aabb &b) {
    return a.min[0] == b.min[0] && a.min[1] == b.min[1] && a.min[2] == b.min[2] && a.max[0] == b.max[0] &&
           a.max[1] == b.max[1] && a.max[2] == b.max[2];
}

template <typename Peer>
void destroy_peer(void *state) {
    delete static_cast<Peer *>(state);
}

enum PeerTraits : unsigned {
    DOES_2D = CAROM_BENCH_PEER_2D,
    DOES_3D = CAROM_BENCH_PEER_3D,
    KEEPS_STATE = CAROM_BENCH_PEER_KEEPS_STATE,
    KEEPS_FAT_PAIRS = PEER_KEEPS_FAT_PAIRS
};

template <typename Peer>
constexpr broadphase_peer adapt(const char *name, unsigned traits, const peer_setting *settings = nullptr,
                                const peer_queries *queries = nullptr) noexcept {
    return {{name, BROADPHASE_PEER, settings, nullptr},
            traits,
            [](const peer_setting *setting, bool single_use) -> void * { return new Peer(setting, single_use); },
            destroy_peer<Peer>,
            [](void *state, const carom_bench_frame *boxes) { static_cast<Peer *>(state)->update(*boxes); },
            [](void *state) { return view_of(static_cast<Peer *>(state)->candidates()); },
            queries};
}

template <typename Peer>
constexpr touching_peer adapt_touching(baseline about, carom_shape shape,
                                       bool (*accepts)(const carom_geometries *) = nullptr) noexcept {
    return {about,
            shape,
            [](const carom_geometries *a, const carom_geometries *b, const peer_setting *setting) -> void * {
                return new Peer(*a, b, *setting);
            },
            destroy_peer<Peer>,
            [](void *state) { return static_cast<Peer *>(state)->find(); },
            accepts};
}

#endif
