/* The generated scenes. Their pairs are counted here by a loop, not by the library. */
#include "scenes/generator.h"
#include "scenes/level.h"
#include "scenes/scene.h"
#include "support/testing.h"

#include <string.h>

static scene *open_scene(scene_request request) {
    failure why;
    scene *source = scene_open(&request, &why);
    if (!source) fail_msg("%s", why.text);
    return source;
}

static frame last_frame(scene *source) {
    frame shapes = {0};
    while (scene_next(source, &shapes))
        continue;
    return shapes;
}

static double pairs_per_box(scene_request request) {
    scene *source = open_scene(request);
    const frame shapes = last_frame(source);
    const float *const *min = shapes.columns, *const *max = shapes.columns + 3;
    size_t pairs = 0;
    for (uint32_t a = 0; a < shapes.count; a++)
        for (uint32_t b = 0; b < a; b++) {
            uint32_t axis = 0;
            while (axis < shapes.dimensions && min[axis][a] <= max[axis][b] && min[axis][b] <= max[axis][a])
                axis++;
            pairs += axis == shapes.dimensions;
        }
    scene_close(source);
    return (double)pairs / shapes.count;
}

/* FNV-1a over whole values. A NaN's sign and payload vary between CPUs, and mean nothing. */
static uint64_t digest_frames(uint64_t digest, scene *source) {
    for (frame shapes; scene_next(source, &shapes);)
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
            for (uint32_t i = 0; shapes.columns[column] && i < shapes.count; i++) {
                uint32_t bits = 0x7fc00000;
                if (!isnan(shapes.columns[column][i])) memcpy(&bits, &shapes.columns[column][i], sizeof bits);
                digest = (digest ^ bits ^ (uint64_t)shapes.ids[i] << 32) * UINT64_C(0x100000001b3);
            }
    return digest;
}

static uint64_t digest_of(uint64_t digest, scene_request request) {
    scene *source = open_scene(request);
    digest = digest_frames(digest, source);
    scene_close(source);
    return digest;
}

TEST(the_random_numbers_are_those_of_splitmix64) {
    random_state random = {0};
    assert_int_equal(random_bits(&random), UINT64_C(0xe220a8397b1dcdaf));
    assert_int_equal(random_bits(&random), UINT64_C(0x6e789e6aa1b965f4));
}

/* Result files of different releases are compared by the digests of these scenes, so they must never change. */
TEST(scenes_are_the_same_on_every_platform_and_in_every_release) {
    static const char *const names[] = {
        "uniform",       "teleport",  "sleepy",      "terrain", "pile",     "clusters", "mixed",     "rods",
        "fountain",      "pruning",   "churn",       "movers",  "approach", "invalid1", "invalid50", "invalid100",
        "infinite-rods", "huge-rods", "exponential", "crossed", "sheets",   "row-x",    "row-y"};
    uint64_t digest = 0;
    for (size_t i = 0; i < 4 * COUNT_OF(names); i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%s", names[i / 4], i & 1 ? "-2d" : "");
        digest = digest_of(digest, (scene_request){name, .frames = 12, .count = 260, .seed = (uint32_t)i,
                                                   .shape = i & 2 ? "spheres" : "boxes", .frame_rate = 5});
    }
    assert_int_equal(digest, UINT64_C(0x97bef40bfe6e101c));
}

TEST(every_scene_rewinds_to_the_same_frames_at_any_small_count) {
    for (uint32_t i = 0; recipe_at(FAMILY_BODIES, i); i++)
        for (uint32_t count = 1; count <= 13; count++) {
            scene *source = open_scene((scene_request){recipe_at(FAMILY_BODIES, i)->name, .frames = 4, .count = count});
            const uint64_t first = digest_frames(1, source);
            scene_rewind(source);
            assert_int_equal(digest_frames(1, source), first);
            scene_close(source);
        }
}

TEST(another_seed_gives_another_scene) {
    assert_int_not_equal(digest_of(1, (scene_request){"uniform", .count = 9}),
                         digest_of(1, (scene_request){"uniform", .count = 9, .seed = 1}));
}

