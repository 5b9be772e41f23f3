/* Lists the targets that this CPU can run, and chooses one. */
#include "dispatch.h"
#include "x86_cpu.h"
#include <carom/target.h>
#include <stdlib.h>

typedef struct named_target {
    target_id id;
    const char *name;
} named_target;

/* The targets of this build, slowest first. A CPU that runs one runs all before it. */
static const named_target built_targets[] = {
    {TARGET_SCALAR, "scalar"},
#if defined(CAROM_EMULATED_INTRINSICS)
    {TARGET_AVX512, "avx512"},
#elif defined(CAROM_X86)
    {TARGET_VEC128, "sse2"},
    {TARGET_AVX2, "avx2"},
    {TARGET_AVX512, "avx512"},
#elif defined(CAROM_NEON)
    {TARGET_VEC128, "neon"},
#elif defined(CAROM_SIMD128)
    {TARGET_VEC128, "simd128"},
#endif
};

static const char *const known_names[] = {"scalar", "sse2", "avx2", "avx512", "neon", "simd128"};

static uint32_t count_runnable(void) {
#if defined(CAROM_X86) && !defined(CAROM_EMULATED_INTRINSICS)
    return 2 + (uint32_t)carom_x86_level();
#else
    return sizeof built_targets / sizeof built_targets[0];
#endif
}

shared_word carom_chosen_target;

/* Finds a target by name, or the best one if the name is NULL. Returns NULL if this CPU runs no such target. */
static const named_target *find_runnable(const char *name) {
    for (uint32_t index = count_runnable(); index-- > 0;)
        if (!name || strcmp(name, built_targets[index].name) == 0) return &built_targets[index];
    return NULL;
}

/* Microsoft's C library marks getenv as deprecated, and /sdl makes that warning an error. */
static const char *name_in_environment(void) {
#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996)
#endif
    return getenv("CAROM_TARGET");
#ifdef _MSC_VER
#pragma warning(pop)
#endif
}

/* If another thread has chosen meanwhile, its choice stands. */
target_id carom_choose_target(void) {
    const named_target *const wished = find_runnable(name_in_environment());
    change_atomic(&carom_chosen_target, 0, 1 + (long)(wished ? wished : &built_targets[count_runnable() - 1])->id);
    return (target_id)(peek_atomic(&carom_chosen_target) - 1);
}

carom_status carom_target_use(const char *name) {
    const named_target *const choice = find_runnable(name);
    if (choice) {
        write_atomic(&carom_chosen_target, 1 + (long)choice->id);
        return CAROM_OK;
    }
    for (size_t index = 0; name && index < sizeof known_names / sizeof known_names[0]; index++)
        if (strcmp(name, known_names[index]) == 0) return CAROM_UNSUPPORTED;
    return CAROM_INVALID_ARGUMENT;
}

const char *carom_target_name(void) {
    const target_id current = current_target();
    const named_target *entry = built_targets;
    while (entry->id != current)
        entry++;
    return entry->name;
}

const char *carom_target_at(uint32_t index) { return index < count_runnable() ? built_targets[index].name : NULL; }
