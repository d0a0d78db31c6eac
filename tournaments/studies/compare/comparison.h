/* What a patch changed. docs/comparing.md describes the result. */
#ifndef SPAR_COMPARISON_H
#define SPAR_COMPARISON_H

#include "tournaments/results/stored.h"

/* `claims` is the path of a file of them, or NULL. */
json_t *spar_comparison_new(spar_stored runs[2], const char *claims, spar_error *error);

#endif
