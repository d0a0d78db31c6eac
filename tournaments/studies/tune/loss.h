/* The one number by which candidates are ranked. Claims come first in it, then the values to hit,
 * then what is maximized or minimized, and last the size of the change. */
#ifndef SPAR_TUNE_LOSS_H
#define SPAR_TUNE_LOSS_H

#include "tournaments/studies/tune/reading.h"

typedef struct spar_scales {
    const spar_problem *problem;
    int64_t seeds; /* The full number. */
    /* Of what is maximized or minimized: the first value seen, and a gain that is barely clear. */
    double origin;
    double unit; /* 0 until it is known. */
} spar_scales;

/* Takes the origin and the unit from the first reading that has them. */
void spar_scales_learn(spar_scales *scales, const spar_reading *reading);

double spar_loss(const spar_scales *scales, const spar_pick *pick, const spar_reading *reading,
                 spar_optimism optimism);

/* The least that any reading could give it. */
double spar_loss_floor(const spar_scales *scales, const spar_pick *pick);

/* In tolerances, how far a figure lies above (or below 0, beneath) the band that the search aims
 * for. 0 for a target that has no value to hit. */
double spar_target_miss(const spar_scales *scales, const spar_reading *reading, int target);

#endif
