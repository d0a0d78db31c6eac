#include "tournaments/studies/audit/findings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RECHECKED = 12 };

int spar_findings_comparisons(const spar_audit *audit) {
    return (int)arrlen(audit->hypotheses);
}

static void release(const spar_hypothesis *suspect) {
    json_decref(suspect->subject);
    json_decref(suspect->sentence);
    json_decref(suspect->detail);
}

void spar_findings_propose(spar_audit *audit, spar_hypothesis suspect) {
    if (!spar_figure_exists(&suspect.figure)) {
        release(&suspect);
        return;
    }
    arrput(audit->hypotheses, suspect);
}

static spar_estimate turned(spar_estimate estimate, int sign) {
    return sign > 0 ? estimate : (spar_estimate){-estimate.value, -estimate.high, -estimate.low};
}

/* How far the figure lies from harmless towards the worst, as a share of the way. */
static spar_estimate harm(const spar_hypothesis *suspect, const spar_figure *figure, double z) {
    const spar_kind *kind = suspect->kind;
    spar_estimate own = turned(spar_figure_estimate(figure, z), suspect->is_reversed ? -1 : 1);
    double span = fabs(kind->worst - kind->harmless);
    return turned((spar_estimate){(own.value - kind->harmless) / span,
                                  (own.low - kind->harmless) / span,
                                  (own.high - kind->harmless) / span},
                  kind->direction);
}

static double notable_harm(const spar_kind *kind) {
    return fabs(kind->notable - kind->harmless) / fabs(kind->worst - kind->harmless) - 1e-9;
}

typedef struct finding {
    spar_hypothesis *suspect;
    const char *verdict;
    double severity;
} finding;

static const char *second_opinion(const spar_hypothesis *suspect) {
    if (!suspect->is_rechecked || !spar_figure_exists(&suspect->again)) {
        return "untested";
    }
    spar_estimate again = harm(suspect, &suspect->again, SPAR_Z95);
    if (again.high < notable_harm(suspect->kind)) {
        return "vanishes";
    }
    return again.low > 0 ? "holds" : "undecided";
}

static int by_severity(const void *left, const void *right) {
    const finding *a = left;
    const finding *b = right;
    if (a->severity != b->severity) {
        return a->severity < b->severity ? 1 : -1;
    }
    return (a->suspect > b->suspect) - (a->suspect < b->suspect);
}

static bool is_told(const finding *told, int count, const spar_hypothesis *suspect) {
    int of_its_kind = 0;
    for (int i = 0; i < count; i++) {
        if (strcmp(told[i].suspect->kind->name, suspect->kind->name) == 0) {
            if (json_equal(told[i].suspect->subject, suspect->subject)) {
                return true;
            }
            of_its_kind++;
        }
    }
    return of_its_kind >= (suspect->kind->most ? suspect->kind->most : INT32_MAX);
}

/* A finding is chosen on the first evidence alone, so that a recheck cannot swap it for an untested
 * one. One that then vanished sinks in the list. */
static int select_findings(const spar_audit *audit, finding *list) {
    int count = 0;
    double z = spar_joint_z(spar_findings_comparisons(audit));
    for (int i = 0; i < spar_findings_comparisons(audit); i++) {
        spar_hypothesis *suspect = &audit->hypotheses[i];
        spar_estimate found = harm(suspect, &suspect->figure, z);
        if (found.low > 0 && found.value >= notable_harm(suspect->kind)) {
            list[count++] = (finding){suspect, second_opinion(suspect),
                                      suspect->kind->weight * (1 + fmin(1, found.value)) / 2};
        }
    }
    qsort(list, (size_t)count, sizeof *list, by_severity);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (!is_told(list, kept, list[i].suspect)) {
            list[kept] = list[i];
            list[kept++].severity *= strcmp(list[i].verdict, "vanishes") == 0 ? 0.4 : 1;
        }
    }
    qsort(list, (size_t)kept, sizeof *list, by_severity);
    return kept;
}

