/* What stands out in a run, in plain words. */
#ifndef SPAR_REPORT_FINDINGS_H
#define SPAR_REPORT_FINDINGS_H

#include "tournaments/analysis/finding.h"
#include "tournaments/report/sample.h"

spar_finding_list spar_report_findings(const spar_results *results, const spar_page_sample *sample);

#endif
