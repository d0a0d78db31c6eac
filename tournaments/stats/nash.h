/* Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating evaluation", 2018): an agent
 * is rated by its score against the mix of agents that no agent beats. A copy of an agent only
 * shares that agent's part of the mix, so it moves no rating. docs/statistics.md has the method. */
#ifndef SPAR_NASH_H
#define SPAR_NASH_H

#include "tournaments/stats/interval.h"

typedef struct spar_nash_rating {
    int rank;            /* From 1, with no gaps. Those that are not clearly apart share one. */
    double weight;       /* Its share of the mix. */
    spar_estimate score; /* Against the mix. The best have a half. */
} spar_nash_rating;

/* `payoffs` is `count` by `count`: each agent's score against each other one, with intervals of `z`
 * standard errors. The two scores of a pair add up to 1, and the diagonal is exactly a half. */
void spar_nash_rate(const spar_estimate *payoffs, int count, double z, spar_nash_rating *out);

#endif
