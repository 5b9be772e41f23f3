#include "../../kernels/containers/hash.h"
#include "../support/allocator.h"
#include "../support/random.h"
#include "../support/testing.h"
#include "event_model.h"

static carom_pair_cache *create_cache(test_allocator *allocator, size_t max_pairs) {
    carom_options options = {.size = sizeof options, .max_pairs = max_pairs};
    lend_allocator(&options, allocator);
    carom_pair_cache *cache = NULL;
    const carom_status status = carom_pair_cache_create(&options, &cache);
    assert_int_equal(status, cache ? CAROM_OK : CAROM_OUT_OF_MEMORY);
    return cache;
}

static void check_frame(event_model *model, carom_pairs given, const carom_events *events, const carom_slots *slots) {
    contact *now = calloc(given.count + 1, sizeof *now);
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < given.count; i++) {
        const carom_pair pair = given.items[i];
        if (pair.a != pair.b) now[count++].pair = pair.a < pair.b ? pair : (carom_pair){pair.b, pair.a};
    }
    qsort(now, count, sizeof *now, compare_pairs);
    for (size_t i = 0; i < count; i++)
        if (distinct == 0 || compare_pairs(&now[i], &now[distinct - 1]) != 0) now[distinct++] = now[i];
    check_events(model, now, distinct, events, slots);
}

typedef struct pair_source {
    uint64_t seed;
    uint32_t room, count, ids, id_step;
    carom_pair *pairs;
} pair_source;

static carom_pair draw_pair(pair_source *source) {
    const uint32_t a = draw_below(&source->seed, source->ids), b = draw_below(&source->seed, source->ids);
    return (carom_pair){~(a * source->id_step), ~(b * source->id_step)};
}

/* Changes some pairs, and then perhaps cuts out a run, adds one, or shuffles near or far. */
static carom_pairs next_frame(pair_source *source) {
    carom_pair *pairs = source->pairs;
    for (uint32_t i = 0; i < source->count; i++)
        if (draw_below(&source->seed, 20) == 0) pairs[i] = draw_pair(source);
    const uint32_t change = source->count ? draw_below(&source->seed, 6) : 0;
    const uint32_t at = draw_below(&source->seed, source->count + 1);
    if (change == 0) {
        const uint32_t added = draw_below(&source->seed, source->room - source->count + 1);
        memmove(pairs + at + added, pairs + at, (source->count - at) * sizeof *pairs);
        source->count += added;
        for (uint32_t i = 0; i < added; i++)
            pairs[at + i] = draw_pair(source);
    } else if (change == 1) {
        const uint32_t cut = draw_below(&source->seed, source->count - at + 1);
        source->count -= cut;
        memmove(pairs + at, pairs + at + cut, (source->count - at) * sizeof *pairs);
    } else if (change <= 3) {
        for (uint32_t i = 1; i < source->count; i++) {
            const uint32_t other = i - draw_below(&source->seed, change == 2 && i > 9 ? 9 : i);
            const carom_pair moved = pairs[i];
            pairs[i] = pairs[other];
            pairs[other] = (carom_pair){moved.b, moved.a};
        }
    }
    return (carom_pairs){pairs, source->count};
}

/* Plays frames against the model, tries again after a refusal, and returns a digest of all that came out. */
static uint64_t play(pair_source source, uint32_t frames, test_allocator *allocator) {
    source.pairs = malloc(source.room * sizeof *source.pairs);
    carom_pair_cache *cache = create_cache(allocator, 0);
    size_t reported = !cache;
    if (!cache) cache = create_cache(allocator, 0);
    event_model model = {0};
    uint64_t digest = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const carom_pairs now = next_frame(&source);
        carom_events events;
        carom_slots slots;
        carom_status status;
        while ((status = carom_pair_cache_update(cache, now, &events)) == CAROM_OUT_OF_MEMORY)
            reported++;
        assert_ok(status);
        assert_ok(carom_pair_cache_slots(cache, &slots));
        check_frame(&model, now, &events, &slots);
        digest = fold_events(digest, &events, &slots);
    }
    carom_pair_cache_destroy(cache);
    assert_int_equal(reported, allocator->refusals);
    assert_int_equal(allocator->bytes, 0);
    free(model.contacts);
    free(source.pairs);
    return digest;
}

TEST(events_and_slots_agree_with_a_set_model) {
    static const uint32_t rooms[] = {1, 9, 300, 3000}, ids[] = {3, 40, 100000}, steps[] = {1, 1U << 15};
    for (uint32_t k = 0; k < 24; k++) {
        const pair_source source = {.seed = k, .room = rooms[k % 4], .ids = ids[k / 4 % 3], .id_step = steps[k / 12]};
        play(source, 60, &(test_allocator){0});
    }
    play((pair_source){.seed = 5, .room = 150000, .ids = 100000, .id_step = 1}, 6, &(test_allocator){0});
}

TEST(a_refused_allocation_is_reported_and_changes_no_later_result) {
    const pair_source source = {.seed = 3, .room = 700, .ids = 90, .id_step = 1};
    test_allocator plain = {0};
    const uint64_t expected = play(source, 30, &plain);
    for (size_t call = 1; call <= plain.calls; call++) {
        test_allocator refusing = {.refuse_call = call};
        assert_int_equal(play(source, 30, &refusing), expected);
        assert_int_equal(refusing.refusals, 1);
    }
}

