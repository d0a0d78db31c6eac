/* The key `stop`, and with it `claims`, of a tournament file. */
#ifndef SPAR_STOP_RULE_H
#define SPAR_STOP_RULE_H

#include "tournaments/schedule/tournament.h"

#define SPAR_MAX_TEST_ELO 1000
#define SPAR_MIN_STOP_RATE 1e-6 /* For alpha, beta and precision, */
#define SPAR_MAX_STOP_RATE 0.4  /* as is this. */

/* Reads "claims" and "stop" from an object, once the variants are compiled. */
bool spar_judging_read(spar_tournament *tournament, const json_t *source, spar_error *error);

#endif
