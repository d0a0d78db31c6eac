/* The few distinct ways to play that a search shows. */
#ifndef SPAR_HANDFUL_H
#define SPAR_HANDFUL_H

#include "tournaments/studies/discover/population.h"

enum { SPAR_MOST_SHOWN = 5 };

/* Fills `handful` with the member `best` and up to SPAR_MOST_SHOWN - 1 that are unlike it and each
 * other, and returns how many there are. The budget goes to improving those others. */
int spar_handful_pick(spar_searcher *search, const spar_population *population, int best,
                      spar_strategy *handful, spar_budget budget);

#endif
