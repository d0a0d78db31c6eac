/* Starts each external agent once before a run, since one that never starts is bad input. */
#ifndef SPAR_PREFLIGHT_H
#define SPAR_PREFLIGHT_H

#include "tournaments/schedule/tournament.h"

/* Fails with the agent's name and reason. A program that has started once is not tried again. */
bool spar_preflight(const spar_tournament *tournament, spar_error *error);

#endif
