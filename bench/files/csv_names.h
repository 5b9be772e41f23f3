/* Finds the columns of a header by name, however the name is written: "Min X", "minX", "min.x", "min_x (m)", "xmin" and
 * "bounds.min.x" all name min_x.
 *
 * A list of spellings says which names a quantity goes by. Its spellings are separated by '|', the usual one first.
 * A spelling holds the names of the quantity's columns, separated by spaces, and a '*' in a name stands for each axis
 * in turn. So "size_*|width height depth" is size_x, size_y and size_z, or else width, height and depth. */
#ifndef BENCH_CSV_NAMES_H
#define BENCH_CSV_NAMES_H

#include "files/csv.h"
#include "files/string_table.h"

#define NO_CELL UINT32_MAX
#define GIVEN_CELL CSV_MAX_CELLS /* past any row's cells: the value comes from the command line */
#define NAME_SIZE 32             /* with the NUL; every name in a spelling fits */
#define SPELLING_MAX_COLUMNS 9   /* three vectors */

typedef struct named_cell {
    uint32_t cell;    /* or NO_CELL */
    bool is_exact;    /* apart from case, punctuation and a unit, the cell has the very name that was asked for */
    bool is_repeated; /* another cell has the same name */
} named_cell;

typedef struct name_index {
    string_table keys; /* the names, as csv_name_key writes them */
    named_cell *cells; /* for each key */
} name_index;

void name_index_build(name_index *index, const csv_cells *header);

/* Makes the key name GIVEN_CELL, in place of any cell that has it. For one key only. */
void name_index_give(name_index *index, const char *key);
void name_index_release(name_index *index);

typedef struct spelling {
    uint32_t count;
    char names[SPELLING_MAX_COLUMNS][NAME_SIZE];
    named_cell found[SPELLING_MAX_COLUMNS];
} spelling;

/* Looks up the first spelling of *list, and moves *list past it. False at the end of the list. axes is "xyz" or "xyzw".
 */
bool name_index_next(const name_index *index, const char **list, const char *axes, spelling *out);

/* The first column that is there, of any spelling in the list. */
named_cell name_index_find(const name_index *index, const char *list);

/* Writes a name in lower case and without punctuation, up to any unit in brackets. A name that does not fit becomes
 * empty. Returns the rest of the name, which is the unit. */
const char *csv_name_key(const char *name, char key[NAME_SIZE]);

/* Whether the key is that of a name in the list, whose spellings are single names without a '*'. */
bool csv_name_is_listed(const char *key, const char *list);

#endif
