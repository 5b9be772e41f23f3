/* Other libraries that find all touching triangles exactly. */
#ifndef BENCH_TRIANGLE_PEERS_H
#define BENCH_TRIANGLE_PEERS_H

#include <carom/carom.h>

CAROM_BEGIN

typedef struct triangle_peer {
    const char *name;

    /* Whether it can take these triangles, which have z arrays. */
    bool (*accepts)(const carom_triangles *triangles);

    /* Converts the triangles to the peer's own form, which is not timed. b is NULL for the pairs within a. */
    void *(*create)(const carom_triangles *a, const carom_triangles *b);
    void (*destroy)(void *state);

    /* The pairs of carom_broadphase_find_touching, in any order. */
    carom_pairs (*find)(void *state);
} triangle_peer;

/* Ends with NULL. */
extern const triangle_peer *const triangle_peers[];

extern const triangle_peer cgal_triangle_peer;

CAROM_END

#endif
