#include "tournaments/cli/summary.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/cli/print_standings.h"
#include "tournaments/command/print.h"
#include "tournaments/command/print_claims.h"
#include "tournaments/report/report.h"
#include "tournaments/results/tables.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

enum { MOST_VARIANTS_SHOWN = 12 };

static const spar_status fault_kinds[] = {SPAR_CRASH, SPAR_TIMEOUT, SPAR_ILLEGAL, SPAR_FAULTY_GAME};

static void add_way_to_see(const spar_results *results, spar_status fault, spar_text *out) {
    int64_t id = results->fault_policy.firsts[fault];
    if (spar_is_imported(results->tournament->variants)) {
        spar_text_add(out, "look in matches.csv for match_id %" PRId64, id);
    } else {
        spar_shell_replay(out, results->folder.path.text, id);
    }
}

static const char *first_culprit(const spar_results *results, spar_status fault) {
    return fault == SPAR_FAULTY_GAME ? NULL : results->fault_policy.first_agents[fault];
}

static json_t *describe_faults(const spar_results *results) {
    json_t *faults = spar_need(json_object());
    for (int i = 0; i < SPAR_COUNT(fault_kinds); i++) {
        spar_status fault = fault_kinds[i];
        json_int_t count = results->fault_policy.counts[fault];
        if (count) {
            spar_auto_text way = {0};
            add_way_to_see(results, fault, &way);
            json_object_set_new(faults, spar_status_name(fault),
                                json_pack("{sI,ss*,so*}", "matches", count, "first_agent",
                                          first_culprit(results, fault), "reproduce",
                                          json_string(way.data)));
        }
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

static bool print_faults(const spar_results *results) {
    bool any = false;
    for (int i = 0; i < SPAR_COUNT(fault_kinds); i++) {
        spar_status fault = fault_kinds[i];
        int64_t count = results->fault_policy.counts[fault];
        const char *agent = first_culprit(results, fault);
        if (count) {
            spar_auto_text way = {0};
            add_way_to_see(results, fault, &way);
            printf("%s  %s in %s match%s", any ? "" : "\nFaults:\n", spar_status_name(fault),
                   spar_format_count(count).text, count == 1 ? "" : "es");
            if (agent) {
                printf(", first by %s", agent);
            }
            printf(". To see the first: %s\n", spar_text_string(&way));
            any = true;
        }
    }
    return any;
}

static void print_troubles(const spar_results *results) {
    bool any_faults = print_faults(results);
    json_auto_t *withdrawn = describe_withdrawn(results);
    SPAR_EACH_KEY(withdrawn, key) {
        printf("  %s kept failing and was withdrawn.\n", key);
    }
    for (int v = 0; v < results->tournament->variant_count; v++) {
        if (results->fault_policy.variants[v].is_withdrawn) {
            printf("  The game kept failing in the variant %s, so that was withdrawn.\n",
                   results->tournament->variants[v].name);
        }
    }
    if (results->fault_policy.counts[SPAR_SKIPPED]) {
        printf("%sMatches skipped: %s.\n", any_faults ? "  " : "\n",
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
                   spar_party_describe(&purity->parties[i]).text);
        }
    }
    const json_t *caveats = spar_manifest_info(results->manifest).caveats;
    for (size_t i = 0; i < json_array_size(caveats); i++) {
        printf("%sAnother run may differ: %s.\n", i ? "" : "\n",
               json_string_value(json_array_get(caveats, i)));
    }
}

static void print_test(const spar_results *results) {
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
    spar_test_state state = spar_stop_test_state(&results->stop, test);
    if (results->stop.verdict != SPAR_UNDECIDED && state.seeds < results->tally.seeds) {
        printf("  The test decided on the first %s seeds that both played.\n",
               spar_format_count(state.seeds).text);
    }
    if (state.exact || !state.seeds) {
        return;
    }
    if (state.elo_note) {
        bool won = state.elo.value > 0;
        printf("  %s %s, so the difference is %s %+.0f Elo.\n", agents[0].name, state.elo_note,
               won ? "above" : "below", won ? state.elo.low : state.elo.high);
    } else {
        printf("  The difference is %+.0f Elo (%+.0f to %+.0f). The test of %g against %g Elo "
               "stands at %.2f, and ends at %.2f or %.2f.\n",
               state.elo.value, state.elo.low, state.elo.high, test->elo0, test->elo1, state.llr,
               state.lower, state.upper);
    }
}

static void print_stop(const spar_results *results) {
    if (results->tournament->has_sprt) {
        print_test(results);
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

static void add_tables(json_t *summary, const spar_results *results, const spar_table_kind *kinds,
                       int count) {
    json_object_set_new(summary, "claims", spar_verdicts_to_json(spar_table_claims(results)));
    for (int k = 0; k < count; k++) {
        for (int v = 0; v < results->tournament->variant_count; v++) {
            spar_table table = spar_table_new(kinds[k], results, &results->tournament->variants[v]);
            json_auto_t *rows = spar_fields_array(table.fields, table.rows);
            json_array_extend(spar_json_list_at(summary, table.name), rows);
            arrfree(table.rows);
        }
    }
}

void spar_summary_print_line(const spar_results *results) {
    static const spar_table_kind kinds[] = {SPAR_TABLE_STANDINGS, SPAR_TABLE_SEATS,
                                            SPAR_TABLE_SIDES};
    json_auto_t *line =
        spar_need(json_pack("{sI,sI,so}", "seeds", (json_int_t)results->tally.seeds, "matches",
                            (json_int_t)results->matches, "faults", describe_faults(results)));
    add_tables(line, results, kinds, SPAR_COUNT(kinds));
    spar_auto_text text = {0};
    spar_json_write(line, JSON_COMPACT, &text);
    puts(spar_text_string(&text));
    fflush(stdout);
}

static void print_import(const json_t *manifest, const spar_rules *rules) {
    const json_t *imported = spar_manifest_import(manifest);
    printf("\nImported from %s\n  Columns:", spar_manifest_info(manifest).imported.file);
    const char *comma = "";
    SPAR_EACH_MEMBER(json_object_get(imported, "columns"), role, column) {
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
    spar_run_info info = spar_manifest_info(results->manifest);
    int64_t matches = info.is_imported ? results->matches : seeds * tournament->per_seed;
    printf("%s: %s match%s of %s", tournament->name, spar_format_count(matches).text,
           matches == 1 ? "" : "es", tournament->game->table.name);
    if (!info.is_imported || info.imported.has_seeds) {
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
    if (info.is_imported) {
        print_import(results->manifest, tournament->variants[0].rules);
    }
    print_troubles(results);
    print_stop(results);
    spar_print_claims(spar_table_claims(results), tournament->variant_count > 1);
    printf("\nResults: %s/matches.csv\n", results->folder.path.text);
}

void spar_summary_give_live(const spar_results *results, bool finished, double replay_seconds) {
    spar_summary_print_line(results);
    json_auto_t *summary = describe(results, finished);
    spar_error error;
    if (!spar_report_run(results, summary, replay_seconds, &error)) {
        spar_print_report_path(results->folder.path.text, false, &error, summary);
    }
}

bool spar_summary_give(const spar_results *results, bool finished, bool as_json,
                       double replay_seconds) {
    if (!as_json) {
        print_text(results);
        /* The answer need not wait for its replays. */
        fflush(stdout);
    }
    json_auto_t *summary = describe(results, finished);
    spar_error error;
    bool is_written = spar_report_run(results, summary, replay_seconds, &error);
    spar_print_report_path(results->folder.path.text, is_written, &error, as_json ? summary : NULL);
    if (as_json) {
        static const spar_table_kind kinds[] = {SPAR_TABLE_STANDINGS, SPAR_TABLE_NASH,
                                                SPAR_TABLE_CYCLES};
        add_tables(summary, results, kinds, SPAR_COUNT(kinds));
        spar_print_json(json_incref(summary));
    } else if (!finished) {
        printf("The run is unfinished. The command that began it continues it.\n");
    }
    return is_written;
}
