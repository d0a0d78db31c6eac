/* Lets a script change its numbers to do as well as it can against the others. */
#ifndef SPAR_TUNE_ADAPTATION_H
#define SPAR_TUNE_ADAPTATION_H

#include "tournaments/studies/study.h"
#include "tournaments/studies/tune/problem.h"

typedef struct spar_adaptation {
    spar_study *study;
    const spar_problem *problem;
    const spar_pick *pick;
    uint64_t first_seed;
    int seeds;    /* That the best few changes play. */
    int changes;  /* The most that a script makes. */
    double until; /* On the study's clock. */
} spar_adaptation;

/* With as many seeds and changes as a tuning ever gives a script. */
spar_adaptation spar_adaptation_thorough(spar_study *study, const spar_problem *problem,
                                         const spar_pick *pick, uint64_t first_seed, double until);

/* Changes one script's habits, while the others keep theirs. It notes nothing in the journal. False
 * if it was stopped, or ran out of time. */
bool spar_adapt(const spar_adaptation *adaptation, const spar_adapter *adapter,
                spar_habits *habits);

#endif
