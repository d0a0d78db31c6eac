/* A whole tuning: the search, the confirmation on other seeds, and the folder that holds them. */
#ifndef SPAR_TUNE_TUNING_H
#define SPAR_TUNE_TUNING_H

#include "tournaments/studies/study.h"
#include "tournaments/studies/tune/search.h"

enum { SPAR_TUNE_FORMAT = 1 };
#define SPAR_TUNE_FILE "tune.json"

/* A tournament that is being played, or has been. */
typedef struct spar_attempt {
    bool is_open;
    spar_pick pick;
    spar_tournament tournament;
    spar_results results;
} spar_attempt;

typedef enum spar_target_verdict {
    SPAR_TARGET_HOLDS,
    SPAR_TARGET_FAILS,
    SPAR_TARGET_UNDECIDED,
    SPAR_TARGET_IMPROVED,
    SPAR_TARGET_NOT_IMPROVED
} spar_target_verdict;

/* How a target stands on the fresh seeds. */
typedef struct spar_target_result {
    spar_target_verdict verdict;
    spar_estimate before;
    spar_estimate after;
    spar_estimate change;
} spar_target_result;

typedef struct spar_tuning_verdict {
    const char *name;
    spar_exit status;
    const char *summary;
} spar_tuning_verdict;

typedef enum spar_search_end {
    SPAR_CONVERGED,
    SPAR_OUT_OF_BUDGET,
    SPAR_OUT_OF_TIME,
    SPAR_STOPPED
} spar_search_end;

typedef struct spar_agent_file {
    const char *agent;
    char name[SPAR_MAX_LABEL_BYTES + 32];
} spar_agent_file;

typedef struct spar_tuning {
    spar_study *study; /* Its seeds are those of the confirmation. */
    spar_problem problem;
    spar_search search;
    bool met_deadline;
    spar_attempt before;
    spar_attempt after; /* In the search, the candidate at hand. */

    /* What it has written. */
    const char *params_file;      /* Or NULL. */
    spar_agent_file *agent_files; /* A vector. */

    bool is_confirmed;
    spar_target_result targets[SPAR_MAX_TARGETS];
    spar_tuning_verdict verdict;
} spar_tuning;

/* Where the search's seeds begin. The confirmation's are the file's own. */
uint64_t spar_tuning_search_seed(const spar_problem *problem);

/* Readies the search, once the problem is read. */
void spar_tuning_init(spar_tuning *tuning, spar_study *study);
spar_exit spar_tuning_run(spar_study *study);
void spar_tuning_free(spar_study *study);

/* The leader, or the start if there is none. */
spar_pick spar_tuning_choice(const spar_tuning *tuning);
spar_search_end spar_tuning_search_end(const spar_tuning *tuning);

/* Fills in the targets and the verdict, once both sides of the confirmation are played. */
void spar_tuning_conclude(spar_tuning *tuning);

json_t *spar_tuning_record(const spar_study *study);
void spar_tuning_print(const spar_study *study);

#endif
