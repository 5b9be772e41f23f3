/* Writes the library as one carom.c and one carom.h. Run it in the project's root. */
#include "scopes.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char source_opening[] =
    "#line 3 /* gcc then skips -Wmisleading-indentation, which is slow in a long file */\n"
    "#ifndef CAROM_BUILDING\n"
    "#define CAROM_BUILDING\n"
    "#endif\n"
    "#include \"carom.h\"\n"
    "\n"
    "/* Each part has the whole of its headers, and uses only some of each. */\n"
    "#if defined(__GNUC__) || defined(__clang__)\n"
    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n"
    "#endif\n"
    "\n"
    "/* These passes take a tenth of the compile time, and gain nothing that the benchmark can measure. */\n"
    "#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11\n"
    "#pragma GCC optimize(\"no-gcse\", \"no-rerun-cse-after-loop\", \"no-tree-vrp\")\n"
    "#pragma GCC optimize(\"no-ipa-modref\", \"no-thread-jumps\", \"no-code-hoisting\")\n"
    "#endif\n";

typedef struct writer {
    FILE *out;
    const source *prefixes[MAX_NAMES];
    file_list written; /* in this scope */
} writer;

/* A name from kernels/targets/world_avx2.c, if it clashes, becomes targets_world_avx2__name. */
static void write_name(const writer *to, const token *name) {
    const source *const scope = name->is_member ? NULL : to->prefixes[name->name];
    if (scope) {
        for (const char *letter = strchr(scope->path, '/') + 1; letter < strrchr(scope->path, '.'); letter++)
            fputc(isalnum((unsigned char)*letter) ? *letter : '_', to->out);
        fputs(scope->is_shared ? "_h__" : "__", to->out);
    }
    fputs(name_texts[name->name], to->out);
}

static bool is_first_time(writer *to, source *header) {
    for (size_t k = 0; k < to->written.count; k++)
        if (to->written.files[k] == header) return false;
    to->written.files[to->written.count++] = header;
    return true;
}

static void write_file(writer *to, const source *file) { /* NOLINT(misc-no-recursion): includes nest */
    fprintf(to->out, "\n/* ---- %s ---- */\n", file->path);
    for (const token *item = file->tokens; item < file->tokens + file->count; item++) {
        source *const header = item->included;
        if (header) {
            const bool is_elsewhere = header->is_shared || header->is_public != file->is_public;
            if (!is_elsewhere && (!header->is_guarded || is_first_time(to, header))) write_file(to, header);
        } else if (item->kind == TOKEN_NAME) {
            write_name(to, item);
        } else if (token_is(item, "#include <xxhash.h>")) {
            fputs("#include \"xxhash.h\"", to->out);
        } else {
            fwrite(item->text, 1, item->length, to->out);
        }
    }
}

/* Saves or restores every macro that a unit defines, so that none outlives it. */
static void write_macro_pragmas(const writer *to, source *unit, const char *pragma) {
    bool done[MAX_NAMES] = {false};
    file_list seen = {.count = 0};
    list_files(&seen, unit);
    for (size_t k = 0; k < seen.count; k++) {
        const source *const file = seen.files[k];
        if (file->is_shared || file->is_public) continue;
        for (const token *item = file->tokens; item < file->tokens + file->count; item++) {
            if (!item->is_macro || done[item->name] || starts_with(item->text, "XXH")) continue;
            done[item->name] = true;
            fprintf(to->out, "#pragma %s(\"", pragma);
            write_name(to, item);
            fputs("\")\n", to->out);
        }
    }
}

static void write_scope(writer *to, source *scope) {
    to->written.count = 0;
    find_prefixes(scope, to->prefixes);
    if (!scope->is_shared) write_macro_pragmas(to, scope, "push_macro");
    write_file(to, scope);
    if (!scope->is_shared) write_macro_pragmas(to, scope, "pop_macro");
}

static FILE *begin_output(const char *path, const char *version) {
    FILE *const out = fopen(path, "wb");
    if (!out) fail("cannot be written", path);
    fprintf(out, "/* carom %s, under the MIT licence. Generated from the files named below: change those. */\n",
            version);
    return out;
}

static void end_output(FILE *out, const char *path) {
    if (ferror(out) || fclose(out) != 0) fail("cannot be written", path);
}

int main(int count, char **arguments) {
    if (count < 5) fail("VERSION HEADER_TO_WRITE SOURCE_TO_WRITE UNIT...", "usage");
    const char *const version = arguments[1], *const header_path = arguments[2], *const source_path = arguments[3];
    static writer to;
    static file_list all;
    for (int k = 4; k < count; k++)
        list_files(&all, load_source(arguments[k]));
    plan_scopes(&all);

    to.out = begin_output(header_path, version);
    fputs("#ifndef CAROM_CAROM_H\n#define CAROM_CAROM_H\n", to.out);
    write_file(&to, load_source("include/carom/carom.h"));
    fputs("#endif\n", to.out);
    end_output(to.out, header_path);

    to.out = begin_output(source_path, version);
    fputs(source_opening, to.out);
    for (size_t k = 0; k < all.count; k++)
        if (all.files[k]->is_shared) write_scope(&to, all.files[k]);
    for (size_t k = 0; k < all.count; k++)
        if (is_scope(all.files[k]) && !all.files[k]->is_shared) write_scope(&to, all.files[k]);
    end_output(to.out, source_path);
    return 0;
}
