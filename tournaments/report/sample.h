/* What the report wants of a run beyond its tables. It is read back from the first seeds of
 * matches.csv, so it costs the runner nothing, and a long run no more than a short one. */
#ifndef SPAR_REPORT_SAMPLE_H
#define SPAR_REPORT_SAMPLE_H

#include "tournaments/report/highlights.h"

typedef struct spar_page_sample {
    int64_t matches;
    int64_t stalls;      /* Matches that reached the time limit. */
    const char **unused; /* A vector of the tags that nobody used. */
    /* `seeds`, `ranked_seeds` (those behind the quartiles), `matches`, `repeats` (matches that drew
     * no random number), and the packed `tables` of metrics, uses, stages and ends. */
    json_t *page_data;
} spar_page_sample;

/* It shows each match to `highlights`. */
spar_page_sample spar_report_sample(const spar_results *results, spar_highlights *highlights);

#endif
