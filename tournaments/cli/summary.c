#include "tournaments/cli/summary.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/cli/print_standings.h"
#include "tournaments/command/print.h"
#include "tournaments/command/print_claims.h"
#include "tournaments/report/report.h"
#include "tournaments/results/manifest.h"
#include "tournaments/results/tables.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

enum { MOST_VARIANTS_SHOWN = 12 };

static const spar_status fault_kinds[] = {SPAR_CRASH, SPAR_TIMEOUT, SPAR_ILLEGAL, SPAR_FAULTY_GAME};

static json_t *describe_faults(const spar_results *results) {
    json_t *faults = spar_need(json_object());
    for (int i = 0; i < SPAR_COUNT(fault_kinds); i++) {
        spar_status status = fault_kinds[i];
        if (!results->fault_policy.counts[status]) {
            continue;
        }
        const char *culprit = results->fault_policy.first_agents[status];
        spar_text command = {0};
        if (spar_manifest_import(results->manifest)) {
            spar_text_add(&command, "look in matches.csv for match_id %" PRId64,
                          results->fault_policy.firsts[status]);
        } else {
            spar_shell_replay(&command, results->folder.path.text,
                              results->fault_policy.firsts[status]);
        }
        json_object_set_new(faults, spar_status_name(status),
                            json_pack("{sI,ss*,so*}", "matches",
                                      (json_int_t)results->fault_policy.counts[status],
                                      "first_agent", status == SPAR_FAULTY_GAME ? NULL : culprit,
                                      "reproduce", json_string(command.data)));
        spar_text_free(&command);
    }
    return faults;
}

/* Keyed by name, so that an agent withdrawn from many variants is named once. */
static json_t *describe_withdrawn(const spar_results *results) {
    json_t *withdrawn = spar_need(json_object());
    for (int v = 0; v < results->tournament->variant_count; v++) {
        const spar_variant *variant = &results->tournament->variants[v];
        for (int i = 0; i < variant->schedule.agents; i++) {
            const char *name = variant->entrants[i].name;
            if (spar_fault_policy_is_withdrawn(&results->fault_policy, &variant->entrants[i])) {
                json_array_append_new(spar_json_list_at(withdrawn, name),
                                      json_string(variant->name));
            }
        }
    }
    return withdrawn;
}

static void print_troubles(const spar_results *results) {
    json_t *faults = describe_faults(results);
    json_t *withdrawn = describe_withdrawn(results);
    const char *key;
    json_t *value;
    printf("%s", json_object_size(faults) ? "\nFaults:\n" : "");
    json_object_foreach(faults, key, value) {
        const char *agent = spar_json_get_string(value, "first_agent");
        int64_t count = spar_json_get_integer(value, "matches");
        printf("  %s in %s match%s%s%s. To see the first: %s\n", key, spar_format_count(count).text,
               count == 1 ? "" : "es", *agent ? ", first by " : "", agent,
               spar_json_get_string(value, "reproduce"));
    }
    json_object_foreach(withdrawn, key, value) {
        printf("  %s kept failing and was withdrawn.\n", key);
    }
    for (int v = 0; v < results->tournament->variant_count; v++) {
        if (results->fault_policy.variants[v].is_withdrawn) {
            printf("  The game kept failing in the variant %s, so that was withdrawn.\n",
                   results->tournament->variants[v].name);
        }
    }
    if (results->fault_policy.counts[SPAR_SKIPPED]) {
        printf("%sMatches skipped: %s.\n", json_object_size(faults) ? "  " : "\n",
               spar_format_count(results->fault_policy.counts[SPAR_SKIPPED]).text);
    }
    if (results->restarts + results->retries) {
        printf("\nFaults that did not recur in a fresh process, and so cost no match: %s.\n",
               spar_format_count(results->restarts + results->retries).text);
    }
    spar_path log = spar_path_join(results->folder.path.text, SPAR_FAULTS_FILE);
    if (spar_path_is_file(log.text)) {
        printf("  The reasons are in %s.\n", log.text);
    }
    const spar_purity *purity = &results->purity;
    for (int i = 0; i <= purity->game; i++) {
        if (purity->parties[i].is_isolated && !purity->parties[i].is_unrepeatable) {
            printf("\nIsolated, which is slower: %s.\n  Have it begin each match afresh, and take "
                   "all chance from the match's seed.\n",
                   spar_party_describe(&purity->parties[i]).message);
        }
    }
    const json_t *doubts = json_object_get(results->manifest, "unrepeatable_because");
    for (size_t i = 0; i < json_array_size(doubts); i++) {
        printf("%sAnother run may differ: %s.\n", i ? "" : "\n",
               json_string_value(json_array_get(doubts, i)));
    }
    json_decref(faults);
    json_decref(withdrawn);
}

