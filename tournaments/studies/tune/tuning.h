/* A whole tuning: the search, the confirmation on other seeds, and the folder that holds them. */
#ifndef SPAR_TUNE_TUNING_H
#define SPAR_TUNE_TUNING_H

#include "tournaments/runner/runner.h"
#include "tournaments/studies/tune/search.h"

#define SPAR_TUNE_FILE "tune.json"

/* A tournament that is being played, or has been. */
typedef struct spar_attempt {
    bool is_open;
    spar_pick pick;
    spar_tournament tournament;
    spar_results results;
} spar_attempt;

typedef struct spar_tuning {
    const spar_problem *problem;
    spar_run_options options; /* Its seeds are those of the confirmation. */
    spar_error *error;

    spar_folder folder;
    spar_search search;
    spar_exit status; /* Of the last run. */
    bool met_deadline;
    spar_attempt before;
    spar_attempt after; /* In the search, the candidate at hand. */
    json_t *files;
    json_t *record; /* What tune.json holds. */

    double began;
    double next_note;
} spar_tuning;

/* Where the search's seeds begin. The confirmation's are the file's own. */
uint64_t spar_tuning_search_seed(const spar_problem *problem);

/* Fill in the first three fields, and leave the rest zero. Free the tuning even if this fails. */
spar_exit spar_tuning_run(spar_tuning *tuning, const char *out);
void spar_tuning_free(spar_tuning *tuning);

#endif
