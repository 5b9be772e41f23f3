/* The broadphase finds the pairs that brute force finds, in the same order on every target and with any scheduler.
 * The input describes swarms of boxes, since a few hundred bytes must make enough of them to be partitioned. */
#include "bytes.h"
#include "fuzz.h"

#include "support/allocator.h"
#include "support/schedulers.h"

#include <carom/carom.h>

enum { MOST_BOXES = 3000, MOST_PAIRS = 40000 };

typedef struct boxes {
    carom_aabb items[MOST_BOXES];
    uint32_t count;
} boxes;

typedef enum spread { SPREAD_EVEN, SPREAD_ROW, SPREAD_LATTICE, SPREAD_EXPONENTIAL, SPREAD_COUNT } spread;

static float offset(spread kind, uint32_t index, uint64_t *seed) {
    switch (kind) {
    case SPREAD_EVEN:
        return draw_between(seed, 0, 8);
    case SPREAD_ROW:
        return (float)index;
    case SPREAD_LATTICE:
        return (float)draw_below(seed, 16);
    default:
        return ldexpf(draw_between(seed, -1, 1), (int)draw_below(seed, 30));
    }
}

/* Copies of one box, each moved by a multiple of a step on each axis. */
static void add_swarm(bytes *input, boxes *all) {
    const uint32_t form = take_byte(input), count = form & 4 ? take_word(input, 2) % MOST_BOXES : 1;
    uint64_t seed = form;
    carom_aabb model;
    float step[3];
    for (int axis = 0; axis < 3; axis++) {
        model.min[axis] = take_float(input);
        model.max[axis] = take_float(input) + (form & 8 ? 0 : model.min[axis]);
        step[axis] = count > 1 ? take_float(input) : 0;
    }
    for (uint32_t index = 0; index < count && all->count < MOST_BOXES; index++) {
        carom_aabb *box = &all->items[all->count++];
        for (int axis = 0; axis < 3; axis++) {
            const float move = step[axis] * offset((spread)(form % SPREAD_COUNT), index, &seed);
            box->min[axis] = model.min[axis] + move;
            box->max[axis] = model.max[axis] + move;
        }
    }
}

/* Each array is a block of its own, so that a read past its end is seen. A flat view makes the boxes' z 0. */
static carom_aabbs view_of(carom_aabb *items, uint32_t count, bool flat) {
    carom_aabbs view = {.count = count};
    for (uint32_t i = 0; flat && i < count; i++)
        items[i].min[2] = items[i].max[2] = 0;
    for (int axis = 0; axis < (flat ? 2 : 3) && count > 0; axis++) {
        float *min = malloc(count * sizeof *min), *max = malloc(count * sizeof *max);
        for (uint32_t i = 0; i < count; i++) {
            min[i] = items[i].min[axis];
            max[i] = items[i].max[axis];
        }
        view.min[axis] = min;
        view.max[axis] = max;
    }
    return view;
}

static void release_view(const carom_aabbs *view) {
    for (int axis = 0; axis < 3; axis++) {
        free((void *)view->min[axis]);
        free((void *)view->max[axis]);
    }
}

typedef struct question {
    carom_aabbs a, b;
    bool between;
    carom_pair expected[MOST_PAIRS + 1]; /* sorted */
    size_t count;                        /* stops one past MOST_PAIRS */
} question;

NOT_INSTRUMENTED static bool is_valid(const carom_aabb *box) {
    for (int axis = 0; axis < 3; axis++)
        if (!(box->min[axis] <= box->max[axis] && box->min[axis] < INFINITY && box->max[axis] > -INFINITY))
            return false;
    return true;
}

