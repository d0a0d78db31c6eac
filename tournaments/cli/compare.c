#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/analysis/verdicts.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/summary.h"
#include "tournaments/command/print.h"
#include "tournaments/command/print_claims.h"
#include "tournaments/report/report.h"
#include "tournaments/studies/compare/comparison.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

enum { MOST_SHOWN = 30 };

static void add_value(spar_text *text, const json_t *value) {
    if (json_is_null(value)) {
        spar_text_add(text, "(none)");
    } else {
        spar_json_write(value, JSON_COMPACT, text);
    }
}

/* A patch usually changes a parameter alike in every variant, and that is said once. */
static void print_params(const json_t *params, int variant_count) {
    json_t *changes = spar_need(json_object());
    for (size_t i = 0; i < json_array_size(params); i++) {
        const json_t *row = json_array_get(params, i);
        spar_text line = {0};
        spar_text_add(&line, "%s: ", spar_json_get_string(row, "name"));
        add_value(&line, json_object_get(row, "before"));
        spar_text_add(&line, " to ");
        add_value(&line, json_object_get(row, "after"));
        json_array_append(spar_json_list_at(changes, line.data), json_object_get(row, "variant"));
        spar_text_free(&line);
    }
    const char *change;
    json_t *variants;
    json_object_foreach(changes, change, variants) {
        size_t count = json_array_size(variants);
        printf("  %s", change);
        for (size_t i = 0; count < (size_t)variant_count && i < count; i++) {
            printf("%s%s", i ? "; " : ", in ", json_string_value(json_array_get(variants, i)));
        }
        printf("\n");
    }
    json_decref(changes);
}

static void print_causes(const spar_stored runs[2], const json_t *comparison) {
    const json_t *params = json_object_get(comparison, "params");
    const json_t *agents = json_object_get(comparison, "agents_that_differ");
    const json_t *unpaired = json_object_get(comparison, "unpaired");
    printf("\nWhat differs:\n");
    print_params(params, runs[1].tournament.variant_count);
    for (size_t i = 0; i < json_array_size(unpaired); i++) {
        const json_t *row = json_array_get(unpaired, i);
        printf("  the %s %s is only in %s, so it is left out; give it one name in both to compare "
               "it\n",
               spar_json_get_string(row, "kind"), spar_json_get_string(row, "name"),
               runs[spar_json_says(row, "only_in", "after")].folder);
    }
    for (size_t i = 0; i < json_array_size(agents); i++) {
        printf("  the agent %s\n", json_string_value(json_array_get(agents, i)));
    }
    if (json_is_true(json_object_get(comparison, "code_differs"))) {
        printf("  the code of the game or of spar's core\n");
    } else if (json_object_get(comparison, "imported")) {
        printf("  whatever changed in the engine, which an import does not show\n");
    } else if (!json_array_size(params) && !json_array_size(agents) && !json_array_size(unpaired)) {
        printf("  nothing that decides these matches\n");
    }
}

static void add_change(spar_text *table, const json_t *row, bool names_variants) {
    const char *verdict = spar_json_get_string(row, "verdict");
    spar_text_add(table, "%s%s%s\t%s\t%s\t%s\t%s\t", spar_json_get_string(row, "agent"),
                  names_variants ? ", in " : "",
                  names_variants ? spar_json_get_string(row, "variant") : "",
                  spar_json_get_string(row, "column"),
                  spar_format_figure(spar_json_get_number(row, "before"), 4).text,
                  spar_format_figure(spar_json_get_number(row, "after"), 4).text,
                  spar_format_change(spar_json_get_number(row, "change")).text);
    if (json_object_get(row, "change_lo")) {
        spar_text_add(table, "%s to %s",
                      spar_format_change(spar_json_get_number(row, "change_lo")).text,
                      spar_format_change(spar_json_get_number(row, "change_hi")).text);
    }
    spar_text_add(table, "\t%s\n", strcmp(verdict, "changed") == 0 ? "" : verdict);
}

typedef enum section { FAULTS, SCORES, OTHERS } section;

static section section_of(const json_t *row) {
    const char *column = spar_json_get_string(row, "column");
    if (spar_choice_find("fault_rate|game_fault_rate|skip_rate", column) >= 0) {
        return FAULTS;
    }
    return strcmp(column, "score") == 0 ? SCORES : OTHERS;
}

