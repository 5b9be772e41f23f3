/* Other libraries, and textbook code, that do the same jobs. Those that were not found at configure time are absent. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "peers/carom_bench_peer.h"

#include <carom/carom.h>

CAROM_BEGIN

#include "common/failure.h"

typedef enum baseline_kind {
    OWN_VARIANT,  /* carom used in another way, or a limit of the machine. Being slower than one is no loss */
    INEXACT_LOOP, /* plain and auto */
    BROADPHASE_PEER,
    PAIR_CACHE_PEER,
    TOUCHING_PEER,
    SEPARATION_PEER,
    TREE_PEER
} baseline_kind;

/* One way to set a peer up. Each row tries all that its peer has, and is timed with the quickest. */
typedef struct peer_setting {
    const char *name; /* as results show it; NULL ends a list */
    float values[2];  /* for the peer to read */
} peer_setting;

/* Whatever runs in place of the library. It is the first member of each peer's struct, which kind names. */
typedef struct baseline {
    const char *name;
    baseline_kind kind;
    const peer_setting *settings; /* or NULL, which create then gets too */
    bool (*runs_here)(void);      /* NULL if it runs on every CPU */
} baseline;

/* The peers of this build that this CPU runs, from index 0; then NULL. */
const baseline *peer_at(uint32_t index);

/* The libraries that this build lacks, with commas between. */
extern const char missing_peers[];

static inline carom_aabb box_at(const carom_bench_frame *boxes, uint32_t i) {
    const carom_aabb box = {{boxes->min[0][i], boxes->min[1][i], boxes->min[2] ? boxes->min[2][i] : 0},
                            {boxes->max[0][i], boxes->max[1][i], boxes->max[2] ? boxes->max[2][i] : 0}};
    return box;
}

/* Questions to a peer's tree, after its last update. */
typedef struct peer_queries {
    void (*prepare)(void *state);
    uint32_t (*query_aabb)(void *state, carom_aabb probe, uint32_t *indices); /* has room for every box */
    carom_ray_hit (*raycast_closest)(void *state, carom_ray ray);
} peer_queries;

typedef struct broadphase_peer {
    baseline about;
    uint32_t traits;                                               /* carom_bench_peer_trait */
    void *(*create)(const peer_setting *setting, bool single_use); /* single_use: it will probably get one update */
    void (*destroy)(void *state);

    /* As update and pairs in carom_bench_peer.h. */
    void (*update)(void *state, const carom_bench_frame *frame);
    carom_pairs (*candidates)(void *state);
    const peer_queries *queries; /* or NULL */
} broadphase_peer;

/* A trait beside those of carom_bench_peer_trait: it pads the boxes, and so lists pairs that do not overlap. */
enum { PEER_KEEPS_FAT_PAIRS = 1 << 16 };

/* Ends the target of the row in which a peer is also charged for making its answer exact. */
#define EXACT_SUFFIX "-exact"

typedef struct pair_cache_peer {
    baseline about;
    void *(*create)(size_t expected_pairs);
    void (*destroy)(void *state);
    carom_events (*update)(void *state, carom_pairs now);
} pair_cache_peer;

/* Finds the pairs of carom_broadphase_find_touching, in any order. The shapes are valid and 3D. Spheres have one radius
 * and fill a compact region; their peers round, and so may differ from the library where spheres just touch. */
typedef struct touching_peer {
    baseline about;
    carom_shape shape;

    /* Not timed. b is NULL for the pairs within a, as it always is for spheres. Both outlive the state. */
    void *(*create)(const carom_geometries *a, const carom_geometries *b, const peer_setting *setting);
    void (*destroy)(void *state);
    carom_pairs (*find)(void *state);
    bool (*accepts)(const carom_geometries *shapes); /* NULL if it takes all */
} touching_peer;

/* Does what carom_geometry_separation does, for 3D pairs that touch. */
typedef struct separation_peer {
    baseline about;
    uint32_t shapes; /* a bit for each carom_shape that it has */

    /* Not timed. a[i] meets b[i], and each array holds shapes of one kind. NULL if it fails. */
    void *(*create)(const carom_geometry *a, const carom_geometry *b, uint32_t count, const peer_setting *setting);
    void (*destroy)(void *state);
    void (*separate)(void *state, carom_separation *out); /* a call for each pair; a miss is at infinity */
} separation_peer;

