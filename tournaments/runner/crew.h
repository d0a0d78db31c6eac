/* The child processes of a run. One OpenMP worker plays everything until it dies or hangs. Each
 * match that was under way is then played alone in a fresh process, and only a fault that recurs
 * there is blamed. */
#ifndef SPAR_CREW_H
#define SPAR_CREW_H

#include "tournaments/results/results.h"
#include "tournaments/runner/child.h"
#include "tournaments/runner/worker.h"

typedef struct spar_post {
    pid_t solo;    /* The child that plays alone in this lane, or 0. */
    int64_t match; /* Its match, or one that waits to be played again, or SPAR_IDLE. */
    spar_scrutiny scrutiny;
    spar_watch watch;
} spar_post;

typedef struct spar_crew {
    spar_results *results;
    spar_window *window;
    spar_lanes lanes;
    spar_post *posts;
    bool isolate; /* Every match gets a process of its own. */

    pid_t team;
    int64_t team_began_at; /* Matches written by then. */
    int idle_deaths;       /* Teams in a row that ended with nothing played or under way. */
    int unexplained;       /* Failures that did not recur, in this sitting. */
    bool is_unexplained;   /* A child failed, and no match has done so again yet. */
} spar_crew;

void spar_crew_init(spar_crew *crew, spar_results *results, spar_window *window, int threads,
                    bool isolate);

/* Looks after children that have ended or hung in the last `elapsed` seconds. */
void spar_crew_watch(spar_crew *crew, double elapsed);

/* Starts the children that are needed now. */
bool spar_crew_fill(spar_crew *crew, spar_error *error);

/* Gives the children up to `grace` seconds to end by themselves, kills them, and frees the crew. */
void spar_crew_dismiss(spar_crew *crew, double grace);

/* Sends a signal to every child and all that it started. */
void spar_crew_signal(const spar_crew *crew, int number);

#endif
