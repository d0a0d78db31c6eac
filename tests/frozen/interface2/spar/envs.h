/* Many matches side by side, each with one seat for a learner, stepped together into arrays. */
#ifndef SPAR_ENVS_H
#define SPAR_ENVS_H

#include "spar/spar.h"

SPAR_BEGIN_API

typedef struct spar_envs spar_envs;

typedef struct spar_envs_options {
    int count;
    int seat;           /* Or SPAR_NOBODY, and each match draws it. */
    const char *inputs; /* These two are as in a network's file. */
    const char *moves;
    /* Rewards the gain in the game's evaluation at each step. A match's rewards still add up to
     * its score. */
    bool is_dense;
    /* For the other seats in order. They must outlive the matches. */
    const spar_agent *opponents[SPAR_MAX_SEATS - 1];
} spar_envs_options;

/* Each has a row for each match, and must come zeroed. */
typedef struct spar_envs_arrays {
    float *inputs;
    int8_t *masks; /* 1 for each move that the learner has. */
    double *rewards;
    int32_t *seats;
    /* The rest is written where a match ends. After an illegal move, only the first is. */
    bool *ended;
    spar_result *results;
    int32_t *endings;
    int64_t *metrics;
} spar_envs_arrays;

/* It gives the lengths of a row of inputs and of a mask. */
spar_envs *spar_envs_new(const spar_rules *rules, const spar_envs_options *options, int *inputs,
                         int *moves, spar_error *error);
void spar_envs_free(spar_envs *envs);

/* Each seed is that of a row's first match, and decides all its later ones. After a failure of
 * either call, such as a fault of the game or an opponent, only a reset may follow. */
bool spar_envs_reset(spar_envs *envs, const uint64_t *seeds, const spar_envs_arrays *arrays,
                     spar_error *error);
/* A row whose match has ended ignores its move, and begins the next. */
bool spar_envs_step(spar_envs *envs, const int64_t *moves, const spar_envs_arrays *arrays,
                    spar_error *error);

SPAR_END_API

#endif
