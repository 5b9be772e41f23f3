/* Building a carom_bvh and asking it questions, beside other libraries' trees. */
#include "suites/suite.h"
#include "suites/tree_trial.h"

enum { BALL = 1 << TREE_MESH, LEVEL = 1 << TREE_LEVEL, MESHES = BALL | LEVEL };
enum { SPHERES = 1 << TREE_SPHERES, POINTS = 1 << TREE_POINTS, BOXES = 1 << TREE_BOXES };
enum { VIEWS = 16, MANY = 100000, PIXELS = 320 * 320 };

static const tree_job jobs[] = {
    {"bvh_create_mesh", BUILD, MESHES, OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, SHAPES, NULL},
    {"bvh_raycast_closest", SINGLES, MESHES, OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, RAYS, "16384 rays at a mesh"},
    {"bvh_raycast_closest_camera", SINGLES, BALL, OF_TRIANGLES, ASK_CLOSEST, CAMERA_RAYS, 4 * RAYS, NULL},
    {"bvh_raycast_any", SINGLES, MESHES, OF_TRIANGLES, ASK_ANY, RANDOM_RAYS, RAYS, NULL},
    {"bvh_raycast_any_camera", SINGLES, BALL, OF_TRIANGLES, ASK_ANY, CAMERA_RAYS, 4 * RAYS, NULL},
    {"bvh_query_capsule", SINGLES, MESHES, OF_TRIANGLES, ASK_CAPSULE, ON_SURFACE, SHAPES, NULL},
    {"bvh_contacts_capsule", SINGLES, MESHES, OF_TRIANGLES, ASK_CONTACTS, ON_SURFACE, SHAPES, NULL},
    {"bvh_sweep_sphere", SINGLES, MESHES, OF_TRIANGLES, ASK_SWEEP, SHORT_MOVES, SHAPES, NULL},
    {"bvh_raycast_closest", SINGLES, SPHERES, OF_SPHERES, ASK_CLOSEST, RANDOM_RAYS, RAYS, NULL},
    {"bvh_raycast_any", SINGLES, SPHERES, OF_SPHERES, ASK_ANY, RANDOM_RAYS, RAYS, NULL},
    {"bvh_nearest", SINGLES, POINTS, OF_POINTS, ASK_NEAREST, RANDOM_RAYS, RAYS, NULL},
    {"bvh_query_frustum", SINGLES, BOXES, OF_WORLD, ASK_FRUSTUM, RANDOM_RAYS, VIEWS, NULL},

    {"bvh_raycast_batch", ONE_BATCH, MESHES, OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_batch", ONE_BATCH, SPHERES, OF_SPHERES, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_batch", ONE_BATCH, BOXES, OF_BOXES, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_batch_brief", ONE_BATCH, BALL, OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, RAYS, "16384 batched rays"},
    {"bvh_raycast_batch_camera", ONE_BATCH, BALL, OF_TRIANGLES, ASK_CLOSEST, CAMERA_TILES, PIXELS, NULL},
    {"bvh_raycast_batch_world", ONE_BATCH, BOXES, OF_WORLD, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_batch_moving", ONE_BATCH, BOXES, OF_MOVING_WORLD, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_batch_of_16", BATCHES_OF_16, BALL, OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_batch_of_1", BATCHES_OF_1, BALL, OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_any_batch", ONE_BATCH, MESHES, OF_TRIANGLES, ASK_ANY, RANDOM_RAYS, MANY, NULL},
    {"bvh_raycast_any_batch_camera", ONE_BATCH, BALL, OF_TRIANGLES, ASK_ANY, CAMERA_TILES, PIXELS, NULL},
    {"bvh_query_batch_capsule", ONE_BATCH, LEVEL, OF_TRIANGLES, ASK_CAPSULE, ON_SURFACE, MANY, NULL},
    {"bvh_query_batch_sphere", ONE_BATCH, BOXES, OF_WORLD, ASK_SPHERE, AROUND, MANY, NULL},
    {"bvh_query_batch_aabb", ONE_BATCH, BOXES, OF_WORLD, ASK_BOX, AROUND, MANY, NULL},
    {"bvh_query_batch_aabb_moving", ONE_BATCH, BOXES, OF_MOVING_WORLD, ASK_BOX, AROUND, MANY, NULL},
    {"bvh_query_batch_aabb_of_16", BATCHES_OF_16, BOXES, OF_WORLD, ASK_BOX, AROUND, MANY, NULL},
    {"bvh_query_batch_aabb_of_1", BATCHES_OF_1, BOXES, OF_WORLD, ASK_BOX, AROUND, MANY, NULL},
    {"bvh_nearest_batch", ONE_BATCH, POINTS, OF_POINTS, ASK_NEAREST, RANDOM_RAYS, MANY, NULL},
    {"bvh_nearest_batch_of_16", BATCHES_OF_16, POINTS, OF_POINTS, ASK_NEAREST, RANDOM_RAYS, MANY, NULL},
    {"bvh_nearest_batch_of_1", BATCHES_OF_1, POINTS, OF_POINTS, ASK_NEAREST, RANDOM_RAYS, MANY, NULL},

    {"bvh_separation_batch_capsule", ONE_BATCH, LEVEL, OF_TRIANGLES, ASK_CONTACTS, ON_SURFACE, MANY, NULL},
    {"bvh_sweep_batch_sphere", ONE_BATCH, LEVEL, OF_TRIANGLES, ASK_SPHERE_SWEEP, LOW_STRIDES, MANY, NULL},
    {"bvh_sweep_batch_capsule", ONE_BATCH, LEVEL, OF_TRIANGLES, ASK_CAPSULE_SWEEP, TALL_STRIDES, MANY, NULL},
    {"bvh_sweep_batch_aabb", ONE_BATCH, LEVEL, OF_TRIANGLES, ASK_AABB_SWEEP, TALL_STRIDES, MANY, NULL},
    {"bvh_sweep_batch_obb", ONE_BATCH, LEVEL, OF_TRIANGLES, ASK_OBB_SWEEP, TALL_STRIDES, MANY, NULL},
    {"bvh_sweep_one_sphere", SINGLES, LEVEL, OF_TRIANGLES, ASK_SPHERE_SWEEP, LOW_STRIDES, MANY, NULL},
    {"bvh_sweep_one_capsule", SINGLES, LEVEL, OF_TRIANGLES, ASK_CAPSULE_SWEEP, TALL_STRIDES, MANY, NULL},
    {"bvh_sweep_one_obb", SINGLES, LEVEL, OF_TRIANGLES, ASK_OBB_SWEEP, TALL_STRIDES, MANY, NULL},

    {"bvh_raycast_batch_props", ONE_BATCH, LEVEL | SPHERES, OF_PROPS, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_separation_batch_capsule_props", ONE_BATCH, LEVEL, OF_PROPS, ASK_CONTACTS, ON_SURFACE, MANY, NULL},
    {"bvh_sweep_batch_capsule_props", ONE_BATCH, LEVEL, OF_PROPS, ASK_CAPSULE_SWEEP, TALL_STRIDES, MANY, NULL},
    {"bvh_raycast_batch_moved_props", ONE_BATCH, SPHERES, OF_MOVED_PROPS, ASK_CLOSEST, RANDOM_RAYS, MANY, NULL},
    {"bvh_move_instances", MOVES, SPHERES, OF_PROPS, ASK_CLOSEST, RANDOM_RAYS, SHAPES, NULL},
};

static bool takes_job(const tree_peer *peer, const tree_job *job) {
    if (!(peer->contents >> job->content & 1)) return false;
    const bool can_answer = peer->ask[job->question] != NULL;
    const bool takes_any_rival = job->question == ASK_CONTACTS || is_body_sweep(job->question);
    if (job->work == ONE_BATCH) return can_answer && (takes_any_rival || peer->contents & RIVALS_BATCHES);
    return !peer->ask_batch && (job->work == BUILD || (job->work == SINGLES && can_answer));
}

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    if (call_size_of(model.subject)) rows_add_baseline(rows, &model, &single_peer.about);
    if (takes_job(&scan_peer, model.subject)) rows_add_baseline(rows, &model, &scan_peer.about);
    for (uint32_t i = 0; peer_at(i); i++)
        if (peer_at(i)->kind == TREE_PEER && takes_job((const tree_peer *)peer_at(i), model.subject))
            rows_add_baseline(rows, &model, peer_at(i));
}

static const count_choices *counts_of(const tree_job *job, tree_variant variant) {
    static const count_choices usual = {10000, {100000}, 1000}, points = {100000, {100000, 1000000}, 1000},
                               level = {100000, {100000}, 1000}, moves = {10000, {1000, 100000}, 1000};
    return variant == TREE_LEVEL ? &level : variant == TREE_POINTS ? &points : job->work == MOVES ? &moves : &usual;
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    for (const tree_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        model.function = job->function;
        model.subject = job;
        model.title = job->title;
        model.kind = job->work == BUILD ? &tree_building : job->work == MOVES ? &tree_moving : &tree_asking;
        model.threads = job->work == BUILD ? settings->threads : NULL;
        model.warm_ups = job->work == BUILD ? 0 : 1;
        model.min_iterations = call_size_of(job) || job->probes == MANY ? 1 : 2;
        shape_kind shape;
        /* Rays would lie in the plane of 2D triangles, where the peers find no hits. */
        if (settings->file && job->scenes & BALL && settings_given_scene(settings, &model, &shape) &&
            shape == SHAPE_TRIANGLES && model.count > 0 && model.dimensions == 3)
            plan_work(settings, rows, &model);
        for (uint32_t cursor = 0; next_scene(FAMILY_TREES, &cursor, &model);) {
            const tree_variant variant = (tree_variant)model.recipe->variant;
            if (job->scenes >> variant & 1)
                plan_scene(settings, rows, model, job->title && variant != TREE_LEVEL, counts_of(job, variant));
        }
    }
}

static const figure ratios[] = {{"bytes each", .counter = "bytes_per_shape"}, {0}};

const suite tree_suite = {&tree_asking,
                          plan,
                          add_baselines,
                          "Trees",
                          "nanoseconds for each query, or for each shape of a build",
                          NANOSECONDS_PER_ITEM,
                          .ratios = ratios};
