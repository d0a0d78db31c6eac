/* What a run does about the finding of a spot check, and what it tells the user. */
#ifndef SPAR_REMEDY_H
#define SPAR_REMEDY_H

#include "tournaments/runner/spot_check.h"

/* Isolates the culprits and has their rows played again, or marks them as unrepeatable where even
 * a process of their own does not help. */
void spar_remedy_apply(const spar_spot_check *check, bool isolates_all);

/* For rows from an earlier sitting: whether the finding means that an agent has changed since. */
bool spar_remedy_is_change(const spar_spot_check *check, spar_error *difference);

/* Whether a row that differs could also be the work of threads that shared memory. */
bool spar_remedy_may_be_race(const spar_spot_check *check);

/* Marks a party as unrepeatable. */
void spar_remedy_unrepeatable(spar_results *results, int index);

/* An agent's fault no longer recurs, so its faults and skipped matches are played again. */
void spar_remedy_mended_fault(spar_results *results, int identity);

#endif
