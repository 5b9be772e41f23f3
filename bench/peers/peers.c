#include "peers/peers.h"
#include "peers/particle_peers.h"
#include "peers/tree_peers.h"
#include "peers/triangle_peers.h"

const broadphase_peer *const broadphase_peers[] = {
#ifdef BENCH_HAS_BULLET
    &bullet_peer,
#endif
#ifdef BENCH_HAS_CGAL
    &cgal_peer,
#endif
#ifdef BENCH_HAS_FCL
    &fcl_peer,
#endif
#ifdef BENCH_HAS_BOX2D
    &box2d_peer,
#endif
    &sweep_peer,  NULL};

const pair_cache_peer *const pair_cache_peers[] = {&unordered_map_peer,
#ifdef BENCH_HAS_ABSL
                                                   &flat_hash_map_peer,
#endif
                                                   NULL};

const particle_peer *const particle_peers[] = {
#ifdef BENCH_HAS_CELL_LIST
    &cell_list_peer,
#endif
#ifdef BENCH_HAS_NANOFLANN
    &nanoflann_peer,
#endif
    NULL};

const triangle_peer *const triangle_peers[] = {
#ifdef BENCH_HAS_CGAL_TRIANGLES
    &cgal_triangle_peer,
#endif
    NULL};

const tree_peer *const tree_peers[] = {
#ifdef BENCH_HAS_EMBREE
    &embree_peer, &embree_robust_peer,
#endif
#ifdef BENCH_HAS_BULLET_MESH
    &bullet_mesh_peer,
#endif
#ifdef BENCH_HAS_NANOFLANN_TREE
    &nanoflann_tree_peer,
#endif
    NULL};
