/* The key `claims` of a tournament file, and files of claims. */
#ifndef SPAR_CLAIMS_H
#define SPAR_CLAIMS_H

#include "tournaments/analysis/claim.h"

/* Call once the variants are compiled. `list` may be NULL. */
bool spar_claims_read(spar_tournament *tournament, const json_t *list, spar_error *error);
/* The same with delta(...) allowed. Only a case from spar_case_join can then be judged. */
bool spar_claims_read_for_two(spar_tournament *tournament, const json_t *list, spar_error *error);

/* The list in a file that is one, or that has one under "claims". */
json_t *spar_claims_load(const char *path, spar_error *error);

/* Adds a figure after the claims: the expression under `key`, in the entry's "variants". */
bool spar_claims_add_figure(spar_tournament *tournament, const json_t *entry, const char *key,
                            spar_error *error);

#endif
