/* The list `targets` of a tuning. */
#ifndef SPAR_TUNE_TARGETS_H
#define SPAR_TUNE_TARGETS_H

#include "tournaments/studies/tune/problem.h"

/* Checks the list, which may be NULL, and adds each target to the tournament as a figure. */
bool spar_targets_compile(spar_tournament *tournament, const json_t *list, spar_error *error);

/* Fills in the problem's targets from a list that its tournament has compiled. */
bool spar_targets_list(spar_problem *problem, const json_t *list, spar_error *error);

#endif
