/* Builds a table of kernels. A file wraps each function of bench/reference in a test, defines run_<name> to call the
 * library, lists its rows in a macro, and ends with DEFINE_KERNEL_TABLE:
 *
 *     DEFINE_TEST(spheres_touch, plain_sphere_overlaps(sphere_from(a), sphere_from(b)))
 *     DEFINE_RUN(spheres_overlap, SPHERES_OF(work, a), SPHERES_OF(work, b), work->bytes)
 *     #define ROWS(ROW) ROW(spheres_overlap, spheres_touch, &sphere_type, &sphere_type, EACH_TO_BITS)
 *     DEFINE_KERNEL_TABLE(sphere_kernels, ROWS);
 *
 * A row is the function's name, a test, and the fields of its kernel_form. The plain and auto baselines are the loops
 * below around that test. Each is compiled anew for its row and target, with the form as a constant, so that it comes
 * out as if written by hand. These files may fuse floating-point operations: code that draws shapes belongs elsewhere.
 */
#ifndef BENCH_KERNEL_TABLE_H
#define BENCH_KERNEL_TABLE_H

#include "reference/branch_free.h"
#include "suites/kernels/kernel.h"

#if defined(_MSC_VER)
#define INLINED static __forceinline
#define FLATTENED
#define UNROLLED
#define INDEPENDENT __pragma(loop(ivdep))
#define NOT_VECTORISED() _ReadWriteBarrier()
#include <intrin.h>
#else
#define INLINED static inline __attribute__((always_inline))
#define FLATTENED __attribute__((flatten))
#define NOT_VECTORISED() __asm__ volatile("")
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLLED _Pragma("clang loop unroll(full)")
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define UNROLLED _Pragma("GCC unroll 24")
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
#endif

/* The usual forms, for rows. */
#define EACH_TO_BITS .pairs = PAIRING_EACH, .gives = OUTCOME_BITS
#define QUERY .pairs = PAIRING_PROBE, .gives = OUTCOME_INDICES
#define FILTER .pairs = PAIRING_CANDIDATES, .gives = OUTCOME_PAIRS, .usual_hits = 50
#define RAYCAST .pairs = PAIRING_PROBE, .gives = OUTCOME_VALUES, .values = 1

typedef struct loop_style {
    bool is_3d;
    bool plain; /* over structs, with early exits; otherwise over arrays, for the compiler to vectorise */
} loop_style;

/* Tests the shape whose fields are a against the one whose fields are b. Fields that 2D leaves out are 0. It writes any
 * values that the kernel gives, and returns the kernel's byte, which is 0 for a miss. */
typedef int inexact_test(const float *a, const float *b, float *values, loop_style style);

/* Defines an inexact_test by an expression in its parameters. */
#define DEFINE_TEST(name, expression)                                                                                  \
    INLINED FLATTENED int name(const float *a, const float *b, float *values, loop_style style) {                      \
        (void)b, (void)values, (void)style;                                                                            \
        return (int)(expression);                                                                                      \
    }

/* In such an expression, calls plain_<name> for the plain loop and branch_free_<name> for the auto loops. */
#define PLAIN_OR_BRANCH_FREE(name, ...) (style.plain ? plain_##name(__VA_ARGS__) : branch_free_##name(__VA_ARGS__))

/* These write a result to a test's values, and return whether it is a hit. */
INLINED bool store_time(float *values, float t) {
    values[0] = t;
    return t < INFINITY;
}

INLINED bool store_contact(float *values, carom_contact contact) {
    values[0] = contact.depth;
    values[1] = contact.normal.x;
    values[2] = contact.normal.y;
    values[3] = contact.normal.z;
    return contact.depth > -INFINITY;
}

INLINED bool store_aabb(float *values, carom_aabb box) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        values[axis] = box.min[axis];
        values[3 + axis] = box.max[axis];
    }
    return true;
}

INLINED void load_struct(const shape_type *type, const float *structs, size_t i, bool is_3d, float *fields) {
    size_t at = i * shape_floats(type, is_3d);
    UNROLLED for (uint32_t field = 0; field < type->fields; field++) {
        fields[field] = field_is_present(type->z_fields, field, is_3d) ? structs[at++] : 0;
    }
}

INLINED void load_shape(const shape_type *type, const operand *from, size_t i, bool is_3d, bool structs,
                        float *fields) {
    if (structs) {
        load_struct(type, from->structs, i, is_3d, fields);
        return;
    }
    UNROLLED for (uint32_t field = 0; field < type->fields; field++) {
        fields[field] = field_is_present(type->z_fields, field, is_3d) ? from->columns[field][i] : 0;
    }
}

