/* How matches go from start to end, averaged over timeline.csv. */
#ifndef SPAR_TRENDS_H
#define SPAR_TRENDS_H

#include "tournaments/report/highlights.h"

/* Returns `seeds`, and the packed `tables` trajectory (each agent's metrics at each tenth) and
 * snowball (how often the leader then wins). It shows each match to `highlights`. */
json_t *spar_report_trends(const spar_results *results, spar_highlights *highlights);

#endif
