/* Claims on two runs, which may use delta(...). */
#ifndef SPAR_GATE_H
#define SPAR_GATE_H

#include "tournaments/analysis/verdicts.h"
#include "tournaments/results/stored.h"

/* Puts a file's claims in place of both runs' own. */
bool spar_gate_read(spar_stored runs[2], const char *path, spar_error *error);

/* The verdicts, once both have had the same matches. A variant that only one has gets none. */
spar_claim_verdict *spar_gate_verdicts(const spar_evidence evidence[2], double z);

#endif
