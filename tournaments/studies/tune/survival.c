/* The end of a tuning: each script in turn adapts to the new values, while the others stay as they
 * are, and the targets and claims are judged again with it on the fresh seeds. */
#include <stdio.h>

#include "tournaments/results/tables.h"
#include "tournaments/studies/tune/adaptation.h"
#include "tournaments/studies/tune/tuning.h"
#include "tournaments/util/format.h"

static double score_of(const spar_attempt *attempt, const spar_adapter *adapter) {
    const spar_variant *variant = &attempt->tournament.variants[adapter->variant];
    SPAR_AUTO_VECTOR spar_standing *rows = spar_table_standings(&attempt->results, variant);
    for (int i = 0; i < arrlen(rows); i++) {
        if (strcmp(rows[i].agent, adapter->name) == 0) {
            return rows[i].score.value;
        }
    }
    return NAN;
}

static void list_broken(spar_tuning *tuning, const spar_attempt *attempt, spar_adapted *adapted) {
    for (int i = 0; i < tuning->problem.target_count; i++) {
        spar_target_result result = spar_tuning_judge(tuning, attempt, i);
        adapted->figures[i] = result.after;
        if (result.verdict == SPAR_TARGET_FAILS &&
            tuning->targets[i].verdict != SPAR_TARGET_FAILS) {
            json_array_append_new(adapted->broken, json_string(tuning->problem.targets[i].name));
        }
        adapted->is_in_doubt |= result.verdict == SPAR_TARGET_UNDECIDED &&
                                tuning->targets[i].verdict == SPAR_TARGET_HOLDS;
    }
    SPAR_AUTO_VECTOR spar_claim_verdict *before = spar_table_claims(&tuning->after.results);
    SPAR_AUTO_VECTOR spar_claim_verdict *after = spar_table_claims(&attempt->results);
    for (int i = 0; i < arrlen(after); i++) {
        if (after[i].verdict == SPAR_CLAIM_FAILS && before[i].verdict != SPAR_CLAIM_FAILS) {
            json_array_append_new(adapted->broken, json_string(after[i].claim));
        }
        adapted->is_in_doubt |=
            after[i].verdict == SPAR_CLAIM_UNDECIDED && before[i].verdict == SPAR_CLAIM_HOLDS;
    }
}

static void confirm(spar_tuning *tuning, const spar_adapter *adapter, const spar_habits *habits,
                    double until) {
    spar_study *study = tuning->study;
    spar_adapted adapted = {adapter->name, .before = score_of(&tuning->after, adapter),
                            .broken = spar_need(json_array())};
    adapted.after = adapted.before;
    if (spar_adapter_differs(adapter, &tuning->habits, habits)) {
        spar_adapter_describe(adapter, &tuning->habits, habits, &adapted.changes);
        int number = (int)arrlen(tuning->adapted) + 1;
        snprintf(adapted.run, sizeof adapted.run, "adapted-%d", number);
        spar_attempt attempt = {0};
        spar_tuning_play(tuning, &attempt, adapted.run, habits, tuning->after.results.tally.seeds,
                         until);
        if (study->status == SPAR_EXIT_DONE) {
            adapted.after = score_of(&attempt, adapter);
            list_broken(tuning, &attempt, &adapted);
            spar_study_write(study, spar_format("%s.json", adapted.run).text,
                             spar_adapter_agent(adapter, habits));
        }
        spar_attempt_close(&attempt);
    }
    arrput(tuning->adapted, adapted);
}

void spar_tuning_test_survival(spar_tuning *tuning) {
    spar_study *study = tuning->study;
    const spar_adapter *adapters = tuning->problem.adapters.items;
    spar_pick pick = spar_tuning_choice(tuning);
    int count = (int)arrlen(adapters);
    for (int i = 0; i < count && spar_study_goes_on(study); i++) {
        double now = spar_study_now(study);
        double span = (study->options.deadline - now) / (count - i);
        spar_adaptation job = spar_adaptation_thorough(
            study, &tuning->problem, &pick,
            spar_tuning_search_seed(&tuning->problem) + SPAR_MAX_SEEDS / 2, now + span * 2 / 3);
        struct {
            spar_habits habits;
            int64_t is_whole;
        } found = {tuning->habits};
        if (!spar_study_recall(study, "habits", &found, sizeof found)) {
            found.is_whole = spar_adapt(&job, &adapters[i], &found.habits);
            spar_study_note(study, "habits", &found, sizeof found);
        }
        /* That a script which was cut short found nothing says nothing. */
        if (found.is_whole || spar_adapter_differs(&adapters[i], &tuning->habits, &found.habits)) {
            confirm(tuning, &adapters[i], &found.habits, now + span);
        }
    }
}
