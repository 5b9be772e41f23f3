#include "files/csv_names.h"

#include "common/memory.h"

#include <ctype.h>
#include <string.h>

/* NumPy puts '#' before the first name. The last two bytes are a no-break space. */
static const char punctuation[] = " _-.#\xc2\xa0";

/* Writes the key of the text before the first of the bytes in stops, and returns where it stopped. */
static const char *write_key(const char *text, const char *stops, char key[NAME_SIZE]) {
    const char *const end = text + strcspn(text, stops);
    size_t length = 0;
    for (; text < end && length < NAME_SIZE; text++)
        if (!strchr(punctuation, *text)) key[length++] = (char)tolower((unsigned char)*text);
    key[length < NAME_SIZE ? length : 0] = '\0';
    return end;
}

const char *csv_name_key(const char *name, char key[NAME_SIZE]) { return write_key(name, "([", key); }

bool csv_name_is_listed(const char *key, const char *list) {
    for (char listed[NAME_SIZE]; *list; list += *list == '|') {
        list = write_key(list, "|", listed);
        if (!strcmp(key, listed)) return true;
    }
    return false;
}

/* Exact names are added first, and an inexact name never displaces one. */
static void add_key(name_index *index, const char *key, uint32_t cell, bool is_exact) {
    if (!*key) return;
    const uint32_t known = index->keys.count, at = string_table_add(&index->keys, key);
    if (at == known)
        index->cells[at] = (named_cell){cell, is_exact, false};
    else if (index->cells[at].is_exact == is_exact)
        index->cells[at].is_repeated = true;
}

/* Adds the name without the struct that holds it ("bounds.center.x"), and with its unit ("angle (deg)"). */
static void add_inexact_keys(name_index *index, const char *name, uint32_t cell) {
    static const char *const owners[] = {"bounds", "aabb", "bbox", "transform"};
    char key[NAME_SIZE], unit[NAME_SIZE], both[2 * NAME_SIZE];
    const char *bracket = csv_name_key(name, key);
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (!strncmp(key, owners[i], strlen(owners[i]))) add_key(index, key + strlen(owners[i]), cell, false);
    if (!*bracket || !*key) return;
    write_key(bracket + 1, ")]", unit);
    snprintf(both, sizeof both, "%s%s", key, unit);
    add_key(index, both, cell, false);
}

void name_index_build(name_index *index, const csv_cells *header) {
    enum { KEYS_PER_CELL = 3 };
    *index = (name_index){.cells = memory_allocate(KEYS_PER_CELL * (size_t)header->count + 1, sizeof(named_cell))};
    for (uint32_t cell = 0; cell < header->count; cell++) {
        char key[NAME_SIZE];
        csv_name_key(header->text[cell], key);
        add_key(index, key, cell, true);
    }
    for (uint32_t cell = 0; cell < header->count; cell++)
        add_inexact_keys(index, header->text[cell], cell);

    /* Beside g and b, r is a colour and not a radius. */
    const uint32_t red = string_table_find(&index->keys, "r");
    if (red != NO_STRING && string_table_find(&index->keys, "g") != NO_STRING &&
        string_table_find(&index->keys, "b") != NO_STRING)
        index->cells[red] = (named_cell){.cell = NO_CELL};
}

void name_index_give(name_index *index, const char *key) {
    index->cells[string_table_add(&index->keys, key)] = (named_cell){GIVEN_CELL, true, false};
}

void name_index_release(name_index *index) {
    string_table_release(&index->keys);
    free(index->cells);
}

static named_cell look_up(const name_index *index, const char *name) {
    char key[NAME_SIZE];
    csv_name_key(name, key);
    const uint32_t at = string_table_find(&index->keys, key);
    return at == NO_STRING ? (named_cell){.cell = NO_CELL} : index->cells[at];
}

/* Looks for a name with its axis at the other end: "xmin" for "min_x". */
static named_cell look_up_reversed(const name_index *index, const char *name, bool axis_is_first) {
    char reversed[NAME_SIZE];
    const size_t length = strlen(name), split = axis_is_first ? 1 : length - 1;
    memcpy(reversed, name + split, length - split);
    memcpy(reversed + length - split, name, split);
    reversed[length] = '\0';
    named_cell found = look_up(index, reversed);
    found.is_exact = false;
    return found;
}

/* Adds the columns of one name of a spelling: one column, or one for each axis. */
static void add_columns(const name_index *index, const char *pattern, size_t length, const char *axes, spelling *out) {
    const char *star = memchr(pattern, '*', length);
    do {
        char *name = memcpy(out->names[out->count], pattern, length);
        name[length] = '\0';
        if (star) name[star - pattern] = *axes++;
        named_cell *found = &out->found[out->count++];
        *found = look_up(index, name);
        if (star && found->cell == NO_CELL) *found = look_up_reversed(index, name, star == pattern);
    } while (star && *axes);
}

bool name_index_next(const name_index *index, const char **list, const char *axes, spelling *out) {
    out->count = 0;
    for (bool more = **list != '\0'; more;) {
        const size_t length = strcspn(*list, " |");
        add_columns(index, *list, length, axes, out);
        *list += length;
        more = **list == ' ';
        *list += **list != '\0';
    }
    return out->count > 0;
}

named_cell name_index_find(const name_index *index, const char *list) {
    for (spelling names; name_index_next(index, &list, "xyz", &names);)
        for (uint32_t i = 0; i < names.count; i++)
            if (names.found[i].cell != NO_CELL) return names.found[i];
    return (named_cell){.cell = NO_CELL};
}
