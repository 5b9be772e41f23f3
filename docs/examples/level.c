/* Line of sight and nearest neighbours in a level made of triangles. The level is a mesh and the agents are a world,
 * and both answer the same queries. */
#include "check.h"

#include <math.h>

/* A floor, and a wall across part of it at x = 5. */
static const float vertices[][3] = {{0, 0, 0}, {10, 0, 0}, {10, 0, 10}, {0, 0, 10},
                                    {5, 0, 0}, {5, 0, 6},  {5, 3, 6},   {5, 3, 0}};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
enum { VERTICES = 8, TRIANGLES = 4, AGENTS = 5, GUARD = 0, NEIGHBORS = 3 };

static const uint32_t ids[AGENTS] = {0, 1, 2, 3, 4};
static const float x[AGENTS] = {3, 6, 1, 6, 9}, y[AGENTS] = {1, 1, 1, 1, 1}, z[AGENTS] = {4, 4, 8, 9, 1};
static const float radius[AGENTS] = {0.5f, 0.5f, 0.5f, 0.5f, 0.5f};

static carom_point place_of(uint32_t id) { return (carom_point){x[id], y[id], z[id]}; }

static bool is_not_guard(void *context, uint32_t id) {
    (void)context;
    return id != GUARD;
}

static void look_around(const carom_bvh *level, const carom_bvh *agents) {
    carom_query_filter others = CAROM_QUERY_FILTER_ALL;
    others.accept = is_not_guard;
    uint32_t near[NEIGHBORS], found;
    float distances[NEIGHBORS];
    check(carom_bvh_nearest(agents, place_of(GUARD), INFINITY, &others, near, distances, NEIGHBORS, &found));
    for (uint32_t i = 0; i < found; i++) {
        carom_ray sight;
        bool is_hidden;
        check(carom_ray_from_points(place_of(GUARD), place_of(near[i]), &sight));
        check(carom_bvh_raycast_any(level, sight, NULL, &is_hidden));
        printf("agent %u is %.2f away and %s\n", (unsigned)near[i], (double)distances[i],
               is_hidden ? "hidden" : "in sight");
    }
}

/* A bullet is cast from its old position to its new one, so that each frame's ray starts where the last one ended. */
static void shoot(const carom_bvh *level) {
    carom_point from = place_of(GUARD);
    for (int frame = 1; frame <= 10; frame++) {
        const carom_point to = {from.x + 0.75f, from.y, from.z};
        carom_ray path;
        carom_ray_hit hit;
        check(carom_ray_from_points(from, to, &path));
        check(carom_bvh_raycast_closest(level, path, NULL, &hit));
        if (hit.t < INFINITY) {
            printf("in frame %d the bullet hits triangle %u at x = %.2f\n", frame, (unsigned)hit.id,
                   (double)carom_ray_point_at(path, hit.t).x);
            return;
        }
        from = to;
    }
}

int main(void) {
    carom_bvh *level;
    check(carom_bvh_create_mesh(NULL, vertices[0], sizeof vertices[0], VERTICES, indices, TRIANGLES, &level));

    carom_world *world;
    carom_events events;
    check(carom_world_create(NULL, &world));
    check(carom_world_put_spheres(world, ids, &(carom_spheres){x, y, z, radius, AGENTS}));
    check(carom_world_step(world, &events));

    look_around(level, carom_world_bvh(world));
    shoot(level);
    carom_world_destroy(world);
    carom_bvh_destroy(level);
    return EXIT_SUCCESS;
}
