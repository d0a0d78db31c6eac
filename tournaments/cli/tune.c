#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/json.h"
#include "core/text.h"
#include "tournaments/cli/print.h"
#include "tournaments/cli/print_claims.h"
#include "tournaments/cli/running.h"
#include "tournaments/cli/summary.h"
#include "tournaments/config/config.h"
#include "tournaments/report/report.h"
#include "tournaments/runner/progress.h"
#include "tournaments/tune/tuning.h"

static bool says(const json_t *row, const char *key, const char *text) {
    return strcmp(spar_json_get_string(row, key), text) == 0;
}

static void print_settings(const json_t *rows) {
    spar_text table = {0};
    spar_text_add(&table, "setting\tbefore\tafter\t\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *agent = spar_json_get_string(row, "agent");
        const json_t *after = json_object_get(row, "after");
        spar_text_add(&table, "%s%s%s\t", agent, *agent ? ":" : "",
                      spar_json_get_string(row, "name"));
        spar_json_write(json_object_get(row, "before"), JSON_COMPACT, &table);
        spar_text_add(&table, "\t");
        spar_json_write(after, JSON_COMPACT, &table);
        bool is_at_end = json_equal(after, json_object_get(row, "min")) ||
                         json_equal(after, json_object_get(row, "max"));
        spar_text_add(&table, "\t%s\n",
                      json_equal(after, json_object_get(row, "before")) ? "unchanged"
                      : is_at_end                                       ? "the end of its range"
                                                                        : "");
    }
    spar_print_table(&table, "  ", "lrrl");
}

static void add_interval(spar_text *table, const json_t *row, const char *key) {
    const json_t *interval = json_object_get(row, key);
    const json_t *value = json_object_get(interval, "value");
    const json_t *low = json_object_get(interval, "lo");
    const json_t *high = json_object_get(interval, "hi");
    spar_text_add(table, "\t  %-6s  ", key);
    spar_text_add(table, value ? "%.4g" : "no value", json_number_value(value));
    if (low && high && !json_equal(low, high)) {
        spar_text_add(table, " (%.4g to %.4g)", json_number_value(low), json_number_value(high));
    }
    spar_text_add(table, "\n");
}

static double number(const json_t *row, const char *key) {
    return json_number_value(json_object_get(row, key));
}

static void add_advice(spar_text *table, const json_t *row, int64_t seeds) {
    const json_t *after = json_object_get(row, "after");
    double room = number(row, "tolerance") - fabs(number(after, "value") - number(row, "value"));
    double doubt = (number(after, "hi") - number(after, "lo")) / 2;
    double needed = (double)seeds * pow(2.5 * doubt / number(row, "tolerance"), 2);
    if (says(row, "goal", "value") && room > 0 && needed > (double)seeds &&
        needed < SPAR_MAX_SEEDS) {
        spar_text_add(table, "\t  this tolerance needs about %s seeds\n",
                      spar_phrase_count((int64_t)ceil(needed / 100) * 100).text);
    }
}

static void print_targets(const json_t *rows, int64_t seeds, bool names_variants) {
    spar_text table = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *variant = names_variants ? spar_json_get_string(row, "variant") : "";
        spar_error name; /* On one line. */
        spar_error_set(&name, "%s", spar_json_get_string(row, "name"));
        spar_text_add(&table, "%s\t%s%s%s: ",
                      says(row, "verdict", "fails")          ? "FAILS"
                      : says(row, "verdict", "not_improved") ? "not improved"
                                                             : spar_json_get_string(row, "verdict"),
                      name.message, *variant ? ", in " : "", variant);
        if (says(row, "goal", "value")) {
            spar_text_add(&table, "to be within %g of %g\n", number(row, "tolerance"),
                          number(row, "value"));
        } else {
            spar_text_add(&table, "to %s\n", spar_json_get_string(row, "goal"));
        }
        add_interval(&table, row, "before");
        add_interval(&table, row, "after");
        if (!says(row, "goal", "value")) {
            add_interval(&table, row, "change");
        }
        if (says(row, "verdict", "undecided")) {
            add_advice(&table, row, seeds);
        }
    }
    spar_print_table(&table, "  ", "ll");
}

