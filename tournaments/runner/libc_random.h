/* An agent that calls rand() needs a process for each match. There it would draw the same numbers
 * on every seed, so the C library's generators are seeded from the match. */
#ifndef SPAR_LIBC_RANDOM_H
#define SPAR_LIBC_RANDOM_H

#include "spar/base.h"

void spar_libc_random_seed(uint64_t seed);

/* Whether anything has drawn from them since. */
bool spar_libc_random_was_used(uint64_t seed);

#endif
