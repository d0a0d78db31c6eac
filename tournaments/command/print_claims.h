#ifndef SPAR_PRINT_CLAIMS_H
#define SPAR_PRINT_CLAIMS_H

#include "tournaments/analysis/verdicts.h"

/* It frees the vector. */
void spar_print_claims(spar_claim_verdict *verdicts, bool names_variants);

#endif
