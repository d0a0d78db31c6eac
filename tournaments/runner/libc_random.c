#include "tournaments/runner/libc_random.h"

#include <stdlib.h>

#include "core/util/hash.h"

void spar_libc_random_seed(uint64_t seed) {
    /* Seeds that are close would give drand48 first numbers that are. */
    unsigned mixed = (unsigned)spar_hash(&seed, sizeof seed, 0);
    srandom(mixed);
    srand48(mixed);
}

bool spar_libc_random_was_used(uint64_t seed) {
    long next[] = {random(), lrand48()};
    spar_libc_random_seed(seed);
    return next[0] != random() || next[1] != lrand48();
}
