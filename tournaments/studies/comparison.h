/* What a patch changed. docs/comparing.md describes the result. */
#ifndef SPAR_COMPARISON_H
#define SPAR_COMPARISON_H

#include "tournaments/results/stored.h"

json_t *spar_comparison_new(const spar_stored runs[2], spar_error *error);

#endif
