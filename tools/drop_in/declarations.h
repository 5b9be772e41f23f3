/* Which names a file declares. This reads C as the library writes it, without running the preprocessor. */
#ifndef DROP_IN_DECLARATIONS_H
#define DROP_IN_DECLARATIONS_H

#include "source.h"

/* Marks the tokens that declare a function, variable, type, tag, enumerator or macro, and those that name a member. */
void find_declarations(source *file);

#endif
