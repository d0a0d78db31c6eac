/* What the report wants of a run beyond its tables. It is read back from the first seeds of
 * matches.csv, so it costs the runner nothing, and a long run no more than a short one. */
#ifndef SPAR_REPORT_SAMPLE_H
#define SPAR_REPORT_SAMPLE_H

#include "tournaments/report/highlights.h"

/* Returns `seeds`, `ranked_seeds` (those behind the quartiles), `matches`, `repeats` (matches that
 * drew no random number), `stalls` (those that reached the time limit), `unused` (tags), and the
 * packed `tables` of metrics, uses, stages and ends. It shows each match to `telling`. */
json_t *spar_report_sample(const spar_results *results, spar_highlights *highlights);

#endif
