#include "rational.h"

#include <math.h>
#include <stdlib.h>

static mpq_t pool[1 << 17];
static size_t used, ready;

void forget_rationals(void) { used = 0; }

static mpq_ptr fresh(void) {
    if (used == sizeof pool / sizeof pool[0]) abort();
    if (used == ready) mpq_init(pool[ready++]);
    return pool[used++];
}

static Q apply(void (*operation)(mpq_ptr, Q, Q), Q a, Q b) {
    mpq_ptr result = fresh();
    operation(result, a, b);
    return result;
}

Q of(double value) {
    mpq_ptr result = fresh();
    mpq_set_d(result, value);
    return result;
}

int sgn(Q a) { return a ? mpq_sgn(a) : 0; }
Q add(Q a, Q b) { return apply(mpq_add, a, b); }
Q sub(Q a, Q b) { return apply(mpq_sub, a, b); }
Q mul(Q a, Q b) { return apply(mpq_mul, a, b); }
Q over(Q a, Q b) { return apply(mpq_div, a, b); }
Q neg(Q a) { return sub(of(0), a); }
Q size(Q a) { return sgn(a) < 0 ? neg(a) : a; }
Q least(Q a, Q b) { return mpq_cmp(a, b) < 0 ? a : b; }
Q most(Q a, Q b) { return mpq_cmp(a, b) > 0 ? a : b; }

/* sqrt(n / d) = sqrt(n d 4^700) / (d 2^700) */
Q root(Q a) {
    mpq_ptr result = fresh();
    mpz_mul(mpq_numref(result), mpq_numref(a), mpq_denref(a));
    mpz_mul_2exp(mpq_numref(result), mpq_numref(result), 1400);
    mpz_sqrt(mpq_numref(result), mpq_numref(result));
    mpz_mul_2exp(mpq_denref(result), mpq_denref(a), 700);
    mpq_canonicalize(result);
    return result;
}

V vec(const float *xyz) { return (V){{of(xyz[0]), of(xyz[1]), of(xyz[2])}}; }
V vec_2d(const float *xy) { return (V){{of(xy[0]), of(xy[1]), of(0)}}; }
V plus(V a, V b) { return (V){{add(a.at[0], b.at[0]), add(a.at[1], b.at[1]), add(a.at[2], b.at[2])}}; }
V minus(V a, V b) { return (V){{sub(a.at[0], b.at[0]), sub(a.at[1], b.at[1]), sub(a.at[2], b.at[2])}}; }
V scaled(V a, Q factor) { return (V){{mul(a.at[0], factor), mul(a.at[1], factor), mul(a.at[2], factor)}}; }
Q dot(V a, V b) { return add(add(mul(a.at[0], b.at[0]), mul(a.at[1], b.at[1])), mul(a.at[2], b.at[2])); }
Q square(V a) { return dot(a, a); }
V unit(V a) { return scaled(a, over(of(1), root(square(a)))); }

V cross(V a, V b) {
    V result;
    for (int k = 0; k < 3; k++)
        result.at[k] = sub(mul(a.at[(k + 1) % 3], b.at[(k + 2) % 3]), mul(a.at[(k + 2) % 3], b.at[(k + 1) % 3]));
    return result;
}

void require(conditions *all, condition row) {
    if (all->count == MAX_CONDITIONS) abort();
    all->rows[all->count++] = row;
}

void require_between(conditions *all, int unknown, double low, double high) {
    for (int side = -1; side <= 1; side += 2) {
        const double end = side < 0 ? -low : high;
        if (isinf(end)) continue;
        condition row = {.bound = of(end)};
        row.factors[unknown] = of(side);
        require(all, row);
    }
}

/* row, less the multiple of other that takes the unknown out of it. */
static condition cancel(condition row, const condition *other, int unknown) {
    if (!sgn(row.factors[unknown])) return row;
    const Q multiple = over(row.factors[unknown], other->factors[unknown]);
    row.factors[unknown] = NULL;
    for (int k = 0; k < UNKNOWNS; k++)
        if (k != unknown && sgn(other->factors[k]))
            row.factors[k] = sub(row.factors[k] ? row.factors[k] : of(0), mul(multiple, other->factors[k]));
    row.bound = sub(row.bound, mul(multiple, other->bound));
    return row;
}

static conditions eliminate(const conditions *all, int unknown) {
    conditions rest;
    rest.count = 0;
    for (int pivot = 0; pivot < all->count; pivot++) {
        if (!all->rows[pivot].equal || !sgn(all->rows[pivot].factors[unknown])) continue;
        for (int i = 0; i < all->count; i++)
            if (i != pivot) require(&rest, cancel(all->rows[i], &all->rows[pivot], unknown));
        return rest;
    }
    for (int i = 0; i < all->count; i++) {
        const int side = sgn(all->rows[i].factors[unknown]);
        if (side == 0) require(&rest, all->rows[i]);
        for (int j = 0; side > 0 && j < all->count; j++)
            if (sgn(all->rows[j].factors[unknown]) < 0) require(&rest, cancel(all->rows[i], &all->rows[j], unknown));
    }
    return rest;
}

range solve_for(const conditions *all, int unknown) {
    conditions rest = *all;
    for (int k = UNKNOWNS - 1; k >= 0; k--)
        if (k != unknown) rest = eliminate(&rest, k);
    range values = {false, NULL, NULL};
    for (const condition *row = rest.rows; row < rest.rows + rest.count; row++) {
        const int side = sgn(row->factors[unknown]);
        if (side == 0) {
            values.empty |= row->equal ? sgn(row->bound) != 0 : sgn(row->bound) < 0;
            continue;
        }
        const Q end = over(row->bound, row->factors[unknown]);
        if (side > 0 || row->equal) values.high = values.high ? least(values.high, end) : end;
        if (side < 0 || row->equal) values.low = values.low ? most(values.low, end) : end;
    }
    values.empty |= values.low && values.high && mpq_cmp(values.low, values.high) > 0;
    return values;
}
