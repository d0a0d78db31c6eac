/* `spar train`: a network that learns by self-play, in rounds. */
#ifndef SPAR_TRAINING_H
#define SPAR_TRAINING_H

#include "tournaments/analysis/fields.h"
#include "tournaments/studies/train/learner.h"

#define SPAR_NETWORK_FILE "net.safetensors"

/* A row of progress.csv. One without an opponent is of a game that has none. */
#define SPAR_PROGRESS_FIELDS(X)                                                                    \
    X(count, round)                                                                                \
    X(count, steps)                                                                                \
    X(number, seconds)                                                                             \
    X(scope, opponent)                                                                             \
    X(estimate, score)                                                                             \
    X(estimate, reward)                                                                            \
    X(count, matches)                                                                              \
    X(number, entropy)
SPAR_STRUCT(spar_training_progress, SPAR_PROGRESS_FIELDS);

typedef struct spar_training {
    spar_lesson lesson;
    int64_t steps; /* The budget, or 0. */

    /* As of the last round that was whole. */
    spar_learner *learner;
    int rounds;
    spar_training_progress *progress; /* A vector. */
    double seconds;
    bool is_complete;
} spar_training;

bool spar_training_read(spar_study *study);
spar_exit spar_training_run(spar_study *study);
void spar_training_free(spar_study *study);

/* The network and progress.csv. */
void spar_training_write_files(spar_study *study);
json_t *spar_training_record(const spar_study *study);
void spar_training_print(const spar_study *study);

#endif
