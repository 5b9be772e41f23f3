/* The pair cache beside hash maps, on a list of pairs of which 5 % change each frame. */
#include "suites/suite.h"

enum { ONE_IN = 20, WARM_FRAMES = 3, MIN_FRAMES = 10 };

typedef struct cache_trial {
    trial base;
    const pair_cache_peer *peer;
    void *peer_state;
    carom_pair_cache *cache;
    size_t bytes; /* that the cache holds */
    carom_events events;

    random_state random;
    uint32_t count;
    carom_pair *pairs, *spare;
} cache_trial;

static carom_pair draw_pair(cache_trial *run) {
    const uint32_t a = random_below(&run->random, run->count + 1), b = random_below(&run->random, run->count);
    return a > b ? (carom_pair){b, a} : (carom_pair){a, b + 1};
}

/* Some pairs leave the list, and as many join it at other places. The rest keep their order, unless shuffled. */
static bool prepare(void *state) {
    cache_trial *const run = state;
    carom_pair *next = run->spare;
    for (uint32_t from = 0, to = 0; to < run->count; to++) {
        const bool joins = random_below(&run->random, ONE_IN) == 0;
        while (!joins && from < run->count && random_below(&run->random, ONE_IN) == 0)
            from++;
        next[to] = joins || from == run->count ? draw_pair(run) : run->pairs[from++];
    }
    for (uint32_t left = run->count; left > 1 && run->base.row->recipe->variant == PAIRS_SHUFFLED; left--) {
        const uint32_t chosen = random_below(&run->random, left);
        const carom_pair last = next[left - 1];
        next[left - 1] = next[chosen];
        next[chosen] = last;
    }
    run->spare = run->pairs;
    run->pairs = next;
    return true;
}

static bool start(void *state) {
    cache_trial *const run = state;
    run->count = run->base.row->count;
    run->pairs = pool_allocate(&run->base.memory, run->count, sizeof(carom_pair));
    run->spare = pool_allocate(&run->base.memory, run->count, sizeof(carom_pair));
    for (uint32_t i = 0; i < run->count; i++)
        run->pairs[i] = draw_pair(run);
    run->peer = (const pair_cache_peer *)run->base.row->baseline;
    if (run->peer) run->peer_state = run->peer->create(run->count);
    const carom_options options = memory_counting(run->base.row->threads, &run->bytes);
    return run->peer ||
           library_succeeded(carom_pair_cache_create(&options, &run->cache), "carom_pair_cache_create", run->base.why);
}

static bool step(void *state) {
    cache_trial *const run = state;
    const carom_pairs now = {run->pairs, run->count};
    if (run->peer) run->events = run->peer->update(run->peer_state, now);
    return run->peer || library_succeeded(carom_pair_cache_update(run->cache, now, &run->events),
                                          "carom_pair_cache_update", run->base.why);
}

static bool solve(void *state, answer *out) {
    cache_trial *const run = state;
    if (!trial_iterate(&run->base, WARM_FRAMES)) return false;
    const carom_pairs lists[] = {run->events.enter, run->events.stay, run->events.exit};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        out->digest = digest_add(out->digest, carom_pairs_digest(lists[i]));
    out->detail = digest_add_events(0, &run->events);
    return true;
}

static void report(void *state, measurement *out) {
    const cache_trial *const run = state;
    if (!run->peer) measurement_count(out, "bytes_per_pair", (double)run->bytes / run->count);
}

static void finish(void *state) {
    const cache_trial *const run = state;
    if (run->peer) run->peer->destroy(run->peer_state);
    carom_pair_cache_destroy(run->cache);
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices counts = {100000, {1000, 10000, 100000, 1000000}, 5000};
    model.function = "pair_cache_update";
    model.title = "pair cache";
    model.threads = settings->threads;
    model.warm_ups = WARM_FRAMES;
    model.min_iterations = MIN_FRAMES;
    for (uint32_t cursor = 0; next_scene(FAMILY_PAIRS, &cursor, &model);)
        plan_scene(settings, rows, model, true, &counts);
}

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    for (uint32_t i = 0; peer_at(i); i++)
        if (peer_at(i)->kind == PAIR_CACHE_PEER) rows_add_baseline(rows, &model, peer_at(i));
}

static const trial_kind kind = {sizeof(cache_trial), start, prepare, step, solve, report, finish};
static const figure ratios[] = {{"bytes/pair", .counter = "bytes_per_pair"}, {0}};

const suite pair_cache_suite = {
    &kind, plan, add_baselines, "Pair cache", "nanoseconds per pair", NANOSECONDS_PER_ITEM, .ratios = ratios};
