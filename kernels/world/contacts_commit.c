/* Turns a step's notes into events. Pairs change their region by swapping, so the work is in proportion to the pairs
 * that do. Nothing here can fail. */
#include "contacts.h"

/* Walks over the positions of a range whose bit is set, or clear. */
typedef struct bit_reader {
    const uint64_t *words;
    uint64_t flip, bits;
    uint32_t word, end;
} bit_reader;

static bit_reader read_bits(const buffer *set, bool wanted, uint32_t first, uint32_t end) {
    const uint64_t *const words = set->data, flip = wanted ? 0 : UINT64_MAX;
    return (bit_reader){words, flip, (words[first / 64] ^ flip) & ~low_bits(first % 64), first / 64, end};
}

/* Lists the next KEY_BLOCK positions, or those that are left, and returns how many. */
static uint32_t next_positions(bit_reader *reader, uint32_t positions[KEY_BLOCK]) {
    bit_reader own = *reader;
    uint32_t count = 0;
    for (;;) {
        const bool is_last = own.word == own.end / 64;
        if (is_last) own.bits &= low_bits(own.end % 64);
        for (; own.bits && count < KEY_BLOCK; own.bits &= own.bits - 1)
            positions[count++] = own.word * 64 + lowest_bit(own.bits);
        if (is_last || count == KEY_BLOCK) break;
        own.bits = own.words[++own.word] ^ own.flip;
    }
    *reader = own;
    return count;
}

static void clear_range(buffer *set, uint32_t first, uint32_t last) {
    memset((uint64_t *)set->data + first / 64, 0, (last / 64 - first / 64 + 1) * sizeof(uint64_t));
}

static void fetch_keys(const contact_list *list, const uint32_t *positions, uint32_t count, uint64_t *keys) {
    const uint32_t *const slots = list->slots.data;
    const uint64_t *const keys_by_slot = list->keys.data;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = keys_by_slot[slots[positions[i]]];
}

/* Tells the table where the pairs at these positions now are. */
static void announce(contact_list *list, const uint32_t *positions, uint32_t count) {
    uint64_t keys[KEY_BLOCK];
    fetch_keys(list, positions, count, keys);
    carom_table_replace(&list->positions_by_key, keys, count, positions);
}

CAROM_INLINE void swap_contacts(carom_pair *pairs, uint32_t *slots, uint32_t i, uint32_t j) {
    const carom_pair pair = pairs[i];
    const uint32_t slot = slots[i];
    pairs[i] = pairs[j];
    slots[i] = slots[j];
    pairs[j] = pair;
    slots[j] = slot;
}

/* Swaps active pairs with pairs that are to rest. Their seen bits go with the active ones. */
static void trade_places(contact_list *list, const uint32_t *active, const uint32_t *resting, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        swap_contacts(list->pairs.data, list->slots.data, active[i], resting[i]);
        if (has_bit(list->seen.data, active[i])) set_bit(list->seen.data, resting[i]);
        clear_bit(list->seen.data, active[i]);
    }
    announce(list, active, count);
    announce(list, resting, count);
}

/* Moves the recalled pairs to the end of the resting ones, and returns where they begin. */
static uint32_t rouse_recalled(contact_list *list, uint32_t resting) {
    uint32_t *const recalled = list->recalled.data;
    const uint32_t border = resting - list->notes.recalled;
    uint32_t astray = 0;
    for (uint32_t i = 0; i < list->notes.recalled; i++) {
        if (recalled[i] >= border)
            set_bit(list->picked.data, recalled[i]);
        else
            recalled[astray++] = recalled[i];
    }
    bit_reader others = read_bits(&list->picked, false, border, resting);
    for (uint32_t first = 0, positions[KEY_BLOCK]; first < astray; first += KEY_BLOCK)
        trade_places(list, recalled + first, positions, next_positions(&others, positions));
    for (uint32_t at = border; at < resting; at++)
        clear_bit(list->picked.data, at);
    return border;
}

