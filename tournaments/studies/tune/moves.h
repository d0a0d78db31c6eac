/* Where the search looks next. */
#ifndef SPAR_TUNE_MOVES_H
#define SPAR_TUNE_MOVES_H

#include "spar/random.h"
#include "tournaments/studies/tune/problem.h"

spar_pick spar_pick_start(const spar_problem *problem);

/* The pick that lies `share` of the way from one to the other. Above 1 it goes beyond. */
spar_pick spar_pick_between(const spar_problem *problem, const spar_pick *from, const spar_pick *to,
                            double share);

/* Anywhere in the ranges, and often at their ends, where a flat response is likeliest to give. */
spar_pick spar_pick_anywhere(const spar_problem *problem, spar_rng *rng);

/* A step from the leader. `former` is an earlier one. */
spar_pick spar_pick_near(const spar_problem *problem, const spar_pick *leader,
                         const spar_pick *former, spar_rng *rng);

#endif
