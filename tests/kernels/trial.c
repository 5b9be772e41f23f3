#include "trial.h"

#include "../support/random.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

typedef struct drawer {
    trial *out;
    uint64_t seed;
    flavour kind;
    int position_exponent, direction_exponent;
    float stretch;
    bool zeroed[MAX_FIELDS];
    int set_fields;
} drawer;

static bool chance(drawer *d, uint32_t one_in) { return draw_below(&d->seed, one_in) == 0; }
static int whole_between(drawer *d, int low, int high) {
    return low + (int)draw_below(&d->seed, (uint32_t)(high - low + 1));
}

/* Floats in their order, as integers. */
static int64_t rank_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? -(int64_t)(bits & 0x7FFFFFFF) : bits;
}

static float of_rank(int64_t rank) {
    const uint32_t bits = rank < 0 ? (uint32_t)-rank | 0x80000000 : (uint32_t)rank;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int exponent_of(const drawer *d, int role) {
    if (role == 'd') return d->direction_exponent;
    if (role == 't') return d->position_exponent - d->direction_exponent;
    return role == 'c' || role == 'k' ? d->position_exponent + d->direction_exponent : d->position_exponent;
}

static float draw_field(drawer *d, int role) {
    if (role == 't' && chance(d, 2)) return INFINITY;
    const int reach = role == 'd' || (d->kind == LATTICE && chance(d, 2)) ? 1 : 3;
    double value = draw_between(&d->seed, -2, 2);
    if (d->kind == LATTICE || d->kind == TIES || d->kind == NUDGED || d->kind == RESIDUES)
        value = whole_between(d, -reach, reach) * (role == 't' ? 1.0 : d->stretch);
    if (d->kind == RESIDUES && value == 0) value = draw_residue(&d->seed);
    if (d->kind == LOPSIDED) value = ldexp(value, whole_between(d, -9, 9));
    if (role == 'r' || role == 't' || role == 'k') value = role == 'k' ? -fabs(value) : fabs(value);
    const int exponent = d->kind == WILD && chance(d, 2) ? whole_between(d, -150, 127) : exponent_of(d, role);
    const float field = (float)fmin(fmax(ldexp(value, exponent), -FLT_MAX), FLT_MAX);
    return field == 0 && chance(d, 3) ? -field : field;
}

static void draw_fields(drawer *d, int first, int end, float *element) {
    static const float odd[] = {NAN,     -NAN,     INFINITY, -INFINITY, INFINITY,   -INFINITY,
                                FLT_MAX, -FLT_MAX, -0.0f,    0x1p-149f, -0x1p-149f, -1};
    const char *roles = d->out->shapes.roles;
    for (int k = first; k < end; k++) {
        element[k] = d->zeroed[k] ? 0 : draw_field(d, tolower(roles[k]));
        if (tolower(roles[k]) != 'h' || element[k - 3] <= element[k]) continue;
        const float low = element[k];
        element[k] = element[k - 3];
        element[k - 3] = low;
    }
    for (int k = first; d->kind == INVALID && k < end; k++)
        if (!d->zeroed[k] && chance(d, (uint32_t)(end - first)))
            element[k] = odd[draw_below(&d->seed, sizeof odd / sizeof *odd)];
}

/* The library's own answer only steers the search: if it errs, it does so next to where that changes. */
static uint8_t code_of(const drawer *d, const float *element) {
    result answer = {0};
    if (d->out->tested->single) d->out->tested->single(element, (int)strlen(d->out->shapes.roles), &answer);
    return answer.code;
}

static int free_field(drawer *d) {
    int k = 0;
    for (int attempt = 0; attempt < 100 && (attempt == 0 || d->zeroed[k]); attempt++)
        k = whole_between(d, 0, d->set_fields - 1);
    return k;
}

static void nudge(drawer *d, float *element) {
    const int k = free_field(d);
    if (isfinite(element[k])) element[k] = of_rank(rank_of(element[k]) + (chance(d, 2) ? 1 : -1));
}

static void draw_tie(drawer *d, float *element) {
    for (int attempt = 0; attempt < 12; attempt++) {
        float moved[MAX_FIELDS];
        draw_fields(d, 0, d->set_fields, element);
        memcpy(moved, element, sizeof moved);
        const int k = free_field(d);
        moved[k] += ldexpf(chance(d, 2) ? 0x1p-20f : -0x1p-20f, d->position_exponent);
        if (code_of(d, moved) != code_of(d, element)) return;
    }
}

/* Turns the element, field by field, into one with another answer, and bisects the field that changes it. */
static void draw_grazing(drawer *d, float *element) {
    float other[MAX_FIELDS];
    memcpy(other, element, sizeof other);
    const uint8_t code = code_of(d, element);
    for (int attempt = 0; attempt < 30 && code_of(d, other) == code; attempt++)
        draw_fields(d, 0, d->set_fields, other);
    if (code_of(d, other) == code) return;
    for (int step = 0, k = free_field(d); step < d->set_fields; step++, k = (k + 1) % d->set_fields) {
        int64_t same = rank_of(element[k]), differs = rank_of(other[k]);
        element[k] = other[k];
        if (code_of(d, element) == code) continue;
        while (same - differs > 1 || differs - same > 1) {
            const int64_t middle = (same + differs) / 2;
            element[k] = of_rank(middle);
            *(code_of(d, element) == code ? &same : &differs) = middle;
        }
        const int spread = 1 << whole_between(d, 0, 6);
        element[k] = of_rank(chance(d, 2) ? same + whole_between(d, -spread, spread) : differs);
        return;
    }
}

static void choose_scale_and_depth(drawer *d, uint32_t round) {
    static const int exponents[] = {-147, -135, -126, -100, -75, -70, -63, -50, -42, -30, 0,
                                    30,   42,   50,   61,   62,  63,  64,  100, 125, 126};
    const int count = (int)(sizeof exponents / sizeof *exponents);
    if (round % 3 != 0) d->position_exponent = exponents[whole_between(d, 0, count - 1)];
    if (round % 3 != 0 && chance(d, 2)) d->direction_exponent = exponents[whole_between(d, 0, count - 1)];
    d->stretch =
        d->kind == LATTICE || chance(d, 3) ? 1 : (float)(whole_between(d, 1 << 19, 1 << 20) * 2 + 1) * 0x1p-21f;

    const layout *shapes = &d->out->shapes;
    const uint32_t depth = (round + d->kind) % 4; /* 0 and 1: 3D; 2: flat; 3: mixed */
    for (int i = 0; i < shapes->shapes; i++) {
        d->out->flat[i] = depth == 2 || (depth == 3 && chance(d, 2));
        d->out->resting[i] = depth == 3 && shapes->kinds[i]->letter == 'm' && i > 0 && chance(d, 2);
        for (int k = shapes->starts[i]; k < shapes->starts[i + 1]; k++)
            d->zeroed[k] = d->out->resting[i] || (d->out->flat[i] && isupper(shapes->roles[k]));
    }
}

const subject *subject_named(const char *name) {
    for (const subject *tested = batch_subjects; tested->name; tested++)
        if (strcmp(tested->name, name) == 0) return tested;
    const subject *tested = single_subjects;
    while (strcmp(tested->name, name) != 0)
        tested++;
    return tested;
}

void draw_trial(const subject *tested, uint32_t number, trial *out) {
    *out = (trial){.tested = tested, .shapes = layout_of(tested->word), .number = number};
    drawer d = {.out = out, .seed = number, .kind = (flavour)(number % FLAVOURS)};
    for (const char *letter = tested->name; *letter; letter++)
        d.seed = draw_bits(&d.seed) + (uint8_t)*letter;
    d.set_fields = out->shapes.starts[out->shapes.sets];
    choose_scale_and_depth(&d, number / FLAVOURS);

    const flavour kind = d.kind;
    float probe[MAX_FIELDS] = {0};
    if (kind == INVALID && chance(&d, 2)) d.kind = RANDOM;
    draw_fields(&d, d.set_fields, out->shapes.starts[out->shapes.shapes], probe);
    d.kind = kind;
    for (int i = 0; i < TRIAL_SIZE; i++) {
        float *element = memcpy(out->elements[i], probe, sizeof probe);
        draw_fields(&d, 0, d.set_fields, element);
        if (kind == TIES || kind == NUDGED) draw_tie(&d, element);
        if (kind == NUDGED) nudge(&d, element);
        if (kind == GRAZING || kind == LOPSIDED) draw_grazing(&d, element);
    }
}
