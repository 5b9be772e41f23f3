/* Motion along one axis, by delta time. */
#ifndef BENCH_MOTION_H
#define BENCH_MOTION_H

#include <math.h>
#include <stdbool.h>

typedef struct motion {
    double position, velocity;
} motion;

/* Exact for a constant acceleration, so the path does not depend on the size of the step. */
static inline void motion_advance(motion *axis, double acceleration, double seconds) {
    axis->position += (axis->velocity + 0.5 * acceleration * seconds) * seconds;
    axis->velocity += acceleration * seconds;
}

/* Drag in proportion to speed. The implicit form never reverses the motion, however long the step. */
static inline void motion_drag(motion *axis, double drag, double seconds) { axis->velocity /= 1 + drag * seconds; }

/* Reflects off both ends of [low, low + span], as often as the step took it past one. */
static inline void motion_confine(motion *axis, double low, double span) {
    const double offset = axis->position - low;
    if (offset >= 0 && offset <= span) return;
    const double folded = fmod(fabs(offset), 2 * span);
    axis->position = low + (folded > span ? 2 * span - folded : folded);
    if ((offset < 0) != (folded > span)) axis->velocity = -axis->velocity;
}

/* Bounces off a floor at 0, keeping that share of the speed. True if it did. */
static inline bool motion_bounce(motion *axis, double restitution) {
    if (axis->position >= 0) return false;
    axis->position *= -restitution;
    axis->velocity = fabs(axis->velocity) * restitution;
    return true;
}

#endif
