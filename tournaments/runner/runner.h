/* Plays a tournament into a results folder, or estimates what that would take. */
#ifndef SPAR_RUNNER_H
#define SPAR_RUNNER_H

#include "tournaments/results/results.h"
#include "tournaments/runner/reorder_buffer.h"

/* Rows are written out once this many bytes of them wait. */
enum { SPAR_FLUSH_BYTES = 256 << 10 };

typedef struct spar_run_options {
    int threads;
    bool isolate;
    int64_t seeds;   /* 0 for no limit. */
    double deadline; /* On the clock of spar_now, or INFINITY. */

    /* For a run that other machines help with. `lend` is called in every round of the supervisor,
     * and anything but SPAR_EXIT_DONE ends the run. */
    int machines;
    spar_exit (*lend)(void *context, spar_results *results, spar_reorder_buffer *reorder,
                      spar_error *error);
    void *context;

    /* Unless NULL, it is shown the totals now and then, as often as it can bear. */
    void (*on_totals)(const spar_results *results);
} spar_run_options;

/* The supervisor. It alone writes, and it runs no OpenMP itself, so that it can always fork. */
spar_exit spar_run(spar_results *results, const spar_run_options *options, spar_error *error);

/* Plays a sample of a reopened folder's rows again. False, with the difference, if its agents no
 * longer give them. Rows that have to be played again are left to spar_run. */
bool spar_verify_stored(spar_results *results, const spar_run_options *options,
                        spar_error *difference);

typedef struct spar_sample {
    int64_t matches;
    int64_t faults;
    double seconds; /* On one thread. */
    double bytes;
} spar_sample;

/* Plays matches from all over the schedule for a second or two, and writes nothing. */
spar_sample spar_run_sample(const spar_layout *layout, int64_t seeds, bool isolate);

#endif
