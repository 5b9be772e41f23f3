#include "declarations.h"

#include <string.h>

enum { MAX_NESTING = 64 };

typedef enum block_kind { BLOCK_FILE, BLOCK_STRUCT, BLOCK_ENUM, BLOCK_CODE } block_kind;

/* The file, or what stands between two braces. */
typedef struct block {
    block_kind kind;
    bool in_function;
    bool in_initializer;
    int brackets; /* round and square ones that are open */
} block;

static bool is_one_of(const token *item, const char *symbols) {
    return item->kind == TOKEN_OTHER && item->length == 1 && strchr(symbols, *item->text);
}

static bool opens_struct(const token *item) { return token_is(item, "struct") || token_is(item, "union"); }

static block block_opened_by(const source *file, const token *brace, const block *outer) {
    const token *keyword = neighbor(file, brace, -1);
    if (keyword->kind == TOKEN_NAME && !opens_struct(keyword) && !token_is(keyword, "enum"))
        keyword = neighbor(file, keyword, -1);
    const block_kind kind = opens_struct(keyword) ? BLOCK_STRUCT : token_is(keyword, "enum") ? BLOCK_ENUM : BLOCK_CODE;
    return (block){.kind = kind, .in_function = outer->in_function || kind == BLOCK_CODE};
}

/* Whether a name stands where a declaration has the name that it declares. */
static bool is_declarator(const source *file, const token *name, const block *inside) {
    const token *const before = neighbor(file, name, -1), *const after = neighbor(file, name, 1);
    if (inside->in_initializer) return false;
    if (inside->brackets == 1 && is_one_of(after, ")[")) { /* (*name) or (*const name) */
        const token *const star = token_is(before, "const") ? neighbor(file, before, -1) : before;
        return is_one_of(star, "*") && is_one_of(neighbor(file, star, -1), "(");
    }
    if (inside->brackets > 0) return false;
    if (!is_one_of(after, "(")) return is_one_of(after, "[=;,:");
    /* A function follows its type, which tells it from the call of a macro. */
    return inside->kind == BLOCK_FILE && (before->kind == TOKEN_NAME || is_one_of(before, "*")) &&
           !is_one_of(neighbor(file, after, 1), "*");
}

static void classify_in_code(const source *file, token *name, const block *inside) {
    if (inside->kind == BLOCK_STRUCT && is_declarator(file, name, inside)) name->is_member = true;
    if (inside->in_function) return;
    const token *const before = neighbor(file, name, -1);
    if (opens_struct(before) || token_is(before, "enum")) {
        name->is_forward = is_one_of(neighbor(file, name, 1), ";*");
        name->is_tag_definition = is_one_of(neighbor(file, name, 1), "{");
        name->is_declared = is_one_of(neighbor(file, name, 1), ";{");
    } else if (inside->kind == BLOCK_ENUM) {
        name->is_declared = inside->brackets == 0 && is_one_of(before, "{,");
    } else if (inside->kind == BLOCK_FILE) {
        name->is_declared = is_declarator(file, name, inside);
    }
}

static void classify_in_directive(const source *file, token *name) {
    const token *const before = neighbor(file, name, -1);
    name->is_declared = name->is_macro = token_is(before, "define");
    name->is_prefix = name->text[name->length - 1] == '_' && token_is(neighbor(file, name, 1), "##");
}

/* a.name, a->name and offsetof(type, name) */
static bool selects_member(const source *file, const token *name) {
    const token *before = neighbor(file, name, -1);
    if (is_one_of(before, ".") || token_is(before, "->")) return true;
    for (int steps = 0; steps < 3 && before->length; steps++)
        before = neighbor(file, before, -1);
    return token_is(before, "offsetof") && is_one_of(neighbor(file, name, -1), ",");
}

void find_declarations(source *file) {
    block blocks[MAX_NESTING] = {{.kind = BLOCK_FILE}}, *inside = blocks;
    for (token *item = file->tokens; item < file->tokens + file->count; item++) {
        if (item->kind == TOKEN_NAME) {
            item->is_member = selects_member(file, item);
            if (item->in_directive)
                classify_in_directive(file, item);
            else
                classify_in_code(file, item, inside);
        } else if (item->in_directive) {
            continue;
        } else if (is_one_of(item, "{")) {
            if (inside == blocks + MAX_NESTING - 1) fail("has braces that nest too deeply", file->path);
            inside[1] = block_opened_by(file, item, inside);
            inside++;
        } else if (is_one_of(item, "}")) {
            if (inside == blocks) fail("closes a brace that it did not open", file->path);
            inside--;
        } else if (is_one_of(item, "([)]")) {
            inside->brackets += is_one_of(item, "([") ? 1 : -1;
        } else if (inside->brackets == 0 && is_one_of(item, "=,;")) {
            inside->in_initializer = is_one_of(item, "=");
        }
    }
    if (inside != blocks) fail("leaves a brace open", file->path);
}
