/* What stands out in a run, in plain words. */
#ifndef SPAR_REPORT_FINDINGS_H
#define SPAR_REPORT_FINDINGS_H

#include "tournaments/analysis/finding.h"
#include "tournaments/results/results.h"

/* `sample` is what spar_report_sample gave. */
spar_finding_list spar_report_findings(const spar_results *results, const json_t *sample);

#endif
