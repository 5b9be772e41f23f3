#include "common/paths.h"

#include <ctype.h>
#include <string.h>

const char *without_folders(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\")) != NULL;)
        path = slash + 1;
    return path;
}

bool ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path), ending_length = strlen(ending);
    for (size_t i = 0; i < ending_length; i++)
        if (length < ending_length || tolower((unsigned char)path[length - ending_length + i]) != ending[i])
            return false;
    return true;
}
