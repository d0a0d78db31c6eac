/* `spar audit`: its flags, and its place among the studies. */
#include <stdio.h>

#include "core/util/json.h"
#include "spar/integers.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/studies/audit/fix.h"
#include "tournaments/studies/list.h"

enum { DEFAULT_SECONDS = 120, FEWEST_MATCHES = 4000, MATCHES_PER_SEED = 500 };
#define MOST_MATCHES INT64_C(1000000000000)

/* A game's name, or a file without agents, stands for a file that lists all the game's scripts. */
static json_t *read_config(spar_call *call) {
    json_t *config = spar_call_load_game_or_config(call);
    if (!config || json_object_get(config, "agents") || json_object_get(config, "variants")) {
        return config;
    }
    spar_auto_params unused = {0};
    const spar_game_entry *game =
        spar_config_params(&unused, call->registry, config, call->words[0], &call->error);
    if (!game) {
        json_decref(config);
        return NULL;
    }
    json_t *agents = spar_game_own_agents(game);
    for (size_t i = json_array_size(agents); i-- > 0;) {
        const spar_script_entry *script =
            spar_game_script(game, json_string_value(json_array_get(agents, i)));
        json_auto_t *source = script ? spar_script_entry_load(script, SPAR_IGNORED) : NULL;
        if (spar_is_personality(source)) {
            json_array_remove(agents, i);
        }
    }
    if (!json_array_size(agents)) {
        json_array_append_new(agents, json_string("random"));
    }
    json_object_set_new(config, "agents", agents);
    return config;
}

/* Either budget in work implies the other, unless there is a time to go by. */
static void set_budget(spar_audit *audit, int64_t matches) {
    spar_study *study = audit->study;
    int64_t seeds = study->options.seeds;
    bool is_timed = spar_call_value(study->call, "for") || spar_call_value(study->call, "until");
    if (!seeds && !matches) {
        study->default_seconds =
            DEFAULT_SECONDS / (spar_call_value(study->call, "fix") ? SPAR_FIX_AUDIT_SHARE : 1);
    } else if (!matches && !is_timed) {
        matches =
            spar_max64(FEWEST_MATCHES, spar_min64(seeds, SPAR_TRIAL_MATCHES) * MATCHES_PER_SEED);
    } else if (!seeds) {
        seeds = matches / MATCHES_PER_SEED;
    }
    audit->most_seeds = seeds && seeds < SPAR_TRIAL_MATCHES ? seeds : SPAR_TRIAL_MATCHES;
    audit->matches = matches ? (double)matches : INFINITY;
    audit->within = ".";
}

static bool prepare(spar_study *study) {
    spar_audit *audit = study->state;
    spar_call *call = study->call;
    audit->study = study;
    study->subject = &audit->subject;
    int64_t matches = 0;
    if (!spar_call_integer(call, "matches", FEWEST_MATCHES, MOST_MATCHES, &matches)) {
        return false;
    }
    set_budget(audit, matches);
    audit->config = read_config(call);
    if (audit->config && spar_call_add_params(call, audit->config) &&
        spar_config_compile(&audit->subject, call->registry, audit->config, call->words[0],
                            spar_call_values(call, "set"), study->error)) {
        audit->variant = spar_call_variant(call, &audit->subject, "auditing");
    }
    if (!audit->variant || !spar_variant_can_be_searched(audit->variant, study->error)) {
        return false;
    }
    study->inputs = spar_need(json_pack(
        "{ss,sI,sb,sO*}", "variant", audit->variant->name, "matches", (json_int_t)matches, "fix",
        spar_call_value(call, "fix") != NULL, "audit", json_object_get(audit->config, "audit")));
    spar_audit_prepare(audit);
    return spar_design_read(audit) && spar_roster_pick(audit, spar_call_value(call, "agent"),
                                                       spar_call_value(call, "stronger"));
}

static spar_exit run(spar_study *study) {
    spar_audit *audit = study->state;
    bool fixes = spar_call_value(study->call, "fix") != NULL;
    spar_study_now(study);
    audit->deadline = study->options.deadline * (fixes ? SPAR_FIX_AUDIT_SHARE : INFINITY);
    spar_audit_run(audit);
    if (fixes && study->status == SPAR_EXIT_DONE) {
        spar_audit_fix(audit);
        audit->seconds = spar_study_now(study);
    }
    const spar_finding *first = audit->findings.items;
    bool has_faulted = first && strcmp(first->kind, spar_status_name(SPAR_FAULTY_GAME)) == 0;
    return has_faulted ? SPAR_EXIT_FAILED : SPAR_EXIT_DONE;
}

static json_t *record(const spar_study *study) {
    return spar_audit_record(study->state);
}

static void release(spar_study *study) {
    spar_audit_free(study->state);
}

static bool has_answer(const json_t *stored) {
    return json_object_get(stored, "measures") != NULL;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the folder to write (results/<name>-audit)"},
    SPAR_THREADS_FLAG,
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"for", "TIME", .help = "finish within about this long (2m, or 9m with --fix)"},
    {"until", "HH:MM", .help = "finish by about this time of day"},
    {"seeds", "N", .help = "the most seeds for each of its runs"},
    {"matches", "N",
     .help = "search about this many, with the same result on any number of threads"},
    {"variant", "NAME", .help = "the variant to audit (the first)"},
    {"fix", .help = "end with the smallest change of numbers that removes the top findings"},
    {"agent", "SPEC",
     .help = "one more agent to compare with, and if it is a script to start from"},
    {"stronger", "SPEC", .help = "the search to compare with (mcts, at a budget that fits)"},
    SPAR_STUDY_FLAGS,
    {0},
};

const spar_study_type spar_audit_study = {
    {
        "audit",
        "(CONFIG | GAME)",
        1,
        1,
        "Look for what is out of balance.\nIt finds the best play, tests seats, sides, options and "
        "strategies with that, and lists\nwhat holds, worst first.",
        "spar audit configs/quickstart.json --for 5m",
        flags,
        spar_study_command,
    },
    .noun = "audit",
    .state_size = sizeof(spar_audit),
    .file = "audit.json",
    .format = SPAR_AUDIT_FORMAT,
    .mark = "findings",
    .prepare = prepare,
    .run = run,
    .record = record,
    .has_answer = has_answer,
    .print = spar_audit_print,
    .page = spar_audit_page,
    .release = release,
};
