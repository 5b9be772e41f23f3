/* The functions that look at a whole set: validation, all pairs, and unpacking. */
#include "../support/float_modes.h"
#include "../support/guard_pages.h"
#include "../support/testing.h"
#include "oracle.h"
#include "suites.h"
#include "trial.h"

#include <string.h>

static carom_status validate(char letter, const void *set, carom_invalid *first) {
    switch (letter) {
    case 'p':
        return carom_points_validate(set, first);
    case 's':
        return carom_spheres_validate(set, first);
    case 'b':
        return carom_aabbs_validate(set, first);
    case 'o':
        return carom_obbs_validate(set, first);
    case 'l':
        return carom_lines_validate(set, first);
    case 'L':
        return carom_lines_through_validate(set, first);
    case 'g':
        return carom_segments_validate(set, first);
    case 'P':
        return carom_planes_validate(set, first);
    default:
        return carom_triangles_validate(set, first);
    }
}

static void assert_first_invalid(const trial *elements, const void *set, carom_invalid right) {
    FOR_EACH_TARGET {
        carom_invalid first;
        set_float_mode(right.index % 2 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE);
        const carom_status status = validate(*elements->tested->word, set, &first);
        set_float_mode(USUAL_FLOAT_MODE);
        assert_int_equal(status, right.flaw ? CAROM_INVALID_SHAPE : CAROM_OK);
        assert_int_equal(first.index, right.index);
        assert_int_equal(first.flaw, right.flaw);
    }
    assert_int_equal(validate(*elements->tested->word, set, NULL), right.flaw ? CAROM_INVALID_SHAPE : CAROM_OK);
}

TEST(validation_names_the_first_invalid_shape_and_why) {
    for (const char *letter = "psbolLgPT"; *letter; letter++) {
        const subject shape = {.name = "validate", .word = (char[]){*letter, 0}};
        trial valid, mixed;
        draw_trial(&shape, RANDOM, &valid);
        for (uint32_t number = 0; number < 4 * FLAVOURS; number++) {
            draw_trial(&shape, number, &mixed);
            for (uint32_t i = 0; i <= TRIAL_SIZE; i++) {
                forget_rationals();
                const carom_flaw flaw = i < TRIAL_SIZE ? flaw_of(*letter, mixed.elements[i]) : CAROM_FLAW_NONE;
                if (!flaw && i < TRIAL_SIZE) continue;
                assert_first_invalid(&mixed, prepare_call(&mixed, TRIAL_SIZE).views[0], (carom_invalid){i, flaw});
                if (flaw) memcpy(mixed.elements[i], valid.elements[i], sizeof *valid.elements);
            }
        }
        const void *set = prepare_call(&valid, BLOCKS_COUNT).views[0];
        assert_first_invalid(&valid, set, (carom_invalid){BLOCKS_COUNT, CAROM_FLAW_NONE});
        ((float *)arrays_of_view(0)[0])[BLOCKS_COUNT - 70] = NAN;
        assert_first_invalid(&valid, set, (carom_invalid){BLOCKS_COUNT - 70, CAROM_FLAW_NAN});
        assert_first_invalid(&valid, prepare_call(&valid, 0).views[0], (carom_invalid){0, CAROM_FLAW_NONE});
        assert_int_equal(validate(*letter, NULL, NULL), CAROM_INVALID_ARGUMENT);
    }
}

/* More than one tile. */
enum { CROWD = 290, MOST_PAIRS = CROWD * CROWD };

static carom_status all_pairs(const call *c, bool spheres, bool within, carom_pair *pairs, size_t capacity,
                              size_t *found) {
    if (within)
        return spheres ? carom_spheres_all_pairs(c->views[0], pairs, capacity, found)
                       : carom_aabbs_all_pairs(c->views[0], pairs, capacity, found);
    return spheres ? carom_spheres_all_pairs_between(c->views[0], c->views[1], pairs, capacity, found)
                   : carom_aabbs_all_pairs_between(c->views[0], c->views[1], pairs, capacity, found);
}

/* The single forms, which their oracles vouch for, say which pairs there are. */
static size_t mark_pairs(const trial *elements, uint32_t count, bool within, bool marks[CROWD][CROWD]) {
    const int b_start = within ? 0 : elements->shapes.starts[1];
    size_t total = 0;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < count; b++) {
            const float *first = elements->elements[a % TRIAL_SIZE],
                        *second = elements->elements[b % TRIAL_SIZE] + b_start;
            const bool hit = *elements->tested->word == 's'
                                 ? carom_sphere_overlaps(AS(sphere, first), AS(sphere, second))
                                 : carom_aabb_overlaps(AS(aabb, first), AS(aabb, second));
            marks[a][b] = hit && (!within || a < b);
            total += marks[a][b];
        }
    }
    return total;
}

