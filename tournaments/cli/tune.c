#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/json.h"
#include "tournaments/cli/print_tuning.h"
#include "tournaments/cli/run_session.h"
#include "tournaments/cli/summary.h"
#include "tournaments/command/print.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/report/report.h"
#include "tournaments/studies/tune/tuning.h"
#include "tournaments/util/format.h"

static void print_plan(const spar_call *call, const spar_problem *problem, int64_t seeds) {
    int64_t budget = spar_search_budget(problem, seeds);
    double matches = (double)(budget + 2 * seeds) * (double)problem->today.per_seed;
    matches = fmin(matches, (double)SPAR_MAX_EXACT);
    if (spar_call_value(call, "json")) {
        spar_print_json(json_pack("{si,si,sI,sI,sI}", "settings", problem->setting_count, "targets",
                                  problem->target_count, "seeds", (json_int_t)seeds, "budget",
                                  (json_int_t)budget, "matches", (json_int_t)matches));
        return;
    }
    printf("%s: the configuration is sound.\n  settings  %d\n  targets   %d\n  budget    %s seeds\n"
           "  matches   at most about %s, with the confirmation\nNothing was written.\n",
           problem->today.name, problem->setting_count, problem->target_count,
           spar_format_count(budget).text, spar_format_count((int64_t)matches).text);
}

static spar_exit tune(spar_call *call, const spar_problem *problem, spar_run_options options) {
    options.seeds = options.seeds ? options.seeds : problem->today.seeds;
    options.seeds = options.seeds ? options.seeds : SPAR_DEFAULT_SEEDS;
    if (spar_call_value(call, "dry-run")) {
        print_plan(call, problem, options.seeds);
        return SPAR_EXIT_DONE;
    }
    /* The same file may also be run, and that has results/<name>. */
    char name[SPAR_MAX_LABEL_BYTES + 8];
    snprintf(name, sizeof name, "%s-tune", problem->today.name);
    signal(SIGPIPE, SIG_IGN);
    spar_tuning *tuning = spar_new(1, sizeof *tuning);
    *tuning = (spar_tuning){problem, options, &call->error};
    spar_exit status = spar_tuning_run(tuning, spar_out_folder(call, name).text);
    if (status != SPAR_EXIT_BAD_INPUT && status != SPAR_EXIT_CANNOT_GO_ON) {
        const char *folder = tuning->folder.path.text;
        json_t *json = spar_call_value(call, "json") ? tuning->record : NULL;
        if (!json) {
            spar_print_tuning(tuning);
        }
        spar_print_report_path(folder, spar_report_tuning(folder, &call->error), &call->error,
                               json);
        if (json) {
            spar_print_json(json_incref(json));
        }
    }
    spar_tuning_free(tuning);
    free(tuning);
    return status;
}

static spar_exit run(spar_call *call) {
    spar_run_session session = {0};
    spar_problem problem = {0};
    json_t *config =
        spar_call_run_options(call, &session.options) ? spar_call_load_config(call) : NULL;
    bool ok = config && spar_call_add_params(call, config) &&
              spar_problem_read(&problem, call->registry, config, call->words[0],
                                spar_call_values(call, "set"), &call->error);
    spar_exit status = ok ? tune(call, &problem, session.options) : SPAR_EXIT_BAD_INPUT;
    spar_problem_free(&problem);
    json_decref(config);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the folder to write (results/<name>-tune)"},
    SPAR_THREADS_FLAG,
    {"seeds", "N", .help = "how many seeds confirm the result, in place of the file's"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"for", "TIME", .help = "finish within about this long, as in 10m"},
    {"until", "HH:MM", .help = "finish by about this time of day"},
    {"dry-run", .help = "check the file, and count the matches"},
    {"isolate", .help = "give every match a process of its own"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_tune_command = {
    "tune",
    "CONFIG",
    1,
    1,
    "Search parameters and agents' options for targets.\nThe file's key \"tune\" gives the ranges "
    "and targets, and its claims are kept. The result is\nconfirmed on fresh seeds. The exit "
    "status "
    "is 1 if it falls short, and 4 if undecided.",
    "spar tune configs/studies/lane_race_tune.json",
    flags,
    run,
};
