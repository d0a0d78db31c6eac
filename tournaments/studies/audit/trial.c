#include "tournaments/studies/audit/trial.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BYTES = 32 << 20 };

static void keep_match(void *context, const spar_fixture *fixture, const spar_record *record) {
    spar_trial *trial = context;
    /* The matches come again from the first if some have to be redone. */
    if (fixture->id == 0) {
        spar_stream_clear(&trial->stream);
    }
    spar_stream_add(&trial->stream, fixture, record);
    trial->seeds = fixture->seed_index + fixture->ends_seed;
}

spar_exit spar_trial_play(spar_trial *trial, const char *folder, spar_run_options options,
                          spar_error *error) {
    const spar_tournament *tournament = &trial->tournament;
    double room = fmin(SPAR_TRIAL_MATCHES, MOST_BYTES / (double)tournament->record_size);
    options.seeds = (int64_t)fmin((double)options.seeds, ceil(room / (double)tournament->per_seed));
    spar_stream_init(&trial->stream, tournament, options.seeds * tournament->per_seed);
    trial->matches = trial->stream.matches;
    spar_results results;
    spar_exit status = SPAR_EXIT_DONE;
    if (folder) {
        status = spar_results_open(&results, tournament, folder, false, error);
    } else {
        spar_results_begin(&results, tournament);
    }
    results.on_match = keep_match;
    results.context = trial;
    double start = spar_now();
    status = status == SPAR_EXIT_DONE ? spar_run(&results, &options, error) : status;
    trial->seconds = spar_now() - start;
    trial->fault_policy = results.fault_policy;
    trial->fault_policy.variants = trial->fault_policy.entrants = trial->fault_policy.identities =
        NULL;
    spar_results_close(&results);
    return status;
}

void spar_trial_free(spar_trial *trial) {
    if (trial) {
        spar_stream_free(&trial->stream);
        spar_tournament_free(&trial->tournament);
        free(trial);
    }
}
