/* Other libraries, and textbook code, that do the same jobs. Those that were not found at configure time are absent. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "peers/carom_bench_peer.h"

#include <carom/carom.h>

CAROM_BEGIN

/* Questions to a peer's tree, after its last update. */
typedef struct peer_queries {
    void (*prepare)(void *state);
    uint32_t (*query_aabb)(void *state, carom_aabb probe, uint32_t *indices); /* has room for every box */
    carom_ray_hit (*raycast_closest)(void *state, carom_ray ray);
} peer_queries;

typedef struct broadphase_peer {
    const char *name;
    uint32_t traits;                  /* carom_bench_peer_trait */
    void *(*create)(bool single_use); /* true if it will probably get just one update */
    void (*destroy)(void *state);

    /* As update and pairs in carom_bench_peer.h. */
    void (*update)(void *state, const carom_bench_frame *frame);
    carom_pairs (*candidates)(void *state);
    const peer_queries *queries; /* or NULL */
} broadphase_peer;

static inline bool peer_keeps_state(const broadphase_peer *peer) {
    return (peer->traits & CAROM_BENCH_PEER_KEEPS_STATE) != 0;
}

typedef struct pair_cache_peer {
    const char *name;
    void *(*create)(size_t expected_pairs);
    void (*destroy)(void *state);
    carom_events (*update)(void *state, carom_pairs now);
} pair_cache_peer;

/* Each list ends with NULL. */
extern const broadphase_peer *const broadphase_peers[];
extern const pair_cache_peer *const pair_cache_peers[];

extern const broadphase_peer sweep_peer, bullet_peer, cgal_peer, fcl_peer, box2d_peer;
extern const pair_cache_peer unordered_map_peer, flat_hash_map_peer;

CAROM_END

#endif
