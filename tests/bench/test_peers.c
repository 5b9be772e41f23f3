/* The pass that makes a peer's answer exact, against a loop over all pairs. */
#include "suites/peer_trial.h"
#include "support/testing.h"

#include <string.h>

enum { COUNT = 60, FRAMES = 30, MOST_HANDLES = 2 * COUNT };

/* The fattest of peers lists every pair of handles, both ways round, in use or not. */
static carom_pair every_pair[MOST_HANDLES * MOST_HANDLES];

static void *create(const peer_setting *setting, bool single_use) {
    (void)setting, (void)single_use;
    for (uint32_t i = 0; i < COUNT_OF(every_pair); i++)
        every_pair[i] = (carom_pair){i / MOST_HANDLES, i % MOST_HANDLES};
    return every_pair;
}

static void destroy(void *state) { (void)state; }
static void update(void *state, const carom_bench_frame *boxes) { (void)state, (void)boxes; }
static carom_pairs candidates(void *state) { return (carom_pairs){state, COUNT_OF(every_pair)}; }

static const broadphase_peer fattest = {{"fattest", BROADPHASE_PEER},
                                        CAROM_BENCH_PEER_2D | CAROM_BENCH_PEER_3D | CAROM_BENCH_PEER_KEEPS_STATE |
                                            PEER_KEEPS_FAT_PAIRS,
                                        create,
                                        destroy,
                                        update,
                                        candidates};

typedef struct pair_set {
    carom_pair items[COUNT * COUNT];
    size_t count;
} pair_set;

static void list_overlaps(const frame *shapes, pair_set *out) {
    const float *const *min = shapes->columns, *const *max = shapes->columns + 3;
    out->count = 0;
    for (uint32_t a = 0; a < shapes->count; a++)
        for (uint32_t b = 0; b < shapes->count; b++) {
            uint32_t axis = 0;
            while (axis < shapes->dimensions && min[axis][a] <= max[axis][b] && min[axis][b] <= max[axis][a])
                axis++;
            if (axis == shapes->dimensions && shapes->ids[a] < shapes->ids[b])
                out->items[out->count++] = (carom_pair){shapes->ids[a], shapes->ids[b]};
        }
}

/* found must be the pairs of set that are in other, or else those that are not. */
static void assert_part(carom_pairs found, const pair_set *set, const pair_set *other, bool in_other) {
    static pair_set part;
    part.count = 0;
    for (size_t i = 0; i < set->count; i++) {
        bool is_in = false;
        for (size_t k = 0; k < other->count; k++)
            is_in |= !memcmp(&set->items[i], &other->items[k], sizeof(carom_pair));
        if (is_in == in_other) part.items[part.count++] = set->items[i];
    }
    assert_int_equal(carom_pairs_digest(found), carom_pairs_digest((carom_pairs){part.items, part.count}));
}

static bool check_each_frame(void *state, answer *exits) {
    static pair_set before, now;
    peer_trial *const run = state;
    before.count = 0;
    for (int i = 0; i < FRAMES; i++, before = now) {
        assert_true(peer_trial_kind.prepare(run) && peer_trial_kind.step(run));
        list_overlaps(&run->base.shapes, &now);
        assert_part(run->events.enter, &now, &before, false);
        assert_part(run->events.stay, &now, &before, true);
        assert_part(run->events.exit, &before, &now, false);
        exits->digest += run->events.exit.count;
    }
    return true;
}

static row_list plan_with_fattest(const suite *chosen, const char *scene_name) {
    row_list rows = {0};
    suite_plan(chosen, &(run_settings){.scene_name = scene_name, .count = COUNT, .user_peer = &fattest}, &rows);
    return rows;
}

TEST(the_exact_row_of_a_fat_peer_makes_the_events_of_every_frame) {
    static const char *const scenes[] = {"uniform", "churn", "churn-2d", "teleport"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const row_list rows = plan_with_fattest(&world_suite, scenes[i]);
        row exact = rows.items[rows.count - 1];
        assert_string_equal(exact.target, "fattest-exact");
        trial_kind checking = peer_trial_kind;
        checking.solve = check_each_frame;
        exact.kind = &checking;
        answer exits;
        failure why;
        assert_true(trial_solve(&exact, &exits, &why) && exits.digest > 0);
        free(rows.items);
    }
}

TEST(a_fat_peer_has_two_rows_with_the_librarys_digest_in_the_broadphase_and_in_the_world) {
    const suite *const suites[] = {&broadphase_suite, &world_suite};
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        const row_list rows = plan_with_fattest(suites[i], "churn");
        uint32_t found = 0;
        for (row *self = rows.items; self < rows.items + rows.count; self++) {
            if (self->baseline != &fattest.about) continue;
            assert_string_equal(self->target, found++ ? "fattest-exact" : "fattest");
            failure why;
            if (!row_check(&rows, self, &why)) fail_msg("%s", why.text);
        }
        assert_int_equal(found, 2);
        free(rows.items);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_row_of_a_fat_peer_makes_the_events_of_every_frame),
        cmocka_unit_test(a_fat_peer_has_two_rows_with_the_librarys_digest_in_the_broadphase_and_in_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