static void print_test(const spar_results *results, const json_t *stop) {
    const spar_entrant *agents = results->tournament->variants[0].entrants;
    const spar_sprt *test = &results->tournament->sprt;
    switch (results->stop.verdict) {
    case SPAR_STRONGER:
        printf("\n%s is stronger than %s.\n", agents[0].name, agents[1].name);
        break;
    case SPAR_NOT_STRONGER:
        printf("\n%s is not stronger than %s, or by less than %g Elo.\n", agents[0].name,
               agents[1].name, test->elo1);
        break;
    default:
        if (results->fault_policy.any_withdrawn) {
            printf("\nUndecided: mend the faults first.\n");
            return;
        }
        printf("\nUndecided: the test needs more seeds.\n");
        break;
    }
    if (results->stop.is_exact) {
        printf("  That rests on one seed, and says little of other positions. To test those, give "
               "the game\n  some chance: `spar describe %s` lists its parameters.\n",
               results->tournament->game->table.name);
    }
    int64_t seeds = spar_json_get_integer(stop, "seeds");
    if (results->stop.verdict != SPAR_UNDECIDED && seeds < results->tally.seeds) {
        printf("  The test decided on the first %s seeds that both played.\n",
               spar_format_count(seeds).text);
    }
    if (json_object_get(stop, "elo_note") && !results->stop.is_exact) {
        bool won = spar_json_says(stop, "elo_note", "won all");
        printf("  %s %s, so the difference is %s %+.0f Elo.\n", agents[0].name,
               spar_json_get_string(stop, "elo_note"), won ? "above" : "below",
               spar_json_get_number(stop, won ? "elo_lo" : "elo_hi"));
    } else if (json_object_get(stop, "elo") && !results->stop.is_exact) {
        printf("  The difference is %+.0f Elo (%+.0f to %+.0f). The test of %g against %g Elo "
               "stands at "
               "%.2f, and ends at %.2f or %.2f.\n",
               spar_json_get_number(stop, "elo"), spar_json_get_number(stop, "elo_lo"),
               spar_json_get_number(stop, "elo_hi"), test->elo0, test->elo1,
               spar_json_get_number(stop, "llr"), spar_json_get_number(stop, "lower"),
               spar_json_get_number(stop, "upper"));
    }
}

static void print_stop(const spar_results *results) {
    if (results->tournament->has_sprt) {
        print_test(results, json_object_get(results->manifest, "stop"));
    } else if (results->tournament->precision > 0) {
        printf("\n%s score is known to within %g.\n",
               results->stop.verdict == SPAR_PRECISE ? "Every" : "Not yet every",
               results->tournament->precision);
    }
}

static json_t *describe(const spar_results *results, bool finished) {
    return spar_need(json_pack(
        "{ss,so?,sb,sI,sI,sO,so,so,sI,sI,sI,so,sI,sO*,sO*}", "name", results->tournament->name,
        "out", json_string(results->folder.path.text), "finished", finished, "seeds",
        (json_int_t)results->tally.seeds, "matches", (json_int_t)results->matches, "repeatable",
        json_object_get(results->manifest, "repeatable"), "faults", describe_faults(results),
        "withdrawn", describe_withdrawn(results), "skipped",
        (json_int_t)results->fault_policy.counts[SPAR_SKIPPED], "restarts",
        (json_int_t)results->restarts, "retries", (json_int_t)results->retries, "checks",
        spar_purity_describe(&results->purity), "first_seed",
        (json_int_t)results->tournament->first_seed, "stop",
        json_object_get(results->manifest, "stop"), "imported",
        spar_manifest_import(results->manifest)));
}

