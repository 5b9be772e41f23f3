#include "scopes.h"

#include "declarations.h"

#include <string.h>

static size_t scopes_declaring[MAX_NAMES];

/* For each tag that a shared header declares ahead, the header that defines it. */
static const source *tag_homes[MAX_NAMES];

static bool is_listed(const file_list *list, const source *file) {
    for (size_t k = 0; k < list->count; k++)
        if (list->files[k] == file) return true;
    return false;
}

static void list_nested(file_list *list, source *root, size_t depth) { /* NOLINT(misc-no-recursion): includes nest */
    if (is_listed(list, root)) return;
    if (depth == MAX_SOURCES) fail("includes itself", root->path);
    for (size_t k = 0; k < root->count; k++)
        if (root->tokens[k].included) list_nested(list, root->tokens[k].included, depth + 1);
    list->files[list->count++] = root;
}

void list_files(file_list *list, source *root) { list_nested(list, root, 0); }

static bool has_ending(const source *file, const char *ending) {
    return strcmp(file->path + strlen(file->path) - strlen(ending), ending) == 0;
}

bool is_scope(const source *file) { return file->is_shared || has_ending(file, ".c"); }

/* Names that mean something outside the file: to the linker, the compiler, the user or xxHash. */
static bool must_stay(const char *name) {
    return starts_with(name, "carom_") || starts_with(name, "CAROM_") || starts_with(name, "XXH") || *name == '_';
}

static bool declares_external_name(const source *file) {
    for (const token *item = file->tokens; item < file->tokens + file->count; item++)
        if (item->is_declared && starts_with(item->text, "carom_")) return true;
    return false;
}

static void share(source *header) {
    file_list included = {.count = 0};
    list_files(&included, header);
    for (size_t k = 0; k < included.count; k++) {
        source *const file = included.files[k];
        if (starts_with(file->path, "kernels/simd/"))
            fail("declares a carom_ name, yet depends on a target", header->path);
        file->is_shared = file->is_guarded && !file->is_public;
    }
}

static bool defines_tag(const source *file, size_t tag) {
    for (const token *item = file->tokens; item < file->tokens + file->count; item++)
        if (item->is_tag_definition && item->name == tag) return true;
    return false;
}

static void share_definition(const file_list *all, size_t tag) {
    for (size_t k = 0; k < all->count; k++) {
        source *const file = all->files[k];
        if (!file->is_guarded || tag_homes[tag] == file || !defines_tag(file, tag)) continue;
        if (tag_homes[tag]) fail("is declared ahead, and two headers define it", name_texts[tag]);
        tag_homes[tag] = file;
        share(file);
    }
}

/* For each name that a scope sees declared, the scope that it belongs to: the first shared header, or else itself. */
static void find_owners(const file_list *seen, const source *scope, const source *owners[MAX_NAMES]) {
    for (size_t name = 0; name < MAX_NAMES; name++)
        owners[name] = NULL;
    for (size_t k = 0; k < seen->count; k++) {
        const source *const file = seen->files[k];
        for (const token *item = file->tokens; item < file->tokens + file->count; item++) {
            if (!(item->is_declared || item->is_prefix) || must_stay(item->text)) continue;
            if (item->is_forward && tag_homes[item->name]) continue;
            if (!owners[item->name] || owners[item->name] == scope) owners[item->name] = file->is_shared ? file : scope;
        }
    }
    for (size_t k = 0; k < seen->count; k++)
        for (const token *item = seen->files[k]->tokens; item < seen->files[k]->tokens + seen->files[k]->count; item++)
            if (item->is_forward && !owners[item->name]) owners[item->name] = tag_homes[item->name];
}

void plan_scopes(const file_list *all) {
    for (size_t k = 0; k < all->count; k++) {
        source *const file = all->files[k];
        find_declarations(file);
        const bool is_internal_header = file->is_guarded && !file->is_public && has_ending(file, ".h");
        if (is_internal_header && declares_external_name(file)) share(file);
    }
    for (size_t k = 0; k < all->count; k++)
        for (const token *item = all->files[k]->tokens; item < all->files[k]->tokens + all->files[k]->count; item++)
            if (item->is_forward && all->files[k]->is_shared && !defines_tag(all->files[k], item->name))
                share_definition(all, item->name);
    static const source *owners[MAX_NAMES];
    for (size_t k = 0; k < all->count; k++) {
        if (!is_scope(all->files[k])) continue;
        file_list seen = {.count = 0};
        list_files(&seen, all->files[k]);
        find_owners(&seen, all->files[k], owners);
        for (size_t name = 0; name < MAX_NAMES; name++)
            scopes_declaring[name] += owners[name] == all->files[k];
    }
}

/* What a unit's macro pastes together is not known, so every name that begins that way is taken to be the unit's. */
static void claim_pasted_names(const source *unit, const char *start, const source *const owners[MAX_NAMES],
                               const source *prefixes[MAX_NAMES]) {
    for (size_t name = 0; name < MAX_NAMES; name++)
        if (name_texts[name] && starts_with(name_texts[name], start) && (!owners[name] || owners[name] == unit))
            prefixes[name] = unit;
}

void find_prefixes(source *scope, const source *prefixes[MAX_NAMES]) {
    static const source *owners[MAX_NAMES];
    file_list seen = {.count = 0};
    list_files(&seen, scope);
    find_owners(&seen, scope, owners);
    for (size_t name = 0; name < MAX_NAMES; name++)
        prefixes[name] = scopes_declaring[name] > 1 ? owners[name] : NULL;
    for (size_t k = 0; k < seen.count && !scope->is_shared; k++)
        for (const token *item = seen.files[k]->tokens; item < seen.files[k]->tokens + seen.files[k]->count; item++)
            if (item->is_prefix && owners[item->name] == scope)
                claim_pasted_names(scope, name_texts[item->name], owners, prefixes);
}
