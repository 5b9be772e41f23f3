#include "pages/replay_tracks.h"

#include "common/memory.h"

#include <math.h>
#include <string.h>

typedef enum predictor {
    PREDICT_ABSENT,
    PREDICT_UNCHANGED,
    PREDICT_LAST,
    PREDICT_LINEAR,
    PREDICT_QUADRATIC,
    PREDICT_LEADER
} predictor;

/* Predictors are compared on about this many values. More would take longer, and rarely choose another. */
enum { SAMPLE_SIZE = 500 };

static float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t word_at(const void *words, uint32_t index) {
    uint32_t word;
    memcpy(&word, (const char *)words + index * sizeof word, sizeof word);
    return word;
}

/* Every sum is rounded to float, as in the page. The bits of a NaN differ between machines, so none is predicted. */
static uint32_t difference(const track *self, const track_values *values, predictor method, uint32_t index) {
    const value_history *known = &self->history[index];
    uint32_t predicted = known->bits;
    if (method != PREDICT_LAST) {
        const float move = method == PREDICT_LINEAR      ? known->step
                           : method == PREDICT_QUADRATIC ? known->step + known->acceleration
                                                         : values->leader->history[index].moved;
        const float value = as_float(known->bits) + move;
        if (isfinite(value)) memcpy(&predicted, &value, sizeof value);
    }
    return zigzag(word_at(values->words, index) - predicted);
}

/* The predictor whose differences have the fewest bits. */
static predictor choose_predictor(const track *self, const track_values *values) {
    const predictor last = !values->are_floats      ? PREDICT_LAST
                           : values->leader != self ? PREDICT_LEADER
                                                    : PREDICT_QUADRATIC;
    predictor best = PREDICT_LAST;
    uint32_t fewest = UINT32_MAX;
    for (predictor method = PREDICT_LAST; method <= last; method++) {
        uint32_t bits = 0;
        for (uint32_t index = 0; index < self->count; index += self->count / SAMPLE_SIZE | 1)
            for (uint32_t rest = difference(self, values, method, index); rest; rest >>= 1)
                bits++;
        if (bits < fewest) fewest = bits, best = method;
    }
    return best;
}

/* Puts the history in the order of this frame's objects. */
static void reorder(track *self, const object_origins *origins) {
    value_history *history = memory_allocate(origins->count, sizeof *history);
    for (uint32_t index = 0; index < origins->count; index++)
        if (origins->sources[index] < self->count) history[index] = self->history[origins->sources[index]];
    free(self->history);
    *self = (track){history, origins->count};
}

static bool is_unchanged(const track *self, const void *words) {
    for (uint32_t index = 0; index < self->count; index++)
        if (self->history[index].bits != word_at(words, index)) return false;
    return true;
}

static void remember(value_history *known, uint32_t bits, bool is_new) {
    known->moved = as_float(bits) - as_float(known->bits);
    known->bits = bits;
    if (is_new) return;
    known->acceleration = known->moved - known->step;
    known->step = known->moved;
}

bool track_pack(track *self, packer *out, const object_origins *origins, track_values values) {
    if (!values.words || (origins->in_place && is_unchanged(self, values.words))) {
        packer_add(out, values.words ? PREDICT_UNCHANGED : PREDICT_ABSENT);
        return false;
    }
    if (!origins->in_place) reorder(self, origins);
    if (!values.leader || values.leader->count != self->count) values.leader = self;
    const predictor method = choose_predictor(self, &values);
    packer_add(out, method);
    for (uint32_t index = 0; index < self->count; index++) {
        packer_add(out, difference(self, &values, method, index));
        remember(&self->history[index], word_at(values.words, index), origins->is_new[index]);
    }
    return true;
}