static void check_all_pairs(const trial *elements, uint32_t count, bool within) {
    static bool marks[CROWD][CROWD];
    static carom_pair first[MOST_PAIRS];
    const bool spheres = *elements->tested->word == 's';
    const call c = prepare_call(elements, count);
    const size_t total = mark_pairs(elements, count, within, marks);
    size_t found;
    assert_ok(all_pairs(&c, spheres, within, first, total, &found));
    assert_int_equal(found, total);
    for (size_t i = 0; i < total; i++) {
        if (first[i].a >= count || first[i].b >= count || !marks[first[i].a][first[i].b]) fail_msg("pair %zu", i);
        marks[first[i].a][first[i].b] = false;
    }
    const size_t room = count % 2 ? total / 2 : total;
    carom_pair *pairs = allocate_guarded(room * sizeof *pairs);
    FOR_EACH_TARGET {
        set_float_mode(HOSTILE_FLOAT_MODE);
        const carom_status status = all_pairs(&c, spheres, within, pairs, room, &found);
        set_float_mode(USUAL_FLOAT_MODE);
        assert_int_equal(status, room < total ? CAROM_LIMIT_EXCEEDED : CAROM_OK);
        assert_int_equal(found, total);
        assert_true(memcmp(pairs, first, room * sizeof *pairs) == 0);
    }
    release_guarded(pairs, room * sizeof *pairs);
}

TEST(all_pairs_finds_each_pair_once_in_one_order_on_every_target_and_counts_past_its_room) {
    for (const subject *tested = batch_subjects; tested->name; tested++) {
        if (strcmp(tested->name, "spheres_overlap") != 0 && strcmp(tested->name, "aabbs_overlap") != 0) continue;
        for (uint32_t number = 0; number <= TRIAL_SIZE; number++) {
            trial elements;
            draw_trial(tested, number, &elements);
            const uint32_t count = number == LATTICE || number == INVALID ? CROWD : TRIAL_SIZE - number;
            check_all_pairs(&elements, count, true);
            check_all_pairs(&elements, count, false);
        }
    }
}

TEST(all_pairs_refuses_missing_arguments) {
    const float one[] = {1};
    const carom_spheres set = {one, one, NULL, one, 1};
    size_t found = 7;
    assert_int_equal(carom_spheres_all_pairs(NULL, NULL, 0, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_spheres_all_pairs(&set, NULL, 1, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_spheres_all_pairs(&set, NULL, 0, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_spheres_all_pairs_between(&set, NULL, NULL, 0, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(found, 7);
}

static void check_unpacking(uint32_t count, uint32_t fields, size_t stride) {
    const size_t size = (count - 1) * stride + fields * sizeof(float);
    uint8_t *structs = allocate_guarded(size);
    for (size_t i = 0; i < size; i++)
        structs[i] = (uint8_t)(i % 5 ? i * 131 / 7 : 0xFF);
    float *arrays[9];
    for (uint32_t k = 0; k < fields; k++)
        arrays[k] = allocate_guarded(count * sizeof(float));
    FOR_EACH_TARGET {
        assert_ok(carom_floats_unpack((const float *)structs, stride, count, fields, arrays));
        for (uint32_t k = 0; k < fields; k++) {
            for (uint32_t i = 0; i < count; i++)
                assert_true(memcmp(&arrays[k][i], structs + i * stride + k * sizeof(float), sizeof(float)) == 0);
            memset(arrays[k], 0, count * sizeof(float));
        }
    }
    for (uint32_t k = 0; k < fields; k++)
        release_guarded(arrays[k], count * sizeof(float));
    release_guarded(structs, size);
}

TEST(unpacking_copies_every_bit_of_any_fields_at_any_stride) {
    for (uint32_t count = 1; count <= 70; count++)
        for (uint32_t fields = 1; fields <= 9; fields++)
            check_unpacking(count, fields, fields * sizeof(float) + (size_t[]){0, 4, 2, 52, 0}[count % 5]);
    float value = 1, *arrays[] = {&value, NULL};
    assert_ok(carom_floats_unpack(NULL, 4, 0, 1, NULL));
    assert_int_equal(carom_floats_unpack(NULL, 4, 1, 1, arrays), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_floats_unpack(&value, 3, 1, 1, arrays), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_floats_unpack(&value, 8, 1, 2, arrays), CAROM_INVALID_ARGUMENT);
}

TEST(flat_bounds_and_contacts_need_no_z_arrays) {
    static float x[99], y[99], radius[99], out[4][99];
    for (int i = 0; i < 99; i++)
        x[i] = radius[i] = (float)i + 1;
    const carom_spheres circles = {x, y, NULL, radius, 99}, at_origin = {y, y, NULL, radius, 99};
    const carom_aabb_arrays arrays = {{out[0], out[1], NULL}, {out[2], out[3], NULL}};
    FOR_EACH_TARGET {
        assert_ok(carom_spheres_bounds(&circles, &arrays));
        const carom_aabbs view = carom_aabb_arrays_view(&arrays, 99);
        assert_true(view.count == 99 && !view.min[2] && !view.max[2]);
        for (int i = 0; i < 99; i++)
            assert_true(view.min[0][i] == 0 && view.min[1][i] == -x[i] && view.max[0][i] == 2 * x[i]);
        assert_ok(carom_spheres_contact(&circles, &at_origin, &(carom_contact_arrays){out[0], {out[1], NULL, NULL}}));
        for (int i = 0; i < 99; i++)
            assert_true(out[0][i] == x[i] && out[1][i] == -1);
    }
}

int test_sets(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(validation_names_the_first_invalid_shape_and_why),
        cmocka_unit_test(all_pairs_finds_each_pair_once_in_one_order_on_every_target_and_counts_past_its_room),
        cmocka_unit_test(all_pairs_refuses_missing_arguments),
        cmocka_unit_test(unpacking_copies_every_bit_of_any_fields_at_any_stride),
        cmocka_unit_test(flat_bounds_and_contacts_need_no_z_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
