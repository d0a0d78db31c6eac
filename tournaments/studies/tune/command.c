/* `spar tune`: its flags, and its page. */
#include <math.h>
#include <stdio.h>

#include "core/util/json.h"
#include "tournaments/command/print.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/studies/list.h"
#include "tournaments/studies/tune/agents.h"
#include "tournaments/studies/tune/moves.h"
#include "tournaments/studies/tune/tuning.h"
#include "tournaments/util/format.h"

enum { MOST_DRAWN_CANDIDATES = 5000 };

static void plan(const spar_study *study) {
    const spar_tuning *tuning = study->state;
    const spar_problem *problem = &tuning->problem;
    int64_t seeds = study->options.seeds;
    int64_t budget = spar_search_budget(problem, seeds);
    double matches = (double)(budget + 2 * seeds) * (double)problem->today.per_seed;
    matches = fmin(matches, (double)SPAR_MAX_EXACT);
    if (spar_call_value(study->call, "json")) {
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

/* A word among an option's values may name a script, whose content no other input shows. */
static json_t *describe_choices(const spar_problem *problem) {
    json_t *choices = spar_need(json_array());
    for (int i = 0; i < problem->setting_count; i++) {
        const spar_setting *setting = &problem->settings[i];
        spar_pick pick = spar_pick_start(problem);
        for (pick.at[i] = 0; setting->agent && pick.at[i] < (int)json_array_size(setting->values);
             pick.at[i]++) {
            SPAR_AUTO(spar_tournament_free) spar_tournament tournament = {0};
            if (json_is_string(json_array_get(setting->values, (size_t)pick.at[i])) &&
                spar_problem_compile(problem, &pick, NULL, &tournament, SPAR_IGNORED)) {
                const spar_agent *agent =
                    spar_tournament_agent(&tournament, setting->agent, SPAR_IGNORED);
                json_array_append_new(choices, agent ? spar_agent_describe(agent) : NULL);
            }
        }
    }
    return choices;
}

static bool prepare(spar_study *study) {
    spar_tuning *tuning = study->state;
    spar_problem *problem = &tuning->problem;
    spar_call *call = study->call;
    json_auto_t *config = spar_call_load_config(call);
    bool ok = config && spar_call_add_params(call, config) &&
              spar_problem_read(problem, call->registry, config, call->words[0],
                                spar_call_values(call, "set"), study->error);
    if (!ok) {
        return false;
    }
    if (!study->options.seeds) {
        study->options.seeds = problem->today.seeds ? problem->today.seeds : SPAR_DEFAULT_SEEDS;
    }
    study->subject = &problem->today;
    study->inputs = spar_need(json_pack(
        "{sO,sO*,so}", "tune", json_object_get(problem->config, "tune"), "claims",
        json_object_get(problem->today.judging, "claims"), "choices", describe_choices(problem)));
    spar_tuning_init(tuning, study);
    return true;
}

static bool has_answer(const json_t *stored) {
    return json_object_get(stored, "candidates") &&
           strcmp(spar_json_get_string(stored, "verdict"), "unfinished") != 0;
}

static bool page(const spar_study *study, json_t *data) {
    json_t *candidates = json_object_get(data, "candidates");
    json_object_set_new(data, "candidate_count",
                        json_integer((json_int_t)json_array_size(candidates)));
    while (json_array_size(candidates) > MOST_DRAWN_CANDIDATES) {
        json_array_remove(candidates, json_array_size(candidates) - 1);
    }
    return spar_study_write_page(study, spar_json_get_string(data, "name"), data);
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the folder to write (results/<name>-tune)"},
    SPAR_THREADS_FLAG,
    {"seeds", "N", .help = "how many seeds confirm the result, in place of the file's"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    SPAR_WITH_FLAG,
    {"for", "TIME", .help = "finish within about this long, as in 10m"},
    {"until", "HH:MM", .help = "finish by about this time of day"},
    {"dry-run", .help = "check the file, and count the matches"},
    SPAR_STUDY_FLAGS,
    {0},
};

const spar_study_type spar_tune_study = {
    {
        "tune",
        "CONFIG",
        1,
        1,
        "Search parameters and agents' options for targets.\nThe file's key \"tune\" gives the "
        "ranges and targets, and its claims are kept. The result is\nconfirmed on fresh seeds. The "
        "exit status is 1 if it falls short, and 4 if undecided.",
        "spar tune configs/studies/lane_race_tune.json",
        flags,
        spar_study_command,
    },
    .noun = "tuning",
    .state_size = sizeof(spar_tuning),
    .file = SPAR_TUNE_FILE,
    .format = SPAR_TUNE_FORMAT,
    .mark = "candidates",
    .prepare = prepare,
    .plan = plan,
    .run = spar_tuning_run,
    .record = spar_tuning_record,
    .has_answer = has_answer,
    .print = spar_tuning_print,
    .page = page,
    .release = spar_tuning_free,
};
