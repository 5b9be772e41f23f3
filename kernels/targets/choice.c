/* Choosing the target. */
#include "target.h"
#include "x86_cpu.h"
#include <carom/target.h>
#include <stdlib.h>

/* The targets of this build, slowest first. A CPU that runs one runs all before it. */
static const target *const built_targets[] = {
    &carom_target_scalar,
#if defined(CAROM_EMULATED_INTRINSICS)
    &carom_target_avx512,
#elif defined(CAROM_X86)
    &carom_target_sse2,
    &carom_target_avx2,
    &carom_target_avx512,
#elif defined(CAROM_NEON)
    &carom_target_neon,
#elif defined(CAROM_SIMD128)
    &carom_target_simd128,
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

/* The library's only global state. What it points to is constant, so no ordering is needed. */
static const target *volatile chosen_target;

#if defined(__GNUC__) || defined(__clang__)
static const target *read_choice(void) { return __atomic_load_n(&chosen_target, __ATOMIC_RELAXED); }
static void write_choice(const target *choice) { __atomic_store_n(&chosen_target, choice, __ATOMIC_RELAXED); }
static void write_first_choice(const target *choice) {
    (void)__sync_val_compare_and_swap(&chosen_target, NULL, choice);
}
#else
static const target *read_choice(void) { return chosen_target; }
static void write_choice(const target *choice) { chosen_target = choice; }
static void write_first_choice(const target *choice) {
    _InterlockedCompareExchangePointer((void *volatile *)&chosen_target, (void *)choice, NULL);
}
#endif

/* NULL names the best. Returns NULL if there is no such target here. */
static const target *find_runnable(const char *name) {
    for (uint32_t index = count_runnable(); index-- > 0;)
        if (!name || strcmp(name, built_targets[index]->name) == 0) return built_targets[index];
    return NULL;
}

const target *carom_current_target(void) {
    if (CAROM_RARELY(!read_choice())) {
        const target *const wished = find_runnable(getenv("CAROM_TARGET"));
        write_first_choice(wished ? wished : find_runnable(NULL));
    }
    return read_choice();
}

carom_status carom_target_use(const char *name) {
    const target *const choice = find_runnable(name);
    if (choice) {
        write_choice(choice);
        return CAROM_OK;
    }
    for (size_t index = 0; name && index < sizeof known_names / sizeof known_names[0]; index++)
        if (strcmp(name, known_names[index]) == 0) return CAROM_UNSUPPORTED;
    return CAROM_INVALID_ARGUMENT;
}

const char *carom_target_name(void) { return carom_current_target()->name; }

const char *carom_target_at(uint32_t index) { return index < count_runnable() ? built_targets[index]->name : NULL; }
