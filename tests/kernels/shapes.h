/* The kinds of shapes, as rows of floats. Each has a letter, and a word of letters is the input of a function. */
#ifndef TESTS_SHAPES_H
#define TESTS_SHAPES_H

#include <carom/base.h>

enum { MAX_FIELDS = 36, MAX_SHAPES = 8 };

typedef struct shape_kind {
    char letter;

    /* A letter for each field. p: position. l, h: low and high position. r: size. m: move. d: direction. t: time. e:
     * slope. c: direction times position. k: the same, but mostly negative. A capital is a z. */
    const char *roles;
} shape_kind;

/* Where the shapes of a word lie in an element. Those after a '|' are the probe, which a whole batch shares. */
typedef struct layout {
    int shapes, sets; /* sets of the shapes are not the probe */
    const shape_kind *kinds[MAX_SHAPES];
    int starts[MAX_SHAPES + 1];
    char roles[MAX_FIELDS + 1];
} layout;

layout layout_of(const char *word);

carom_flaw flaw_of(char letter, const float *fields);
bool are_valid(const layout *shapes, const float *element);

#endif
