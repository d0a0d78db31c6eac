/* Who sits where: a function of the seed and a line-up's number, never a list of matches. */
#ifndef SPAR_SCHEDULE_H
#define SPAR_SCHEDULE_H

#include "core/util/arena.h"

enum { SPAR_MAX_AGENTS = 500, SPAR_MAX_LINEUPS = 10000000 };

#define SPAR_SCHEDULES "round_robin|gauntlet|self_play|sampled|lineups"

typedef enum spar_schedule_kind {
    SPAR_ROUND_ROBIN,
    SPAR_GAUNTLET,
    SPAR_SELF_PLAY,
    SPAR_SAMPLED,
    SPAR_LINEUPS,
    SPAR_LISTED /* An import's: its rows say who sat where, and no file can ask for it. */
} spar_schedule_kind;

/* A group is the agents that meet, and its rotations are its consecutive line-ups. */
typedef struct spar_schedule {
    spar_schedule_kind kind;
    int agents;
    int seats;
    int64_t groups;
    int rotations;
    const int *lineups;       /* For SPAR_LINEUPS: an agent for each seat of each group. */
    const int64_t *binomials; /* For SPAR_ROUND_ROBIN. */
} spar_schedule;

/* Completes a schedule whose kind, agents and seats are set, and for SPAR_LINEUPS its lists. */
bool spar_schedule_prepare(spar_schedule *schedule, spar_arena *arena, spar_error *error);

/* Line-ups on each seed. */
static inline int64_t spar_schedule_size(const spar_schedule *schedule) {
    return schedule->groups * schedule->rotations;
}

/* Writes the agent of each seat. */
void spar_schedule_lineup(const spar_schedule *schedule, uint64_t seed, int lineup, int *agents);

#endif
