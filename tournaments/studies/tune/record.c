#include "tournaments/studies/tune/record.h"

#include <math.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/analysis/claim_change.h"
#include "tournaments/analysis/interval_propagation.h"
#include "tournaments/analysis/verdicts.h"
#include "tournaments/results/tables.h"
#include "tournaments/studies/tune/moves.h"
#include "tournaments/util/json_rows.h"

spar_pick spar_tuning_choice(const spar_tuning *tuning) {
    const spar_search *search = &tuning->search;
    return search->leader < 0 ? spar_pick_start(tuning->problem)
                              : search->candidates[search->leader].pick;
}

void spar_pick_describe(const spar_problem *problem, const spar_pick *pick, spar_text *text) {
    size_t start = text->length;
    for (int i = 0; i < problem->setting_count; i++) {
        const spar_setting *setting = &problem->settings[i];
        const json_t *value = spar_setting_new_value(setting, pick->at[i]);
        if (value) {
            spar_text_add(text, "%s%s%s%s=", text->length > start ? ", " : "",
                          setting->agent ? setting->agent : "", setting->agent ? ":" : "",
                          setting->name);
            spar_json_write(value, JSON_COMPACT, text);
        }
    }
    spar_text_add(text, "%s", text->length > start ? "" : "no change");
}

static json_t *interval(spar_estimate estimate) {
    return json_pack("{so*,so*,so*}", "value", spar_json_rounded(estimate.value, 1e6), "lo",
                     spar_json_rounded(estimate.low, 1e6), "hi",
                     spar_json_rounded(estimate.high, 1e6));
}

static json_t *list_settings(const spar_problem *problem, const spar_pick *pick) {
    json_t *rows = spar_need(json_array());
    for (int i = 0; i < problem->setting_count; i++) {
        const spar_setting *setting = &problem->settings[i];
        json_t *first = json_array_get(setting->values, 0);
        json_t *last = json_array_get(setting->values, json_array_size(setting->values) - 1);
        json_t *changed = spar_setting_new_value(setting, pick->at[i]);
        json_array_append_new(rows, json_pack("{ss?,ss,sO,sO,sO*,sO*}", "agent", setting->agent,
                                              "name", setting->name, "before", setting->current,
                                              "after", changed ? changed : setting->current, "min",
                                              json_is_number(first) ? first : NULL, "max",
                                              json_is_number(last) ? last : NULL));
    }
    return rows;
}

static const char *status_of(const spar_search *search, int number) {
    const spar_candidate *candidate = &search->candidates[number];
    if (number == search->leader) {
        return "chosen";
    }
    if (candidate->refusal || candidate->reading.is_spoilt) {
        return candidate->refusal ? "refused" : "faulted";
    }
    return candidate->has_led ? "led" : "dropped";
}

static json_t *list_candidates(const spar_problem *problem, const spar_search *search) {
    json_t *rows = spar_need(json_array());
    for (int number = 0; number < search->count; number++) {
        const spar_candidate *candidate = &search->candidates[number];
        const spar_reading *reading = &candidate->reading;
        json_t *values = json_array();
        json_t *figures = json_array();
        for (int i = 0; i < problem->setting_count; i++) {
            size_t at = (size_t)candidate->pick.at[i];
            json_array_append(values, json_array_get(problem->settings[i].values, at));
        }
        for (int i = 0; i < problem->target_count; i++) {
            json_t *value =
                reading->seeds ? spar_json_rounded(reading->figures[i].value, 1e6) : NULL;
            json_array_append_new(figures, value ? value : json_null());
        }
        json_array_append_new(
            rows, json_pack("{so,ss,sI,so,sb,so*}", "values", values, "status",
                            status_of(search, number), "seeds", (json_int_t)reading->seeds,
                            "figures", figures, "keeps_claims", reading->keeps_claims, "note",
                            candidate->refusal ? json_string(candidate->refusal) : NULL));
    }
    return rows;
}

static const char *value_verdict(const spar_target *target, spar_estimate seen) {
    /* 0.55 is within 0.05 of 0.5, whatever binary makes of the three. */
    double reach = target->tolerance * (1 + 1e-9);
    if (seen.low >= target->value - reach && seen.high <= target->value + reach) {
        return "holds";
    }
    return seen.low > target->value + reach || seen.high < target->value - reach ? "fails"
                                                                                 : "undecided";
}

/* The targets' cases are the last of the evidence. */
static const spar_case *case_of(const spar_tuning *tuning, const spar_attempt *attempt,
                                int target) {
    const spar_evidence *evidence = &attempt->results.evidence;
    return &evidence->cases[evidence->count - tuning->problem->target_count + target];
}

static void judge_target(json_t *row, const spar_tuning *tuning, int number) {
    const spar_target *target = &tuning->problem->targets[number];
    const spar_case *before = case_of(tuning, &tuning->before, number);
    const spar_case *after = case_of(tuning, &tuning->after, number);
    spar_estimate seen = spar_case_estimate(after, after->claim->check, SPAR_Z95);
    spar_estimate change = spar_case_change(before, after, SPAR_Z95);
    bool gains = target->goal == SPAR_MAXIMIZE ? change.low > 0 : change.high < 0;
    const char *verdict = target->goal == SPAR_HIT_VALUE ? value_verdict(target, seen)
                          : gains                        ? "improved"
                                                         : "not_improved";
    json_object_update_new(
        row,
        json_pack("{ss,so,so,so}", "verdict", spar_case_is_spoilt(after) ? "undecided" : verdict,
                  "before", interval(spar_case_estimate(before, before->claim->check, SPAR_Z95)),
                  "after", interval(seen), "change", interval(change)));
}

