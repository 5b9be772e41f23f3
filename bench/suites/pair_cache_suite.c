/* The pair cache beside hash maps, on a list of pairs of which 5 % change each frame. */
#include "common/memory.h"
#include "common/stopwatch.h"
#include "peers/peers.h"
#include "scenes/finder.h"
#include "scenes/random.h"
#include "suites/summary.h"

#include <string.h>

enum { ONE_IN = 20, WARM_FRAMES = 3, MIN_FRAMES = 10 };

typedef struct trial {
    const pair_cache_peer *peer;
    void *peer_state;
    carom_pair_cache *cache;
    size_t bytes; /* that the cache holds */

    random_state random;
    bool shuffled;
    uint32_t count;
    carom_pair *pairs, *spare;
} trial;

/* The distance back to the start of the allocation is kept just before the aligned block. */
static void *allocate_counted(void *allocator, size_t size, size_t alignment) {
    char *start = malloc(size + alignment + sizeof(size_t));
    if (!start) return NULL;
    const size_t offset = sizeof(size_t) + alignment - ((uintptr_t)start + sizeof(size_t)) % alignment;
    memcpy(start + offset - sizeof offset, &offset, sizeof offset);
    *(size_t *)allocator += size;
    return start + offset;
}

static void release_counted(void *allocator, void *block, size_t size) {
    size_t offset;
    memcpy(&offset, (char *)block - sizeof offset, sizeof offset);
    *(size_t *)allocator -= size;
    free((char *)block - offset);
}

static carom_pair draw_pair(trial *run) {
    const uint32_t a = random_below(&run->random, run->count + 1), b = random_below(&run->random, run->count);
    return a > b ? (carom_pair){b, a} : (carom_pair){a, b + 1};
}

/* Some pairs leave the list, and as many join it at other places. The rest keep their order, unless shuffled. */
static void advance(trial *run) {
    carom_pair *next = run->spare;
    for (uint32_t from = 0, to = 0; to < run->count; to++) {
        const bool joins = random_below(&run->random, ONE_IN) == 0;
        while (!joins && from < run->count && random_below(&run->random, ONE_IN) == 0)
            from++;
        next[to] = joins || from == run->count ? draw_pair(run) : run->pairs[from++];
    }
    for (uint32_t left = run->count; left > 1 && run->shuffled; left--) {
        const uint32_t chosen = random_below(&run->random, left);
        const carom_pair last = next[left - 1];
        next[left - 1] = next[chosen];
        next[chosen] = last;
    }
    run->spare = run->pairs;
    run->pairs = next;
}

/* Adds the time of the update alone to *nanoseconds. */
static bool step(trial *run, carom_events *events, uint64_t *nanoseconds, failure *why) {
    advance(run);
    const carom_pairs now = {run->pairs, run->count};
    carom_status status = CAROM_OK;
    const stopwatch watch = stopwatch_start();
    if (run->peer)
        *events = run->peer->update(run->peer_state, now);
    else
        status = carom_pair_cache_update(run->cache, now, events);
    *nanoseconds += stopwatch_read(watch);
    return library_succeeded(status, "carom_pair_cache_update", why);
}

/* Runs the first frames. Call finish whether it succeeds or not. */
static bool start(trial *run, const row *self, carom_events *events, failure *why) {
    *run = (trial){.peer = self->baseline, .shuffled = !strcmp(self->scene, "shuffled"), .count = self->count};
    run->pairs = memory_allocate(run->count, sizeof(carom_pair));
    run->spare = memory_allocate(run->count, sizeof(carom_pair));
    for (uint32_t i = 0; i < run->count; i++)
        run->pairs[i] = draw_pair(run);
    carom_options options = self->threads ? *self->threads : (carom_options){.size = sizeof options};
    options.allocator = &run->bytes;
    options.allocate = allocate_counted;
    options.release = release_counted;
    if (run->peer) run->peer_state = run->peer->create(run->count);
    bool going =
        run->peer || library_succeeded(carom_pair_cache_create(&options, &run->cache), "carom_pair_cache_create", why);
    uint64_t unused = 0;
    for (int warm = 0; warm < WARM_FRAMES && going; warm++)
        going = step(run, events, &unused, why);
    return going;
}

static void finish(trial *run) {
    if (run->peer) run->peer->destroy(run->peer_state);
    carom_pair_cache_destroy(run->cache);
    free(run->pairs);
    free(run->spare);
}

static bool solve(const row *self, answer *out, failure *why) {
    trial run;
    carom_events events;
    const bool solved = start(&run, self, &events, why);
    if (solved) {
        const carom_pairs lists[] = {events.enter, events.stay, events.exit};
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            out->digest = digest_add(out->digest, carom_pairs_digest(lists[i]));
        out->detail = digest_add_events(0, &events);
    }
    finish(&run);
    return solved;
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    trial run;
    carom_events events;
    uint64_t nanoseconds = 0;
    bool going = start(&run, self, &events, why);
    for (uint64_t i = 0; i < iterations && going; i++)
        going = step(&run, &events, &nanoseconds, why);
    out->nanoseconds = (double)nanoseconds / (double)iterations;
    out->items = self->count;
    if (!run.peer) measurement_count(out, "bytes_per_pair", (double)run.bytes / self->count);
    finish(&run);
    return going;
}

static const row_methods methods = {solve, measure};

static void plan(const run_settings *settings, row_list *rows) {
    static const char *const scenes[] = {"steady", "shuffled"};
    static const count_choices counts = {{100000}, {1000, 10000, 100000, 1000000}, 5000};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        row model = {
            .function = "pair_cache_update", .title = "pair cache", .methods = &methods, .min_iterations = MIN_FRAMES};
        row_set_scene(&model, scenes[i], 3);
        if (!settings_want_scene(settings, &model, true)) continue;
        for (uint32_t size = 0; (model.count = settings_count(settings, &counts, size)) != 0; size++) {
            rows_add_targets(rows, &model, settings->threads);
            for (const pair_cache_peer *const *peer = pair_cache_peers; *peer && settings->covers != COVER_CHECK;
                 peer++)
                rows_add(rows, &model, "%s", (*peer)->name)->baseline = *peer;
        }
    }
}

static double over_unordered(const row_list *rows, const row *self) {
    return summary_speedup(rows, self, "unordered_map");
}
static double over_flat(const row_list *rows, const row *self) { return summary_speedup(rows, self, "flat_hash_map"); }

static void print(const run_settings *settings, const row_list *rows) {
    static const figure figures[] = {
        {"x unordered_map", .value = over_unordered},
        {"x flat_hash_map", .value = over_flat},
        {"x threads", .value = summary_thread_gain},
        {"bytes/pair", .counter = "bytes_per_pair", .scale = 1},
    };
    summary_print_targets(rows, &methods, "Pair cache: nanoseconds per pair", NANOSECONDS_PER_ITEM);
    summary_print_figures(settings, rows, &methods, "Pair cache: speed against hash maps, and memory", figures,
                          COUNT_OF(figures));
}

const suite pair_cache_suite = {plan, print};