static void print_skipped(const json_t *candidates) {
    int refused = 0;
    int faulted = 0;
    const char *reason = "";
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *row = json_array_get(candidates, i);
        faulted += says(row, "status", "faulted");
        if (says(row, "status", "refused") && refused++ == 0) {
            reason = spar_json_get_string(row, "note");
        }
    }
    if (refused) {
        printf("Skipped as refused: %d, the first with: %s\n", refused, reason);
    }
    if (faulted) {
        printf("Skipped for faults: %d. " SPAR_TUNE_FILE " lists them.\n", faulted);
    }
}

static void print_files(const spar_tuning *tuning) {
    const char *folder = tuning->folder.path.text;
    spar_text table = {0};
    const char *params = spar_json_get_string(tuning->files, "params");
    if (*params) {
        spar_text_add(&table, "%s/%s\tthe changes, for \"params\" or --params\n", folder, params);
    }
    const char *name;
    json_t *file;
    json_object_foreach(json_object_get(tuning->files, "agents"), name, file) {
        spar_text_add(&table, "%s/%s\tthe agent %s, to name as @FILE\n", folder,
                      json_string_value(file), name);
    }
    if (json_object_get(tuning->record, "confirmation")) {
        spar_text_add(&table, "%s/before, after\tthe fresh seeds, for spar compare\n", folder);
    }
    spar_text_add(&table, "%s/" SPAR_TUNE_FILE "\tall this, and every candidate\n", folder);
    spar_print_table(&table, "  ", "ll");
}

static void print_record(const spar_tuning *tuning) {
    const json_t *record = tuning->record;
    const json_t *search = json_object_get(record, "search");
    const json_t *confirmation = json_object_get(record, "confirmation");
    bool names_variants = tuning->problem->today.variant_count > 1;
    printf("%s: %s candidates on %s seeds in all, until %s.\n", tuning->problem->today.name,
           spar_phrase_count(tuning->search.count).text,
           spar_phrase_count(tuning->search.spent).text,
           says(search, "ended", "converged")  ? "nothing better turned up"
           : says(search, "ended", "budget")   ? "the budget was spent"
           : says(search, "ended", "deadline") ? "the time was up"
                                               : "the interruption");
    print_skipped(json_object_get(record, "candidates"));
    printf("\n");
    print_settings(json_object_get(record, "settings"));
    if (confirmation) {
        int64_t seeds = spar_json_get_integer(confirmation, "seeds");
        printf("\nOn %s fresh seeds, with 95%% intervals:\n", spar_phrase_count(seeds).text);
        print_targets(json_object_get(record, "targets"), seeds, names_variants);
        spar_print_claims(json_incref(json_object_get(json_object_get(record, "claims"), "after")),
                          names_variants);
    }
    printf("\n%s\n", spar_json_get_string(record, "summary"));
    print_files(tuning);
}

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
           spar_phrase_count(budget).text, spar_phrase_count((int64_t)matches).text);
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
            print_record(tuning);
        }
        spar_summary_name_report(folder, spar_report_tuning(folder, &call->error), &call->error,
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
    spar_running running = {0};
    spar_problem problem = {0};
    bool ok = spar_running_read(&running, call) &&
              spar_problem_read(&problem, call->registry, call->words[0],
                                spar_call_values(call, "set"), &call->error);
    spar_exit status = ok ? tune(call, &problem, running.options) : SPAR_EXIT_BAD_INPUT;
    spar_problem_free(&problem);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the folder to write (results/<name>-tune)"},
    SPAR_THREADS_FLAG,
    {"seeds", "N", .help = "how many seeds confirm the result, in place of the file's"},
    SPAR_SET_FLAG,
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
    "is 1 if it is out of reach, and 4 if undecided.",
    "spar tune configs/studies/lane_race_tune.json",
    flags,
    run,
};
