/* A variant's agents against each other, as a game of two like seats. */
#ifndef SPAR_PAYOFFS_H
#define SPAR_PAYOFFS_H

#include "tournaments/analysis/tally.h"
#include "tournaments/stats/graph.h"

typedef struct spar_payoffs {
    int *agents; /* Those that met a rival. All else goes by positions in this list. */
    int count;
    /* By agent, then opponent, without the seat's edge. A pair that never met has the score that
     * its ratings expect, and an interval from 0 to 1. */
    spar_estimate *scores;
    bool is_complete;   /* Every pair met. */
    spar_cycles cycles; /* Of wins that are all clear at once, in this variant and the others. */
} spar_payoffs;

spar_payoffs spar_payoffs_new(const spar_tally *tally, const spar_variant *variant, double z,
                              spar_arena *arena);

#endif
