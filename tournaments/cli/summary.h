/* What `spar run` says when it stops. */
#ifndef SPAR_SUMMARY_H
#define SPAR_SUMMARY_H

#include "tournaments/results/results.h"

void spar_summary_print(const spar_results *results, bool finished, bool as_json);

#endif
