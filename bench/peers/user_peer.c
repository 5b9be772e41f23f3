/* Loads a shared library that follows carom_bench_peer.h, and presents it as one of the built-in peers. */
#include "peers/peers.h"

#include "common/platform.h"

#include <string.h>

enum { MAX_NAME_LENGTH = 24 };

static const carom_bench_peer *loaded;

static void *create(const peer_setting *setting, bool single_use) {
    (void)setting, (void)single_use;
    return loaded->create();
}

static carom_pairs candidates(void *state) {
    const carom_bench_pair *pairs = NULL;
    const size_t count = loaded->pairs(state, &pairs);
    return (carom_pairs){(const carom_pair *)pairs, pairs ? count : 0};
}

/* The name goes into rows' names, where it must not be mistaken for another target's. */
static bool is_usable_name(const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    static const char *const reserved[] = {"scalar",  "sse2",  "avx2", "avx512", "neon",
                                           "simd128", "plain", "read", "auto-",  "all-pairs-"};
    if (!name || !*name || strlen(name) > MAX_NAME_LENGTH || name[strspn(name, letters)]) return false;
    for (size_t k = 0; k < COUNT_OF(reserved); k++)
        if (!strncmp(name, reserved[k], strlen(reserved[k]))) return false;
    for (uint32_t i = 0; peer_at(i); i++) {
        const size_t length = strlen(peer_at(i)->name);
        if (peer_at(i)->kind != BROADPHASE_PEER || strncmp(name, peer_at(i)->name, length) != 0) continue;
        if (!name[length] || !strcmp(name + length, EXACT_SUFFIX)) return false;
    }
    return true;
}

static bool check_peer(const carom_bench_peer *peer, const char *path, failure *why) {
    if (!peer) return FAIL(why, "%s: carom_bench_get_peer returned NULL", path);
    if (peer->version != CAROM_BENCH_PEER_VERSION)
        return FAIL(why, "%s: it was built for version %u of carom_bench_peer.h, and this program knows only %d", path,
                    (unsigned)peer->version, CAROM_BENCH_PEER_VERSION);
    if (!peer->create || !peer->destroy || !peer->update || !peer->pairs)
        return FAIL(why, "%s: create, destroy, update and pairs must all be set", path);
    if (!(peer->traits & (CAROM_BENCH_PEER_2D | CAROM_BENCH_PEER_3D)))
        return FAIL(why, "%s: its traits have neither CAROM_BENCH_PEER_2D nor CAROM_BENCH_PEER_3D", path);
    return is_usable_name(peer->name) || FAIL(why,
                                              "%s: its name must be 1 to %d letters, digits, '-' or '_', and not begin "
                                              "like a target's or be another peer's",
                                              path, MAX_NAME_LENGTH);
}

const broadphase_peer *user_peer_load(const char *path, failure *why) {
    static broadphase_peer adapted;
    const char *problem = NULL;
    const platform_function entry = platform_load_function(path, "carom_bench_get_peer", &problem);
    if (!entry) {
        failure_set(why, "cannot load the peer %s: %s", path, problem);
        return NULL;
    }
    loaded = ((const carom_bench_peer *(*)(void))entry)();
    if (!check_peer(loaded, path, why)) return NULL;
    /* Only a peer that keeps state has a use for padding. */
    const uint32_t padding = loaded->traits & CAROM_BENCH_PEER_KEEPS_STATE ? PEER_KEEPS_FAT_PAIRS : 0;
    adapted = (broadphase_peer){.about = {.name = loaded->name, .kind = BROADPHASE_PEER},
                                .traits = loaded->traits | padding,
                                .create = create,
                                .destroy = loaded->destroy,
                                .update = loaded->update,
                                .candidates = candidates};
    return &adapted;
}
