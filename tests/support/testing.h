/* What every cmocka test includes first. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <carom/carom.h>
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal((call), CAROM_OK)
#define assert_invalid(call) assert_int_equal((call), CAROM_INVALID_ARGUMENT)

/* Unlike cmocka's assert_float_equal, this fails for NaN and infinity. */
#define assert_within(value, right, bound) assert_true(fabs((double)(value) - (right)) <= (bound))

static inline bool use_target_at(uint32_t index) {
    const char *name = carom_target_at(index);
    return carom_target_use(name) == CAROM_OK && name;
}

/* Runs the statement that follows on each target that this CPU has, and ends on the best. */
#define FOR_EACH_TARGET for (uint32_t target_index = 0; use_target_at(target_index); target_index++)

#endif
