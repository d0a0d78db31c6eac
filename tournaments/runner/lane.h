/* A lane is where one thread or child process plays, in memory that its parent can watch. */
#ifndef SPAR_LANE_H
#define SPAR_LANE_H

#include <sys/types.h>

#include "core/match.h"

enum { SPAR_IDLE = -1 };

typedef struct spar_lane {
    spar_pulse pulse;
    _Atomic uint32_t game_beat; /* Odd while a probe sees the game's code running for an agent. */
    _Atomic uint32_t patient_seats; /* A bit for each seat whose agent keeps its own time. */
    _Atomic int64_t match;          /* The one under way, or SPAR_IDLE. */
    _Atomic bool is_done;           /* A child with one job reached its end. */
    int64_t steps;                  /* The applies that a probe has seen. */
    spar_error why;                 /* The reason for a fault. */
    spar_record record;             /* The seats' records follow. */
} spar_lane;

typedef struct spar_lanes {
    char *memory;
    size_t stride;
    int count;
} spar_lanes;

spar_lanes spar_lanes_new(int count, size_t record_size);
void spar_lanes_free(spar_lanes *lanes);

static inline spar_lane *spar_lanes_at(const spar_lanes *lanes, int index) {
    return (spar_lane *)(lanes->memory + (size_t)index * lanes->stride);
}

/* Readies a lane for a new child. */
void spar_lane_reset(spar_lane *lane, int64_t match);

/* Makes the match's players report to the lane, and its outcome go there. */
void spar_lane_seat(spar_lane *lane, spar_match *match, double move_timeout);

/* The parent's view of how long a lane has been silent. Start from zeros. */
typedef struct spar_watch {
    uint32_t beat;
    uint32_t game_beat;
    double silence;
    double game_silence;
} spar_watch;

/* Adds the time since the last look, and returns whether the lane has hung. */
bool spar_watch_look(spar_watch *watch, const spar_lane *lane, double elapsed, double move_timeout);

/* Marks the lane's record with the fault of whoever was running when its child hung, or died with
 * the wait status `death`. */
void spar_lane_blame(spar_lane *lane, const spar_watch *watch, bool hung, int death);

/* Puts a probe between agents and the game, so that a fault in the game during a search is not
 * blamed on the agent. It changes the rules for this whole process: use it only in a child. It also
 * slows a search severalfold, so it is for matches that have failed already. */
void spar_probe_install(const spar_rules *rules, spar_lane *lane);

/* Forks a child that dies with its parent, dumps no core and has a bounded stack. A detached one
 * has a process group of its own, and so cannot read the terminal. As fork(). */
pid_t spar_child_start(bool detached);

bool spar_child_has_ended(pid_t child);

/* Kills a child, and if it is detached all that it started, and returns its wait status. */
int spar_child_kill(pid_t child);

/* Runs `job` in a child, and returns false, with the lane's record blamed, if that died or hung.
 * A `move_timeout` of 0 is for a person: it is no limit, and the child keeps the terminal. */
bool spar_guard(spar_lane *lane, double move_timeout, void (*job)(void *), void *context);

#endif
