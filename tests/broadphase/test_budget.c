/* No scene that we know of reaches the budget for scratch, so this test lowers it from the inside. */
#include "../../kernels/broadphase/state.h"

#include "../support/aligned_memory.h"
#include "../support/testing.h"
#include "mixtures.h"

enum { BOXES = 3000, ARENA_SIZE = 1 << 22, PAIR_ROOM = 1 << 18 };

static uint32_t depth_within(uint64_t budget, const carom_broadphase *broadphase, box_set set) {
    column_search search = {.functions = current_broadphase_functions(),
                            .scratch = {allocate_aligned(ARENA_SIZE, CACHE_LINE), ARENA_SIZE, 0, budget},
                            .out = {.pairs = malloc(PAIR_ROOM * sizeof(carom_pair)), .room = PAIR_ROOM}};
    for (uint32_t cell = 0; cell < cell_count(&broadphase->top.grid); cell++)
        assert_true(carom_search_top_column(&broadphase->top, &search, cell));
    assert_true(agrees_with_brute_force(set, NULL, (carom_pairs){search.out.pairs, search.out.count}));
    release_aligned(search.scratch.start);
    free(search.out.pairs);
    return search.depth;
}

TEST(past_its_budget_a_crowded_column_is_swept_as_it_is) {
    const box_set set = draw_scene(1, BOXES, ANY_SCALE, ANY_SCALE, 1);
    carom_broadphase *broadphase;
    carom_pairs found;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_ok(find_pairs(broadphase, set, NULL, &found));
    assert_true(depth_within(ARENA_SIZE, broadphase, set) > 1);
    assert_int_equal(depth_within(0, broadphase, set), 1);
    carom_broadphase_destroy(broadphase);
    free_boxes(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(past_its_budget_a_crowded_column_is_swept_as_it_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
