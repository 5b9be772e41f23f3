#include "shapes.h"

#include "rational.h"

#include <math.h>
#include <string.h>

static const shape_kind kinds[] = {
    {'p', "ppP"},             /* point */
    {'s', "ppPr"},            /* sphere */
    {'b', "llLhhH"},          /* box */
    {'o', "ppprrrddddddddd"}, /* oriented box */
    {'l', "ddc"},             /* line */
    {'L', "pppp"},            /* line through two points */
    {'g', "pppp"},            /* segment */
    {'G', "ppPppP"},          /* segment in space */
    {'t', "pppppp"},          /* triangle in the plane */
    {'T', "ppPppPppP"},       /* triangle */
    {'P', "ddDc"},            /* plane */
    {'F', "ddDk"},            /* plane of a frustum */
    {'r', "ppPddDt"},         /* ray */
    {'m', "mmM"},             /* move */
    {'n', "ddD"},             /* normal */
    {'q', "dddd"},            /* quaternion */
    {'e', "e"},               /* slope */
    {'f', "p"},               /* any finite float */
};

layout layout_of(const char *word) {
    layout result = {.sets = (int)strcspn(word, "|")};
    for (; *word; word++) {
        if (*word == '|') continue;
        const shape_kind *kind = kinds;
        while (kind->letter != *word)
            kind++;
        result.kinds[result.shapes] = kind;
        memcpy(result.roles + result.starts[result.shapes], kind->roles, strlen(kind->roles));
        result.starts[++result.shapes] = (int)strlen(result.roles);
    }
    return result;
}

static carom_flaw flaw_of_box(const float *box) {
    for (int k = 0; k < 3; k++)
        if (box[k] > box[3 + k]) return CAROM_FLAW_INVERTED;
    for (int k = 0; k < 3; k++)
        if (box[k] == INFINITY || box[3 + k] == -INFINITY) return CAROM_FLAW_INFINITE;
    return CAROM_FLAW_NONE;
}

static bool is_degenerate(char letter, const float *f) {
    if (letter == 'l') return f[0] == 0 && f[1] == 0;
    if (letter == 'L') return f[0] == f[2] && f[1] == f[3];
    if (letter == 'q') return f[0] == 0 && f[1] == 0 && f[2] == 0 && f[3] == 0;
    if (letter == 'o') return sgn(dot(cross(vec(f + 6), vec(f + 9)), vec(f + 12))) == 0;
    return strchr("Pn", letter) && f[0] == 0 && f[1] == 0 && f[2] == 0;
}

carom_flaw flaw_of(char letter, const float *fields) {
    const layout shape = layout_of((char[]){letter, 0});
    bool infinite = false, negative = false;
    for (int k = 0; shape.roles[k]; k++) {
        if (isnan(fields[k])) return CAROM_FLAW_NAN;
        infinite |= isinf(fields[k]) && !strchr("te", shape.roles[k]);
        negative |= fields[k] < 0 && strchr("rt", shape.roles[k]);
    }
    if (letter == 'b') return flaw_of_box(fields);
    if (infinite || negative) return infinite ? CAROM_FLAW_INFINITE : CAROM_FLAW_NEGATIVE_SIZE;
    return is_degenerate(letter, fields) ? CAROM_FLAW_DEGENERATE : CAROM_FLAW_NONE;
}

bool are_valid(const layout *shapes, const float *element) {
    for (int i = 0; i < shapes->shapes; i++)
        if (flaw_of(shapes->kinds[i]->letter, element + shapes->starts[i])) return false;
    return true;
}
