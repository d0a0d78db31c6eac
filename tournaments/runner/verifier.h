/* Checks that a match depends on its seed alone, by playing a sample of rows again: before a folder
 * is reused, beside the run within a share of its time, and at its end. It decides which rows and
 * when, and acts on what it finds by setting the results' `purity` and `wants_redo`. */
#ifndef SPAR_VERIFIER_H
#define SPAR_VERIFIER_H

#include "tournaments/runner/runner.h"
#include "tournaments/runner/spot_check.h"

typedef enum spar_check_phase { SPAR_BEFORE_RUN, SPAR_DURING_RUN, SPAR_AFTER_RUN } spar_check_phase;

typedef enum spar_check_kind {
    SPAR_NO_CHECK,
    SPAR_CHECK_ROWS,
    SPAR_CHECK_FAULT, /* Whether an agent's fault still recurs. */
    SPAR_CHECK_OUTAGE /* Whether a match that was skipped in an outage can be played now. */
} spar_check_kind;

typedef struct spar_verifier {
    spar_results *results;
    const spar_run_options *options;
    spar_spot_check check;
    spar_check_phase phase;
    spar_check_kind kind; /* Of the check under way. */
    int subject;          /* Its agent's identity. */

    struct spar_agent_checks {
        int count;        /* In this process. */
        bool is_done;     /* With the phase before or after the run. */
        int faults_tried; /* In that phase. */
        double awaited_until;
        bool were_faults_redone;
    } * agents;

    double began;
    int64_t first_match;
    double next_look;
    double resumes_at;
    double next_outage_try;
    int next_in_outage;
    bool has_tried_outage_at_end;

    /* Before the run: the stored rows are not those that the agents give now. */
    bool has_difference;
    spar_error difference;
} spar_verifier;

void spar_verifier_init(spar_verifier *verifier, spar_results *results,
                        const spar_run_options *options);
void spar_verifier_free(spar_verifier *verifier);

/* Looks after the check under way, or starts one that is due. Returns whether any is left. */
bool spar_verifier_step(spar_verifier *verifier, spar_check_phase phase, double elapsed);

#endif
