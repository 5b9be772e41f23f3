/* The numbers in a scene file's cells. The program never leaves the "C" locale, so strtod takes a decimal point. */
#ifndef BENCH_CSV_NUMBERS_H
#define BENCH_CSV_NUMBERS_H

#include "files/csv.h"

/* Which decimal marks a file's floats have used so far. Starts as all zero. */
typedef struct decimal_marks {
    uint32_t point_line, comma_line; /* the last line with each mark, or 0 */
    bool comma_is_decimal;           /* some number has a comma that cannot stand between thousands */
} decimal_marks;

/* Reads a cell of the reader's current line as the nearest float. If the cells are not separated by commas, a comma
 * may be the decimal mark. The cell is changed while it is read, and then restored. */
bool csv_read_float(decimal_marks *marks, const csv_reader *reader, char *cell, float *value, failure *why);

/* Call it after the last row. It fails if every comma in the file's floats could also stand between thousands. */
bool csv_check_decimal_marks(const decimal_marks *marks, const char *path, failure *why);

/* Reads a cell as the nearest double, with either decimal mark. False if it is not a number. */
bool csv_parse_double(const char *cell, double *value);

/* Reads a 32-bit number only in the form in which printf writes it, so that the value gives the text again. */
bool csv_parse_plain(const char *cell, uint32_t *value);

/* Reads a whole number from 0 to UINT32_MAX, also when it is written as 7.0 or 1e3. False for anything else, and for
 * 1.000, which may mean a thousand. */
bool csv_parse_whole(const char *cell, uint32_t *value);

/* Reads a set of 64 bits in decimal, or after 0x or 0b. A negative number is its two's complement, so -1 is all bits.
 */
bool csv_read_bits(const char *cell, uint64_t *value, failure *why);

#endif
