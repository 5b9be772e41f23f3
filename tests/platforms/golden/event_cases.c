/* The pair cache, with the order of its events and their slots. */
#include "golden.h"

void note_events(digest *sum, const carom_events *events, const carom_slots *slots) {
    note_pairs(sum, events->enter);
    note_pairs(sum, events->stay);
    note_pairs(sum, events->exit);
    note_words(sum, slots->enter, events->enter.count);
    note_words(sum, slots->stay, events->stay.count);
    note_words(sum, slots->exit, events->exit.count);
    note(sum, slots->limit);
}

/* Frames that grow, change a little, change order, and end empty. */
static void pair_cache_update(digest *sum, const carom_options *options) {
    enum { MOST_PAIRS = 3000 };
    static const uint32_t counts[] = {100, MOST_PAIRS, MOST_PAIRS, MOST_PAIRS, 2900, MOST_PAIRS, 500, 0};
    static carom_pair pairs[MOST_PAIRS];
    memset(pairs, 0, sizeof pairs);
    uint64_t seed = 1;
    carom_pair_cache *cache;
    must(carom_pair_cache_create(options, &cache));
    for (uint32_t frame = 0; frame < sizeof counts / sizeof counts[0]; frame++) {
        for (uint32_t k = 0; k < counts[frame]; k++) {
            if (frame == 5) pairs[k] = pairs[draw_below(&seed, MOST_PAIRS)];
            if (frame > 1 && draw_below(&seed, 20)) continue;
            pairs[k].a = draw_below(&seed, 256) << k % 2 * 24;
            pairs[k].b = draw_below(&seed, 256);
        }
        carom_events events;
        carom_slots slots;
        must(carom_pair_cache_update(cache, (carom_pairs){pairs, counts[frame]}, &events));
        must(carom_pair_cache_slots(cache, &slots));
        note_events(sum, &events, &slots);
    }
    carom_pair_cache_destroy(cache);
}

const golden_case event_cases[] = {OPTIONS_CASE(pair_cache_update), {NULL, NULL, NULL}};
