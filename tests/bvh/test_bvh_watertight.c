/* Rays at the corners and edges of closed surfaces, where inexact tests let some through. */
#include "scenery.h"

#include "placed_meshes.h"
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
    const carom_geometries view = view_of_set(bunny->sets);
    assert_ok(carom_geometries_raycast(&view, ray, bunny->values));
    uint32_t hits = 0;
    for (uint32_t i = 0; i < bunny->count; i++)
        hits += bunny->values[i] < INFINITY;
    assert_int_equal(hits, 0);
}

/* Every miss, and a share of the hits, is compared with testing all triangles. No hit may lie behind the triangle that
 * was aimed at, if that is hit. */
static void cast_at_corners_and_edges(subject *bunny, uint32_t count, uint64_t seed) {
    for (uint32_t i = 0; i < count; i++) {
        const carom_triangle aimed = shape_at(bunny->sets, draw_below(&seed, bunny->count)).as.triangle;
        const ray_start start = i % 16 == 0 ? ALONG_AXIS : i % 2 ? FROM_HEART : FROM_OUTSIDE;
        const carom_ray ray = aim_at(&aimed, start, &seed);
        carom_ray_hit hit;
        bool is_blocked;
        assert_ok(carom_bvh_raycast_closest(bunny->bvh, ray, NULL, &hit));
        assert_ok(carom_bvh_raycast_any(bunny->bvh, ray, NULL, &is_blocked));
        assert_true(is_blocked == (hit.t < INFINITY) && hit.t <= carom_triangle_raycast(aimed, ray));
        assert_true(is_blocked || start != FROM_HEART);
        if (is_blocked) {
            const carom_triangle found = shape_at(bunny->sets, hit.id).as.triangle;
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

enum { TILES = 24, TILE_SIDE = 6, VOLLEY = 1000 };

/* A quarter of the top of the cube from -1 to 1. It is bumpy within, and its border has full-length fractions. */
static shape_set make_tile(void) {
    const shape_set tile = make_ground(TILE_SIDE, 0, 0.05f);
    for (uint32_t i = 0; i < tile.count; i++) {
        carom_geometry shape = shape_at(&tile, i);
        carom_point *const corners[3] = {&shape.as.triangle.a, &shape.as.triangle.b, &shape.as.triangle.c};
        for (size_t c = 0; c < 3; c++) {
            const carom_point at = *corners[c];
            const bool is_on_border = fabsf(at.x) == 1 || fabsf(at.y) == 1;
            *corners[c] = (carom_point){(at.x + 1) / 2, (at.y + 1) / 2, is_on_border ? 1 : 1 + at.z};
        }
        set_shape_at(&tile, i, shape);
    }
    return tile;
}

/* At a corner of the tile's border, or a point of it. */
static carom_ray aim_at_seam(const placed_meshes *cube, const shape_set *tile, const float centre[3], uint64_t *seed) {
    for (;;) {
        const uint32_t index = draw_below(seed, cube->tested.count), first = draw_below(seed, 3),
                       next = (first + 1) % 3;
        const carom_geometry own = shape_at(tile, cube->parts[index]), placed = shape_of_subject(&cube->tested, index);
        float before[3][3], after[3][3];
        memcpy(before, &own.as, sizeof before);
        memcpy(after, &placed.as, sizeof after);
        if (before[first][2] != 1 || before[next][2] != 1) continue;
        const float share = draw_below(seed, 2) ? 0 : draw_between(seed, 0, 1);
        carom_ray ray = {.max_t = INFINITY};
        for (size_t k = 0; k < 3; k++) {
            ray.origin[k] = centre[k] + draw_between(seed, -0.25f, 0.25f);
            ray.direction[k] = after[first][k] + share * (after[next][k] - after[first][k]) - ray.origin[k];
        }
        return ray;
    }
}

/* Each ray must hit, and hit what it hits in one mesh of all the triangles. */
static void cast_at_seams(placed_meshes *cube, const shape_set *tile, const float centre[3], uint32_t count) {
    carom_bvh *const whole = create_bvh(NULL, cube->tested.sets);
    uint64_t seed = count;
    for (uint32_t done = 0; done < count; done += VOLLEY) {
        static carom_ray rays[VOLLEY];
        static carom_hit hits[VOLLEY], expected[VOLLEY];
        uint8_t is_blocked[VOLLEY];
        for (uint32_t i = 0; i < VOLLEY; i++)
            rays[i] = aim_at_seam(cube, tile, centre, &seed);
        assert_ok(carom_bvh_raycast_batch(cube->tested.bvh, rays, VOLLEY, NULL, hits));
        assert_ok(carom_bvh_raycast_any_batch(cube->tested.bvh, rays, VOLLEY, NULL, is_blocked));
        assert_ok(carom_bvh_raycast_batch(whole, rays, VOLLEY, NULL, expected));
        for (uint32_t i = 0; i < VOLLEY; i++) {
            REQUIRE(is_blocked[i] == 1 && hits[i].t < INFINITY);
            expected[i].part = cube->parts[expected[i].id];
            expected[i].id = cube->ids[expected[i].id];
        }
        assert_memory_equal(hits, expected, sizeof hits);
        check_ray(&cube->tested, rays[0]);
    }
    carom_bvh_destroy(whole);
}

/* Turned and mirrored tiles close a sheared cube. The shear has so few bits that a placed vertex is exact before it is
 * rounded, and so neighbours agree on it. */
TEST(a_million_rays_at_the_edges_that_instances_share_find_no_gap) {
    static const float shear[3][3] = {
        {1.703125f, 0.328125f, -0.59375f}, {-0.40625f, 2.109375f, 0.21875f}, {0.75f, -0.171875f, 1.890625f}};
    static const float centres[][3] = {{0, 0, 0}, {1000.25f, -333.5f, 71}};
    const shape_set tile = make_tile(), *triangles[TILES];
    carom_bvh *const mesh = create_bvh(NULL, &tile), *bvh;
    for (size_t c = 0; c < COUNT_OF(centres); c++) {
        carom_instance tiles[TILES];
        for (uint32_t i = 0; i < TILES; i++) {
            tiles[i] = (carom_instance){.mesh = mesh, .category = 1};
            triangles[i] = &tile;
            for (uint32_t row = 0; row < 3; row++) {
                for (uint32_t k = 0; k < 3; k++)
                    tiles[i].transform[row][k] = (i >> k & 1 ? -1.0f : 1.0f) * shear[row][(i / 8 + k) % 3];
                tiles[i].transform[row][3] = centres[c][row];
            }
        }
        assert_ok(carom_bvh_create_instances(NULL, tiles, TILES, &bvh));
        placed_meshes cube = place_meshes(bvh, tiles, triangles, TILES);
        FOR_EACH_TARGET {
            const uint32_t count = carom_target_at(target_index + 1) ? RAYS_ON_OTHER_TARGETS : MOST_RAYS;
            cast_at_seams(&cube, &tile, centres[c], count / COUNT_OF(centres));
        }
        free_placed_meshes(&cube);
        carom_bvh_destroy(bvh);
    }
    carom_bvh_destroy(mesh);
    free(tile.fields);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_rays_at_the_corners_and_edges_of_the_bunny_find_no_gap),
        cmocka_unit_test(a_million_rays_at_the_edges_that_instances_share_find_no_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
