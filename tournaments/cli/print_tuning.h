/* A tuning's outcome, for a person. */
#ifndef SPAR_PRINT_TUNING_H
#define SPAR_PRINT_TUNING_H

#include "tournaments/studies/tune/tuning.h"

void spar_print_tuning(const spar_tuning *tuning);

#endif