NOT_INSTRUMENTED static void brute_force(question *asked, const carom_aabb *a, const carom_aabb *b) {
    asked->count = 0;
    for (uint32_t i = 0; i < asked->a.count; i++) {
        for (uint32_t j = asked->between ? 0 : i + 1; j < asked->b.count; j++) {
            bool touch = true;
            for (int axis = 0; axis < 3; axis++)
                touch &= (a[i].min[axis] <= b[j].max[axis]) & (b[j].min[axis] <= a[i].max[axis]);
            if (!touch || !is_valid(&a[i]) || !is_valid(&b[j])) continue;
            asked->expected[asked->count++] = (carom_pair){i, j};
            if (asked->count > MOST_PAIRS) return;
        }
    }
}

static carom_status find(carom_broadphase *broadphase, const question *asked, carom_pairs *out) {
    return asked->between ? carom_broadphase_find_between(broadphase, &asked->a, &asked->b, out)
                          : carom_broadphase_find(broadphase, &asked->a, out);
}

NOT_INSTRUMENTED static void require_expected(const question *asked, carom_pairs found) {
    static bool seen[MOST_PAIRS];
    memset(seen, 0, found.count);
    for (const carom_pair *pair = found.items; pair != found.items + found.count; pair++) {
        size_t at = 0;
        for (size_t end = asked->count; end - at > 1;) {
            const carom_pair *middle = &asked->expected[(at + end) / 2];
            const bool before = pair->a != middle->a ? pair->a < middle->a : pair->b < middle->b;
            *(before ? &end : &at) = (at + end) / 2;
        }
        REQUIRE(asked->expected[at].a == pair->a && asked->expected[at].b == pair->b && !seen[at]);
        seen[at] = true;
    }
}

/* One target on the calling thread, then another with shuffled tasks and one refused allocation. */
static void ask(const question *asked, uint32_t target, uint32_t workers, uint32_t refused_call) {
    test_allocator memory = {0};
    uint64_t seed = workers;
    carom_options options = {.size = sizeof options, .max_pairs = MOST_PAIRS};
    carom_broadphase *plain, *hosted;
    REQUIRE(carom_broadphase_create(&options, &plain) == CAROM_OK);
    lend_allocator(&options, &memory);
    lend_shuffled_scheduler(&options, workers, &seed);
    REQUIRE(carom_broadphase_create(&options, &hosted) == CAROM_OK);
    memory.refuse_call = refused_call;

    const carom_status expected = asked->count > MOST_PAIRS ? CAROM_LIMIT_EXCEEDED : CAROM_OK;
    carom_pairs first, second;
    use_target(target);
    REQUIRE(find(plain, asked, &first) == expected);
    use_target(target + 1);
    carom_status status = find(hosted, asked, &second);
    if (status == CAROM_OUT_OF_MEMORY && memory.refusals > 0) status = find(hosted, asked, &second);
    REQUIRE(status == expected);
    if (expected == CAROM_OK) REQUIRE(first.count == asked->count && second.count == asked->count);
    if (expected == CAROM_OK && asked->count > 0) {
        require_expected(asked, first);
        REQUIRE(memcmp(first.items, second.items, first.count * sizeof *first.items) == 0);
    }
    carom_broadphase_destroy(plain);
    carom_broadphase_destroy(hosted);
    REQUIRE(memory.bytes == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static boxes all;
    static question asked;
    bytes input = {data, size};
    const uint32_t form = take_byte(&input), share = take_byte(&input), refused_call = take_byte(&input) % 32;
    for (all.count = 0; input.left > 0;)
        add_swarm(&input, &all);

    asked.between = form & 1;
    const uint32_t in_a = asked.between ? all.count * share / 255 : all.count;
    asked.a = view_of(all.items, in_a, form & 2);
    asked.b = asked.between ? view_of(all.items + in_a, all.count - in_a, form & 4) : asked.a;
    brute_force(&asked, all.items, all.items + (asked.between ? in_a : 0));
    ask(&asked, form >> 3 & 3, 1 + (form >> 5), refused_call);
    release_view(&asked.a);
    if (asked.between) release_view(&asked.b);
    return 0;
}
