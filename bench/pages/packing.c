#include "pages/packing.h"

#include <string.h>

static char *pack_number(char *text, uint32_t number) {
    do {
        const char digit = (char)('0' + (number & 31) + (number > 31 ? 32 : 0));
        *text++ = (char)(digit == '<' ? '!' : digit == '\\' ? '#' : digit);
        number >>= 5;
    } while (number > 0);
    return text;
}

/* 0, -1, 1, -2, ... become 0, 1, 2, 3, ... */
static uint32_t fold_sign(uint32_t difference) { return difference << 1 ^ (0U - (difference >> 31)); }

bool track_repeats(const track *history, const void *words, uint32_t count) {
    return count == history->count && (count == 0 || memcmp(words, history->last, count * sizeof(uint32_t)) == 0);
}

char *pack_track(char *text, track *history, const void *words, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        uint32_t word;
        memcpy(&word, (const char *)words + index * sizeof word, sizeof word);
        const bool known = index < history->count;
        text = pack_number(text, fold_sign(word - (known ? history->last[index] + history->step[index] : 0)));
        history->step[index] = known ? word - history->last[index] : 0;
        history->last[index] = word;
    }
    history->count = count;
    return text;
}

char *pack_pairs(char *text, carom_pairs pairs) {
    uint32_t last = 0;
    for (size_t index = 0; index < pairs.count; index++) {
        text = pack_number(text, pairs.items[index].a - last);
        text = pack_number(text, pairs.items[index].b - pairs.items[index].a);
        last = pairs.items[index].a;
    }
    return text;
}
