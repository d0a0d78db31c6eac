/* The side of the runner that plays. All of it runs in child processes. */
#ifndef SPAR_WORKER_H
#define SPAR_WORKER_H

#include "tournaments/runner/course.h"
#include "tournaments/runner/lane.h"
#include "tournaments/runner/window.h"

/* What one thread keeps from match to match: a player for each agent and seat that it has used. */
typedef struct spar_desk {
    const spar_tournament *tournament;
    spar_lane *lane;
    spar_player **players;
    spar_match match;
    spar_follower follower;
    int64_t followed; /* Matches, from the first. The lane needs room for their courses. */
} spar_desk;

void spar_desk_init(spar_desk *desk, const spar_tournament *tournament, spar_lane *lane);
void spar_desk_free(spar_desk *desk);

/* Gives the desk's match the fixture's rules, seed and players. */
void spar_desk_seat(spar_desk *desk, const spar_fixture *fixture);

/* Does that, and plays it into the lane's record. */
void spar_desk_play(spar_desk *desk, const spar_fixture *fixture);

/* Plays the window's matches on an OpenMP thread for each lane, until its limit. */
void spar_team_play(const spar_tournament *tournament, spar_window *window,
                    const spar_lanes *lanes);

typedef enum spar_scrutiny {
    SPAR_TRUSTED,
    SPAR_SUSPECT, /* Its record keeps up with every step. */
    SPAR_PROBED   /* And a probe tells the game's faults from the agents'. */
} spar_scrutiny;

typedef struct spar_solo_match {
    const spar_tournament *tournament;
    spar_fixture fixture;
    spar_lane *lane;
    spar_scrutiny scrutiny;
} spar_solo_match;

/* Plays a spar_solo_match and no other. */
void spar_solo_play(void *match);

#endif
