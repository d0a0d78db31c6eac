/* The parts that run_page.c gathers for a run's report, beyond its tables. */
#ifndef SPAR_RUN_PAGE_H
#define SPAR_RUN_PAGE_H

#include "tournaments/analysis/finding.h"
#include "tournaments/report/highlights.h"

typedef struct spar_page_sample {
    int64_t matches;
    int64_t stalls;      /* Matches that reached the time limit. */
    const char **unused; /* A vector of the tags that nobody used. */
    /* `seeds`, `ranked_seeds` (those behind the quartiles), `matches`, `repeats` (matches that drew
     * no random number), and the packed `tables` of metrics, uses, stages and ends. */
    json_t *page_data;
} spar_page_sample;

/* The sample is read back from the first seeds of matches.csv, so it costs the runner nothing, and
 * a long run no more than a short one. It shows each match to `highlights`. */
spar_page_sample spar_report_sample(const spar_results *results, spar_highlights *highlights);

/* How matches go from start to end, averaged over timeline.csv. Returns `seeds`, and the packed
 * `tables` course (each agent's metrics at each tenth) and snowball (how often the leader then
 * wins). It shows each match to `highlights`. */
json_t *spar_report_trends(const spar_results *results, spar_highlights *highlights);

/* What stands out in a run, in plain words. */
spar_finding_list spar_report_findings(const spar_results *results, const spar_page_sample *sample);

#endif
