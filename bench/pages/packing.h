/* Arrays of 32-bit words as short text, without loss. replay/replay_data.js unpacks them.
 * Each word becomes a small number, written in base 32 from its low digit up. The 64 characters from '0' on stand for
 * a digit, plus 32 if more follow; '<' and '\', which a page would have to escape, are written as '!' and '#'. */
#ifndef BENCH_PACKING_H
#define BENCH_PACKING_H

#include <carom/carom.h>

#define PACKED_BYTES_PER_WORD 7 /* at most */

/* One array as it changes from frame to frame, such as every object's x. Zero it, and give both arrays room. */
typedef struct track {
    uint32_t *last, *step; /* each word's value in the last frame, and how far it had moved from the frame before */
    uint32_t count;
} track;

/* Whether words, which may be the bits of floats, are just as in the last frame. If so they need not be packed. */
bool track_repeats(const track *history, const void *words, uint32_t count);

/* Writes how far each word is from where its last step would have taken it: next to nothing in steady motion.
 * Returns the end of the text. */
char *pack_track(char *text, track *history, const void *words, uint32_t count);

/* For pairs with a < b, sorted. Writes each a less the a before, and b less a. */
char *pack_pairs(char *text, carom_pairs pairs);

#endif
