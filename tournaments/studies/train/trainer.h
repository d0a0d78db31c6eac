/* The side of a round that runs in the child. */
#ifndef SPAR_TRAINER_H
#define SPAR_TRAINER_H

#include "tournaments/studies/train/round.h"

/* In shared memory. After a crash, the next child goes on from here. */
typedef struct spar_round_job {
    const spar_lesson *lesson;
    spar_round_plan plan;
    spar_worker_slots slots;
    int64_t first_match;
    bool is_playing; /* Or else spar's own code is running. */
    bool is_testing;
    int tested; /* The parts of the test that have begun. */
    bool is_done;
    spar_test_result tests[SPAR_MAX_KNOWN];
    spar_episode under_way[SPAR_SHARES]; /* On each thread. */
} spar_round_job;

void spar_trainer_run(void *job);

#endif
