/* Walks the loop of docs/examples/walker.c over small levels. Where it must end follows from each level's geometry. */
#include "../support/random.h"
#include "../support/testing.h"

#include <math.h>

#define main walker_main
#include "../../docs/examples/walker.c" /* NOLINT(bugprone-suspicious-include): the example itself is under test */
#undef main

enum { MOST_TRIANGLES = 8192, FRAME_RATE = 60 };

static const float fall_speed = 4;

/* The level that is being laid out. */
static carom_triangle triangles[MOST_TRIANGLES];
static uint32_t triangle_count;

/* A grid of that many parallelograms along u and along v, with two triangles in each. */
static void add_grid(carom_point corner, carom_vector u, int along_u, carom_vector v, int along_v) {
    for (int i = 0; i < along_u; i++)
        for (int k = 0; k < along_v; k++) {
            carom_point at[4];
            for (int c = 0; c < 4; c++)
                at[c] = sum(sum(corner, scaled(u, (float)(i + (c & 1)))), scaled(v, (float)(k + (c >> 1))));
            assert_true(triangle_count + 2 <= MOST_TRIANGLES);
            triangles[triangle_count++] = (carom_triangle){at[0], at[2], at[1]};
            triangles[triangle_count++] = (carom_triangle){at[1], at[2], at[3]};
        }
}

static const carom_vector east = {1, 0, 0}, up = {0, 1, 0}, north = {0, 0, 1};

/* Unit squares at y = 0, out to reach from the origin. */
static void add_floor(int reach) {
    add_grid((carom_point){(float)-reach, 0, (float)-reach}, east, 2 * reach, north, 2 * reach);
}

/* It has no thickness, and is 3 high. */
static void add_wall(carom_point start, carom_vector along, int length) { add_grid(start, along, length, up, 3); }

/* Strips from z = -8 to 8, each of which goes by step from the edge of the last. Returns where the last one ends. */
static carom_point add_strips(carom_point start, carom_vector step, int count) {
    add_grid((carom_point){start.x, start.y, -8}, step, count, north, 16);
    return sum(start, scaled(step, (float)count));
}

static carom_bvh *finish_level(void) {
    static uint32_t corners[3 * MOST_TRIANGLES];
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        corners[i] = i;
    carom_bvh *level;
    assert_ok(carom_bvh_create_mesh(NULL, &triangles->a.x, sizeof(carom_point), 3 * triangle_count, corners,
                                    triangle_count, &level));
    triangle_count = 0;
    return level;
}

/* After each frame, the exact query must find that the body touches nothing. */
static carom_point walk(const carom_bvh *level, carom_point feet, float speed_x, float speed_z, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        feet = collide_and_slide(level, feet, scaled((carom_vector){speed_x, -fall_speed, speed_z}, 1.0f / FRAME_RATE));
        feet = restore_skin(level, feet);
        const carom_geometry body = body_at(feet);
        uint32_t touching;
        assert_ok(carom_bvh_query(level, &body, NULL, NULL, 0, &touching));
        if (touching) fail_msg("the body at (%.9g, %.9g, %.9g) touches the level", feet.x, feet.y, feet.z);
    }
    return feet;
}

#define assert_near(feet, goal_x, goal_y, goal_z, tolerance)                                                           \
    do {                                                                                                               \
        const carom_point at = (feet), goal = {goal_x, goal_y, goal_z}, error = sum(at, scaled(goal, -1));             \
        if (!(sqrtf(dot(error, error)) <= (tolerance)))                                                                \
            fail_msg("it is at (%g, %g, %g), not (%g, %g, %g)", at.x, at.y, at.z, goal.x, goal.y, goal.z);             \
    } while (0)

/* Along a seam, beside one, across them, and along and across the diagonals; from the skin, and from inside it. */
TEST(a_capsule_that_is_pressed_down_walks_40_m_over_seams_to_within_1_cm_of_its_goal) {
    static const float courses[][3] = {{0, 1, 0},
                                       {0.1875f, 1, 0},
                                       {0.3f, 0.8f, 0.6f},
                                       {0, 0.7071f, 0.7071f},
                                       {0, 0.7071f, -0.7071f},
                                       {0.5f, -0.28f, 0.96f}};
    add_floor(22);
    carom_bvh *const level = finish_level();
    FOR_EACH_TARGET {
        for (size_t i = 0; i < COUNT_OF(courses); i++) {
            const float aside = courses[i][0], x = courses[i][1], z = courses[i][2], y = i % 2 ? skin / 4 : skin;
            const carom_point start = {-20 * x, y, aside - 20 * z};
            assert_near(walk(level, start, 4 * x, 4 * z, 10 * FRAME_RATE), 20 * x, skin, aside + 20 * z, 0.01f);
        }
    }
    carom_bvh_destroy(level);
}