/* Tests a[i] against b[j], and records the outcome as that of test number at. */
INLINED void test_once(const kernel_form *form, inexact_test *test, loop_style style, batch *work, uint32_t i,
                       uint32_t j, size_t at) {
    float a[MAX_FIELDS] = {0}, b[MAX_FIELDS] = {0}, values[MAX_VALUES] = {0};
    load_shape(form->a, &work->a, i, style.is_3d, style.plain || form->reads_structs, a);
    if (form->pairs == PAIRING_PROBE) {
        UNROLLED for (uint32_t field = 0; field < form->b->fields; field++) {
            if (field_is_present(form->b->z_fields, field, style.is_3d)) b[field] = work->probe[field];
        }
    } else if (form->pairs != PAIRING_ALONE) {
        load_shape(form->b ? form->b : form->a, form->b ? &work->b : &work->a, j, style.is_3d, style.plain, b);
    }
    const int hit = test(a, b, values, style);
    if (style.plain) NOT_VECTORISED();

    if (form->gives == OUTCOME_BITS || form->gives == OUTCOME_BYTES) work->bytes[at] = (uint8_t)hit;
    if (form->gives == OUTCOME_NUMBER) work->found |= (size_t)hit;
    if (form->gives == OUTCOME_INDICES || form->gives == OUTCOME_PAIRS) {
        if (!hit) return;
        at = work->found++;
        if (form->gives == OUTCOME_INDICES) work->indices[at] = i;
        if (form->gives == OUTCOME_PAIRS) work->pairs[at] = (carom_pair){i, j};
    }
    UNROLLED for (uint32_t value = 0; value < form->values; value++) {
        if (field_is_present(form->z_values, value, style.is_3d)) work->values[value][at] = values[value];
    }
}

/* It works on a copy, so that the compiler knows that no store changes the batch's pointers. */
INLINED void test_all(const kernel_form *form, inexact_test *test, loop_style style, batch *shared) {
    batch work = *shared;
    work.found = 0;
    if (form->pairs == PAIRING_CANDIDATES) {
        for (size_t at = 0; at < work.candidates.count; at++)
            test_once(form, test, style, &work, work.candidates.items[at].a, work.candidates.items[at].b, at);
    } else if (form->pairs == PAIRING_WITHIN || form->pairs == PAIRING_BETWEEN) {
        for (uint32_t i = 0; i < work.count; i++)
            for (uint32_t j = form->pairs == PAIRING_WITHIN ? i + 1 : 0; j < work.count; j++)
                test_once(form, test, style, &work, i, j, 0);
    } else {
        INDEPENDENT for (uint32_t i = 0; i < work.count; i++) test_once(form, test, style, &work, i, i, i);
    }
    shared->found = work.found;
}

#define DEFINE_BASELINE(function, attributes, name, test, is_plain)                                                    \
    attributes static void function(batch *work) {                                                                     \
        if (name##_form.dimensions ? name##_form.dimensions == 3 : work->is_3d)                                        \
            test_all(&name##_form, test, (loop_style){true, is_plain}, work);                                          \
        else                                                                                                           \
            test_all(&name##_form, test, (loop_style){false, is_plain}, work);                                         \
    }

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_M_ARM64EC)
#define FOR_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define FOR_AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,avx2,fma,bmi,bmi2,popcnt")))
#define DEFINE_WIDE_BASELINES(name, test)                                                                              \
    DEFINE_BASELINE(name##_avx2, FOR_AVX2, name, test, false)                                                          \
    DEFINE_BASELINE(name##_avx512, FOR_AVX512, name, test, false)
#define WIDE_BASELINES(name) name##_avx2, name##_avx512
#else
#define DEFINE_WIDE_BASELINES(name, test)
#define WIDE_BASELINES(name)
#endif

#define DEFINE_KERNEL(name, test, ...)                                                                                 \
    static const kernel_form name##_form = {__VA_ARGS__};                                                              \
    DEFINE_BASELINE(name##_plain, , name, test, true)                                                                  \
    DEFINE_BASELINE(name##_auto, , name, test, false)                                                                  \
    DEFINE_WIDE_BASELINES(name, test)

#define LIST_KERNEL(name, ...) {#name, &name##_form, run_##name, name##_plain, {name##_auto, WIDE_BASELINES(name)}},

/* For kernels that have no auto baseline. */
#define DEFINE_PLAIN_KERNEL(name, test, ...)                                                                           \
    static const kernel_form name##_form = {__VA_ARGS__};                                                              \
    DEFINE_BASELINE(name##_plain, , name, test, true)
#define LIST_PLAIN_KERNEL(name, ...) {#name, &name##_form, run_##name, name##_plain, {NULL}},
#define DEFINE_PLAIN_KERNEL_TABLE(table, ROWS)                                                                         \
    ROWS(DEFINE_PLAIN_KERNEL) const kernel table[] = {ROWS(LIST_PLAIN_KERNEL){0}}

#define DEFINE_KERNEL_TABLE(table, ROWS) ROWS(DEFINE_KERNEL) const kernel table[] = {ROWS(LIST_KERNEL){0}}

#endif
