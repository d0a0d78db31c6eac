/* What stands out in a run, in plain words. */
#ifndef SPAR_REPORT_FINDINGS_H
#define SPAR_REPORT_FINDINGS_H

#include "tournaments/results/results.h"

/* A list of sentences. `sample` is what spar_report_sample gave. */
json_t *spar_report_findings(const spar_results *results, const json_t *sample);

#endif
