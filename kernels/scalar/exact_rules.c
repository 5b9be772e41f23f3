/* The last stage: every rule, in exact arithmetic. Few elements get here, so the code is kept small. */
#include "../base/lazy_inline.h"

#include "exact_number.h"

#include "single_rules.h"

static rule_function *const exact_rules[SINGLE_COUNT] = {
#define KERNEL(name, guess, rule, ...) rule,
#define SINGLE(name, rule, values) rule,
#include "../targets/kernel_list.h"
#include "../targets/single_list.h"
#undef KERNEL
#undef SINGLE
};

kernel_result carom_answer_exactly(kernel_id kernel, const float *in) {
    const answer exact = exact_rules[kernel](in);
    return result_of(&exact, MAX_VALUES);
}