typedef enum tree_content {
    OF_TRIANGLES,
    OF_SPHERES,
    OF_POINTS,
    OF_BOXES,        /* the bounds of the spheres */
    OF_WORLD,        /* a world in which those boxes are still */
    OF_MOVING_WORLD, /* and one in which they all move */
    OF_PROPS,        /* a mesh, which may be empty, and placed copies of another */
    OF_MOVED_PROPS   /* the same, after each copy has come a long way to its place */
} tree_content;

/* Three rows, as in carom_instance. */
typedef struct prop_place {
    float transform[3][4];
} prop_place;

/* The arrays outlive the tree, and have a spare float at the end. */
typedef struct tree_input {
    tree_content content;
    uint32_t count, vertex_count;
    const float *vertices;   /* three floats each; for spheres and points four, of which the last is the radius */
    const uint32_t *indices; /* three for each triangle */

    const struct tree_input *prop; /* the mesh that is placed; or NULL */
    const prop_place *places;
    uint32_t place_count;
} tree_input;

/* A ray; or a sphere of that radius, which moves or stretches from the origin by the direction; or only the origin. */
typedef struct tree_probe {
    carom_ray ray;
    float radius;
} tree_probe;

enum { NEIGHBORS = 8 };

/* The answer to each question is one number, which is infinite for a miss. */
typedef enum tree_question {
    ASK_CLOSEST,  /* t */
    ASK_ANY,      /* 0 */
    ASK_CAPSULE,  /* how many shapes touch it */
    ASK_SWEEP,    /* t */
    ASK_NEAREST,  /* the distance of the last of the neighbours */
    ASK_FRUSTUM,  /* how many boxes are in view */
    ASK_CONTACTS, /* the depth of the deepest of the capsule's contacts */
    ASK_BOX,      /* how many shapes touch the sphere's bounds */
    ASK_SPHERE,   /* how many touch the sphere */

    /* The t of a character's body, whose centre moves along the ray. */
    ASK_SPHERE_SWEEP,
    ASK_CAPSULE_SWEEP,
    ASK_AABB_SWEEP,
    ASK_OBB_SWEEP, /* the box faces the way that it goes */
    TREE_QUESTIONS
} tree_question;

static inline bool is_body_sweep(tree_question question) { return question >= ASK_SPHERE_SWEEP; }

/* A body is as wide as the probe's sphere. Its capsule or box stands upright, and is higher than the sphere by twice
 * BODY_HALF_AXIS. These sizes include the skin, so a peer that has no skins sweeps a body with rounded edges. */
#define BODY_HALF_AXIS 0.6f
#define BODY_SKIN 0.02f

typedef float tree_asker(void *tree, const tree_probe *probe);

/* Probes in the form in which a program would hold them for that question. */
typedef struct tree_batch {
    tree_question question;
    uint32_t count, call_size; /* the library is given call_size at a time */
    const carom_ray *rays;
    const carom_geometry *shapes;
    const carom_point *points;
    const carom_sweep *sweeps;
    void *results; /* room for the library's */
} tree_batch;

/* Asks all the probes. answers gets one number for each, or is NULL while the time is taken. */
typedef void tree_batch_asker(void *tree, const tree_batch *batch, float *answers);

/* Among a peer's contents: its single queries are also timed beside the library's batches. For contacts and
 * the sweeps of bodies, those of every peer are. */
enum { RIVALS_BATCHES = 1 << 16 };

typedef struct tree_peer {
    baseline about;
    uint32_t contents; /* a bit for each tree_content that it takes */
    void *(*create)(const tree_input *input, const peer_setting *setting); /* NULL if it fails */
    void (*destroy)(void *tree);
    tree_asker *ask[TREE_QUESTIONS]; /* NULL for those that it cannot answer */
    tree_batch_asker *ask_batch;     /* or NULL. A peer that has one is only in the rows of batches */
} tree_peer;

extern const broadphase_peer sweep_peer, bullet_peer, cgal_peer, fcl_peer, box2d_peer;
extern const pair_cache_peer unordered_map_peer, flat_hash_map_peer;
extern const touching_peer cell_list_peer, nanoflann_peer, cgal_triangle_peer;
extern const separation_peer jolt_pair_peer;
extern const tree_peer embree_peer, embree_robust_peer, embree_low_peer, embree_packet_peer, bullet_mesh_peer,
    nanoflann_tree_peer, jolt_peer;

/* Loads the broadphase that --peer names. There is one at a time, and it stays loaded to the end. */
const broadphase_peer *user_peer_load(const char *path, failure *why);

CAROM_END

#endif
