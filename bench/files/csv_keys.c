#include "files/csv_keys.h"

#include "common/memory.h"
#include "files/csv_numbers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool key_column_read(key_column *column, const char *cell, uint32_t *earlier, uint32_t count, uint32_t *key,
                     failure *why) {
    if (column->count == 0) {
        if (csv_parse_plain(cell, key)) return true;
        for (uint32_t i = 0; i < count; i++) {
            char digits[sizeof "4294967295"];
            snprintf(digits, sizeof digits, "%" PRIu32, earlier[i]);
            earlier[i] = string_table_add(column, digits);
        }
    }
    if (strlen(cell) > KEY_MAX_LENGTH) return FAIL(why, "longer than %d bytes, which is the limit", KEY_MAX_LENGTH);
    *key = string_table_add(column, cell);
    return column->size <= KEY_MAX_BYTES ||
           FAIL(why, "the column's distinct values take more than %zu MiB, which is the limit", KEY_MAX_BYTES >> 20);
}

typedef struct ranked_text {
    double value; /* infinite if the text is no number */
    const char *text;
    uint32_t index;
} ranked_text;

/* A double cannot tell neighbouring 64-bit ids apart, but their digits can. */
static int compare_names(const void *first, const void *second) {
    const ranked_text *a = first, *b = second;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return a->value < 0 ? strcmp(b->text, a->text) : strcmp(a->text, b->text);
}

static int compare_times(const void *first, const void *second) {
    const ranked_text *a = first, *b = second;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* From 2^53 on, as in a count of nanoseconds, different times can be the same double. */
static bool is_same_time(const ranked_text *a, const ranked_text *b) {
    return a->value == b->value && fabs(a->value) < 0x1p53;
}

/* Sets the rank of each text, and returns the text of each rank. */
static const char **rank_texts(const string_table *texts, key_order order, uint32_t *ranks) {
    ranked_text *sorted = memory_allocate(texts->count, sizeof *sorted);
    for (uint32_t index = 0; index < texts->count; index++) {
        ranked_text *item = &sorted[index];
        *item = (ranked_text){.text = string_table_text(texts, index), .index = index};
        if (!csv_parse_double(item->text, &item->value) || !isfinite(item->value)) item->value = INFINITY;
    }
    qsort(sorted, texts->count, sizeof *sorted, order == KEYS_AS_NAMES ? compare_names : compare_times);
    const char **names = memory_allocate(texts->count, sizeof *names);
    for (uint32_t i = 0, rank = 0; i < texts->count; i++) {
        if (i > 0 && !(order == KEYS_AS_TIMES && is_same_time(&sorted[i - 1], &sorted[i]))) rank++;
        ranks[sorted[i].index] = rank;
        names[rank] = sorted[i].text;
    }
    free(sorted);
    return names;
}

const char **key_column_finish(const key_column *texts, key_order order, uint32_t *keys, uint32_t count) {
    if (texts->count == 0) return NULL;
    uint32_t *final_keys = memory_allocate(texts->count, sizeof *final_keys);
    uint32_t whole = 0;
    while (whole < texts->count && csv_parse_whole(string_table_text(texts, whole), &final_keys[whole]))
        whole++;
    const char **names = whole < texts->count ? rank_texts(texts, order, final_keys) : NULL;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = final_keys[keys[i]];
    free(final_keys);
    return names;
}
