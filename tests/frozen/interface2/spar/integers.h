/* Integer arithmetic for games, which use no floating point. */
#ifndef SPAR_INTEGERS_H
#define SPAR_INTEGERS_H

#include "spar/base.h"

static inline int spar_min(int a, int b) {
    return a < b ? a : b;
}

static inline int spar_max(int a, int b) {
    return a > b ? a : b;
}

/* `least` is at most `most`, here and in spar_clamp64. */
static inline int spar_clamp(int value, int least, int most) {
    return spar_max(least, spar_min(value, most));
}

static inline int64_t spar_min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t spar_max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t spar_clamp64(int64_t value, int64_t least, int64_t most) {
    return spar_max64(least, spar_min64(value, most));
}

/* The first position of `wanted` among `count` values, or -1. */
static inline int spar_index_of(const int *values, int count, int wanted) {
    for (int i = 0; i < count; i++) {
        if (values[i] == wanted) {
            return i;
        }
    }
    return -1;
}

/* -1, 0 or 1. */
static inline int spar_sign(int64_t value) {
    return (value > 0) - (value < 0);
}

/* The softsign curve: from -limit to limit, and half way there at a value of `half`, which is above
 * 0. It turns a lead of any size into an evaluation. */
static inline int spar_softsign(int64_t value, int64_t half, int limit) {
    return (int)(limit * value / (half + spar_max64(value, -value)));
}

/* SPAR_ONE for a lead above 0, a half for none, and 0 for one below. */
static inline int32_t spar_lead_score(int64_t lead) {
    return SPAR_ONE / 2 * (1 + spar_sign(lead));
}

/* own / (own + other), from 0 to SPAR_ONE, and a half if both are 0. Neither is below 0. */
static inline int32_t spar_share(int64_t own, int64_t other) {
    return own + other ? (int32_t)(SPAR_ONE * own / (own + other)) : SPAR_ONE / 2;
}

/* The most that any other seat has, and at least 0. */
static inline int64_t spar_best_rival(const int64_t *by_seat, int seats, int seat) {
    int64_t most = 0;
    for (int other = 0; other < seats; other++) {
        if (other != seat && by_seat[other] > most) {
            most = by_seat[other];
        }
    }
    return most;
}

#endif
