#include "golden.h"

#include <stdio.h>
#include <stdlib.h>

void note(digest *sum, uint64_t number) {
    uint64_t state = sum->value ^ number;
    sum->value = draw_bits(&state);
}

void note_bytes(digest *sum, const uint8_t *bytes, size_t count) {
    for (size_t k = 0; k < count; k++)
        note(sum, bytes[k]);
}

void note_words(digest *sum, const void *floats_or_integers, size_t count) {
    note(sum, count);
    for (size_t k = 0; k < count; k++) {
        uint32_t word;
        memcpy(&word, (const char *)floats_or_integers + k * sizeof word, sizeof word);
        note(sum, word);
    }
}

void note_pairs(digest *sum, carom_pairs pairs) {
    note(sum, pairs.count);
    for (size_t k = 0; k < pairs.count; k++)
        note(sum, (uint64_t)pairs.items[k].a << 32 | pairs.items[k].b);
}

void require_ok(carom_status status, const char *call) {
    if (status == CAROM_OK) return;
    printf("FAILED: %s on %s: %s\n", call, carom_target_name(), carom_status_text(status));
    exit(1);
}