static json_t *list_targets(const spar_tuning *tuning, bool is_confirmed) {
    static const char *const goals[] = {"value", "maximize", "minimize"};
    json_t *rows = spar_need(json_array());
    for (int i = 0; i < tuning->problem->target_count; i++) {
        const spar_target *target = &tuning->problem->targets[i];
        bool has_value = target->goal == SPAR_HIT_VALUE;
        json_t *row = spar_need(
            json_pack("{ss,ss?,ss,ss,so*,so*}", "name", target->name, "variant", target->variant,
                      "expression", target->expression, "goal", goals[target->goal], "value",
                      has_value ? spar_json_from_number(target->value) : NULL, "tolerance",
                      has_value ? spar_json_from_number(target->tolerance) : NULL));
        if (is_confirmed) {
            judge_target(row, tuning, i);
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static const char *ending_of(const spar_tuning *tuning) {
    if (tuning->search.is_halted) {
        return tuning->met_deadline ? "deadline" : "interrupt";
    }
    return tuning->search.has_converged ? "converged" : "budget";
}

static void conclude(json_t *record, const char *verdict, const char *summary) {
    json_object_set_new(record, "verdict", json_string(verdict));
    json_object_set_new(record, "summary", json_string(summary));
}

static void conclude_failure(json_t *record, const spar_tuning *tuning) {
    if (spar_search_is_exhausted(&tuning->search)) {
        conclude(record, "out_of_reach",
                 "Out of reach: nothing that was tried meets every target and claim. These are the "
                 "nearest values found.");
    } else {
        conclude(record, "not_found",
                 tuning->met_deadline
                     ? "Not found in the time allowed. These values fall short, but others may not."
                     : "Not found: these values fall short, but others may not. Try a larger "
                       "budget, more seeds or wider ranges.");
    }
}

static int count_verdicts(const json_t *rows, const char *verdict) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        count += spar_json_says(json_array_get(rows, i), "verdict", verdict);
    }
    return count;
}

static void judge(json_t *record, const spar_tuning *tuning) {
    const json_t *targets = json_object_get(record, "targets");
    const json_t *claims = json_object_get(json_object_get(record, "claims"), "after");
    if (tuning->after.results.fault_policy.counts[SPAR_FAULTY_GAME]) {
        conclude(record, "not_found", "The game faulted with the best values found.");
    } else if (count_verdicts(targets, "fails") || count_verdicts(claims, "fails")) {
        conclude_failure(record, tuning);
    } else if (count_verdicts(targets, "undecided") || count_verdicts(claims, "undecided")) {
        conclude(record, "undecided",
                 "Undecided: nothing fails on fresh seeds, but not everything is shown to hold.");
    } else if (count_verdicts(targets, "improved")) {
        conclude(record, "improved", "Improved: the gain is clear on fresh seeds.");
    } else if (count_verdicts(targets, "not_improved")) {
        conclude(record, "not_improved", "No values were clearly better on fresh seeds.");
    } else {
        conclude(record, "met", "Met: every target and claim holds on fresh seeds.");
    }
}

json_t *spar_tuning_record(const spar_tuning *tuning, spar_milestone reached) {
    const spar_problem *problem = tuning->problem;
    const spar_search *search = &tuning->search;
    spar_pick pick = spar_tuning_choice(tuning);
    json_t *record = spar_need(json_pack(
        "{si,ss,ss,ss,ss,s{ss*,sI,sI,sI},so,so,sO}", "format", SPAR_TUNE_FORMAT, "name",
        problem->today.name, "game", problem->today.game->table.name, "verdict", "unfinished",
        "summary", "This tuning has not finished.", "search", "ended",
        search->candidates ? ending_of(tuning) : NULL, "seeds", (json_int_t)search->spent, "budget",
        (json_int_t)search->budget, "first_seed", (json_int_t)spar_tuning_search_seed(problem),
        "settings", list_settings(problem, &pick), "targets",
        list_targets(tuning, reached == SPAR_CONFIRMED), "files", tuning->files));
    if (reached == SPAR_CONFIRMED) {
        json_object_update_new(
            record,
            json_pack("{s{sI,sI},s{so,so}}", "confirmation", "seeds",
                      (json_int_t)tuning->after.results.tally.seeds, "first_seed",
                      (json_int_t)problem->today.first_seed, "claims", "before",
                      spar_verdicts_to_json(spar_table_claims(&tuning->before.results)), "after",
                      spar_verdicts_to_json(spar_table_claims(&tuning->after.results))));
        judge(record, tuning);
    } else if (reached == SPAR_CUT_OFF) {
        conclude(record, "interrupted",
                 "Interrupted: these values were leading, and have not been confirmed.");
    }
    json_object_set_new(record, "candidates", list_candidates(problem, search));
    return record;
}

spar_exit spar_record_status(const json_t *record) {
    static const spar_exit statuses[] = {SPAR_EXIT_DONE, SPAR_EXIT_FAILED, SPAR_EXIT_FAILED,
                                         SPAR_EXIT_UNDECIDED, SPAR_EXIT_INTERRUPTED};
    return statuses[1 + spar_choice_find("out_of_reach|not_found|undecided|interrupted",
                                         spar_json_get_string(record, "verdict"))];
}
