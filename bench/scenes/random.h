/* Random numbers that are the same on every platform. The generator is splitmix64 (Steele, Lea and Flood, 2014). */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <stdint.h>

/* C leaves the order of a call's arguments and of an initialiser's items open: make one draw per statement. */
typedef struct random_state {
    uint64_t counter; /* start it at the seed */
} random_state;

static inline uint64_t random_bits(random_state *random) {
    uint64_t bits = random->counter += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From 0 to limit - 1. */
static inline uint32_t random_below(random_state *random, uint32_t limit) {
    return (uint32_t)(((random_bits(random) >> 32) * limit) >> 32);
}

/* Uniform in [low, high). */
static inline double random_between(random_state *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

static inline float random_float(random_state *random, double low, double high) {
    return (float)random_between(random, low, high);
}

/* Nearly Gaussian, with mean 0 and variance 1: the sum of twelve uniforms. */
static inline double random_gaussian(random_state *random) {
    double sum = 0;
    for (int term = 0; term < 12; term++)
        sum += random_between(random, -0.5, 0.5);
    return sum;
}

#endif
