/* Seeds PCG32 streams. A seed and a purpose are mixed by SplitMix64 into a stream's state and its
 * increment, so that streams with close seeds or like names are unrelated.
 *
 * O'Neill, "PCG: A Family of Simple Fast Space-Efficient Statistically Good Algorithms", 2014.
 * Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014. */
#include "spar/random.h"

#include <string.h>

#include "core/util/hash.h"

/* One step of SplitMix64. */
static uint64_t scatter(uint64_t value) {
    value += UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

spar_rng spar_rng_seed(uint64_t seed, uint64_t stream) {
    spar_rng rng = {0, 2 * stream + 1};
    spar_rng_next(&rng);
    rng.state += seed;
    spar_rng_next(&rng);
    return rng;
}

static spar_rng from_key(uint64_t key) {
    uint64_t seed = scatter(key);
    return spar_rng_seed(seed, scatter(seed));
}

spar_rng spar_rng_derive(uint64_t seed, const char *purpose) {
    return from_key(scatter(seed) ^ spar_hash(purpose, strlen(purpose), 0));
}

spar_rng spar_rng_split(spar_rng *parent) {
    uint64_t high = spar_rng_next(parent);
    return from_key(high << 32 | spar_rng_next(parent));
}
