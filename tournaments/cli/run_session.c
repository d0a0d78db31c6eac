#include "tournaments/cli/run_session.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

#include "tournaments/analysis/verdicts.h"
#include "tournaments/cli/summary.h"
#include "tournaments/command/print.h"
#include "tournaments/config/config.h"
#include "tournaments/report/report.h"
#include "tournaments/results/tables.h"
#include "tournaments/runner/preflight.h"
#include "tournaments/util/format.h"

void spar_run_session_settle(spar_run_session *session, const spar_call *call) {
    spar_run_options *options = &session->options;
    options->seeds = options->seeds ? options->seeds : session->tournament.seeds;
    if (!options->seeds && isinf(options->deadline)) {
        options->seeds = SPAR_DEFAULT_SEEDS;
    }
    spar_shard *shard = &session->tournament.shard;
    shard->of_seeds = isinf(options->deadline) ? options->seeds : 0;
    const char *name = session->tournament.name;
    session->out = spar_out_folder(
        call, shard->count ? spar_format("%s-shard-%d", name, shard->index).text : name);
}

static bool has_enough(const spar_results *results, const spar_run_options *options) {
    return options->seeds &&
           results->matches >= spar_tournament_share(results->tournament, options->seeds) *
                                   results->tournament->per_seed;
}

static void tell_of_folder(const spar_results *results, const spar_run_options *options) {
    const spar_folder *folder = &results->folder;
    if (folder->moved_to.text[0]) {
        fprintf(stderr, "spar: moved the earlier run to %s, because %s\n", folder->moved_to.text,
                folder->why_moved.message);
        fputs("spar: to see what that changes: ", stderr);
        spar_print_compare_hint(folder->moved_to.text, folder->path.text);
    } else if (results->matches && results->stop.verdict == SPAR_UNDECIDED) {
        const char *next = "continuing";
        if (results->fault_policy.has_stray_skips) {
            next = "filling in those that it skipped";
        } else if (has_enough(results, options) && !results->wants_redo) {
            next = "give more --seeds to extend it, or --fresh to start again";
        }
        fprintf(stderr, "spar: %s holds %s matches already; %s\n", folder->path.text,
                spar_format_count(results->matches).text, next);
    }
}

static spar_exit open_results(spar_results *results, spar_run_session *session, spar_call *call) {
    spar_exit status = spar_results_open(results, &session->tournament, session->out.text,
                                         spar_call_value(call, "fresh") != NULL, &call->error);
    bool continues =
        status == SPAR_EXIT_DONE && results->matches && !has_enough(results, &session->options);
    if (status == SPAR_EXIT_DONE &&
        !spar_preflight_dice(&session->tournament, &session->options,
                             continues ? "to continue the run" : NULL, &call->error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_error difference;
    if (status == SPAR_EXIT_DONE && !spar_verify_stored(results, &session->options, &difference)) {
        status = spar_results_disown(results, &difference, &call->error);
    }
    return status;
}

spar_exit spar_results_status(const spar_results *results) {
    /* A shard has only part of the evidence, so its claims wait for the merge. */
    SPAR_AUTO_VECTOR spar_claim_verdict *verdicts =
        results->tournament->shard.count ? NULL : spar_table_claims(results);
    spar_exit status = spar_verdicts_exit(verdicts);
    return results->fault_policy.counts[SPAR_FAULTY_GAME] ? SPAR_EXIT_FAILED : status;
}

spar_exit spar_run_session_play(spar_run_session *session, spar_call *call) {
    spar_run_options *options = &session->options;
    options->on_totals = spar_call_value(call, "live") ? spar_summary_print_line : NULL;
    /* A log reader that goes away must not take the night with it. */
    signal(SIGPIPE, SIG_IGN);
    double began = spar_now();
    bool is_shared = session->tournament.shard.count > 1 || session->cluster.size > 1;
    if (!spar_preflight(&session->tournament, &call->error) ||
        (is_shared && !spar_preflight_dice(&session->tournament, &session->options,
                                           "to share the run out", &call->error))) {
        return SPAR_EXIT_BAD_INPUT;
    }
    SPAR_AUTO(spar_results_close) spar_results results;
    spar_exit status = open_results(&results, session, call);
    if (status != SPAR_EXIT_BAD_INPUT) {
        tell_of_folder(&results, options);
    }
    status = status == SPAR_EXIT_DONE ? spar_run(&results, options, &call->error) : status;
    /* An interrupted mpirun kills its ranks within a second, and no longer helps them part. */
    if (status != SPAR_EXIT_INTERRUPTED) {
        spar_cluster_close(&session->cluster);
    }
    bool has_totals = status == SPAR_EXIT_DONE || status == SPAR_EXIT_INTERRUPTED;
    double allowance = spar_report_allowance(status, spar_now() - began);
    if (has_totals && options->on_totals) {
        spar_summary_give_live(&results, status == SPAR_EXIT_DONE, allowance);
    } else if (has_totals) {
        spar_summary_give(&results, status == SPAR_EXIT_DONE, spar_call_value(call, "json") != NULL,
                          allowance);
    } else if (status == SPAR_EXIT_CANNOT_GO_ON) {
        spar_error_set(&call->error, "%s. Once that is mended, the same command continues the run",
                       call->error.message);
    }
    status = status == SPAR_EXIT_DONE ? spar_results_status(&results) : status;
    session->verdict = results.stop.verdict;
    return status;
}
