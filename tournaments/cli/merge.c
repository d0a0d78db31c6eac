#include "tournaments/cluster/merge.h"

#include <stdio.h>

#include "tournaments/cli/running.h"
#include "tournaments/cli/summary.h"
#include "tournaments/runner/progress.h"

enum { REPLAY_SECONDS = 4 };

static spar_exit write_whole(spar_call *call, spar_merge *merge) {
    spar_results results;
    spar_exit status = spar_merge_write(
        merge, spar_out_folder(call, merge->whole.tournament.name).text, &results, &call->error);
    if (results.folder.moved_to.text[0]) {
        fprintf(stderr, "spar: moved the earlier run to %s\n", results.folder.moved_to.text);
    }
    if (status == SPAR_EXIT_DONE && merge->seeds_left_out) {
        fprintf(stderr,
                "spar: the shards stopped at different seeds, so the last %s are left out. They "
                "stay in "
                "their shards\n",
                spar_phrase_count(merge->seeds_left_out).text);
    }
    if (status == SPAR_EXIT_DONE) {
        spar_summary_give(&results, true, spar_call_value(call, "json") != NULL, REPLAY_SECONDS);
        status = spar_results_status(&results);
    }
    spar_results_close(&results);
    return status;
}

static spar_exit run(spar_call *call) {
    spar_merge merge;
    spar_exit status = spar_merge_open(&merge, call->words, &call->error)
                           ? write_whole(call, &merge)
                           : SPAR_EXIT_BAD_INPUT;
    spar_merge_close(&merge);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the results folder to write (results/<name>)"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_merge_command = {
    "merge",
    "DIR...",
    1,
    SPAR_MAX_SHARDS,
    "Join the shards of a run.\nThe result is the folder that one machine would have written.",
    "spar merge --out results/night results/night-shard-*",
    flags,
    run,
};
