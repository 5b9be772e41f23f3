/* Numbering the combinations of category and mask. Nothing counts their users: when the table has grown enough to pay
 * for it, a pass over the users finds the entries that can be used again. */
#include "mask_table.h"

#include "../containers/hash.h"
#include "../containers/tasks.h"
#include <carom/world.h>

enum {
    MOST_ENTRIES = 1 << MASK_NUMBER_BITS,
    FEW_ENTRIES = SPLIT_SIZE(1024) + 2, /* that may be added between two passes, */
    USERS_PER_ENTRY = 8                 /* and one more for so many users */
};
_Static_assert(CAROM_MAX_MASKS <= MOST_ENTRIES / 2, "a full table has entries to spare after each pass");

static mask_entry *entry_at(const mask_table *table, uint32_t number) {
    return (mask_entry *)table->entries.data + number;
}

static uint32_t *next_free(const mask_table *table) { return table->next_free.data; }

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
        if (next_free(table)[number] == ABSENT) enter_in_hash_table(table, number);
}

static bool reserve_entries(host_link *host, mask_table *table, uint32_t count) {
    return reserve_bytes(host, &table->entries, count * sizeof(mask_entry), table->count * sizeof(mask_entry)) &&
           reserve_bytes(host, &table->next_free, count * sizeof(uint32_t), table->count * sizeof(uint32_t));
}

/* Makes room for one more entry. */
static bool reserve_entry(host_link *host, mask_table *table) {
    const uint32_t wanted = max_u32(table->count, 1) + 1;
    if (!reserve_entries(host, table, wanted)) return false;
    if (wanted <= table->numbers_by_hash.room) return true;
    if (!carom_table_reset(host, &table->numbers_by_hash, 2 * wanted)) return false;
    enter_all_in_use(table);
    return true;
}

/* Frees the entries that no user has. The free list is empty before. Returns how many are left. */
static uint32_t collect(mask_table *table, mask_users users) {
    for (uint32_t number = 1; number < table->count; number++)
        next_free(table)[number] = 0;
    users.mark(users.owner, next_free(table));
    uint32_t used = table->count;
    for (uint32_t number = table->count - 1; number > 0; number--) {
        if (next_free(table)[number] == ABSENT) continue;
        next_free(table)[number] = table->first_free;
        table->first_free = number;
        used--;
    }
    clear_table(&table->numbers_by_hash);
    enter_all_in_use(table);
    return used;
}

carom_status carom_masks_number(host_link *host, mask_table *table, mask_users users, uint64_t category, uint64_t mask,
                                uint32_t *number) {
    const mask_entry usual = *mask_entry_of(table, 0);
    uint32_t key;
    *number = category == usual.category && mask == usual.mask ? 0
              : table->count                                   ? look_up(table, category, mask, &key)
                                                               : ABSENT;
    if (*number != ABSENT) return CAROM_OK;
    if (!table->first_free && table->count > 1 && table->count >= table->collect_at) {
        const uint32_t used = collect(table, users);
        table->collect_at = min_u32(2 * used + FEW_ENTRIES + users.count / USERS_PER_ENTRY, MOST_ENTRIES);
    }
    if (table->first_free) {
        *number = table->first_free;
        table->first_free = next_free(table)[*number];
    } else {
        if (table->count == MOST_ENTRIES) return CAROM_LIMIT_EXCEEDED;
        if (!reserve_entry(host, table)) return CAROM_OUT_OF_MEMORY;
        if (table->count == 0) {
            *entry_at(table, 0) = usual;
            next_free(table)[0] = ABSENT;
            enter_in_hash_table(table, table->count++);
        }
        *number = table->count++;
    }
    *entry_at(table, *number) = (mask_entry){category, mask};
    next_free(table)[*number] = ABSENT;
    enter_in_hash_table(table, *number);
    return CAROM_OK;
}

bool carom_masks_reserve_copy(host_link *host, mask_table *to, const mask_table *from) {
    return reserve_entries(host, to, from->count) &&
           reserve_table_copy(host, &to->numbers_by_hash, &from->numbers_by_hash);
}

void carom_masks_copy(mask_table *to, const mask_table *from) {
    copy_bytes(&to->entries, &from->entries, from->count * sizeof(mask_entry));
    copy_bytes(&to->next_free, &from->next_free, from->count * sizeof(uint32_t));
    copy_table(&to->numbers_by_hash, &from->numbers_by_hash);
    to->count = from->count;
    to->first_free = from->first_free;
    to->collect_at = from->collect_at;
}

void carom_masks_release(host_link *host, mask_table *table) {
    RELEASE_BUFFERS(host, &table->entries, &table->next_free, &table->numbers_by_hash.buckets);
}
