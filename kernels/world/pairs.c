/* Moving pairs between the resting and the active part of the world's pair set. */
#include "pairs.h"

#include "object_list.h"

void carom_world_pairs_begin(world_pairs *list) {
    list->first_active = list->resting;
    list->reactivated_count = list->settling_count = 0;
}

bool carom_world_pairs_reactivate(host_link *host, world_pairs *list, const carom_pair *keys, uint32_t count) {
    const size_t used = list->reactivated_count * sizeof(uint32_t);
    if (!reserve_bytes(host, &list->reactivated, (uint64_t)used + KEY_BLOCK * sizeof(uint32_t), used)) return false;
    uint32_t positions[KEY_BLOCK], absent[KEY_BLOCK], *const reactivated = list->reactivated.data;
    carom_table_find(&list->set.positions_by_key, keys, count, positions, absent);
    for (uint32_t i = 0; i < count; i++)
        if (positions[i] < list->resting) reactivated[list->reactivated_count++] = positions[i];
    return true;
}

void carom_world_pairs_reactivate_all(world_pairs *list) { list->first_active = 0; }

/* Turns the marks into seen bits, without a pass over the resting pairs. Returns how many. */
static uint32_t count_seen(world_pairs *list) {
    uint32_t seen = carom_pair_set_count(&list->set, list->first_active / 64 * 64);
    uint8_t *const marks = marks_of(&list->set);
    for (uint32_t i = 0; i < list->reactivated_count; i++) {
        const uint32_t position = ((const uint32_t *)list->reactivated.data)[i];
        if (!marks[position]) continue;
        marks[position] = 0;
        set_bit(list->set.seen.data, position);
        seen++;
    }
    return seen;
}

static bool is_undisturbed(const object_table *objects, uint32_t handle) {
    return selected_in(page_of(objects, index_of(handle)), UNDISTURBED) & bit_at(handle);
}

/* Picks the active pairs that were not found only because neither of their objects was searched. */
static void pick_settling(world_pairs *list, const object_table *objects) {
    const uint32_t *const slots = list->set.slots.data;
    const carom_pair *const keys = list->set.keys.data;
    bit_reader unseen = read_bits(&list->set.seen, false, list->first_active, touching_count(&list->set));
    for (uint32_t positions[KEY_BLOCK], count; (count = next_bits(&unseen, positions, KEY_BLOCK)) > 0;) {
        for (uint32_t i = 0; i < count; i++) {
            const carom_pair handles = keys[slots[positions[i]]];
            if (!is_undisturbed(objects, handles.a) || !is_undisturbed(objects, handles.b)) continue;
            set_bit(list->picked.data, positions[i]);
            list->settling_count++;
        }
    }
}

carom_status carom_world_pairs_prepare(host_link *host, world_pairs *list, const object_table *objects) {
    if (!reserve_zeroed(host, &list->picked, list->set.seen.size)) return CAROM_OUT_OF_MEMORY;
    const uint32_t seen = count_seen(list), enters = (uint32_t)list->set.new_count;
    if (list->may_settle || list->first_active < list->resting) pick_settling(list, objects);
    list->stays = list->first_active - list->reactivated_count + list->settling_count + seen;
    if ((size_t)list->stays + enters > host->options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    const bool reserved =
        carom_pair_set_reserve(host, &list->set, list->stays + enters, touching_count(&list->set) + enters);
    return reserved ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

/* Swaps active pairs with pairs that are to rest. The active ones take their seen bits along. */
static void swap_pairs(world_pairs *list, const uint32_t *active, const uint32_t *resting, uint32_t count) {
    uint64_t *const seen = list->set.seen.data;
    for (uint32_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): callers fill count of each list */
        if (has_bit(seen, active[i])) set_bit(seen, resting[i]);
        clear_bit(seen, active[i]);
    }
    carom_pair_set_swap(&list->set, active, resting, count);
}

/* Moves the picked pairs to the front of the active ones, where they rest. */
static void settle_picked(world_pairs *list) {
    const uint32_t border = list->resting + list->settling_count;
    bit_reader others = read_bits(&list->picked, false, list->resting, border);
    bit_reader picked = read_bits(&list->picked, true, border, touching_count(&list->set));
    uint32_t active[KEY_BLOCK], resting[KEY_BLOCK];
    while (next_bits(&others, active, KEY_BLOCK) > 0)
        swap_pairs(list, active, resting, next_bits(&picked, resting, KEY_BLOCK));
    clear_words(&list->picked, list->resting, touching_count(&list->set));
    list->resting = border;
}

/* Moves the reactivated pairs to the end of the resting ones, where they are active. */
static void move_reactivated(world_pairs *list) {
    uint32_t *const reactivated = list->reactivated.data;
    const uint32_t border = list->resting - list->reactivated_count;
    uint32_t astray = 0;
    for (uint32_t i = 0; i < list->reactivated_count; i++) {
        if (reactivated[i] >= border)
            set_bit(list->picked.data, reactivated[i]);
        else
            reactivated[astray++] = reactivated[i];
    }
    bit_reader others = read_bits(&list->picked, false, border, list->resting);
    for (uint32_t first = 0, positions[KEY_BLOCK]; first < astray; first += KEY_BLOCK)
        swap_pairs(list, reactivated + first, positions, next_bits(&others, positions, KEY_BLOCK));
    clear_words(&list->picked, border, list->resting);
    list->resting = border;
}

void carom_world_pairs_commit(world_pairs *list, const object_table *objects, buffer scratch) {
    list->resting = list->first_active;
    if (list->settling_count > 0) settle_picked(list);
    if (list->reactivated_count > 0) move_reactivated(list);
    carom_pair_set_commit(&list->set, list->resting, list->stays,
                          &(id_map){objects->edited_ids.data, index_limit_of(objects), INDEX_MASK, scratch});
}

void carom_world_pairs_abandon(world_pairs *list) {
    carom_pair_set_abandon(&list->set);
    if (list->picked.size) memset(list->picked.data, 0, list->picked.size);
}

void carom_world_pairs_copy(world_pairs *to, const world_pairs *from) {
    carom_pair_set_copy(&to->set, &from->set);
    to->resting = from->resting;
    to->may_settle = from->may_settle;
}

void carom_world_pairs_release(host_link *host, world_pairs *list) {
    carom_pair_set_release(host, &list->set);
    carom_buffer_release(host, &list->reactivated);
    carom_buffer_release(host, &list->picked);
}
