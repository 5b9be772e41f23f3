/* The part of a step's work on the contacts that can fail. It only takes notes. */
#include "contacts.h"

void carom_contacts_begin(contact_list *list) { list->notes = (contact_notes){.first_active = list->last.resting}; }

bool carom_contacts_recall(host_link *host, contact_list *list, const uint64_t *keys, uint32_t count) {
    const size_t used = list->notes.recalled * sizeof(uint32_t);
    if (!reserve_bytes(host, &list->recalled, (uint64_t)used + KEY_BLOCK * sizeof(uint32_t), used)) return false;
    uint32_t positions[KEY_BLOCK], *const recalled = list->recalled.data;
    carom_table_find(&list->positions_by_key, keys, count, positions);
    for (uint32_t i = 0; i < count; i++)
        if (positions[i] < list->last.resting) recalled[list->notes.recalled++] = positions[i];
    return true;
}

void carom_contacts_recall_all(contact_list *list) { list->notes.first_active = 0; }

carom_status carom_contacts_confirm(host_link *host, contact_list *list, const uint64_t *keys, uint32_t count) {
    uint32_t positions[KEY_BLOCK], absent[KEY_BLOCK], absent_count = 0;
    carom_table_find(&list->positions_by_key, keys, count, positions);
    const uint32_t touching = touching_count(list);
    uint64_t *const seen = list->seen.data;
    for (uint32_t i = 0; i < count; i++) {
        set_bit(seen, smaller(positions[i], touching)); /* the bit past the end takes the absent ones */
        absent[absent_count] = i;
        absent_count += positions[i] == ABSENT;
    }
    list->notes.seen += count - absent_count;

    const size_t end = (size_t)touching + list->notes.newcomers;
    if ((size_t)list->notes.seen + list->notes.newcomers + absent_count > host->options.max_pairs)
        return CAROM_LIMIT_EXCEEDED;
    if (!reserve_bytes(host, &list->pairs, (uint64_t)(end + absent_count) * sizeof(carom_pair),
                       end * sizeof(carom_pair)))
        return CAROM_OUT_OF_MEMORY;
    for (uint32_t k = 0; k < absent_count; k++)
        ((carom_pair *)list->pairs.data)[end + k] = pair_of(keys[absent[k]]);
    list->notes.newcomers += absent_count;
    return CAROM_OK;
}

static bool is_left_alone(const object_table *objects, uint32_t handle) {
    const page *const flags = page_of(objects, place_of(handle));
    return flags->resting & ~flags->changed & bit_at(handle);
}

/* Picks the active pairs that were not found only because neither of their objects was searched. */
static void pick_settling(contact_list *list, const object_table *objects) {
    const uint32_t *const slots = list->slots.data;
    const uint64_t *const keys = list->keys.data;
    for (uint32_t at = list->notes.first_active; at < touching_count(list); at++) {
        if (has_bit(list->seen.data, at)) continue;
        const carom_pair handles = pair_of(keys[slots[at]]);
        if (!is_left_alone(objects, handles.a) || !is_left_alone(objects, handles.b)) continue;
        set_bit(list->picked.data, at);
        list->notes.settling++;
    }
}

bool carom_contacts_reserve(host_link *host, contact_list *list, uint32_t touching, uint32_t slots) {
    const uint64_t bits = words_for((size_t)touching + 1) * sizeof(uint64_t), limit = larger(slots, 1);
    return carom_table_reserve(host, &list->positions_by_key, touching) &&
           reserve_kept(host, &list->pairs, limit * sizeof(carom_pair)) &&
           reserve_kept(host, &list->slots, limit * sizeof(uint32_t)) &&
           reserve_kept(host, &list->keys, limit * sizeof(uint64_t)) && reserve_zeroed(host, &list->seen, bits) &&
           reserve_zeroed(host, &list->picked, bits);
}

carom_status carom_contacts_prepare(host_link *host, contact_list *list, const object_table *objects) {
    const contact_notes *const notes = &list->notes;
    if (list->last.may_settle || notes->first_active < list->last.resting) pick_settling(list, objects);
    const uint32_t stays = notes->first_active - notes->recalled + notes->settling + notes->seen;
    if ((size_t)stays + notes->newcomers > host->options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    const bool reserved =
        carom_contacts_reserve(host, list, stays + notes->newcomers, touching_count(list) + notes->newcomers);
    return reserved ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

void carom_contacts_abandon(contact_list *list) {
    memset(list->seen.data, 0, list->seen.size);
    memset(list->picked.data, 0, list->picked.size);
}

void carom_contacts_copy(contact_list *to, const contact_list *from) {
    carom_table_copy(&to->positions_by_key, &from->positions_by_key);
    copy_bytes(&to->pairs, &from->pairs, touching_count(from) * sizeof(carom_pair));
    copy_bytes(&to->slots, &from->slots, from->last.slot_limit * sizeof(uint32_t));
    copy_bytes(&to->keys, &from->keys, from->last.slot_limit * sizeof(uint64_t));
    to->last = from->last;
}

void carom_contacts_release(host_link *host, contact_list *list) {
    buffer *const buffers[] = {&list->positions_by_key.buckets,
                               &list->pairs,
                               &list->slots,
                               &list->keys,
                               &list->seen,
                               &list->picked,
                               &list->recalled};
    for (size_t k = 0; k < sizeof buffers / sizeof buffers[0]; k++)
        carom_buffer_release(host, buffers[k]);
}
