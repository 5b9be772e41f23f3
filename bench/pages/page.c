#include "pages/page.h"

#include "common/output.h"
#include "results/json_file.h"

#include <string.h>

/* Only '<' can end a script element or change how it is parsed. In JSON it occurs only in strings, so it can be
 * escaped wherever it stands. */
static void write_script_data(FILE *stream, const char *json) {
    for (const char *bracket; (bracket = strchr(json, '<')) != NULL; json = bracket + 1) {
        fwrite(json, 1, (size_t)(bracket - json), stream);
        fputs("\\u003c", stream);
    }
    fputs(json, stream);
}

int page_write(const page *around, json_object *data, const char *path) {
    failure why;
    output out;
    const char *json = json_object_to_json_string_ext(data, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
    const bool opened = json ? output_open(&out, path, &why) : FAIL(&why, "out of memory");
    if (!opened) return failure_report(&why);
    fputs((const char *)around->head, out.stream);
    write_script_data(out.stream, json);
    fputs((const char *)around->tail, out.stream);
    if (!output_commit(&out, &why)) return failure_report(&why);
    if (strcmp(path, "-") != 0) complain("wrote %s", path);
    return EXIT_OK;
}
