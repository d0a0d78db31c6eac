#include "tournaments/studies/audit/trial.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BYTES = 32 << 20 };

static void keep_match(void *context, const spar_fixture *fixture, const spar_record *record) {
    spar_trial *trial = context;
    spar_tournament *tournament = &trial->tournament;
    spar_read_match *match = &trial->matches[fixture->id];
    size_t size = spar_record_size(fixture->variant->rules);
    *match =
        (spar_read_match){*fixture, memcpy(spar_take(&tournament->arena, 1, size), record, size)};
    if (fixture->ends_group) {
        int count = fixture->variant->schedule.rotations * fixture->variant->side_rotations;
        bool is_sound = true;
        for (int i = 0; i < count; i++) {
            is_sound = is_sound && match[-i].record->ending >= 0;
        }
        for (int i = 0; i < count; i++) {
            match[-i].is_sound = is_sound;
        }
    }
    /* The matches come again from the first if some have to be redone. */
    trial->seeds = fixture->seed_index + fixture->ends_seed;
}

spar_exit spar_trial_play(spar_trial *trial, const char *folder, spar_run_options options,
                          spar_error *error) {
    const spar_tournament *tournament = &trial->tournament;
    double room = fmin(SPAR_TRIAL_MATCHES, MOST_BYTES / (double)tournament->record_size);
    options.seeds = (int64_t)fmin((double)options.seeds, ceil(room / (double)tournament->per_seed));
    trial->matches =
        spar_new((size_t)(options.seeds * tournament->per_seed), sizeof(spar_read_match));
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
        free(trial->matches);
        spar_tournament_free(&trial->tournament);
        free(trial);
    }
}
