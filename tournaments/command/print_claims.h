#ifndef SPAR_PRINT_CLAIMS_H
#define SPAR_PRINT_CLAIMS_H

#include <jansson.h>
#include <stdbool.h>

/* Prints the verdicts for people, and releases them. */
void spar_print_claims(json_t *verdicts, bool names_variants);

#endif
