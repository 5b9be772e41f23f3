/* A list of 32-bit numbers as text for a page: each number in LEB128 (seven bits to a byte, low bits first), all of
 * them compressed by zlib, and that in base64. replay/unpacking.js reads it. */
#ifndef BENCH_PACKING_H
#define BENCH_PACKING_H

#include <stddef.h>
#include <stdint.h>

typedef struct packer packer;

packer *packer_create(void);
void packer_destroy(packer *numbers); /* NULL is allowed */

void packer_add(packer *numbers, uint32_t number);

/* The length of the text so far, less the few kilobytes that zlib holds back. */
size_t packer_length(const packer *numbers);

/* Ends the list, and returns its text, which the caller frees. */
char *packer_finish(packer *numbers);

/* Makes a small difference a small number, whatever its sign: 0, -1, 1, -2 become 0, 1, 2, 3. */
static inline uint32_t zigzag(uint32_t difference) { return difference << 1 ^ (0U - (difference >> 31)); }

#endif
