#include "tournaments/cli/print_tuning.h"

#include <math.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/command/print_claims.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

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
    spar_text_add(table, "%s",
                  value ? spar_format_figure(json_number_value(value), 4).text : "no value");
    spar_add_bounds(table, low ? json_number_value(low) : NAN,
                    high ? json_number_value(high) : NAN);
    spar_text_add(table, "\n");
}

static void add_advice(spar_text *table, const json_t *row, int64_t seeds) {
    const json_t *after = json_object_get(row, "after");
    double room = spar_json_get_number(row, "tolerance") -
                  fabs(spar_json_get_number(after, "value") - spar_json_get_number(row, "value"));
    double doubt = (spar_json_get_number(after, "hi") - spar_json_get_number(after, "lo")) / 2;
    double needed = (double)seeds * pow(2.5 * doubt / spar_json_get_number(row, "tolerance"), 2);
    if (spar_json_says(row, "goal", "value") && room > 0 && needed > (double)seeds &&
        needed < SPAR_MAX_SEEDS) {
        spar_text_add(table, "\t  this tolerance needs about %s seeds\n",
                      spar_format_count((int64_t)ceil(needed / 100) * 100).text);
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
                      spar_json_says(row, "verdict", "fails") ? "FAILS"
                      : spar_json_says(row, "verdict", "not_improved")
                          ? "not improved"
                          : spar_json_get_string(row, "verdict"),
                      name.message, *variant ? ", in " : "", variant);
        if (spar_json_says(row, "goal", "value")) {
            spar_text_add(&table, "to be within %.15g of %.15g\n",
                          spar_json_get_number(row, "tolerance"),
                          spar_json_get_number(row, "value"));
        } else {
            spar_text_add(&table, "to %s\n", spar_json_get_string(row, "goal"));
        }
        add_interval(&table, row, "before");
        add_interval(&table, row, "after");
        if (!spar_json_says(row, "goal", "value")) {
            add_interval(&table, row, "change");
        }
        if (spar_json_says(row, "verdict", "undecided")) {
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
        faulted += spar_json_says(row, "status", "faulted");
        if (spar_json_says(row, "status", "refused") && refused++ == 0) {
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

void spar_print_tuning(const spar_tuning *tuning) {
    const json_t *record = tuning->record;
    const json_t *search = json_object_get(record, "search");
    const json_t *confirmation = json_object_get(record, "confirmation");
    bool names_variants = tuning->problem->today.variant_count > 1;
    printf("%s: %s candidates on %s seeds in all, until %s.\n", tuning->problem->today.name,
           spar_format_count(tuning->search.count).text,
           spar_format_count(tuning->search.spent).text,
           spar_json_says(search, "ended", "converged")  ? "nothing better turned up"
           : spar_json_says(search, "ended", "budget")   ? "the budget was spent"
           : spar_json_says(search, "ended", "deadline") ? "the time was up"
                                                         : "the interruption");
    print_skipped(json_object_get(record, "candidates"));
    printf("\n");
    print_settings(json_object_get(record, "settings"));
    if (confirmation) {
        int64_t seeds = spar_json_get_integer(confirmation, "seeds");
        printf("\nOn %s fresh seeds, with 95%% intervals:\n", spar_format_count(seeds).text);
        print_targets(json_object_get(record, "targets"), seeds, names_variants);
        spar_print_claims(
            spar_verdicts_from_json(json_object_get(json_object_get(record, "claims"), "after")),
            names_variants);
    }
    printf("\n%s\n", spar_json_get_string(record, "summary"));
    print_files(tuning);
}
