/* Each claim's verdict, with the figures behind it. */
#ifndef SPAR_VERDICTS_H
#define SPAR_VERDICTS_H

#include "tournaments/analysis/evidence.h"

/* The rows of claims.csv, as JSON objects. */
json_t *spar_verdicts_new(const spar_evidence *evidence, double z);
json_t *spar_verdict_new(const spar_case *self, double z);

int spar_verdicts_count(const json_t *verdicts, const char *verdict);

/* Whether more seeds have nothing to add. */
bool spar_verdicts_are_settled(const json_t *verdicts);

#endif
