/* Builds a table of kernels. A file lists its rows in a macro, and ends with DEFINE_KERNEL_TABLE:
 *
 *     #define ROWS(ROW) ROW(spheres_overlap, spheres_touch, &sphere_type, &sphere_type, EACH_TO_BITS)
 *     DEFINE_KERNEL_TABLE(sphere_kernels, ROWS);
 *
 * A row is the function's name, an inexact_test, and the fields of its kernel_form. run_<name> calls the library. The
 * baselines are the loops below around that test. Each is compiled anew for its row and target, with the form as a
 * constant, so that it comes out as if written by hand. These files may fuse and reorder floating-point operations:
 * code that draws shapes belongs elsewhere. */
#ifndef BENCH_KERNEL_TABLE_H
#define BENCH_KERNEL_TABLE_H

#include "suites/kernels/kernel.h"

#include <math.h>

#if defined(_MSC_VER)
#define INLINED static __forceinline
#define UNROLLED
#define INDEPENDENT __pragma(loop(ivdep))
#define NOT_VECTORISED() _ReadWriteBarrier()
#include <intrin.h>
#else
#define INLINED static inline __attribute__((always_inline))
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
    bool is_3d; /* 3D */
    bool plain; /* an engine's loop, which may leave a test early; otherwise branches would stop vectorisation */
} loop_style;

/* What one test sees and writes. Fields that 2D leaves out are 0. */
typedef struct test_case {
    float a[MAX_FIELDS], b[MAX_FIELDS], values[MAX_VALUES];
} test_case;

/* The test as an engine would write it, in plain floats. Returns 0 for a miss. */
typedef int inexact_test(test_case *it, loop_style style);

INLINED float lesser(float a, float b) { return a < b ? a : b; }
INLINED float greater(float a, float b) { return a > b ? a : b; }

INLINED float dot(const float *u, const float *v, loop_style style) {
    return style.is_3d ? u[0] * v[0] + u[1] * v[1] + u[2] * v[2] : u[0] * v[0] + u[1] * v[1];
}

INLINED void subtract(const float *u, const float *v, float *out) {
    UNROLLED for (int axis = 0; axis < 3; axis++) out[axis] = u[axis] - v[axis];
}

INLINED void load_shape(const shape_type *type, const operand *from, size_t i, bool is_3d, bool structs,
                        float *fields) {
    size_t at = i * shape_floats(type, is_3d);
    UNROLLED for (uint32_t field = 0; field < type->fields; field++) {
        if (!field_is_present(type->z_fields, field, is_3d))
            fields[field] = 0;
        else
            fields[field] = structs ? from->structs[at++] : from->columns[field][i];
    }
}

/* Tests a[i] against b[j], and records the outcome as that of test number at. */
INLINED void test_once(const kernel_form *form, inexact_test *test, loop_style style, batch *work, uint32_t i,
                       uint32_t j, size_t at) {
    test_case it = {{0}, {0}, {0}};
    load_shape(form->a, &work->a, i, style.is_3d, style.plain || form->reads_structs, it.a);
    if (form->pairs == PAIRING_PROBE) {
        UNROLLED for (uint32_t field = 0; field < form->b->fields; field++) it.b[field] = work->probe[field];
    } else if (form->pairs != PAIRING_ALONE) {
        load_shape(form->b ? form->b : form->a, form->b ? &work->b : &work->a, j, style.is_3d, style.plain, it.b);
    }
    const int hit = test(&it, style);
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
        if (field_is_present(form->z_values, value, style.is_3d)) work->values[value][at] = it.values[value];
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

#if defined(__x86_64__) && defined(__GNUC__)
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

#define DEFINE_KERNEL_TABLE(table, ROWS) ROWS(DEFINE_KERNEL) const kernel table[] = {ROWS(LIST_KERNEL){0}}

#endif
