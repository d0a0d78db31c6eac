#include "tournaments/studies/discover/margin.h"

#include "spar/integers.h"
#include "tournaments/analysis/scoring.h"
#include "tournaments/schedule/rules_schema.h"

enum { EVALUATION, FIRST_METRIC };

static int first_feature(const spar_vocabulary *vocabulary) {
    return FIRST_METRIC + spar_rules_count(vocabulary->variant->rules, SPAR_METRICS);
}

/* Features are gauges only if every scenario has the same, in the same places. */
int spar_gauge_count(const spar_vocabulary *vocabulary) {
    const spar_variant *variant = vocabulary->variant;
    int features = spar_rules_count(variant->rules, SPAR_FEATURES);
    for (int i = 0; i < variant->scenario_count; i++) {
        if (spar_rules_count(variant->scenarios[i].rules, SPAR_FEATURES) != features) {
            return first_feature(vocabulary);
        }
    }
    return first_feature(vocabulary) + features;
}

spar_gauge spar_gauge_declared(const spar_vocabulary *vocabulary) {
    const spar_rules *rules = vocabulary->variant->rules;
    const char *name = spar_rules_role(rules, "margin");
    if (!name) {
        name = spar_rules_role(rules, "lead");
    }
    int metric = name ? spar_rules_find(rules, SPAR_METRICS, name) : SPAR_NONE;
    return (spar_gauge){metric == SPAR_NONE ? EVALUATION : FIRST_METRIC + metric, 1};
}

/* It asks the game only for what the gauges from `first` to before `end` need. */
static void read_gauges(const spar_vocabulary *vocabulary, const spar_match *match, int seat,
                        int first, int end, int64_t *values) {
    int features = first_feature(vocabulary);
    if (first == EVALUATION) {
        int32_t evaluations[SPAR_MAX_SEATS];
        spar_state_evaluate(match->rules, match->state, evaluations);
        values[EVALUATION] = evaluations[seat];
    }
    for (int i = spar_max(first, FIRST_METRIC); i < spar_min(end, features); i++) {
        int64_t value = spar_record_seat(match->record, seat)->values[i - FIRST_METRIC];
        values[i] = value == SPAR_NO_VALUE ? 0 : value;
    }
    if (end > features) {
        spar_state_features(match->rules, match->state, seat, values + features);
    }
}

void spar_margins_read(const spar_vocabulary *vocabulary, const spar_match *match, int seat,
                       spar_gauge first, int count, int64_t *room, double *margins) {
    bool is_contest = spar_variant_is_contest(vocabulary->variant);
    const int64_t *values = room + first.number;
    for (int i = 0; i < count; i++) {
        margins[i] = is_contest ? INFINITY : 0;
    }
    for (int other = 0; is_contest && other < match->rules->seats; other++) {
        if (other == seat) {
            continue;
        }
        read_gauges(vocabulary, match, other, first.number, first.number + count, room);
        for (int i = 0; i < count; i++) {
            margins[i] = fmin(margins[i], -first.sign * spar_value_number(match->rules, values[i]));
        }
    }
    read_gauges(vocabulary, match, seat, first.number, first.number + count, room);
    for (int i = 0; i < count; i++) {
        margins[i] += first.sign * spar_value_number(match->rules, values[i]);
    }
}
