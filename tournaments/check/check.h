/* The conformance suites: what every game and every agent must do. */
#ifndef SPAR_CHECK_H
#define SPAR_CHECK_H

#include "tournaments/runner/worker_slot.h"

enum { SPAR_MAX_CHECKS = 24 };

typedef struct spar_check {
    const char *name;
    const char *promise;
    int64_t trials;     /* 0 if it does not apply. */
    spar_error failure; /* The first, or "". */
} spar_check;

/* Flat, so that a child process can fill it. */
typedef struct spar_checks {
    spar_check items[SPAR_MAX_CHECKS];
    int count;
    int seeds;      /* Those that were played to their end. */
    char place[96]; /* Where the suite is, as "seed 3, decision 17". */
} spar_checks;

/* Counts a trial, and keeps the message of the first that fails. Returns `holds`. */
bool spar_checks_try(spar_checks *checks, int check, bool holds, const char *format, ...)
    SPAR_PRINTF(4);

bool spar_checks_passed(const spar_checks *checks);

/* Suites play in child processes, so that a crash or a hang is a finding too. */
#define SPAR_CHECK_SURVIVES                                                                        \
    { .name = "survives", "it never crashes or hangs" }

/* Checks in memory that children can fill, for spar_shared_free. */
spar_checks *spar_checks_share(const spar_check *list, int count);

/* In a suite's child: tries whether `agent`, or the game if that is NULL, writes to memory that
 * matches share. A match is cut short after `seconds`. */
void spar_check_statics(spar_checks *checks, int check, const spar_agent *agent,
                        const spar_agent *random, int seeds, double seconds,
                        spar_worker_slot *slot);

/* Plays random matches on seeds 1 to `seeds`, and tells of its progress if they are slow. Once each
 * kind of match has had its seed, it begins no more after `seconds`. */
void spar_check_game(spar_checks *checks, const spar_rules *rules, int seeds, double seconds,
                     double move_timeout);

/* The same for a game that an engine plays, with its bots too. */
void spar_check_engine(spar_checks *checks, const spar_rules *rules, int seeds, double seconds,
                       double move_timeout);

/* Plays the agent against random play, in each seat by turns. `is_in_passing`, on one game of many,
 * leaves out the repeats of matches that are very slow. */
void spar_check_agent(spar_checks *checks, const spar_agent *agent, int seeds, double move_timeout,
                      bool is_in_passing);

#endif
