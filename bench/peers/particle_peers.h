/* Other ways to find all pairs of equal spheres. They round, so they may differ from the library where spheres just
 * touch. */
#ifndef BENCH_PARTICLE_PEERS_H
#define BENCH_PARTICLE_PEERS_H

#include <carom/carom.h>

CAROM_BEGIN

typedef struct particle_peer {
    const char *name;
    bool (*runs_here)(void);
    void *(*create)(void);
    void (*destroy)(void *state);

    /* The spheres are valid, 3D, of one radius, and fill a compact region. Each pair comes once, with a < b. */
    carom_pairs (*find)(void *state, const carom_spheres *spheres);
} particle_peer;

/* Ends with NULL. */
extern const particle_peer *const particle_peers[];

extern const particle_peer cell_list_peer, nanoflann_peer;

CAROM_END

#endif
