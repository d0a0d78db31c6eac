/* Stopping a run as soon as it has its answer. It is decided on whole seeds, in order, at fixed
 * counts, so it falls on the same seed however the run was played. */
#ifndef SPAR_STOP_H
#define SPAR_STOP_H

#include "tournaments/analysis/evidence.h"
#include "tournaments/analysis/fields.h"
#include "tournaments/analysis/tally.h"

typedef enum spar_verdict {
    SPAR_UNDECIDED,
    SPAR_STRONGER,
    SPAR_NOT_STRONGER,
    SPAR_PRECISE,
    SPAR_SETTLED /* Every claim is decided. */
} spar_verdict;

/* A seed's score is kept to a hundredth. */
enum { SPAR_SCORE_KINDS = 101 };

typedef struct spar_stop {
    bool is_armed;
    spar_verdict verdict;
    int64_t next_look;

    /* For the sequential test. A seed's score is a half, plus half the first agent's lead. */
    double counts[SPAR_SCORE_KINDS];
    spar_sums scores;
    spar_sums before[2];
    double llr;
    bool is_exact; /* Every seed repeats the first, which then decides. */
} spar_stop;

spar_stop spar_stop_begin(const spar_tournament *tournament);

/* Call after each whole seed. */
void spar_stop_look(spar_stop *stop, const spar_tournament *tournament, const spar_tally *tally,
                    const spar_evidence *evidence);

/* Where the sequential test stands. `llr` is its log-likelihood ratio, between Wald's two bounds.
 */
#define SPAR_TEST_STATE_FIELDS(X)                                                                  \
    X(count, seeds)                                                                                \
    X(flag, exact)                                                                                 \
    X(number, llr)                                                                                 \
    X(number, lower)                                                                               \
    X(number, upper)                                                                               \
    X(estimate, elo)                                                                               \
    X(text, elo_note)
SPAR_STRUCT(spar_test_state, SPAR_TEST_STATE_FIELDS);

spar_test_state spar_stop_test_state(const spar_stop *stop, const spar_sprt *test);

/* The "stop" of run.json, or NULL for a run without a stop rule. */
json_t *spar_stop_describe(const spar_stop *stop, const spar_tournament *tournament);

#endif
