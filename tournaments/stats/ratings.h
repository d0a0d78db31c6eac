/* One joint Bradley-Terry fit of a field, with a term for the seat and with intervals that treat a
 * seed as one sample. Its memory does not grow with the run. docs/statistics.md has the method. */
#ifndef SPAR_RATINGS_H
#define SPAR_RATINGS_H

#include "core/util/arena.h"
#include "tournaments/stats/interval.h"

/* The meetings of one agent in an earlier seat with another, or itself, in a later one. */
typedef struct spar_meetings {
    double points; /* The earlier seat's. */
    double count;
    double expected; /* What the last fit expects of one meeting. */
} spar_meetings;

/* Vectors have an entry for each agent and then one for the seat. */
typedef struct spar_ratings {
    int agents;
    int64_t seeds;
    spar_meetings *meetings; /* By earlier agent, then later. */

    struct spar_attendance {
        int64_t seeds; /* On which the agent met a rival. */
        int64_t last;  /* The last of them, from 1. */
    } * attendance;

    double *surprise; /* The seed at hand: points beyond those expected. */
    double *drift;    /* The sum of the surprises since the last fit. */
    double *scatter;  /* The sum of their products, less the drifts of finished stretches. */
    int64_t stretch;  /* Seeds since the last fit. */
    int stretches;

    /* Meetings wait here until their seed is whole. */
    struct spar_open_meetings {
        double points;
        double count;
    } * open;
    int *opened;
    int open_count;
} spar_ratings;

void spar_ratings_init(spar_ratings *ratings, int agents, spar_arena *arena);

/* `score`, from 0 to 1, is that of the agent in the earlier seat. */
void spar_ratings_add(spar_ratings *ratings, int earlier, int later, double score);
/* Where nobody knows who sat first, half a meeting goes each way, which leaves the seat no edge. */
void spar_ratings_add_unseated(spar_ratings *ratings, int agent, int other, double score);
void spar_ratings_close_seed(spar_ratings *ratings);

/* Whether agents met, and none was both the earlier of one meeting and the later of another. */
bool spar_ratings_confuse_seats(const spar_ratings *ratings);

/* Results bound a rating on both sides only among agents that took points from each other, directly
 * or through others. The largest such set is its group's core. */
typedef enum spar_rating_kind {
    SPAR_IN_CORE,
    SPAR_UNPLACED, /* It is neither above the core nor below it, or there is no core. */
    /* These have no lower bound, */
    SPAR_LOST_ALL,
    SPAR_LOST_TO_CORE,
    /* and these no upper one. */
    SPAR_WON_ALL,
    SPAR_BEAT_CORE
} spar_rating_kind;

typedef struct spar_rating {
    int group; /* From 1. Only agents of one group can be compared. 0 if it met no other. */
    spar_estimate
        elo; /* Outside the core, its value is the prior's doing, and only gives an order. */
    spar_rating_kind kind;
} spar_rating;

/* Writes a rating for each agent, and then the earlier seat's edge. Intervals are `z` standard
 * errors to each side. */
void spar_ratings_fit(const spar_ratings *ratings, double z, spar_rating *out);

#endif
