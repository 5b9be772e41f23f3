#include "contacts.h"

#include "roll.h"

void carom_contacts_begin(contact_list *list) {
    list->first_active = list->resting;
    list->recalled_count = list->settling_count = 0;
}

bool carom_contacts_recall(host_link *host, contact_list *list, const carom_pair *keys, uint32_t count) {
    const size_t used = list->recalled_count * sizeof(uint32_t);
    if (!reserve_bytes(host, &list->recalled, (uint64_t)used + KEY_BLOCK * sizeof(uint32_t), used)) return false;
    uint32_t positions[KEY_BLOCK], absent[KEY_BLOCK], *const recalled = list->recalled.data;
    carom_table_find(&list->pairs.positions_by_key, keys, count, positions, absent);
    for (uint32_t i = 0; i < count; i++)
        if (positions[i] < list->resting) recalled[list->recalled_count++] = positions[i];
    return true;
}

void carom_contacts_recall_all(contact_list *list) { list->first_active = 0; }

/* Turns the marks into seen bits, without a pass over the resting pairs. Returns how many. */
static uint32_t count_seen(contact_list *list) {
    uint32_t seen = carom_ledger_count(&list->pairs, list->first_active / 64 * 64);
    uint8_t *const marks = marks_of(&list->pairs);
    for (uint32_t i = 0; i < list->recalled_count; i++) {
        const uint32_t position = ((const uint32_t *)list->recalled.data)[i];
        if (!marks[position]) continue;
        marks[position] = 0;
        set_bit(list->pairs.seen.data, position);
        seen++;
    }
    return seen;
}

static bool is_undisturbed(const object_table *objects, uint32_t handle) {
    return selected_in(page_of(objects, place_of(handle)), UNDISTURBED) & bit_at(handle);
}

/* Picks the active pairs that were not found only because neither of their objects was searched. */
static void pick_settling(contact_list *list, const object_table *objects) {
    const uint32_t *const slots = list->pairs.slots.data;
    const carom_pair *const keys = list->pairs.keys.data;
    bit_reader unseen = read_bits(&list->pairs.seen, false, list->first_active, touching_count(&list->pairs));
    for (uint32_t positions[KEY_BLOCK], count; (count = next_bits(&unseen, positions, KEY_BLOCK)) > 0;) {
        for (uint32_t i = 0; i < count; i++) {
            const carom_pair handles = keys[slots[positions[i]]];
            if (!is_undisturbed(objects, handles.a) || !is_undisturbed(objects, handles.b)) continue;
            set_bit(list->picked.data, positions[i]);
            list->settling_count++;
        }
    }
}

carom_status carom_contacts_prepare(host_link *host, contact_list *list, const object_table *objects) {
    if (!reserve_zeroed(host, &list->picked, list->pairs.seen.size)) return CAROM_OUT_OF_MEMORY;
    const uint32_t seen = count_seen(list), enters = (uint32_t)list->pairs.newcomers;
    if (list->may_settle || list->first_active < list->resting) pick_settling(list, objects);
    list->stays = list->first_active - list->recalled_count + list->settling_count + seen;
    if ((size_t)list->stays + enters > host->options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    const bool reserved =
        carom_ledger_reserve(host, &list->pairs, list->stays + enters, touching_count(&list->pairs) + enters);
    return reserved ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

/* Swaps active pairs with pairs that are to rest. The active ones take their seen bits along. */
static void trade_places(contact_list *list, const uint32_t *active, const uint32_t *resting, uint32_t count) {
    uint64_t *const seen = list->pairs.seen.data;
    for (uint32_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): callers fill count of each list */
        if (has_bit(seen, active[i])) set_bit(seen, resting[i]);
        clear_bit(seen, active[i]);
    }
    carom_ledger_swap(&list->pairs, active, resting, count);
}

/* Moves the picked pairs to the front of the active ones, where they rest. */
static void settle_picked(contact_list *list) {
    const uint32_t border = list->resting + list->settling_count;
    bit_reader others = read_bits(&list->picked, false, list->resting, border);
    bit_reader picked = read_bits(&list->picked, true, border, touching_count(&list->pairs));
    uint32_t active[KEY_BLOCK], resting[KEY_BLOCK];
    while (next_bits(&others, active, KEY_BLOCK) > 0)
        trade_places(list, active, resting, next_bits(&picked, resting, KEY_BLOCK));
    clear_words(&list->picked, list->resting, touching_count(&list->pairs));
    list->resting = border;
}

/* Moves the recalled pairs to the end of the resting ones, where they are active. */
static void rouse_recalled(contact_list *list) {
    uint32_t *const recalled = list->recalled.data;
    const uint32_t border = list->resting - list->recalled_count;
    uint32_t astray = 0;
    for (uint32_t i = 0; i < list->recalled_count; i++) {
        if (recalled[i] >= border)
            set_bit(list->picked.data, recalled[i]);
        else
            recalled[astray++] = recalled[i];
    }
    bit_reader others = read_bits(&list->picked, false, border, list->resting);
    for (uint32_t first = 0, positions[KEY_BLOCK]; first < astray; first += KEY_BLOCK)
        trade_places(list, recalled + first, positions, next_bits(&others, positions, KEY_BLOCK));
    clear_words(&list->picked, border, list->resting);
    list->resting = border;
}

void carom_contacts_commit(contact_list *list, const object_table *objects, buffer scratch) {
    list->resting = list->first_active;
    if (list->settling_count > 0) settle_picked(list);
    if (list->recalled_count > 0) rouse_recalled(list);
    carom_ledger_commit(&list->pairs, list->resting, list->stays,
                        &(naming){objects->edited_ids.data, place_count(objects), PLACE_MASK, scratch});
}

void carom_contacts_abandon(contact_list *list) {
    carom_ledger_abandon(&list->pairs);
    if (list->picked.size) memset(list->picked.data, 0, list->picked.size);
}

void carom_contacts_copy(contact_list *to, const contact_list *from) {
    carom_ledger_copy(&to->pairs, &from->pairs);
    to->resting = from->resting;
    to->may_settle = from->may_settle;
}

void carom_contacts_release(host_link *host, contact_list *list) {
    carom_ledger_release(host, &list->pairs);
    carom_buffer_release(host, &list->recalled);
    carom_buffer_release(host, &list->picked);
}
