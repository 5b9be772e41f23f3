/* What events and slots must be, worked out with sorted lists. The pair cache and the world share it. */
#ifndef TESTS_EVENT_MODEL_H
#define TESTS_EVENT_MODEL_H

#include <carom/carom.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Aborts, so that cmocka and a fuzzer both notice. */
#define REQUIRE(condition) require_that((condition), #condition, __FILE__, __LINE__)

static inline void require_that(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    (void)fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    abort();
}

typedef struct contact {
    carom_pair pair;
    uint64_t life; /* one that differs from last frame's makes it another pair */
    uint32_t slot;
} contact;

/* All zeros is an empty one. */
typedef struct event_model {
    contact *contacts; /* sorted */
    size_t count, most_slots;
} event_model;

/* Also for contacts, which begin with their pair. */
static inline int compare_pairs(const void *first, const void *second) {
    const carom_pair *p = first, *q = second;
    return p->a != q->a ? (p->a > q->a) - (p->a < q->a) : (p->b > q->b) - (p->b < q->b);
}

static inline contact *find_contact(contact *contacts, size_t count, carom_pair pair) {
    return count ? bsearch(&pair, contacts, count, sizeof *contacts, compare_pairs) : NULL;
}

static inline void claim_slot(bool *taken, uint32_t slot, uint32_t limit) {
    REQUIRE(slot < limit && !taken[slot]);
    taken[slot] = true;
}

/* now comes from malloc, holds distinct pairs with a < b in any order, and becomes the model's. */
static inline void check_events(event_model *model, contact *now, size_t count, const carom_events *events,
                                const carom_slots *slots) {
    qsort(now, count, sizeof *now, compare_pairs);
    for (size_t i = 0; i < count; i++)
        now[i].slot = UINT32_MAX;
    REQUIRE(events->enter.count + events->stay.count == count);
    REQUIRE(events->exit.count + events->stay.count == model->count);
    bool *taken = calloc((size_t)slots->limit + 1, sizeof *taken);
    for (size_t i = 0; i < events->exit.count; i++) {
        const contact *before = find_contact(model->contacts, model->count, events->exit.items[i]);
        const contact *after = find_contact(now, count, events->exit.items[i]);
        REQUIRE(before && before->slot == slots->exit[i] && (!after || after->life != before->life));
        claim_slot(taken, slots->exit[i], slots->limit);
    }
    for (size_t i = 0; i < events->stay.count; i++) {
        const contact *before = find_contact(model->contacts, model->count, events->stay.items[i]);
        contact *after = find_contact(now, count, events->stay.items[i]);
        REQUIRE(before && after && before->slot == slots->stay[i] && after->life == before->life);
        claim_slot(taken, after->slot = slots->stay[i], slots->limit);
    }
    for (size_t i = 0; i < events->enter.count; i++) {
        const contact *before = find_contact(model->contacts, model->count, events->enter.items[i]);
        contact *after = find_contact(now, count, events->enter.items[i]);
        REQUIRE(after && after->slot == UINT32_MAX && (!before || after->life != before->life));
        claim_slot(taken, after->slot = slots->enter[i], slots->limit);
    }
    if (count + events->exit.count > model->most_slots) model->most_slots = count + events->exit.count;
    REQUIRE(slots->limit == model->most_slots);
    free(taken);
    free(model->contacts);
    model->contacts = now;
    model->count = count;
}

/* Folds a frame, order and slots included, into a number that two runs can compare. */
static inline uint64_t fold_events(uint64_t digest, const carom_events *events, const carom_slots *slots) {
    const carom_pairs lists[] = {events->enter, events->stay, events->exit};
    const uint32_t *const slot_lists[] = {slots->enter, slots->stay, slots->exit};
    for (size_t k = 0; k < 3; k++) {
        digest = digest * 31 + lists[k].count;
        for (size_t i = 0; i < lists[k].count; i++) {
            const uint32_t words[] = {lists[k].items[i].a, lists[k].items[i].b, slot_lists[k][i]};
            for (size_t w = 0; w < 3; w++)
                digest = (digest ^ digest >> 29 ^ words[w]) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    return digest;
}

#endif
