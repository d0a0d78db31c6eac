/* Follows a match as it is played, and keeps where it stood at each tenth of its length. */
#ifndef SPAR_COURSE_H
#define SPAR_COURSE_H

#include "tournaments/results/timeline.h"

/* Start from zeros. One thread uses it, match after match. */
typedef struct spar_follower {
    int64_t *points;
    size_t capacity;
    int count;
    int64_t gap; /* The fewest ticks from one point to the next. */
} spar_follower;

/* As spar_match_play. The record needs room for its course. */
void spar_follower_play(spar_follower *follower, spar_match *match);
void spar_follower_free(spar_follower *follower);

#endif
