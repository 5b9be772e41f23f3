/* How many source files become one without their names clashing.
 *
 * A header that declares a carom_ name is shared: it is written once, and so is all that it includes. Any other header,
 * and every .inl file, is written again in each unit (.c file) that includes it, since its meaning may depend on the
 * unit's target. Shared headers and units are the scopes. A name that several of them declare gets its scope's prefix.
 */
#ifndef DROP_IN_SCOPES_H
#define DROP_IN_SCOPES_H

#include "source.h"

/* Each file once, after those that it includes. */
typedef struct file_list {
    source *files[MAX_SOURCES];
    size_t count;
} file_list;

/* Adds a file and all that it includes. */
void list_files(file_list *list, source *root);

/* The files must be all units and what they include. Decides which are shared, and which names clash. */
void plan_scopes(const file_list *all);

bool is_scope(const source *file);

/* For each name as the given scope sees it, the scope whose prefix it gets, or NULL. */
void find_prefixes(source *scope, const source *prefixes[MAX_NAMES]);

#endif