TEST(a_capsule_that_runs_at_a_wall_of_no_thickness_at_60_m_per_s_never_passes) {
    add_floor(22);
    add_wall((carom_point){2, 0, -22}, north, 44);
    carom_bvh *const level = finish_level();
    FOR_EACH_TARGET {
        for (int run = 0; run < 40; run++) {
            const float slant = (float)(run % 8) / 8, speed_x = 60 / hypotf(1, slant), speed_z = slant * speed_x;
            const carom_point start = {-0.07f * (float)run, skin, -10};
            assert_near(walk(level, start, speed_x, speed_z, FRAME_RATE / 2), 2 - radius - skin, skin, speed_z / 2 - 10,
                        0.01f);
        }
    }
    carom_bvh_destroy(level);
}

TEST(a_capsule_slides_along_a_slanted_wall_without_catching_on_its_seams) {
    add_floor(22);
    add_wall((carom_point){-12, 0, -16}, (carom_vector){0.6f, 0, 0.8f}, 40);
    carom_bvh *const level = finish_level();
    const float off_x = -0.8f * (radius + skin), off_z = 0.6f * (radius + skin);
    FOR_EACH_TARGET { /* 0.6 of its speed lies along the wall, so it covers 24 m in 10 s */
        const carom_point start = {off_x - 6, skin, off_z - 8};
        assert_near(walk(level, start, 4, 0, 10 * FRAME_RATE), start.x + 14.4f, skin, start.z + 19.2f, 0.01f);
    }
    carom_bvh_destroy(level);
}

/* The level rises along x, from a floor that ends at x = 0 to a landing that has begun by x = 8. */
static void assert_walks_up_and_down(carom_point top) {
    add_strips((carom_point){-4, 0, 0}, east, 4);
    add_strips(top, east, 14);
    carom_bvh *const level = finish_level();
    FOR_EACH_TARGET {
        for (int course = 0; course < 3; course++) {
            const float speed_z = 1.5f * (float)course;
            const carom_point above = walk(level, (carom_point){-2, skin, -5}, 4, speed_z, 3 * FRAME_RATE);
            assert_near(above, 10, top.y + skin, 3 * speed_z - 5, 0.01f);
            assert_near(walk(level, above, -4, -speed_z, 3 * FRAME_RATE), -2, skin, -5, 0.01f);
        }
    }
    carom_bvh_destroy(level);
}

TEST(a_capsule_keeps_its_course_and_speed_up_and_down_ramps) {
    for (int grade = 1; grade <= 7; grade += 2)
        assert_walks_up_and_down(add_strips((carom_point){0, 0, 0}, (carom_vector){1, (float)grade / 8, 0}, 6));
}

TEST(a_capsule_keeps_its_course_and_speed_up_and_down_stairs) {
    carom_point edge = {0, 0, 0};
    for (int step = 0; step < 12; step++)
        edge = add_strips(add_strips(edge, (carom_vector){0, 0.17f, 0}, 1), (carom_vector){0.3f, 0, 0}, 1);
    assert_walks_up_and_down(edge);
}

TEST(a_capsule_that_stands_on_a_ramp_stays_where_it_is) {
    add_strips((carom_point){-4, -2, 0}, (carom_vector){1, 0.5f, 0}, 8);
    carom_bvh *const level = finish_level();
    const float y = (radius + skin) * hypotf(1, 0.5f) - radius;
    FOR_EACH_TARGET { assert_near(walk(level, (carom_point){0, 1, 0}, 0, 0, 10 * FRAME_RATE), 0, y, 0, 0.001f); }
    carom_bvh_destroy(level);
}

TEST(a_capsule_climbs_neither_a_high_step_nor_a_steep_slope) {
    static const carom_vector rises[] = {{0, 0.3f, 0}, {1, 3, 0}};
    for (size_t i = 0; i < COUNT_OF(rises); i++) {
        add_strips((carom_point){-4, 0, 0}, east, 4);
        add_strips(add_strips((carom_point){0, 0, 0}, rises[i], 1), east, 4);
        carom_bvh *const level = finish_level();
        FOR_EACH_TARGET {
            carom_point feet = {-2, skin, 0.3f};
            for (int frame = 0; frame < 2 * FRAME_RATE; frame++) {
                feet = walk(level, feet, 4, 0, 1);
                assert_true(feet.x < 0 && fabsf(feet.y - skin) < 0.001f);
            }
        }
        carom_bvh_destroy(level);
    }
}

