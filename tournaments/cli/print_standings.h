/* One variant's standings, sides and seats, for a person. */
#ifndef SPAR_PRINT_STANDINGS_H
#define SPAR_PRINT_STANDINGS_H

#include "tournaments/results/results.h"

/* Returns whether any line was exact. */
bool spar_print_standings(const spar_results *results, const spar_variant *variant);

#endif
