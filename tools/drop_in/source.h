/* C source files as lists of tokens. Nothing here is ever freed: the program is short-lived. */
#ifndef DROP_IN_SOURCE_H
#define DROP_IN_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_NAMES = 1 << 15, MAX_SOURCES = 1024 };

typedef enum token_kind {
    TOKEN_BLANK, /* white space or a comment */
    TOKEN_NAME,
    TOKEN_OTHER,
    TOKEN_INCLUDE /* the whole directive */
} token_kind;

typedef struct token {
    token_kind kind;
    const char *text;
    size_t length;
    size_t name;             /* an index into name_texts, the same for equal names */
    struct source *included; /* if it is one of the project's files */
    bool in_directive;

    /* What find_declarations learns of a name. */
    bool is_member;
    bool is_declared; /* here, for the rest of the file */
    bool is_macro;
    bool is_forward; /* "struct name;" or "struct name *" */
    bool is_tag_definition;
    bool is_prefix; /* of names that a macro makes by pasting */
} token;

typedef struct source {
    const char *path; /* from the project's root, which is the working folder */
    const char *text;
    token *tokens; /* without the include guard */
    size_t count;
    bool is_guarded, is_public;
    bool is_shared; /* written once for all units */
} source;

/* Some entries are NULL. */
extern const char *name_texts[MAX_NAMES];

_Noreturn void fail(const char *problem, const char *subject);
void *allocate(size_t size);
bool starts_with(const char *text, const char *start);
bool token_is(const token *item, const char *text);

/* Reads a file and all that it includes, each only once. */
source *load_source(const char *path);

/* The nearest token after (step 1) or before (step -1) that is not blank, nor a directive if this one is code.
 * An empty token if there is none. */
const token *neighbor(const source *file, const token *item, int step);

#endif
