#include "peers/peers.h"

/* CMakeLists.txt defines both macros. */
const char missing_peers[] = BENCH_MISSING_PEERS;

const baseline *peer_at(uint32_t index) {
    static const baseline *const peers[] = {BENCH_PEERS, NULL};
    for (const baseline *const *peer = peers; *peer; peer++)
        if ((!(*peer)->runs_here || (*peer)->runs_here()) && index-- == 0) return *peer;
    return NULL;
}
