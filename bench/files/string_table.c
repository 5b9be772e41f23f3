#include "files/string_table.h"

#include "common/memory.h"

#include <string.h>

/* FNV-1a. Its low bits are weak, so the high half is folded into them. */
static uint32_t hash_of(const char *text) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return (uint32_t)(hash ^ hash >> 32);
}

/* The slot that holds text, or else the empty slot where it belongs. */
static uint32_t slot_of(const string_table *table, const char *text) {
    const uint32_t mask = table->slot_count - 1;
    uint32_t slot = hash_of(text) & mask;
    while (table->slots[slot] && strcmp(string_table_text(table, table->slots[slot] - 1), text) != 0)
        slot = (slot + 1) & mask;
    return slot;
}

/* At most half of the slots are ever used. */
static void grow_slots(string_table *table) {
    free(table->slots);
    table->slot_count = table->slot_count ? 2 * table->slot_count : 64;
    table->slots = memory_allocate(table->slot_count, sizeof *table->slots);
    table->offsets = memory_resize(table->offsets, table->slot_count / 2, sizeof *table->offsets);
    for (uint32_t index = 0; index < table->count; index++)
        table->slots[slot_of(table, string_table_text(table, index))] = index + 1;
}

uint32_t string_table_add(string_table *table, const char *text) {
    if (table->count == table->slot_count / 2) grow_slots(table);
    const uint32_t slot = slot_of(table, text);
    if (table->slots[slot]) return table->slots[slot] - 1;

    const size_t size = strlen(text) + 1;
    table->bytes = memory_reserve(table->bytes, &table->capacity, table->size + size, 1);
    memcpy(table->bytes + table->size, text, size);
    table->offsets[table->count] = table->size;
    table->size += size;
    table->slots[slot] = table->count + 1;
    return table->count++;
}

uint32_t string_table_find(const string_table *table, const char *text) {
    const uint32_t found = table->count ? table->slots[slot_of(table, text)] : 0;
    return found ? found - 1 : NO_STRING;
}

void string_table_release(string_table *table) {
    free(table->bytes);
    free(table->offsets);
    free(table->slots);
    *table = (string_table){0};
}
