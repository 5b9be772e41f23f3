#include "pages/replay_tracks.h"

#include <math.h>
#include <string.h>

typedef enum predictor { PREDICT_UNCHANGED, PREDICT_LAST, PREDICT_LINEAR, PREDICT_QUADRATIC, PREDICT_LEADER } predictor;

/* Predictors are compared on about this many values. More would take longer, and rarely choose another. */
enum { SAMPLE_SIZE = 500 };

static float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Every sum is rounded to float, as in the page. The bits of a NaN differ between machines, so none is predicted. */
static uint32_t difference(const track *self, predictor method, uint32_t index, uint32_t bits) {
    const value_history *known = &self->history[index];
    uint32_t predicted = known->bits;
    if (method != PREDICT_LAST) {
        const float move = method == PREDICT_LINEAR      ? known->step
                           : method == PREDICT_QUADRATIC ? known->step + known->acceleration
                                                         : self->leader->history[index].moved;
        const float value = as_float(known->bits) + move;
        if (isfinite(value)) memcpy(&predicted, &value, sizeof value);
    }
    return zigzag(bits - predicted);
}

/* The predictor whose differences have the fewest bits. */
static predictor choose_predictor(const track *self, const changed_object *changed, uint32_t count,
                                  const uint32_t *values) {
    uint32_t unchanged = 0;
    while (unchanged < count && self->history[changed[unchanged].index].bits == values[unchanged])
        unchanged++;
    if (unchanged == count) return PREDICT_UNCHANGED;

    const predictor last = !self->has_floats ? PREDICT_LAST : self->leader ? PREDICT_LEADER : PREDICT_QUADRATIC;
    predictor best = PREDICT_LAST;
    uint32_t fewest = UINT32_MAX;
    for (predictor method = PREDICT_LAST; method <= last; method++) {
        uint32_t bits = 0;
        for (uint32_t k = 0; k < count; k += count / SAMPLE_SIZE | 1)
            for (uint32_t rest = difference(self, method, changed[k].index, values[k]); rest; rest >>= 1)
                bits++;
        if (bits < fewest) fewest = bits, best = method;
    }
    return best;
}

static void remember(value_history *known, uint32_t bits, bool is_new) {
    known->moved = as_float(bits) - as_float(known->bits);
    known->bits = bits;
    if (is_new) return;
    known->acceleration = known->moved - known->step;
    known->step = known->moved;
}

size_t tracks_pack(track *tracks, size_t track_count, packer *out, const changed_object *changed, uint32_t count,
                   uint32_t (*values)[REPLAY_MAX_OBJECTS]) {
    packer_add(out, count);
    for (uint32_t k = 0, expected = 0; k < count; expected = changed[k++].index + 1)
        packer_add(out, (changed[k].index - expected) << 1 | changed[k].is_new);
    size_t words = count;
    for (size_t t = 0; t < track_count; t++) {
        const predictor method = choose_predictor(&tracks[t], changed, count, values[t]);
        packer_add(out, method);
        if (method == PREDICT_UNCHANGED) continue;
        for (uint32_t k = 0; k < count; k++) {
            packer_add(out, difference(&tracks[t], method, changed[k].index, values[t][k]));
            remember(&tracks[t].history[changed[k].index], values[t][k], changed[k].is_new);
        }
        words += count;
    }
    return words;
}
