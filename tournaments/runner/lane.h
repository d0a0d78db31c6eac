/* A lane is where one thread or child process plays, in memory that its parent can watch. */
#ifndef SPAR_LANE_H
#define SPAR_LANE_H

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

#endif