TEST(the_limit_counts_distinct_pairs_and_keeps_the_last_frame) {
    carom_pair_cache *cache = create_cache(&(test_allocator){0}, 2);
    const carom_pair pairs[] = {{1, 2}, {2, 1}, {5, 5}, {4, 3}, {3, 4}, {1, 2}, {7, 8}};
    carom_events events;
    assert_ok(carom_pair_cache_update(cache, (carom_pairs){pairs, 6}, &events));
    assert_int_equal(events.enter.count, 2);
    assert_int_equal(carom_pair_cache_update(cache, (carom_pairs){pairs, 7}, &events), CAROM_LIMIT_EXCEEDED);
    assert_ok(carom_pair_cache_update(cache, (carom_pairs){pairs + 5, 2}, &events));
    assert_true(events.enter.count == 1 && events.stay.count == 1 && events.exit.count == 1);
    assert_true(events.enter.items[0].a == 7 && events.stay.items[0].a == 1 && events.exit.items[0].a == 3);
    carom_pair_cache_destroy(cache);
}

TEST(a_list_far_longer_than_the_limit_is_taken_if_it_repeats_and_refused_if_it_does_not) {
    enum { COUNT = 100000 };
    static carom_pair pairs[COUNT];
    test_allocator allocator = {0};
    carom_pair_cache *cache = create_cache(&allocator, 100);
    carom_events events;
    for (uint32_t i = 0; i < COUNT; i++)
        pairs[i] = (carom_pair){1000, i % 100};
    assert_ok(carom_pair_cache_update(cache, (carom_pairs){pairs, COUNT}, &events));
    assert_int_equal(events.enter.count, 100);
    pairs[COUNT - 1].b = 100;
    assert_int_equal(carom_pair_cache_update(cache, (carom_pairs){pairs, COUNT}, &events), CAROM_LIMIT_EXCEEDED);
    assert_in_range(allocator.peak_bytes, 1, COUNT);
    carom_pair_cache_destroy(cache);
}

TEST(a_steady_list_allocates_nothing_and_takes_at_most_64_bytes_per_pair) {
    enum { COUNT = 50000 };
    test_allocator allocator = {0};
    carom_pair_cache *cache = create_cache(&allocator, 0);
    pair_source source = {.seed = 1, .ids = COUNT, .id_step = 1, .pairs = malloc(COUNT * sizeof(carom_pair))};
    size_t warm_calls = 0;
    for (uint32_t frame = 0; frame < 20; frame++) {
        for (uint32_t i = 0; i < COUNT; i++)
            if (frame == 0 || draw_below(&source.seed, 20) == 0) source.pairs[i] = draw_pair(&source);
        carom_events events;
        assert_ok(carom_pair_cache_update(cache, (carom_pairs){source.pairs, COUNT}, &events));
        if (frame == 2) warm_calls = allocator.calls;
    }
    assert_int_equal(allocator.calls, warm_calls);
    assert_in_range(allocator.peak_bytes, 1, 64 * COUNT);
    carom_pair_cache_destroy(cache);
    free(source.pairs);
}

/* Two keys a bucket, thrown at random, put more than 12 in one with a chance below 1 in 2,000. */
TEST(neighbouring_ids_and_ids_that_differ_only_in_high_bits_spread_over_the_buckets) {
    for (uint32_t shift = 0; shift < 20; shift++) {
        uint32_t loads[2][2048] = {{0}};
        for (uint32_t i = 0; i < 4096; i++) {
            const carom_pair pair = {i << shift, (i + 1) << shift};
            assert_in_range(++loads[0][hash_pair(&pair) >> 21], 1, 12);
            assert_in_range(++loads[1][mix_pair(pair) >> 21], 1, 12);
        }
    }
}

TEST(missing_arguments_are_refused) {
    carom_pair_cache *cache = NULL;
    carom_events events;
    assert_int_equal(carom_pair_cache_create(NULL, NULL), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_pair_cache_create(NULL, &cache));
    assert_int_equal(carom_pair_cache_update(NULL, (carom_pairs){0}, &events), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_pair_cache_update(cache, (carom_pairs){0}, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_pair_cache_update(cache, (carom_pairs){NULL, 1}, &events), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_pair_cache_slots(cache, NULL), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_pair_cache_update(cache, (carom_pairs){0}, &events));
    carom_pair_cache_destroy(cache);
    carom_pair_cache_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_and_slots_agree_with_a_set_model),
        cmocka_unit_test(a_refused_allocation_is_reported_and_changes_no_later_result),
        cmocka_unit_test(the_limit_counts_distinct_pairs_and_keeps_the_last_frame),
        cmocka_unit_test(a_list_far_longer_than_the_limit_is_taken_if_it_repeats_and_refused_if_it_does_not),
        cmocka_unit_test(a_steady_list_allocates_nothing_and_takes_at_most_64_bytes_per_pair),
        cmocka_unit_test(neighbouring_ids_and_ids_that_differ_only_in_high_bits_spread_over_the_buckets),
        cmocka_unit_test(missing_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
