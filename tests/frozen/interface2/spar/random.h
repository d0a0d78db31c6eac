/* PCG32 (XSH-RR 64/32), the only source of chance in a match. */
#ifndef SPAR_RANDOM_H
#define SPAR_RANDOM_H

#include "spar/base.h"

SPAR_BEGIN_API

/* Flat and without padding, so it can live in a state. */
typedef struct spar_rng {
    uint64_t state;
    uint64_t increment;
} spar_rng;

static inline uint32_t spar_rng_next(spar_rng *rng) {
    uint64_t old = rng->state;
    /* The increment is odd already, except in a view. There this keeps a draw from hanging. */
    rng->state = old * UINT64_C(6364136223846793005) + (rng->increment | 1);
    uint32_t mixed = (uint32_t)(((old >> 18) ^ old) >> 27);
    uint32_t turn = (uint32_t)(old >> 59);
    return (mixed >> turn) | (mixed << ((32 - turn) & 31));
}

/* Uniform from 0 to bound - 1, without bias. `bound` is at least 1. */
static inline int spar_rng_below(spar_rng *rng, int bound) {
    uint32_t range = (uint32_t)bound;
    uint64_t product = (uint64_t)spar_rng_next(rng) * range;
    if ((uint32_t)product < range) {
        uint32_t surplus = (0 - range) % range;
        while ((uint32_t)product < surplus) {
            product = (uint64_t)spar_rng_next(rng) * range;
        }
    }
    return (int)(product >> 32);
}

/* PCG's reference seeding. Neighbouring seeds or streams are correlated, so prefer
 * spar_rng_derive. */
spar_rng spar_rng_seed(uint64_t seed, uint64_t stream);

/* An independent stream for one purpose ("waves") under one seed. */
spar_rng spar_rng_derive(uint64_t seed, const char *purpose);

/* A new independent stream, drawn from `parent`. */
spar_rng spar_rng_split(spar_rng *parent);

SPAR_END_API

#endif
