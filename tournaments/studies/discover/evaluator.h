/* Plays batches of matches for a search, in worker processes, and writes nothing.
 *
 * A match is a policy and a deal. The deal is its seed, and also decides the seat, the scenario
 * and the opponent, so policies that play the same deals meet the same luck. Values do not depend
 * on which worker plays a match. A worker that crashes or hangs costs that match, and is replaced.
 */
#ifndef SPAR_EVALUATOR_H
#define SPAR_EVALUATOR_H

#include "tournaments/studies/discover/trace.h"
#include "tournaments/studies/known.h"
#include "tournaments/studies/study.h"

enum {
    SPAR_BATCH_POLICIES = 128,
    SPAR_BATCH_MATCHES = 1 << 14,
    SPAR_BATCH_TRACES = 256,
    SPAR_MAX_OPPONENTS = 32
};

typedef struct spar_policy {
    const spar_strategy *strategy; /* Or NULL for */
    const spar_known_agent *known; /* this, which must be older than the evaluator's workers. */
} spar_policy;

/* What a policy is judged on. It takes one seat, and one opponent, drawn by weight, takes all
 * the others. With no opponents it takes every seat itself. */
typedef struct spar_objective {
    int opponent_count;
    spar_policy opponents[SPAR_MAX_OPPONENTS];
    double weights[SPAR_MAX_OPPONENTS];
    spar_tag_list required; /* To be used in every match that offers them, */
    bool is_urgent;         /* and if so in its first half, where more than a token is at stake. */
} spar_objective;

void spar_objective_add(spar_objective *objective, spar_policy opponent, double weight);

typedef struct spar_deal {
    uint64_t seed;
    int seat;
    int scenario;
    int opponent; /* Among the objective's, or SPAR_NONE. */
} spar_deal;

spar_deal spar_deal_out(const spar_variant *variant, const spar_objective *objective,
                        uint64_t seed);

/* What it costs to leave all the required tags unused. No score or margin makes up for it. */
#define SPAR_UNUSED_COST 4.0

typedef struct spar_match_value {
    float score;
    float others;      /* The mean score of the other seats. */
    float margin;      /* By the ledger's gauge. */
    float unused;      /* The share of the required tags that it did not use. */
    bool is_offered;   /* All of them were. */
    bool is_undecided; /* It was drawn, or ran into the time limit. */
    bool counts;       /* False if the opponent failed, or it was not played. */
    bool has_failed;   /* The game did, or the strategy went round in circles. It scores 0. */
} spar_match_value;

/* What playing has used up and met. It is flat, for a journal. */
typedef struct spar_ledger {
    int64_t played;
    uint64_t next_seed;
    int most_decisions; /* That one strategy may take in one match. */
    spar_gauge gauge;
    int64_t faults;
    int64_t game_faults; /* Among those. */
    int64_t hangs;
    spar_error first_fault;
} spar_ledger;

typedef struct spar_evaluator {
    spar_study *study;
    const spar_vocabulary *vocabulary;
    double deadline; /* On the clock of spar_now. A batch is cut short there. */
    spar_ledger ledger;

    /* After a batch: each match's value, and the traces of the last batch that asked for them. */
    const spar_match_value *values;
    const spar_trace *traces;

    struct spar_match_batch *batch;
    struct spar_evaluator_worker *workers;
} spar_evaluator;

/* The vocabulary and its variant must not change while it lasts. Workers start when needed. */
void spar_evaluator_init(spar_evaluator *evaluator, spar_study *study,
                         const spar_vocabulary *vocabulary);
void spar_evaluator_free(spar_evaluator *evaluator);
/* Ends the workers, and with them any external agents. */
void spar_evaluator_rest(spar_evaluator *evaluator);

/* A batch is begun, filled and played. All its matches require what this objective does. In a
 * traced one, every match leaves a trace, and its policies are strategies. */
void spar_batch_begin(spar_evaluator *evaluator, const spar_objective *objective, bool is_traced);
/* Gives it the edits that a trace looks out for, or that its matches make. */
void spar_batch_set_edits(spar_evaluator *evaluator, const spar_edit *edits, int count);
/* Returns the match's position. */
int spar_batch_add(spar_evaluator *evaluator, spar_policy policy, const spar_objective *objective,
                   uint64_t seed);
/* Has the policy of the last match play it with one more of those edits. */
void spar_batch_edit_last(spar_evaluator *evaluator, int edit);
/* False if it was cut short, or the study has been stopped. */
bool spar_batch_play(spar_evaluator *evaluator);

#endif
