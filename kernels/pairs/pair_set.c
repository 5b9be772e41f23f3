/* Turning a frame's pairs into enter, stay and exit events. */
#include "pair_set.h"

#include "../containers/functions.h"

bool carom_pair_set_reserve(host_link *host, pair_set *self, uint32_t touching, uint32_t slots) {
    const uint64_t words = words_for((size_t)touching + 1), limit = max_u32(slots, 1);
    return carom_table_reserve(host, &self->positions_by_key, touching) &&
           reserve_kept(host, &self->pairs, limit * sizeof(carom_pair)) &&
           reserve_kept(host, &self->slots, limit * sizeof(uint32_t)) &&
           reserve_kept(host, &self->keys, self->has_keys ? limit * sizeof(carom_pair) : 0) &&
           reserve_zeroed(host, &self->marks, CACHE_LINE + 64 * words) &&
           reserve_zeroed(host, &self->seen, words * sizeof(uint64_t));
}

bool carom_pair_set_note(host_link *host, pair_set *self, const carom_pair *keys, uint32_t count) {
    uint32_t positions[KEY_BLOCK], absent[KEY_BLOCK];
    const uint32_t absent_count = carom_table_find(&self->positions_by_key, keys, count, positions, absent);
    uint8_t *const marks = marks_of(self);
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        marks[(int32_t)positions[i]] = 1;

    const size_t used = (touching_count(self) + self->new_count) * sizeof(carom_pair);
    if (!reserve_bytes(host, &self->pairs, (uint64_t)used + absent_count * sizeof(carom_pair), used)) return false;
    carom_pair *const waiting = new_pairs_of(self) + self->new_count;
    for (uint32_t k = 0; k < absent_count; k++)
        waiting[k] = keys[absent[k]];
    self->new_count += absent_count;
    return true;
}

uint32_t carom_pair_set_count(pair_set *self, uint32_t first) {
    return current_containers_functions()->pack_marks(marks_of(self) + first, words_for(touching_count(self) - first),
                                                      (uint64_t *)self->seen.data + first / 64);
}

void carom_pair_set_abandon(pair_set *self) {
    memset(self->marks.data, 0, self->marks.size);
    memset(self->seen.data, 0, self->seen.size);
    self->new_count = 0;
}

static void fetch_keys(const pair_set *self, const uint32_t *positions, uint32_t count, carom_pair *keys) {
    const uint32_t *const slots = self->slots.data;
    const carom_pair *const pairs = self->pairs.data, *const keys_by_slot = self->keys.data;
    for (uint32_t i = 0; i < count && self->has_keys; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): callers fill count positions */
        keys[i] = keys_by_slot[slots[positions[i]]];
    for (uint32_t i = 0; i < count && !self->has_keys; i++)
        keys[i] = pairs[positions[i]];
}

/* Updates the hash table for pairs that have moved to these positions. */
static void update_positions(pair_set *self, const uint32_t *positions, uint32_t count) {
    carom_pair keys[KEY_BLOCK];
    fetch_keys(self, positions, count, keys);
    carom_table_replace(&self->positions_by_key, keys, count, positions);
}

CAROM_INLINE void swap_entries(carom_pair *pairs, uint32_t *slots, size_t i, size_t j) {
    const carom_pair pair = pairs[i];
    const uint32_t slot = slots[i];
    pairs[i] = pairs[j];
    slots[i] = slots[j];
    pairs[j] = pair;
    slots[j] = slot;
}

static void swap_lists(pair_set *self, const uint32_t *positions, const uint32_t *others, uint32_t count) {
    carom_pair *const pairs = self->pairs.data;
    uint32_t *const slots = self->slots.data;
    for (uint32_t i = 0; i < count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): callers fill count of each list */
        swap_entries(pairs, slots, positions[i], others[i]);
}

void carom_pair_set_swap(pair_set *self, const uint32_t *positions, const uint32_t *others, uint32_t count) {
    swap_lists(self, positions, others, count);
    update_positions(self, positions, count);
    update_positions(self, others, count);
}

/* Takes the unseen pairs out of the table, and moves them behind the stays. */
static void part_unseen(pair_set *self, uint32_t first, uint32_t stays) {
    uint32_t holes[KEY_BLOCK], fillers[KEY_BLOCK], count;
    carom_pair keys[KEY_BLOCK];
    bit_reader unseen = read_bits(&self->seen, false, first, touching_count(self));
    bit_reader late = read_bits(&self->seen, true, stays, touching_count(self));
    while ((count = next_bits(&unseen, holes, KEY_BLOCK)) > 0) {
        for (uint32_t i = 0; i < count; i++)
            prefetch((carom_pair *)self->pairs.data + holes[i]);
        fetch_keys(self, holes, count, keys);
        carom_table_remove(&self->positions_by_key, keys, count);
        count = next_bits(&late, fillers, KEY_BLOCK); /* as many as there are holes among the stays */
        swap_lists(self, holes, fillers, count);
        update_positions(self, holes, count);
    }
    clear_words(&self->seen, first, touching_count(self));
}

