/* Interned strings: each distinct string gets the next index, from 0. */
#ifndef BENCH_STRING_TABLE_H
#define BENCH_STRING_TABLE_H

#include <stddef.h>
#include <stdint.h>

#define NO_STRING UINT32_MAX

/* Starts as all zero. */
typedef struct string_table {
    uint32_t count;
    char *bytes; /* the strings one after another, each with its NUL */
    size_t size, capacity;
    size_t *offsets; /* of each string in bytes */
    uint32_t *slots; /* a hash table with linear probing, of indices plus 1; 0 is an empty slot */
    uint32_t slot_count;
} string_table;

/* Returns the index of text, having added it if it was new. */
uint32_t string_table_add(string_table *table, const char *text);

/* Returns the index of text, or NO_STRING. */
uint32_t string_table_find(const string_table *table, const char *text);

/* The pointer is valid until the next string is added. */
static inline const char *string_table_text(const string_table *table, uint32_t index) {
    return table->bytes + table->offsets[index];
}

void string_table_release(string_table *table);

#endif
