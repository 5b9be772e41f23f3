/* Writing words and objects, as both snapshots and recordings hold them. Each function returns the end of its bytes. */
#ifndef CAROM_WORLD_OBJECT_BYTES_H
#define CAROM_WORLD_OBJECT_BYTES_H

#include "snapshot.h"

enum { MAX_OBJECT_BYTES = ((int)OBJECT_HEAD_WORDS + (int)MASK_WORDS + (int)MAX_SHAPE_FIELDS) * WORD_BYTES };

CAROM_INLINE uint8_t *write_word(uint8_t *to, uint32_t word) {
    store_little_endian(to, word, WORD_BYTES);
    return to + WORD_BYTES;
}

CAROM_INLINE uint8_t *write_long(uint8_t *to, uint64_t word) {
    store_little_endian(to, word, 2 * WORD_BYTES);
    return to + 2 * WORD_BYTES;
}

CAROM_INLINE uint8_t *write_object(uint8_t *to, const carom_world *world, const object_record *record, uint32_t index,
                                   uint32_t id) {
    const uint32_t tag = record->tag, has_mask = mask_number_of(tag) ? DESCRIBES_MASK : 0;
    const float *const fields = fields_in(&world->objects, record, index);
    to = write_word(to, id);
    to = write_word(to, (uint32_t)shape_of(tag) | layer_of(tag) << DESCRIBES_LAYER_SHIFT | has_mask);
    to = write_word(to, record->group);
    if (has_mask)
        to = write_long(write_long(to, mask_entry_of(&world->masks, tag)->category),
                        mask_entry_of(&world->masks, tag)->mask);
    for (uint32_t k = 0, count = carom_shape_kernels[shape_of(tag)].fields; k < count; k++)
        to = write_word(to, bits_at(fields + k));
    return to;
}

#endif
