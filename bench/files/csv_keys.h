/* Columns whose cells only have to be told apart and put in order: ids, groups and times. Each cell becomes a 32-bit
 * key. If every cell is a whole number that fits, the key is that number; otherwise it is the rank of the cell. */
#ifndef BENCH_CSV_KEYS_H
#define BENCH_CSV_KEYS_H

#include "common/failure.h"
#include "files/string_table.h"

#define KEY_MAX_LENGTH 1024             /* bytes in one cell */
#define KEY_MAX_BYTES ((size_t)1 << 30) /* in all the distinct cells of a column */

/* Starts as all zero. It stays empty while all cells are plain decimal numbers, which costs no memory. After the first
 * other cell, keys are indices into the table until the column is finished. */
typedef string_table key_column;

/* Gives the key of the column's next cell. It may rewrite the count keys that it gave before, which are in earlier. */
bool key_column_read(key_column *column, const char *cell, uint32_t *earlier, uint32_t count, uint32_t *key,
                     failure *why);

typedef enum key_order {
    KEYS_AS_NAMES, /* numbers by value, then other text by its bytes; different texts are different keys */
    KEYS_AS_TIMES  /* numbers by value, then other text as it first appears; equal numbers are one key */
} key_order;

/* Turns the column's keys into their final values. If those are ranks, it returns the text of each rank, in an array
 * that the caller frees and whose strings belong to the column. If they are the cells' numbers, it returns NULL. */
const char **key_column_finish(const key_column *texts, key_order order, uint32_t *keys, uint32_t count);

#endif
