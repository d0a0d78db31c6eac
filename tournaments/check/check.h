/* The conformance suites: what every game and every agent must do. */
#ifndef SPAR_CHECK_H
#define SPAR_CHECK_H

#include "tournaments/runner/lane.h"

enum { SPAR_MAX_CHECKS = 16 };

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
    char place[96]; /* Where the suite is, as "seed 3, decision 17". */
} spar_checks;

/* Counts a trial, and keeps the message of the first that fails. Returns `holds`. */
bool spar_checks_try(spar_checks *checks, int check, bool holds, const char *format, ...)
    SPAR_PRINTF(4);

bool spar_checks_passed(const spar_checks *checks);

/* Runs a suite in a child, so that a crash or a hang is a finding too. That is the last check,
 * which this adds to those given. */
void spar_checks_run(spar_checks *checks, const spar_check *list, int count,
                     const spar_rules *rules, double move_timeout,
                     void (*suite)(spar_checks *, spar_lane *, const void *), const void *subject);

/* Plays random matches on seeds 1 to `seeds`. */
void spar_check_game(spar_checks *checks, const spar_rules *rules, int seeds, double move_timeout);

#endif