static void add_tables(json_t *summary, const spar_results *results) {
    static const struct {
        const char *key;
        json_t *(*rows)(const spar_results *, const spar_variant *);
    } tables[] = {{"standings", spar_table_standings},
                  {"nash", spar_table_nash},
                  {"cycles", spar_table_cycles}};
    json_object_set_new(summary, "claims", spar_table_claims(results));
    for (int t = 0; t < SPAR_COUNT(tables); t++) {
        for (int v = 0; v < results->tournament->variant_count; v++) {
            json_t *rows = tables[t].rows(results, &results->tournament->variants[v]);
            json_array_extend(spar_json_list_at(summary, tables[t].key), rows);
            json_decref(rows);
        }
    }
}

static void print_import(const json_t *imported, const spar_rules *rules) {
    printf("\nImported from %s\n  Columns:", spar_json_get_string(imported, "file"));
    const char *comma = "";
    const char *role;
    json_t *column;
    json_object_foreach(json_object_get(imported, "columns"), role, column) {
        const char *name = json_is_string(column) ? json_string_value(column) : role;
        printf(strcmp(name, role) == 0 ? "%s %s" : "%s %s as %s", comma, name, role);
        comma = ",";
    }
    for (int i = 0; i < spar_rules_count(rules, SPAR_METRICS); i++) {
        printf("%s %s", i ? "," : ".\n  Metrics:", spar_rules_name(rules, SPAR_METRICS, i));
    }
    printf(".\n");
    spar_print_lines(json_object_get(imported, "notes"), "  ");
}

static void print_text(const spar_results *results) {
    const spar_tournament *tournament = results->tournament;
    int64_t seeds = results->tally.seeds;
    const json_t *imported = spar_manifest_import(results->manifest);
    int64_t matches = imported ? results->matches : seeds * tournament->per_seed;
    printf("%s: %s match%s of %s", tournament->name, spar_format_count(matches).text,
           matches == 1 ? "" : "es", tournament->game->table.name);
    if (!json_is_false(json_object_get(imported, "has_seeds"))) {
        printf(" on %s seed%s", spar_format_count(seeds).text, seeds == 1 ? "" : "s");
    }
    printf("\n");
    bool any_exact = false;
    for (int v = 0; v < tournament->variant_count && v < MOST_VARIANTS_SHOWN; v++) {
        any_exact |= spar_print_standings(results, &tournament->variants[v]);
    }
    if (tournament->variant_count > MOST_VARIANTS_SHOWN) {
        printf("\nThe other %d variants are in standings.csv.\n",
               tournament->variant_count - MOST_VARIANTS_SHOWN);
    }
    if (any_exact) {
        printf("\n\"exact\" means that no random number was drawn, so every seed repeated the same "
               "matches.\n");
    }
    if (imported) {
        print_import(imported, tournament->variants[0].rules);
    }
    print_troubles(results);
    print_stop(results);
    spar_print_claims(spar_table_claims(results), tournament->variant_count > 1);
    printf("\nResults: %s/matches.csv\n", results->folder.path.text);
}

bool spar_summary_give(const spar_results *results, bool finished, bool as_json,
                       double replay_seconds) {
    if (!as_json) {
        print_text(results);
        /* The answer need not wait for its replays. */
        fflush(stdout);
    }
    json_t *summary = describe(results, finished);
    spar_error error;
    bool is_written = spar_report_run(results, summary, replay_seconds, &error);
    spar_print_report_path(results->folder.path.text, is_written, &error, as_json ? summary : NULL);
    if (as_json) {
        add_tables(summary, results);
        spar_print_json(json_incref(summary));
    } else if (!finished) {
        printf("The run is unfinished. The command that began it continues it.\n");
    }
    json_decref(summary);
    return is_written;
}
