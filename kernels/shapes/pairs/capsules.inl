/* The predicates of capsules against spheres, segments and capsules. */
#ifndef CAROM_SHAPES_CAPSULES_INL
#define CAROM_SHAPES_CAPSULES_INL

#include "round.inl"

CAROM_OUTLINE answer round_touches_capsule(const round_shape *round, const vfloat *fields) {
    round_shape capsule;
    round_of_capsule(fields, &capsule);
    const number reach = sum(round->radius, capsule.radius), reach_squared = squared(reach);
    const vmask valid = both(round->valid, capsule.valid);
    return answer_of_truth(valid, core_reaches_core(&round->core, &capsule.core, &reach_squared, valid));
}

CAROM_OUTLINE answer predicate_sphere_capsule(const vfloat *in) { return test_sphere(round_touches_capsule, in); }
CAROM_OUTLINE answer predicate_segment_capsule(const vfloat *in) { return test_segment(round_touches_capsule, in); }
CAROM_OUTLINE answer predicate_capsules(const vfloat *in) { return test_capsule(round_touches_capsule, in); }
CAROM_OUTLINE answer predicate_path_capsule(const vfloat *in) {
    return test_path(round_touches_capsule, in, CAPSULE_FIELDS);
}

#endif