void spar_findings_recheck(spar_audit *audit) {
    finding *list = spar_new((size_t)spar_findings_comparisons(audit) + 1, sizeof *list);
    int count = select_findings(audit, list);
    count = count < MOST_RECHECKED ? count : MOST_RECHECKED;
    for (int i = 0; i < count && spar_study_goes_on(audit->study); i++) {
        spar_hypothesis *suspect = list[i].suspect;
        char run[32];
        snprintf(run, sizeof run, "stronger-%d", i + 1);
        audit->slice_end = audit->study->options.deadline;
        /* The worst findings get the most time. */
        audit->slice_end = spar_audit_moment(audit, 2.0 / (count - i + 1));
        suspect->again = suspect->kind->recheck(audit, suspect, run);
        suspect->is_rechecked = true;
    }
    free(list);
}

static void add_finding(spar_audit *audit, const finding *self, double z) {
    const spar_hypothesis *suspect = self->suspect;
    int direction =
        suspect->example_direction ? suspect->example_direction : suspect->kind->direction;
    int64_t example =
        spar_query_example(suspect->query, suspect->is_reversed ? -direction : direction);
    spar_finding *row =
        spar_finding_add(&audit->findings, suspect->kind->name, json_string_value(suspect->subject),
                         "%s", json_string_value(suspect->sentence));
    row->severity = spar_round(self->severity, 100);
    row->measure = suspect->kind->measure;
    row->value = spar_estimate_round(spar_figure_estimate(&suspect->figure, z), 1e4);
    row->seeds = (int64_t)suspect->figure.series.sums.seeds;
    row->stronger_agent = self->verdict;
    row->stronger_value = spar_estimate_round(spar_figure_estimate(&suspect->again, SPAR_Z95), 1e4);
    if (example >= 0) {
        row->run = suspect->query.trial->name;
        row->match_id = example;
    }
}

/* Faults are facts and need no test. They come first, since they put every figure in doubt. */
static void add_faults(spar_audit *audit) {
    static const spar_status kinds[] = {SPAR_FAULTY_GAME, SPAR_CRASH, SPAR_TIMEOUT, SPAR_ILLEGAL};
    for (int i = 0; i < SPAR_COUNT(kinds); i++) {
        const spar_trial *first = NULL;
        int64_t count = 0;
        for (const spar_trial *trial = audit->trials; trial; trial = trial->next) {
            count += trial->fault_policy.counts[kinds[i]];
            first = trial->fault_policy.counts[kinds[i]] ? trial : first;
        }
        if (!first) {
            continue;
        }
        spar_fixture fixture;
        spar_tournament_fixture(&first->tournament, first->fault_policy.firsts[kinds[i]], &fixture);
        const char *culprit = kinds[i] == SPAR_FAULTY_GAME
                                  ? first->tournament.game->table.name
                                  : first->fault_policy.first_agents[kinds[i]];
        const char *status = spar_status_name(kinds[i]);
        spar_finding *row = spar_finding_add(&audit->findings, status, culprit,
                                             "Matches that ended in the fault '%s', the first by "
                                             "%s: %lld. They are left out of every figure.",
                                             status, culprit, (long long)count);
        row->severity = 1;
        row->measure = "matches";
        row->value.value = (double)count;
        row->stronger_agent = "untested";
        row->run = first->name;
        row->match_id = fixture.id;
    }
}

void spar_findings_list(spar_audit *audit) {
    finding *list = spar_new((size_t)spar_findings_comparisons(audit) + 1, sizeof *list);
    add_faults(audit);
    for (int i = 0, count = select_findings(audit, list); i < count; i++) {
        add_finding(audit, &list[i], spar_joint_z(spar_findings_comparisons(audit)));
    }
    free(list);
}

void spar_findings_free(spar_audit *audit) {
    for (int i = 0; i < spar_findings_comparisons(audit); i++) {
        release(&audit->hypotheses[i]);
    }
    arrfree(audit->hypotheses);
    spar_finding_list_free(&audit->findings);
}
