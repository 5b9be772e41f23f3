/* Numbering the combinations of category and mask. Nothing counts their users: when the table has grown enough to pay
 * for it, a pass over the objects finds the entries that can be used again. */
#include "filters.h"

#include "../containers/hash.h"
#include "../containers/tasks.h"

enum {
    MOST_ENTRIES = (FILTER_MASK >> LAYER_BITS) + 1,
    FEW_ENTRIES = SPLIT_SIZE(1024) + 2, /* that may be added between two passes, */
    OBJECTS_PER_ENTRY = 8               /* and one more for so many objects */
};
_Static_assert(CAROM_MAX_MASKS <= MOST_ENTRIES / 2, "a full table has entries to spare after each pass");

static mask_entry *entry_at(const mask_table *table, uint32_t number) {
    return (mask_entry *)table->entries.data + number;
}

/* The entry's number or ABSENT, and its key. Combinations whose hashes are equal take the keys that follow. */
static uint32_t look_up(const mask_table *table, uint64_t category, uint64_t mask, uint32_t *key) {
    const uint64_t words[] = {category, mask};
    for (*key = (uint32_t)XXH3_64bits(words, sizeof words);; ++*key) {
        const uint32_t number = current_containers_functions()->find_one(&table->numbers_by_hash, *key);
        if (number == ABSENT ||
            (entry_at(table, number)->category == category && entry_at(table, number)->mask == mask))
            return number;
    }
}

static void enter_in_hash_table(mask_table *table, uint32_t number) {
    uint32_t key;
    look_up(table, entry_at(table, number)->category, entry_at(table, number)->mask, &key);
    current_containers_functions()->insert(&table->numbers_by_hash, &key, 1, &number);
}

static void enter_all_in_use(mask_table *table) {
    for (uint32_t number = 0; number < table->count; number++)
        if (entry_at(table, number)->next_free == ABSENT) enter_in_hash_table(table, number);
}

/* Makes room for one more entry. */
static bool reserve_entry(host_link *host, mask_table *table) {
    const uint32_t wanted = max_u32(table->count, 1) + 1;
    if (!reserve_bytes(host, &table->entries, wanted * sizeof(mask_entry), table->count * sizeof(mask_entry)))
        return false;
    if (wanted <= table->numbers_by_hash.room) return true;
    if (!carom_table_reset(host, &table->numbers_by_hash, 2 * wanted)) return false;
    enter_all_in_use(table);
    return true;
}

/* Frees the entries that no edited or stepped object has. The free list is empty before. Returns how many are left. */
static uint32_t collect(mask_table *table, const object_table *objects) {
    for (uint32_t number = 1; number < table->count; number++)
        entry_at(table, number)->next_free = 0;
    FOR_EACH_PAGE(objects, occupied, page) {
        const page_flags *const flags = page_at(objects, page);
        const uint32_t first = page * PAGE_OBJECTS;
        for (uint64_t left = flags->live; left; left &= left - 1)
            entry_at(table, mask_number_of(latest_record(objects, first + lowest_bit(left))->tag))->next_free = ABSENT;
        for (uint64_t left = (flags->awake | flags->resting) & flags->unsynced; left; left &= left - 1)
            entry_at(table, mask_number_of(stepped_records(objects)[first + lowest_bit(left)].tag))->next_free = ABSENT;
    }
    uint32_t used = table->count;
    for (uint32_t number = table->count - 1; number > 0; number--) {
        if (entry_at(table, number)->next_free == ABSENT) continue;
        entry_at(table, number)->next_free = table->first_free;
        table->first_free = number;
        used--;
    }
    clear_table(&table->numbers_by_hash);
    enter_all_in_use(table);
    return used;
}

carom_status carom_masks_number(host_link *host, mask_table *table, const object_table *objects, uint64_t category,
                                uint64_t mask, uint32_t *number) {
    const mask_entry usual = *mask_entry_of(table, 0);
    uint32_t key;
    *number = category == usual.category && mask == usual.mask ? 0
              : table->count                                   ? look_up(table, category, mask, &key)
                                                               : ABSENT;
    if (*number != ABSENT) return CAROM_OK;
    if (!table->first_free && table->count > 1 && table->count >= table->collect_at) {
        const uint32_t used = collect(table, objects);
        table->collect_at = min_u32(2 * used + FEW_ENTRIES + objects->count / OBJECTS_PER_ENTRY, MOST_ENTRIES);
    }
    if (table->first_free) {
        *number = table->first_free;
        table->first_free = entry_at(table, *number)->next_free;
    } else {
        if (table->count == MOST_ENTRIES) return CAROM_LIMIT_EXCEEDED;
        if (!reserve_entry(host, table)) return CAROM_OUT_OF_MEMORY;
        if (table->count == 0) {
            *entry_at(table, 0) = usual;
            enter_in_hash_table(table, table->count++);
        }
        *number = table->count++;
    }
    *entry_at(table, *number) = (mask_entry){category, mask, ABSENT};
    enter_in_hash_table(table, *number);
    return CAROM_OK;
}

bool carom_masks_reserve_copy(host_link *host, mask_table *to, const mask_table *from) {
    return reserve_bytes(host, &to->entries, from->count * sizeof(mask_entry), to->count * sizeof(mask_entry)) &&
           reserve_table_copy(host, &to->numbers_by_hash, &from->numbers_by_hash);
}

void carom_masks_copy(mask_table *to, const mask_table *from) {
    copy_bytes(&to->entries, &from->entries, from->count * sizeof(mask_entry));
    copy_table(&to->numbers_by_hash, &from->numbers_by_hash);
    to->count = from->count;
    to->first_free = from->first_free;
    to->collect_at = from->collect_at;
}

void carom_masks_release(host_link *host, mask_table *table) {
    carom_buffer_release(host, &table->entries);
    carom_buffer_release(host, &table->numbers_by_hash.buckets);
}