/* Moves the picked pairs to the front of the active ones, and returns where they end. */
static uint32_t settle_picked(contact_list *list, uint32_t first_active) {
    const uint32_t border = first_active + list->notes.settling;
    bit_reader others = read_bits(&list->picked, false, first_active, border);
    bit_reader picked = read_bits(&list->picked, true, border, touching_count(list));
    uint32_t active[KEY_BLOCK], resting[KEY_BLOCK];
    while (next_positions(&others, active) > 0)
        trade_places(list, active, resting, next_positions(&picked, resting));
    clear_range(&list->picked, first_active, touching_count(list));
    return border;
}

/* Takes the unseen pairs out of the table, and moves them behind the stays. */
static void part_unseen(contact_list *list, uint32_t first_active, uint32_t stays) {
    uint32_t holes[KEY_BLOCK], fillers[KEY_BLOCK], count;
    uint64_t keys[KEY_BLOCK];
    bit_reader unseen = read_bits(&list->seen, false, first_active, touching_count(list));
    bit_reader late = read_bits(&list->seen, true, stays, touching_count(list));
    while ((count = next_positions(&unseen, holes)) > 0) {
        fetch_keys(list, holes, count, keys);
        carom_table_remove(&list->positions_by_key, keys, count);
        count = next_positions(&late, fillers); /* as many as there are holes among the stays */
        for (uint32_t i = 0; i < count; i++)
            swap_contacts(list->pairs.data, list->slots.data, holes[i], fillers[i]);
        announce(list, holes, count);
    }
    clear_range(&list->seen, first_active, touching_count(list));
}

/* Gives each newcomer the free slot at its position, and its ids in place of its key. */
static void name_newcomers(contact_list *list, const uint32_t *ids) {
    carom_pair *const pairs = list->pairs.data;
    uint32_t *const slots = list->slots.data;
    uint64_t *const keys = list->keys.data;
    const uint32_t end = touching_count(list) + list->notes.newcomers;
    for (; list->last.slot_limit < end; list->last.slot_limit++)
        slots[list->last.slot_limit] = list->last.slot_limit;
    for (uint32_t at = touching_count(list); at < end; at++) {
        const carom_pair handles = pairs[at];
        keys[slots[at]] = key_of(handles);
        pairs[at] = pair_of(ordered_key(ids[place_of(handles.a)], ids[place_of(handles.b)]));
    }
}

static void enter_in_table(contact_list *list, uint32_t first, uint32_t end) {
    for (; first < end; first += KEY_BLOCK) {
        const uint32_t count = block_length(first, end);
        uint32_t positions[KEY_BLOCK];
        uint64_t keys[KEY_BLOCK];
        for (uint32_t i = 0; i < count; i++)
            positions[i] = first + i;
        fetch_keys(list, positions, count, keys);
        carom_table_insert(&list->positions_by_key, keys, count, positions);
    }
}

void carom_contacts_commit(contact_list *list, const object_table *objects) {
    const contact_notes notes = list->notes;
    uint32_t resting = notes.first_active;
    if (notes.settling > 0) resting = settle_picked(list, resting);
    if (notes.recalled > 0) resting = rouse_recalled(list, resting);

    const uint32_t stays = resting + notes.seen, enters = notes.newcomers, exits = touching_count(list) - stays;
    part_unseen(list, resting, stays);
    name_newcomers(list, objects->edited_ids.data);

    carom_pair *const pairs = list->pairs.data;
    uint32_t *const slots = list->slots.data;
    for (uint32_t i = 0; i < smaller(enters, exits); i++)
        swap_contacts(pairs, slots, stays + i, stays + larger(enters, exits) + i);
    carom_sort_tagged_pairs(pairs + stays, slots + stays, enters);
    carom_sort_tagged_pairs(pairs + stays + enters, slots + stays + enters, exits);
    enter_in_table(list, stays, stays + enters);
    list->last = (contact_counts){resting, stays, enters, exits, list->last.slot_limit, false};
}
