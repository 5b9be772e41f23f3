/* Short ways to set a scene and to state what a step must give. */
#ifndef TESTS_WORLD_STAGE_H
#define TESTS_WORLD_STAGE_H

#include "../support/allocator.h"
#include "../support/random.h"
#include "../support/testing.h"

#include <math.h>

static inline carom_world *create_world(const carom_options *options) {
    carom_world *world;
    assert_ok(carom_world_create(options, &world));
    return world;
}

static inline void put_box(carom_world *world, uint32_t id, carom_aabb box) {
    const carom_aabbs one = {{box.min, box.min + 1, box.min + 2}, {box.max, box.max + 1, box.max + 2}, 1};
    assert_ok(carom_world_put_aabbs(world, &id, &one));
}

static inline void put_cube(carom_world *world, uint32_t id, float min, float max) {
    put_box(world, id, (carom_aabb){{min, min, min}, {max, max, max}});
}

static inline void put_sphere(carom_world *world, uint32_t id, carom_sphere it) {
    assert_ok(carom_world_put_spheres(world, &id, &(carom_spheres){&it.x, &it.y, &it.z, &it.radius, 1}));
}

/* A unit cube somewhere in a cube of that side. */
static inline carom_aabb draw_box(uint64_t *seed, float side) {
    carom_aabb box;
    for (int k = 0; k < 3; k++) {
        box.min[k] = draw_between(seed, 0, side);
        box.max[k] = box.min[k] + 1;
    }
    return box;
}

static inline void remove_one(carom_world *world, uint32_t id) { assert_ok(carom_world_remove(world, &id, 1)); }

static inline void set_layer(carom_world *world, uint32_t id, uint32_t layer) {
    assert_ok(carom_world_set_layer(world, &id, 1, layer));
}

static inline carom_events step_world(carom_world *world) {
    carom_events events;
    assert_ok(carom_world_step(world, &events));
    return events;
}

static inline carom_world_statistics statistics_of(const carom_world *world) {
    carom_world_statistics statistics = {.size = sizeof statistics};
    assert_ok(carom_world_get_statistics(world, &statistics));
    return statistics;
}

static inline uint64_t digest_of(const carom_world *world) {
    uint64_t digest;
    assert_ok(carom_world_digest(world, &digest));
    return digest;
}

#define assert_step(world, enters, stays, exits)                                                                       \
    do {                                                                                                               \
        const carom_events stepped = step_world(world);                                                                \
        assert_int_equal(stepped.enter.count, enters);                                                                 \
        assert_int_equal(stepped.stay.count, stays);                                                                   \
        assert_int_equal(stepped.exit.count, exits);                                                                   \
    } while (0)

#endif
