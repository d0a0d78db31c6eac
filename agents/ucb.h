/* UCB1, in arithmetic that is the same to the bit on every machine. A move's upper confidence
 * bound is
 *
 *     mean + exploration * sqrt(ln visits(node)) * 1 / sqrt(visits(move))
 *            \------ exploration_scale --------/   \-- inv_sqrt_visits -/
 *
 * Auer, Cesa-Bianchi and Fischer, "Finite-time Analysis of the Multiarmed Bandit Problem", 2002. */
#ifndef SPAR_AGENTS_UCB_H
#define SPAR_AGENTS_UCB_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The natural logarithm of a count from 1, to within 0.006. The last bit of libm's varies between
 * machines. A float's exponent is the whole part of its base-2 logarithm, and a parabola through
 * the fraction gives the rest. */
static inline float ucb_log(uint32_t count) {
    float real = (float)count;
    int32_t bits;
    memcpy(&bits, &real, sizeof bits);
    float fraction = (float)(bits & 0x7fffff) * 0x1p-23F;
    float whole = (float)((bits >> 23) - 127);
    return 0.693147F * (whole + fraction * (1.3466F - 0.3466F * fraction));
}

/* These two change only with a visit, so a search stores them and keeps square roots out of its
 * innermost loop. */
static inline float ucb_exploration_scale(float exploration, uint32_t visits) {
    return exploration * sqrtf(ucb_log(visits));
}

static inline float ucb_inv_sqrt_visits(uint32_t visits) {
    return 1 / sqrtf((float)visits);
}

#endif
