/* Tries other programs before a run, since one that cannot give sound rows is bad input. */
#ifndef SPAR_PREFLIGHT_H
#define SPAR_PREFLIGHT_H

#include "tournaments/runner/runner.h"

/* Fails with the agent's name and reason. A program that has started once is not tried again. */
bool spar_preflight(const spar_tournament *tournament, spar_error *error);

/* An engine with fixed dice gives independent matches only in a single process. So it gets one
 * thread, and is refused if `elsewhere` says how some of the matches are played by another. */
bool spar_preflight_dice(const spar_tournament *tournament, spar_run_options *options,
                         const char *elsewhere, spar_error *error);

#endif