/* Two walls meet at the origin, each at that angle to the x axis. */
TEST(a_capsule_comes_to_rest_in_a_sharp_square_or_blunt_corner_and_can_leave_it) {
    static const float half_angles[] = {0.26f, 0.52f, 0.7854f, 1.05f, 1.3f};
    for (size_t i = 0; i < COUNT_OF(half_angles); i++) {
        const float cosine = cosf(half_angles[i]), sine = sinf(half_angles[i]), rest_x = -(radius + skin) / sine;
        add_floor(10);
        add_wall((carom_point){0, 0, 0}, (carom_vector){-cosine, 0, sine}, 9);
        add_wall((carom_point){0, 0, 0}, (carom_vector){-cosine, 0, -sine}, 9);
        carom_bvh *const level = finish_level();
        FOR_EACH_TARGET {
            carom_point feet = walk(level, (carom_point){-5, skin, 0.3f}, 4, 0.1f, 4 * FRAME_RATE);
            for (int frame = 0; frame < 2 * FRAME_RATE; frame++) {
                feet = walk(level, feet, 4, 0.1f, 1);
                assert_near(feet, rest_x, skin, 0, 0.005f);
            }
            assert_near(walk(level, feet, -4, 0, FRAME_RATE), rest_x - 4, skin, 0, 0.01f);
        }
        carom_bvh_destroy(level);
    }
}

TEST(a_capsule_that_dashes_about_a_closed_room_at_any_speed_stays_in_it) {
    add_floor(4);
    add_grid((carom_point){-4, 3, -4}, east, 8, north, 8);
    for (int side = -4; side <= 4; side += 8) {
        add_wall((carom_point){(float)side, 0, -4}, north, 8);
        add_wall((carom_point){-4, 0, (float)side}, east, 8);
    }
    add_wall((carom_point){-4, 0, -3}, (carom_vector){0.96f, 0, 0.28f}, 4);
    add_grid((carom_point){1, 0, 0}, (carom_vector){1, 0.5f, 0}, 3, north, 4); /* a ramp that ends under the ceiling */
    carom_bvh *const level = finish_level();
    FOR_EACH_TARGET {
        uint64_t seed = 1;
        carom_point feet = {0, skin, 0};
        for (int dash = 0; dash < 300; dash++) {
            const float speed = (float)(1 << draw_below(&seed, 10));
            const float heading = (float)draw_below(&seed, 6283) / 1000;
            feet = walk(level, feet, speed * cosf(heading), speed * sinf(heading), 5);
            assert_true(fabsf(feet.x) < 4 && fabsf(feet.z) < 4 && feet.y > 0 && feet.y + height < 3);
        }
    }
    carom_bvh_destroy(level);
}

TEST(a_capsule_far_from_the_origin_keeps_its_skin_along_a_wall_for_a_minute) {
    for (int power = 2; power <= 4; power++) {
        const float far = powf(10, (float)power);
        add_grid((carom_point){far - 20, 0, far - 20}, scaled(east, 40), 6, scaled(north, 40), 6);
        add_wall((carom_point){far - 6, 0, far - 8}, (carom_vector){120, 0, 160}, 1);
        carom_bvh *const level = finish_level();
        const carom_point end = walk(level, (carom_point){far - 1, skin, far}, 4, 0, 60 * FRAME_RATE);
        const double from_wall = 0.6 * ((double)end.z - far) - 0.8 * ((double)end.x - far);
        assert_true(end.z > far + 100 && fabs(from_wall - radius - skin) < skin / 4 && fabsf(end.y - skin) < skin / 4);
        carom_bvh_destroy(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capsule_that_is_pressed_down_walks_40_m_over_seams_to_within_1_cm_of_its_goal),
        cmocka_unit_test(a_capsule_that_runs_at_a_wall_of_no_thickness_at_60_m_per_s_never_passes),
        cmocka_unit_test(a_capsule_slides_along_a_slanted_wall_without_catching_on_its_seams),
        cmocka_unit_test(a_capsule_keeps_its_course_and_speed_up_and_down_ramps),
        cmocka_unit_test(a_capsule_keeps_its_course_and_speed_up_and_down_stairs),
        cmocka_unit_test(a_capsule_that_stands_on_a_ramp_stays_where_it_is),
        cmocka_unit_test(a_capsule_climbs_neither_a_high_step_nor_a_steep_slope),
        cmocka_unit_test(a_capsule_comes_to_rest_in_a_sharp_square_or_blunt_corner_and_can_leave_it),
        cmocka_unit_test(a_capsule_that_dashes_about_a_closed_room_at_any_speed_stays_in_it),
        cmocka_unit_test(a_capsule_far_from_the_origin_keeps_its_skin_along_a_wall_for_a_minute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
