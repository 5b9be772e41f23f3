#include "files/csv_numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER_LENGTH = 400 }; /* printf's %f of the largest double is shorter */

static const char *after_sign(const char *number) { return number + (*number == '+' || *number == '-'); }

static bool has_prefix(const char *digits, char letter) {
    return digits[0] == '0' && tolower((unsigned char)digits[1]) == letter;
}

/* Whether the mark could stand between thousands, as in 1,250. */
static bool groups_thousands(const char *number, const char *mark) {
    number = after_sign(number);
    return *number != '0' && mark > number && mark - number <= 3 && strspn(mark + 1, "0123456789") == 3 && !mark[4];
}

/* Whether a number that ends at end fills its cell. It may have the suffix of a C float, as in 1.5f. */
static bool fills_cell(const char *cell, const char *end) {
    return end > cell && (!*end || (tolower((unsigned char)*end) == 'f' && !end[1]));
}

static bool note_decimal_mark(decimal_marks *marks, const csv_reader *reader, const char *cell, const char *comma,
                              failure *why) {
    if (strchr(cell, '.')) marks->point_line = reader->line;
    if (comma) marks->comma_line = reader->line;
    if (comma && (reader->separator == ';' || !groups_thousands(cell, comma))) marks->comma_is_decimal = true;
    if (!marks->point_line || !marks->comma_line) return true;
    return FAIL(why,
                "line %" PRIu32 " has '.' in a number and line %" PRIu32 " has ','; use one decimal mark, and nothing "
                "between thousands",
                marks->point_line, marks->comma_line);
}

bool csv_read_float(decimal_marks *marks, const csv_reader *reader, char *cell, float *value, failure *why) {
    char *const comma = reader->separator == ',' ? NULL : strchr(cell, ',');
    if (!note_decimal_mark(marks, reader, cell, comma, why)) return false;
    if (comma) *comma = '.';
    char *end;
    errno = 0;
    *value = strtof(cell, &end);
    if (comma) *comma = ',';
    if (!fills_cell(cell, end)) return FAIL(why, "'%.40s' is not a number", cell);
    if (errno == ERANGE && isinf(*value)) return FAIL(why, "%.40s is too large for a float", cell);
    if (has_prefix(after_sign(cell), 'x') && !strpbrk(cell, "pP"))
        return FAIL(why, "'%.40s' could be a whole number or the bits of a float; write it with %%.9g or %%a", cell);
    return true;
}

bool csv_check_decimal_marks(const decimal_marks *marks, const char *path, failure *why) {
    if (!marks->comma_line || marks->comma_is_decimal) return true;
    return FAIL(why,
                "%s: line %" PRIu32 ": a comma could be a decimal mark or stand between thousands; write 1.25 or 1250",
                path, marks->comma_line);
}

bool csv_parse_double(const char *cell, double *value) {
    char text[MAX_NUMBER_LENGTH + 1];
    const size_t length = strlen(cell);
    if (length > MAX_NUMBER_LENGTH) return false;
    char *const comma = strchr(memcpy(text, cell, length + 1), ',');
    if (comma) *comma = '.';
    char *end;
    *value = strtod(text, &end);
    return fills_cell(text, end);
}

bool csv_parse_plain(const char *cell, uint32_t *value) {
    uint64_t number = 0;
    size_t length = 0;
    for (; length < 10 && cell[length] >= '0' && cell[length] <= '9'; length++)
        number = 10 * number + (uint64_t)(cell[length] - '0');
    *value = (uint32_t)number;
    return length > 0 && !cell[length] && number <= UINT32_MAX && (cell[0] != '0' || length == 1);
}

bool csv_parse_whole(const char *cell, uint32_t *value) {
    if (csv_parse_plain(cell, value)) return true;
    double number;
    if (!csv_parse_double(cell, &number) || !(number >= 0 && number <= UINT32_MAX) || number != floor(number))
        return false;
    const char *mark = strpbrk(cell, ".,");
    const bool has_suffix = tolower((unsigned char)cell[strlen(cell) - 1]) == 'f' && !has_prefix(after_sign(cell), 'x');
    *value = (uint32_t)number;
    return !has_suffix && !(mark && groups_thousands(cell, mark));
}

bool csv_read_bits(const char *cell, uint64_t *value, failure *why) {
    const char *digits = after_sign(cell);
    const int base = has_prefix(digits, 'x') ? 16 : has_prefix(digits, 'b') ? 2 : 10;
    if (base != 10) digits += 2;
    char *end;
    errno = 0;
    const uint64_t magnitude = strtoull(digits, &end, base);
    const bool is_negative = *cell == '-';
    const bool is_whole = !*end || (base == 10 && !strcmp(end, ".0")); /* as pandas writes a column with gaps */
    if (!isxdigit((unsigned char)*digits) || end == digits || !is_whole || errno == ERANGE ||
        (is_negative && magnitude > UINT64_C(1) << 63))
        return FAIL(why, "'%.40s' is not a set of 64 bits, such as 5, 0xff, 0b101 or -1", cell);
    if (base == 10 && digits[0] == '0' && isdigit((unsigned char)digits[1]))
        return FAIL(why, "'%.40s' could be decimal, binary or hex; drop the leading zeros, or add 0b or 0x", cell);
    *value = is_negative ? 0 - magnitude : magnitude;
    return true;
}
