#include "tournaments/studies/audit/audit.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/cli/print_audit.h"
#include "tournaments/cli/run_session.h"
#include "tournaments/cli/summary.h"
#include "tournaments/command/print.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/config/variants.h"
#include "tournaments/report/report.h"
#include "tournaments/studies/stop_signals.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/json_rows.h"

#define DEFAULT_SECONDS 120

/* A game's name stands for a file that lists all its scripts. */
static json_t *read_config(spar_call *call) {
    const char *word = call->words[0];
    spar_error ignored;
    const spar_game_entry *game =
        spar_path_is_file(word) ? NULL : spar_registry_game(call->registry, word, &ignored);
    if (!game) {
        return spar_call_load_config(call);
    }
    json_t *agents = json_array();
    for (const spar_script_entry *script = game->scripts; script; script = script->next) {
        json_t *source = spar_script_entry_load(script, &ignored);
        if (!spar_is_personality(source)) {
            json_array_append_new(agents, json_string(script->name));
        }
        json_decref(source);
    }
    json_array_append_new(agents, json_string("mcts"));
    return spar_need(json_pack("{ss,so}", "game", word, "agents", agents));
}

static const spar_variant *pick_variant(spar_call *call, const spar_tournament *subject) {
    const char *name = spar_call_value(call, "variant");
    if (!name && subject->variant_count > 1) {
        fprintf(stderr, "spar: auditing the first variant, '%s'; --variant names another\n",
                subject->variants[0].name);
    }
    const spar_variant *variant =
        name ? spar_variant_find(subject, name, &call->error) : subject->variants;
    if (!variant) {
        spar_error_locate(&call->error, "--variant");
    }
    return variant;
}

/* The first record marks the folder as an audit's, should this one be killed. */
static spar_exit claim_folder(spar_folder *folder, const char *path, spar_error *error) {
    spar_exit status = spar_folder_renew(folder, path, SPAR_AUDIT_FILE, "findings", error);
    if (status != SPAR_EXIT_DONE) {
        return status;
    }
    if (folder->moved_to.text[0]) {
        fprintf(stderr, "spar: moved the earlier audit to %s\n", folder->moved_to.text);
    }
    json_t *mark =
        json_pack("{si,sb,s[]}", "format", SPAR_AUDIT_FORMAT, "complete", false, "findings");
    bool ok = spar_file_replace_json(spar_path_join(folder->path.text, SPAR_AUDIT_FILE).text, mark,
                                     error);
    json_decref(mark);
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
}

static spar_exit conclude(spar_call *call, const spar_audit *audit, json_t *record) {
    if (!spar_audit_write(audit, record)) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    double allowance = spar_report_allowance(audit->status, spar_now() - audit->began);
    bool is_drawn = spar_report_audit(audit->folder, call->registry, allowance, &call->error);
    bool as_json = spar_call_value(call, "json") != NULL;
    if (!as_json) {
        spar_print_audit(record, audit->folder);
    }
    spar_print_report_path(audit->folder, is_drawn, &call->error, as_json ? record : NULL);
    if (as_json) {
        spar_print_json(json_incref(record));
    }
    const json_t *first = json_array_get(json_object_get(record, "findings"), 0);
    bool faulted = spar_json_says(first, "kind", spar_status_name(SPAR_FAULTY_GAME));
    return audit->status == SPAR_EXIT_DONE && faulted ? SPAR_EXIT_FAILED : audit->status;
}

static spar_exit play(spar_call *call, spar_audit *audit) {
    char name[SPAR_MAX_LABEL_BYTES + 8];
    snprintf(name, sizeof name, "%s-audit", audit->subject->name);
    spar_folder folder;
    spar_exit status = claim_folder(&folder, spar_out_folder(call, name).text, &call->error);
    audit->folder = folder.path.text;
    sigset_t signals = spar_stop_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    if (status == SPAR_EXIT_DONE) {
        json_t *record = spar_audit_run(audit);
        status = record ? conclude(call, audit, record) : audit->status;
        json_decref(record);
    }
    spar_folder_release(&folder);
    audit->folder = NULL;
    return status;
}

static spar_exit run(spar_call *call) {
    spar_run_session session = {0};
    spar_audit audit = {call->registry, call->words[0], .subject = &session.tournament,
                        .began = spar_now(), .error = &call->error};
    json_t *config = spar_call_run_options(call, &session.options) ? read_config(call) : NULL;
    if (config && spar_call_add_params(call, config) &&
        spar_config_compile(&session.tournament, call->registry, config, call->words[0],
                            spar_call_values(call, "set"), &call->error)) {
        audit.variant = pick_variant(call, &session.tournament);
    }
    audit.options = session.options;
    if (!audit.options.seeds && isinf(audit.options.deadline)) {
        audit.options.deadline = audit.began + DEFAULT_SECONDS;
    }
    spar_exit status = SPAR_EXIT_BAD_INPUT;
    if (audit.variant && spar_audit_prepare(&audit, config, spar_call_value(call, "agent"),
                                            spar_call_value(call, "stronger"))) {
        status = play(call, &audit);
    }
    spar_audit_free(&audit);
    spar_tournament_free(&session.tournament);
    json_decref(config);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the folder to write (results/<name>-audit)"},
    SPAR_THREADS_FLAG,
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"for", "TIME", .help = "finish within about this long (2m, or no limit with --seeds)"},
    {"until", "HH:MM", .help = "finish by about this time of day"},
    {"seeds", "N", .help = "the most seeds for each of its runs"},
    {"variant", "NAME", .help = "the variant to audit (the first)"},
    {"agent", "SPEC", .help = "the examiner (the file's search, or mcts, at a budget that fits)"},
    {"stronger", "SPEC",
     .help = "who tests the findings again (the examiner with 4 times the budget)"},
    {"isolate", .help = "give every match a process of its own"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_audit_command = {
    "audit",
    "(CONFIG | GAME)",
    1,
    1,
    "Look for what is out of balance.\nIt tests seats, sides, strategies, options and parameters, "
    "and "
    "lists what it finds, worst first.",
    "spar audit configs/quickstart.json --for 5m",
    flags,
    run,
};
