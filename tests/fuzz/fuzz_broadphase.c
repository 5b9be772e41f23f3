/* The broadphase finds the pairs that brute force finds, in the same order on every target and with any scheduler.
 * The input describes swarms of boxes, since a few hundred bytes must make enough of them to be partitioned. The
 * boxes are paired as they are, or each becomes a shape of a kind that the input names. */
#include "bytes.h"
#include "fuzz.h"

#include "broadphase/shapes.h"
#include "support/allocator.h"
#include "support/schedulers.h"

enum {
    MOST_PAIRS = 20000,
    FEW_BOXES = 700,
    COSTLY_SHAPES = 60,
    DENSE_SPHERES = 1500 /* enough for a cell list */,
    MOST_BOXES = 9000 /* enough for several tasks */
};

typedef struct boxes {
    carom_aabb items[MOST_BOXES];
    uint32_t count, limit;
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
    const uint32_t form = take_byte(input), count = form & 4 ? take_word(input, 2) % all->limit : 1;
    uint64_t seed = form;
    carom_aabb model;
    float step[3];
    for (int axis = 0; axis < 3; axis++) {
        model.min[axis] = take_float(input);
        model.max[axis] = take_float(input) + (form & 8 ? 0 : model.min[axis]);
        step[axis] = count > 1 ? take_float(input) : 0;
    }
    for (uint32_t index = 0; index < count && all->count < all->limit; index++) {
        carom_aabb *box = &all->items[all->count++];
        for (int axis = 0; axis < 3; axis++) {
            const float move = step[axis] * offset((spread)(form % SPREAD_COUNT), index, &seed);
            box->min[axis] = model.min[axis] + move;
            box->max[axis] = model.max[axis] + move;
        }
    }
}

static shape_set set_of(carom_shape shape, const carom_aabb *items, uint32_t count, bool flat) {
    const box_set set = make_boxes(count, flat ? 2 : 3);
    for (uint32_t index = 0; index < count; index++)
        set_box(set, index, items[index]);
    return shapes_of_boxes(shape, set);
}

/* One target on the calling thread, then another with shuffled tasks and one refused allocation. */
static void ask(shape_set a, const shape_set *b, uint32_t target, uint32_t workers, uint32_t refused_call) {
    test_allocator memory = {0};
    uint64_t seed = workers;
    carom_options options = {.size = sizeof options, .max_pairs = MOST_PAIRS};
    carom_broadphase *plain, *hosted;
    REQUIRE(carom_broadphase_create(&options, &plain) == CAROM_OK);
    lend_allocator(&options, &memory);
    lend_shuffled_scheduler(&options, workers, &seed);
    REQUIRE(carom_broadphase_create(&options, &hosted) == CAROM_OK);
    memory.refuse_call = refused_call;

    carom_pairs first, second;
    use_target(target);
    const carom_status status = find_touching(plain, a, b, &first);
    use_target(target + 1);
    carom_status again = find_touching(hosted, a, b, &second);
    if (again == CAROM_OUT_OF_MEMORY && memory.refusals > 0) again = find_touching(hosted, a, b, &second);
    REQUIRE(again == status);
    if (status == CAROM_OK) {
        REQUIRE(first.count <= MOST_PAIRS && touch_as_brute_force_says(a, b, first));
        REQUIRE(digest_in_order(first) == digest_in_order(second));
    } else {
        REQUIRE(status == CAROM_LIMIT_EXCEEDED && touch_by_brute_force(a, b, MOST_PAIRS, NULL) > MOST_PAIRS);
    }
    carom_broadphase_destroy(plain);
    carom_broadphase_destroy(hosted);
    REQUIRE(memory.bytes == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static boxes all;
    bytes input = {data, size};
    const uint32_t form = take_byte(&input), share = take_byte(&input), extras = take_byte(&input);
    const uint32_t refused_call = extras % 32, kinds = extras >> 5 < 4 ? 0 : take_byte(&input);

    /* Half of the inputs are of boxes, spheres or segments, which have ways of their own. */
    const carom_shape usual = (carom_shape)((extras >> 5) % 3);
    const carom_shape a_shape = kinds ? (carom_shape)(kinds % SHAPE_KINDS) : usual;
    const carom_shape b_shape = kinds ? (carom_shape)(kinds / SHAPE_KINDS % SHAPE_KINDS) : usual;

    /* Brute force on many boxes is slow. The choice is a hash of the input, so that no mutation inherits it. */
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at++)
        hash = hash * 257 + data[at];
    all.limit = kinds ? COSTLY_SHAPES : usual == CAROM_SHAPE_SPHERE ? DENSE_SPHERES : FEW_BOXES;
    if (!kinds && draw_below(&hash, 200) == 0) all.limit = MOST_BOXES;
    for (all.count = 0; input.left > 0;)
        add_swarm(&input, &all);

    const bool between = form & 1;
    const uint32_t in_a = between ? all.count * share / 255 : all.count;
    const shape_set a = set_of(a_shape, all.items, in_a, form & 2);
    const shape_set b = set_of(b_shape, all.items + in_a, all.count - in_a, form & 4);
    ask(a, between ? &b : NULL, form >> 3 & 3, 1 + (form >> 5), refused_call);
    free_shapes(a);
    free_shapes(b);
    return 0;
}
