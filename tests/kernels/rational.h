/* GMP's rationals as values. They live until the next forget_rationals. */
#ifndef TESTS_RATIONAL_H
#define TESTS_RATIONAL_H

#include <gmp.h>
#include <stdbool.h>

typedef mpq_srcptr Q;

void forget_rationals(void);

Q of(double value);
Q add(Q a, Q b);
Q sub(Q a, Q b);
Q mul(Q a, Q b);
Q over(Q a, Q b);
Q neg(Q a);
Q size(Q a);
Q root(Q a); /* the only inexact one: within 2^-700 of itself */
int sgn(Q a);
Q least(Q a, Q b);
Q most(Q a, Q b);

typedef struct V {
    Q at[3];
} V;

V vec(const float *xyz);
V vec_2d(const float *xy);
V plus(V a, V b);
V minus(V a, V b);
V scaled(V a, Q factor);
V cross(V a, V b);
V unit(V a);
Q dot(V a, V b);
Q square(V a);

/* Linear equations and inequalities in a few unknowns. One solver serves every shape with flat sides. */
enum { UNKNOWNS = 4, MAX_CONDITIONS = 32 };

/* factors . unknowns <= bound, or = bound. A NULL factor is 0. */
typedef struct condition {
    Q factors[UNKNOWNS], bound;
    bool equal;
} condition;

typedef struct conditions {
    condition rows[MAX_CONDITIONS];
    int count;
} conditions;

/* A NULL end is unbounded. */
typedef struct range {
    bool empty;
    Q low, high;
} range;

void require(conditions *all, condition row);

/* low <= the unknown <= high, where an infinite end requires nothing. */
void require_between(conditions *all, int unknown, double low, double high);

/* The values that one unknown takes over all solutions, by Fourier-Motzkin elimination. */
range solve_for(const conditions *all, int unknown);

#endif
