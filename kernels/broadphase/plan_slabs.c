/* Plans slabs: uneven cuts along one axis, which few sampled boxes straddle and which leave pieces of like size. A
 * cut lies at the min of a sampled box. Dynamic programming over those positions finds the cuts with the least total
 * cost. */
#include "plan.h"

/* A slab should have at least this many of the sample's boxes. */
enum { FEWEST_SAMPLED = 4 };

/* A possible cut, with the number of sampled boxes that begin below it and the number that end below it. */
typedef struct cut_position {
    float coordinate;
    uint8_t begun, ended;
    uint8_t previous; /* the best cut before this one */
    uint32_t cost;    /* of the best slabs up to here */
} cut_position;

typedef struct slab_search {
    cut_position places[SAMPLE_LIMIT + 1]; /* the first lies below all boxes, and the last above */
    uint32_t count;
} slab_search;

/* The next float above a finite one. */
static float just_above(float x) { return x == 0 ? FLT_MIN : float_of_bits(float_bits(x) + (x > 0 ? 1 : UINT32_MAX)); }

/* Boxes that end together suggest an edge in the scene, so there the cut moves down to lie just above them. */
static float cut_above_ends(const float *max, uint32_t sampled, float coordinate) {
    float highest = -INFINITY;
    for (uint32_t i = 0; i < sampled; i++)
        highest = max_f32(max[i] < coordinate ? max[i] : -INFINITY, highest);
    return min_f32(just_above(highest), coordinate);
}

static void list_positions(const float *min, const float *max, uint32_t sampled, slab_search *out) {
    memset(out->places, 0, sizeof out->places);
    for (uint32_t i = 0; i < sampled; i++) {
        uint32_t begun = 0, ended = 0;
        for (uint32_t other = 0; other < sampled; other++) {
            begun += min[other] < min[i];
            ended += max[other] < min[i];
        }
        out->places[begun] = (cut_position){.coordinate = min[i], .begun = (uint8_t)begun, .ended = (uint8_t)ended};
    }
    out->count = 1;
    for (uint32_t rank = 1; rank < sampled; rank++) {
        cut_position place = out->places[rank];
        const uint32_t ended_before = out->places[out->count - 1].ended;
        if (place.ended > ended_before + FEWEST_SAMPLED)
            place.coordinate = cut_above_ends(max, sampled, place.coordinate);
        if (place.ended > ended_before) out->places[out->count++] = place;
    }
    out->places[out->count++] = (cut_position){.begun = (uint8_t)sampled};
}

/* A slab costs the square of its boxes for the pairs to test, plus a cost for each copy and a fixed cost. */
static uint32_t choose_cuts(slab_search *search, uint32_t copy_cost, uint32_t slab_cost) {
    for (uint32_t last = 1; last < search->count; last++) {
        cut_position *const to = &search->places[last];
        to->cost = UINT32_MAX;
        for (uint32_t first = 0; first < last; first++) {
            const uint32_t boxes = (uint32_t)to->begun - search->places[first].ended;
            const uint32_t cost = search->places[first].cost + boxes * (boxes + copy_cost) + slab_cost;
            to->previous = cost < to->cost ? (uint8_t)first : to->previous;
            to->cost = min_u32(cost, to->cost);
        }
    }
    return search->places[search->count - 1].cost;
}

static void make_slabs(const slab_search *search, uint32_t axis, uint32_t sampled, cell_grid *out) {
    uint32_t slabs = 0, squares = 0;
    for (uint32_t at = search->count - 1; at; at = search->places[at].previous) {
        const uint32_t boxes = (uint32_t)search->places[at].begun - search->places[search->places[at].previous].ended;
        squares += boxes * boxes;
        slabs++;
    }
    *out = (cell_grid){.quantizers = {{axis, 0, 1}, {axis, 0, 1}},
                       .cells = {slabs, 1},
                       .slabs = true,
                       .share = sampled ? (float)squares / (float)(sampled * sampled) : 1};
    for (uint32_t at = search->places[search->count - 1].previous; at; at = search->places[at].previous)
        out->cuts[--slabs - 1] = search->places[at].coordinate;
}

void carom_plan_slabs(const box_sample *sample, uint32_t boxes, cell_grid *out) {
    const uint32_t fewest = min_u32(max_u32(FEWEST_IN_SLAB * sample->count / boxes, FEWEST_SAMPLED), sample->count / 3);
    uint32_t best_cost = UINT32_MAX;
    for (uint32_t k = 0; k < 3; k++) {
        slab_search search;
        list_positions(sample->min[k], sample->max[k], sample->count, &search);
        const uint32_t cost = choose_cuts(&search, sample->count / 4, fewest * fewest);
        if (cost < best_cost) make_slabs(&search, k, sample->count, out);
        best_cost = min_u32(cost, best_cost);
    }
}
