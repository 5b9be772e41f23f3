/* Rays at the corners and edges of the Stanford bunny, where inexact tests let some through. */
#include "scenery.h"
#include "scenes/scene.h"

#include <unistd.h>

#define BUNNY "/usr/share/glmark2/models/bunny.obj"

enum { MOST_RAYS = 1000000, RAYS_ON_OTHER_TARGETS = 20000, FULLY_CHECKED_ONE_IN = 2500 };

/* The mesh is closed, and this lies deep in its body. */
static const float heart[3] = {0.1f, -0.4f, 0.1f};

static shape_set read_bunny(void) {
    failure why;
    scene *const file = scene_open(&(scene_request){.name = BUNNY, .shape = "triangles"}, &why);
    REQUIRE(file != NULL);
    frame shapes;
    REQUIRE(scene_next(file, &shapes));
    const shape_set set = new_shape_set(CAROM_SHAPE_TRIANGLE, shapes.count);
    for (size_t k = 0; k < 9; k++)
        memcpy(set.fields + k * set.count, shapes.columns[k], set.count * sizeof(float));
    scene_close(file);
    return set;
}

typedef enum ray_start { FROM_HEART, FROM_OUTSIDE, ALONG_AXIS } ray_start;

/* At a corner of the triangle, or a point of an edge. A ray along an axis goes through a corner exactly. */
static carom_ray aim_at(const carom_triangle *triangle, ray_start start, uint64_t *seed) {
    float corners[3][3];
    memcpy(corners, triangle, sizeof corners);
    const uint32_t first = draw_below(seed, 3), axis = draw_below(seed, 3);
    const float share = draw_below(seed, 2) ? 0 : draw_between(seed, 0, 1), side = draw_below(seed, 2) ? 3 : -3;
    carom_ray ray = {.max_t = INFINITY};
    for (uint32_t k = 0; k < 3; k++) {
        const float target = corners[first][k] + share * (corners[(first + 1) % 3][k] - corners[first][k]);
        const float outside = heart[k] + 40 * (target - heart[k]) + draw_between(seed, -1, 1);
        ray.origin[k] = start == FROM_HEART ? heart[k] : start == FROM_OUTSIDE ? outside : k == axis ? side : target;
        ray.direction[k] = target - ray.origin[k];
    }
    return ray;
}

static void assert_all_miss(subject *bunny, carom_ray ray) {
    const carom_geometries view = view_of_set(&bunny->shapes);
    assert_ok(carom_geometries_raycast(&view, ray, bunny->values));
    uint32_t hits = 0;
    for (uint32_t i = 0; i < bunny->shapes.count; i++)
        hits += bunny->values[i] < INFINITY;
    assert_int_equal(hits, 0);
}

/* Every miss, and a share of the hits, is compared with testing all triangles. No hit may lie behind the triangle that
 * was aimed at, if that is hit. */
static void cast_at_corners_and_edges(subject *bunny, uint32_t count, uint64_t seed) {
    for (uint32_t i = 0; i < count; i++) {
        const carom_triangle aimed = shape_at(&bunny->shapes, draw_below(&seed, bunny->shapes.count)).as.triangle;
        const ray_start start = i % 16 == 0 ? ALONG_AXIS : i % 2 ? FROM_HEART : FROM_OUTSIDE;
        const carom_ray ray = aim_at(&aimed, start, &seed);
        carom_ray_hit hit;
        bool is_blocked;
        assert_ok(carom_bvh_raycast_closest(bunny->bvh, ray, NULL, &hit));
        assert_ok(carom_bvh_raycast_any(bunny->bvh, ray, NULL, &is_blocked));
        assert_true(is_blocked == (hit.t < INFINITY) && hit.t <= carom_triangle_raycast(aimed, ray));
        assert_true(is_blocked || start != FROM_HEART);
        if (is_blocked) {
            const carom_triangle found = shape_at(&bunny->shapes, hit.id).as.triangle;
            assert_int_equal(bits_of_float(hit.t), bits_of_float(carom_triangle_raycast(found, ray)));
        }
        if (!is_blocked) assert_all_miss(bunny, ray);
        if (i % FULLY_CHECKED_ONE_IN == 0) check_ray(bunny, ray);
    }
}

TEST(a_million_rays_at_the_corners_and_edges_of_the_bunny_find_no_gap) {
    if (access(BUNNY, R_OK) != 0) skip();
    const shape_set set = read_bunny();
    const carom_geometries view = view_of_set(&set);
    carom_bvh *bvh;
    assert_ok(carom_bvh_create(NULL, &view, &bvh));
    subject bunny = new_subject(bvh, set);
    bunny.capacity = 64;
    FOR_EACH_TARGET {
        cast_at_corners_and_edges(&bunny, carom_target_at(target_index + 1) ? RAYS_ON_OTHER_TARGETS : MOST_RAYS,
                                  target_index);
    }
    free_subject(&bunny);
    carom_bvh_destroy(bvh);
    free(set.fields);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_rays_at_the_corners_and_edges_of_the_bunny_find_no_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