/* Gives each new pair the free slot at its position, stores its key by that slot, and replaces the key by the ids. */
static void map_new_pairs_to_ids(pair_set *self, const id_map *map) {
    const uint32_t *const ids = map->ids, id_mask = map->mask;
    warm_up(ids, map->count * sizeof *ids, 2 * self->new_count);
    carom_pair *const pairs = new_pairs_of(self), *const keys = self->keys.data;
    const uint32_t *const slots = (const uint32_t *)self->slots.data + touching_count(self);
    for (size_t i = 0, count = self->new_count; i < count; i++) {
        const carom_pair key = keys[slots[i]] = pairs[i];
        pairs[i] = ordered_pair(ids[key.a & id_mask], ids[key.b & id_mask]);
    }
}

static void enter_in_table(pair_set *self, uint32_t first, uint32_t end) {
    for (; first < end; first += KEY_BLOCK) {
        const uint32_t count = block_length(first, end);
        uint32_t positions[KEY_BLOCK];
        carom_pair keys[KEY_BLOCK];
        for (uint32_t i = 0; i < count; i++)
            positions[i] = first + i;
        fetch_keys(self, positions, count, keys);
        carom_table_insert(&self->positions_by_key, keys, count, positions);
    }
}

void carom_pair_set_commit(pair_set *self, uint32_t first, uint32_t stays, const id_map *map) {
    carom_pair *const pairs = self->pairs.data;
    uint32_t *const slots = self->slots.data;
    const uint32_t enters = (uint32_t)self->new_count, exits = touching_count(self) - stays;
    uint32_t limit = self->last.slot_limit;
    for (; limit < stays + enters + exits; limit++)
        slots[limit] = limit;
    warm_up(pairs + first, (stays + exits - first) * sizeof *pairs, exits);
    warm_up(slots + first, (stays + exits - first) * sizeof *slots, exits);
    if (map) warm_up(self->keys.data, limit * sizeof *pairs, (size_t)enters + exits);
    part_unseen(self, first, stays);
    if (map) map_new_pairs_to_ids(self, map);
    for (uint32_t i = 0; i < min_u32(enters, exits); i++) /* the enters come before the exits */
        swap_entries(pairs, slots, stays + i, stays + max_u32(enters, exits) + i);
    if (map) {
        carom_sort_tagged_pairs(pairs + stays, slots + stays, enters, map->sort_room);
        carom_sort_tagged_pairs(pairs + stays + enters, slots + stays + enters, exits, map->sort_room);
    }
    enter_in_table(self, stays, stays + enters);
    self->last = (event_counts){stays, enters, exits, limit};
    self->new_count = 0;
    CAROM_ASSERT(limit > MOST_CHECKED || carom_pair_set_is_sound(self));
}

bool carom_pair_set_is_sound(const pair_set *self) {
    const uint32_t *const slots = self->slots.data;
    uint64_t used[MOST_CHECKED / 64] = {0};
    for (uint32_t position = 0; position < self->last.slot_limit; position++) {
        if (slots[position] >= self->last.slot_limit || has_bit(used, slots[position])) return false;
        set_bit(used, slots[position]);
        if (position >= touching_count(self)) continue;
        carom_pair key;
        fetch_keys(self, &position, 1, &key);
        if (carom_table_find_one(&self->positions_by_key, key) != position) return false;
    }
    return true;
}

carom_events carom_pair_set_events(const pair_set *self) {
    const carom_pair *const pairs = self->pairs.data;
    const event_counts last = self->last;
    return (carom_events){.enter = {pairs + last.stays, last.enters},
                          .stay = {pairs, last.stays},
                          .exit = {pairs + last.stays + last.enters, last.exits}};
}

carom_slots carom_pair_set_slots(const pair_set *self) {
    const uint32_t *const slots = self->slots.data;
    const event_counts last = self->last;
    return (carom_slots){
        .enter = slots + last.stays, .stay = slots, .exit = slots + last.stays + last.enters, .limit = last.slot_limit};
}

bool carom_pair_set_reserve_copy(host_link *host, pair_set *to, const pair_set *from) {
    return carom_table_reserve_copy(host, &to->positions_by_key, &from->positions_by_key) &&
           carom_pair_set_reserve(host, to, touching_count(from), from->last.slot_limit);
}

void carom_pair_set_copy(pair_set *to, const pair_set *from) {
    carom_table_copy(&to->positions_by_key, &from->positions_by_key);
    copy_bytes(&to->pairs, &from->pairs, touching_count(from) * sizeof(carom_pair));
    copy_bytes(&to->slots, &from->slots, from->last.slot_limit * sizeof(uint32_t));
    copy_bytes(&to->keys, &from->keys, from->has_keys ? from->last.slot_limit * sizeof(carom_pair) : 0);
    to->last = from->last;
}

void carom_pair_set_release(host_link *host, pair_set *self) {
    buffer *const buffers[] = {
        &self->positions_by_key.buckets, &self->pairs, &self->slots, &self->keys, &self->marks, &self->seen};
    for (size_t k = 0; k < sizeof buffers / sizeof buffers[0]; k++)
        carom_buffer_release(host, buffers[k]);
}
