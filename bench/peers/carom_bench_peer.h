/* Your own broadphase, timed beside carom's and checked for the same pairs:
 *
 *     cc -O2 -shared -fPIC -I bench/peers mine.c -o mine.so
 *     carom-bench run --peer ./mine.so
 *
 * The library exports one function, carom_bench_get_peer. It needs only this header, and does not link to carom.
 * docs/examples/peer/ has a whole one. */
#ifndef CAROM_BENCH_PEER_H
#define CAROM_BENCH_PEER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A peer that was built with this version keeps working with every later carom-bench. */
#define CAROM_BENCH_PEER_VERSION 1

/* One frame of a scene. It is valid during the update. */
typedef struct carom_bench_frame {
    uint32_t count;
    const float *min[3], *max[3]; /* count valid, finite boxes; in 2D min[2] and max[2] are NULL */

    /* Box i is that of the object handles[i]. Handles are below handle_limit, so they can index an array. For a peer
     * that keeps state an object has one handle for life, and a handle that is not in use is a new object. For any
     * other peer handles[i] is i. */
    const uint32_t *handles;
    uint32_t handle_limit;

    /* The handles of the objects that have gone since the last frame. None of them is used again in this one. */
    const uint32_t *removed;
    uint32_t removed_count;
} carom_bench_frame;

typedef struct carom_bench_pair {
    uint32_t a, b;
} carom_bench_pair;

typedef enum carom_bench_peer_trait {
    CAROM_BENCH_PEER_2D = 1,
    CAROM_BENCH_PEER_3D = 2,
    CAROM_BENCH_PEER_KEEPS_STATE = 4 /* each update starts from the last frame */
} carom_bench_peer_trait;

typedef struct carom_bench_peer {
    uint32_t version; /* CAROM_BENCH_PEER_VERSION */
    uint32_t traits;
    const char *name; /* of its rows: up to 24 letters, digits, '-' and '_' */
    void *(*create)(void);
    void (*destroy)(void *state);

    /* The timed part: finds the frame's overlapping boxes. Boxes that only touch overlap. */
    void (*update)(void *state, const carom_bench_frame *frame);

    /* Gives the pairs of handles that the last update found, either way round, and returns their number. Near misses
     * and repeats are allowed. They cost nothing in the row NAME, and are charged for in the row NAME-exact, which
     * also times this call. */
    size_t (*pairs)(void *state, const carom_bench_pair **pairs);
} carom_bench_peer;

#if defined(_WIN32)
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
    const carom_bench_peer *carom_bench_get_peer(void);

#ifdef __cplusplus
}
#endif

#endif
