/* A child process that plays alone in a slot of its own, and that its parent looks at now and then.
 */
#ifndef SPAR_SOLO_H
#define SPAR_SOLO_H

#include "tournaments/results/results.h"
#include "tournaments/runner/child.h"

typedef struct spar_solo {
    spar_worker_slot *slot;
    pid_t child; /* Or 0. */
    spar_watch watch;
    int pipe; /* From its standard output and error, or -1. */
    char output[SPAR_FAULT_OUTPUT_BYTES + 1];
} spar_solo;

/* Forks a child of a run, as fork(). It can neither hold the folder's lock, nor write to the
 * results or among the summary. */
pid_t spar_run_fork(const spar_results *results, spar_error *error);

/* As spar_run_fork. What a quiet child prints is kept in `output`, and not shown. */
pid_t spar_solo_start(spar_solo *solo, const spar_results *results, int64_t match, bool is_quiet,
                      spar_error *error);

/* Adds the time since the last look, and returns whether the child is over. If it died or hung, the
 * slot's record is blamed. */
bool spar_solo_is_over(spar_solo *solo, double elapsed, double move_timeout);

/* Describes the fault of a child that is over. False if its match had none. */
bool spar_solo_fault(const spar_solo *solo, spar_fault *fault);

/* Kills the child, if there is one, and returns its wait status. */
int spar_solo_stop(spar_solo *solo);

#endif