TEST(scenes_have_their_density_at_first_and_after_a_minute) {
    static const struct {
        const char *name;
        double low, high;
    } densities[] = {{"uniform", 0.8, 1.1},  {"uniform-2d", 0.8, 1.1}, {"teleport", 0.8, 1.1}, {"sleepy", 0.8, 1.1},
                     {"terrain", 0.8, 1.1},  {"clusters", 0.6, 1.2},   {"pile", 2.4, 3.4},     {"rods", 1.3, 2.4},
                     {"fountain", 0.5, 1.5}, {"churn", 0.8, 1.1},      {"slow", 0.8, 1.1},     {"slow-fast5", 0.8, 1.1},
                     {"crossed", 0, 0},      {"row-y", 0, 0}};
    for (size_t i = 0; i < COUNT_OF(densities); i++)
        for (uint32_t frames = 1; frames <= 301; frames += 300) {
            const double found = pairs_per_box((scene_request){densities[i].name, frames, 1200, .frame_rate = 5});
            if (found < densities[i].low || found > densities[i].high)
                fail_msg("%s has %g pairs per box after %u frames", densities[i].name, found, frames);
        }
}

TEST(one_box_in_twenty_moves_in_sleepy) {
    scene *still = open_scene((scene_request){"sleepy", 1, 1000}),
          *moved = open_scene((scene_request){"sleepy", 2, 1000});
    const frame before = last_frame(still), after = last_frame(moved);
    uint32_t movers = 0;
    for (uint32_t i = 0; i < before.count; i++)
        movers += before.columns[0][i] != after.columns[0][i];
    assert_int_equal(movers, 50);
    scene_close(still);
    scene_close(moved);
}

TEST(approach_stops_at_the_touch_whatever_the_frame_rate) {
    static const double rates[] = {0.1, 1, 7, 60, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        scene *source = open_scene((scene_request){"approach", (uint32_t)(2 * rates[i]) + 3, .frame_rate = rates[i]});
        assert_true(fabs(last_frame(source).columns[1][1] - (0.4 - sqrt(0.03))) < 1e-7);
        scene_close(source);
    }
}

/* The boxes that move further along some axis, in one frame of a sixtieth of a second, than that speed allows. */
static uint32_t count_faster(const char *name, double speed) {
    scene *still = open_scene((scene_request){name, 1, 1000}), *moved = open_scene((scene_request){name, 2, 1000});
    const frame before = last_frame(still), after = last_frame(moved);
    uint32_t count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        float furthest = 0;
        for (int axis = 0; axis < 3; axis++)
            furthest = fmaxf(furthest, fabsf(after.columns[axis][i] - before.columns[axis][i]));
        count += furthest * 60 > speed;
    }
    scene_close(still);
    scene_close(moved);
    return count;
}

TEST(slow_has_a_tenth_of_the_speed_and_slow_fast5_spares_one_box_in_twenty) {
    assert_in_range(count_faster("uniform", 1.5), 830, 920); /* 7 in 8 are past half the top speed on some axis */
    assert_in_range(count_faster("slow", 0.15), 830, 920);
    assert_int_equal(count_faster("slow", 0.301), 0);
    assert_in_range(count_faster("slow-fast5", 0.15), 830, 920);
    assert_in_range(count_faster("slow-fast5", 0.301), 49, 50);
}

TEST(every_scene_is_found_by_its_name_in_just_the_forms_that_it_has) {
    for (scene_family family = 0; family < FAMILY_COUNT; family++)
        for (uint32_t i = 0; recipe_at(family, i); i++) {
            const recipe *const entry = recipe_at(family, i);
            char flat[64];
            snprintf(flat, sizeof flat, "%s-2d", entry->name);
            uint32_t dimensions;
            assert_ptr_equal(recipe_find(family, entry->name, &dimensions), entry->forms == ONLY_2D ? NULL : entry);
            assert_ptr_equal(recipe_find(family, flat, &dimensions), entry->forms == ONLY_3D ? NULL : entry);
        }
}

static carom_triangle triangle_at(const frame *shapes, uint32_t i) {
    const float *const *c = shapes->columns;
    return (carom_triangle){{c[0][i], c[1][i], c[2][i]}, {c[3][i], c[4][i], c[5][i]}, {c[6][i], c[7][i], c[8][i]}};
}

