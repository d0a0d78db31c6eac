/* The model behind the ratings: an agent in the earlier seat scores
 * 1 / (1 + exp(-(its strength - the other's + the seat's))). */
#ifndef SPAR_BRADLEY_TERRY_H
#define SPAR_BRADLEY_TERRY_H

#include "tournaments/stats/ratings.h"

#define SPAR_ELO_PER_UNIT 173.71779276130073

/* A normal prior with a deviation of 1,000 Elo keeps a perfect score finite. */
#define SPAR_PRIOR_PRECISION (SPAR_ELO_PER_UNIT * SPAR_ELO_PER_UNIT / 1e6)

typedef struct spar_fit {
    int size; /* The agents and the seat. */
    double *strengths;
    double *information; /* For each, the diagonal of the matrix below before it was factored. */
    double *factor;      /* Of the curvature of the log posterior. */
} spar_fit;

spar_fit spar_fit_new(const spar_meetings *meetings, int agents, spar_arena *arena);

double spar_fit_expects(const spar_fit *fit, int earlier, int later);

#endif
