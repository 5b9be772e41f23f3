/* The broadphase that --peer names. */
#ifndef BENCH_USER_PEER_H
#define BENCH_USER_PEER_H

#include "common/failure.h"
#include "peers/peers.h"

/* There is one at a time, and it stays loaded to the end. */
const broadphase_peer *user_peer_load(const char *path, failure *why);

#endif