/* Twice the signed area of the triangle pqr, seen from above. */
static double area_from_above(carom_point p, carom_point q, carom_point r) {
    return ((double)q.x - p.x) * ((double)r.z - p.z) - ((double)q.z - p.z) * ((double)r.x - p.x);
}

static double distance(carom_point p, carom_point q) {
    return sqrt(pow(p.x - q.x, 2) + pow(p.y - q.y, 2) + pow(p.z - q.z, 2));
}

TEST(the_level_has_floors_and_walls_of_triangles_a_metre_long) {
    scene *source = open_scene((scene_request){"level", .count = 100000, .family = FAMILY_TREES});
    const frame shapes = last_frame(source);
    uint32_t walls = 0, rough = 0;
    for (uint32_t i = 0; i < shapes.count; i++) {
        const carom_triangle t = triangle_at(&shapes, i);
        assert_true(fabs(distance(t.a, t.c) - 1) < 0.04 && fabs(distance(t.b, t.c) - 1) < 0.04);
        walls += area_from_above(t.a, t.b, t.c) == 0;
        rough += area_from_above(t.a, t.b, t.c) != 0 && t.a.y != t.b.y;
    }
    assert_int_equal(shapes.count, 100000);
    assert_int_equal(walls, 36000);
    assert_in_range(rough, 28000, 36000);
    scene_close(source);
}

TEST(characters_stand_on_the_floor_of_a_level_of_any_size) {
    static const uint32_t counts[] = {1, 129, 1000};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        scene *source = open_scene((scene_request){"level", .count = counts[k], .family = FAMILY_TREES});
        const frame shapes = last_frame(source);
        random_state random = {k};
        for (int character = 0; character < 200; character++) {
            float feet[3];
            level_place(&random, counts[k], 0.28F, feet);
            const carom_point at = {feet[0], feet[1], feet[2]};
            bool stands = false;
            for (uint32_t i = 0; i < shapes.count; i++) {
                const carom_triangle t = triangle_at(&shapes, i);
                const double whole = area_from_above(t.a, t.b, t.c);
                if (whole == 0) continue;
                const double a = area_from_above(at, t.b, t.c) / whole, b = area_from_above(t.a, at, t.c) / whole;
                stands |=
                    a >= 0 && b >= 0 && a + b <= 1 && fabs(a * t.a.y + b * t.b.y + (1 - a - b) * t.c.y - at.y) < 1e-5;
            }
            assert_true(stands);
        }
        scene_close(source);
    }
}

TEST(the_slow_scenes_and_the_level_are_the_same_on_every_platform_and_in_every_release) {
    uint64_t digest = digest_of(0, (scene_request){"slow", .frames = 12, .count = 260});
    digest = digest_of(digest, (scene_request){"slow-fast5-2d", .frames = 12, .count = 260});
    digest = digest_of(digest, (scene_request){"level", .count = 1000, .family = FAMILY_TREES});
    assert_int_equal(digest, UINT64_C(0xc8a50d17311ec008));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_random_numbers_are_those_of_splitmix64),
        cmocka_unit_test(scenes_are_the_same_on_every_platform_and_in_every_release),
        cmocka_unit_test(every_scene_rewinds_to_the_same_frames_at_any_small_count),
        cmocka_unit_test(another_seed_gives_another_scene),
        cmocka_unit_test(scenes_have_their_density_at_first_and_after_a_minute),
        cmocka_unit_test(one_box_in_twenty_moves_in_sleepy),
        cmocka_unit_test(approach_stops_at_the_touch_whatever_the_frame_rate),
        cmocka_unit_test(slow_has_a_tenth_of_the_speed_and_slow_fast5_spares_one_box_in_twenty),
        cmocka_unit_test(every_scene_is_found_by_its_name_in_just_the_forms_that_it_has),
        cmocka_unit_test(the_level_has_floors_and_walls_of_triangles_a_metre_long),
        cmocka_unit_test(characters_stand_on_the_floor_of_a_level_of_any_size),
        cmocka_unit_test(the_slow_scenes_and_the_level_are_the_same_on_every_platform_and_in_every_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