/* Faults and scores are shown whatever came of them, and other figures only if they changed. */
static void print_changes(const json_t *rows, section wanted, bool names_variants) {
    static const char *const titles[] = {
        "Faults, as a share of the agent's matches:", "Scores:", "Other changes, largest first:"};
    spar_text table = {0};
    int shown = 0;
    int left_out[2] = {0};
    spar_text_add(&table, "agent\t\tbefore\tafter\tchange\tinterval\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool changed = spar_json_says(row, "verdict", "changed");
        if (section_of(row) != wanted) {
            continue;
        }
        if ((wanted != OTHERS || changed) && shown < MOST_SHOWN) {
            add_change(&table, row, names_variants);
            shown++;
        } else {
            left_out[changed]++;
        }
    }
    if (!shown) {
        printf("%s", wanted == OTHERS ? "\nNothing else changed beyond noise.\n" : "");
        spar_text_free(&table);
        return;
    }
    printf("\n%s\n", titles[wanted]);
    spar_print_table(&table, "  ", "llrrrll");
    if (left_out[1]) {
        printf("  Smaller changes, which --json has: %d.\n", left_out[1]);
    }
    if (left_out[0]) {
        printf("  Figures that stayed within noise: %d.\n", left_out[0]);
    }
}

static void print_comparison(const spar_stored runs[2], const json_t *comparison) {
    int64_t dropped = spar_json_get_integer(comparison, "dropped");
    printf("From %s to %s", runs[0].folder, runs[1].folder);
    if (json_is_true(json_object_get(comparison, "paired"))) {
        printf(": %s matches in common, on %s seeds",
               spar_format_count(spar_json_get_integer(comparison, "matches")).text,
               spar_format_count(spar_json_get_integer(comparison, "seeds")).text);
    }
    printf(".\n");
    spar_print_lines(json_object_get(comparison, "notes"), "");
    if (dropped) {
        printf("Another %s had a fault, or a rotation with one. They count only in fault rates and "
               "in\nscores, where a fault is a loss.\n",
               spar_format_count(dropped).text);
    }
    print_causes(runs, comparison);
    for (section each = FAULTS; each <= OTHERS; each++) {
        print_changes(json_object_get(comparison, "changes"), each,
                      runs[1].tournament.variant_count > 1);
    }
    spar_print_claims(spar_verdicts_from_json(json_object_get(comparison, "claims")),
                      runs[1].tournament.variant_count > 1);
}

static spar_exit status_of(const json_t *comparison) {
    spar_claim_verdict *verdicts = spar_verdicts_from_json(json_object_get(comparison, "claims"));
    spar_exit status = spar_verdicts_exit(verdicts);
    arrfree(verdicts);
    return status;
}

/* The second run is the new one, and the report stays with it if it is moved aside. */
static spar_path report_folder(const spar_call *call) {
    const char *out = spar_call_value(call, "out");
    return out ? spar_path_join(".", out) : spar_path_join(call->words[1], "compare");
}

static bool check_out(spar_call *call) {
    const char *out = spar_call_value(call, "out");
    return spar_call_check_out(call) &&
           (!out ||
            (spar_report_check_place(out, &call->error) && spar_folder_make(out, &call->error)) ||
            SPAR_FAIL_AT(&call->error, "--out"));
}

/* A run that cannot be written to is still compared. */
static void give(spar_call *call, const spar_stored runs[2], json_t *comparison) {
    spar_path folder = report_folder(call);
    json_t *json = spar_call_value(call, "json") ? comparison : NULL;
    bool is_written = spar_report_check_place(folder.text, &call->error) &&
                      spar_folder_make(folder.text, &call->error) &&
                      spar_report_comparison(folder.text, runs, comparison, &call->error);
    if (!json) {
        print_comparison(runs, comparison);
        printf("\n");
    }
    spar_print_report_path(folder.text, is_written, &call->error, json);
    if (json) {
        spar_print_json(json_incref(json));
    }
}

static spar_exit run(spar_call *call) {
    spar_stored runs[2] = {{0}};
    bool ready = spar_stored_open(&runs[0], call->words[0], &call->error) &&
                 spar_stored_open(&runs[1], call->words[1], &call->error) && check_out(call);
    json_t *comparison =
        ready ? spar_comparison_new(runs, spar_call_value(call, "claims"), &call->error) : NULL;
    spar_exit status = comparison ? status_of(comparison) : SPAR_EXIT_BAD_INPUT;
    if (comparison) {
        give(call, runs, comparison);
    }
    json_decref(comparison);
    spar_stored_close(&runs[0]);
    spar_stored_close(&runs[1]);
    return status;
}

static const spar_flag flags[] = {
    {"claims", "FILE", .help = "judge these claims, which may use delta(...)"},
    {"out", "DIR", .help = "the folder for report.html (DIR_B/compare)"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_compare_command = {
    "compare",
    "DIR_A DIR_B",
    2,
    2,
    "Show what a patch changed, from the first run to the second.",
    "spar compare results/quickstart.1 results/quickstart",
    flags,
    run,
};
