/* Evaluates a personality's rules on a player's view. */
#include <math.h>

#include "core/player/personality.h"

/* As in 10 / 0. It leaves room for sums, and keeps infinity out of traces. */
#define LARGEST_SCORE 1e15

typedef struct question {
    const spar_whole_personality *whole;
    spar_seated *self;
    const spar_stance *stance;
} question;

static const spar_whole_personality *whole_of(const spar_personality *personality) {
    return (const spar_whole_personality *)personality;
}

static bool same_plan(spar_plan a, spar_plan b) {
    return a.kind == b.kind && a.target == b.target;
}

static void fill_plan_slots(spar_seated *self, spar_plan plan, spar_value *slots) {
    if (self->slots_hold_plan && same_plan(plan, self->plan_in_slots)) {
        return;
    }
    const spar_rules *rules = self->player.rules;
    spar_plan_features(rules, self->view, plan, self->plan_features);
    for (int i = 0; i < spar_rules_length(rules, SPAR_PLAN_FEATURES); i++) {
        slots[i].number = (double)self->plan_features[i];
    }
    self->slots_hold_plan = true;
    self->plan_in_slots = plan;
}

static double tamed(double value) {
    if (isnan(value)) {
        return 0;
    }
    return fabs(value) <= LARGEST_SCORE ? value : copysign(LARGEST_SCORE, value);
}

static double value_for(const question *asked, const spar_formula *formula, spar_plan plan) {
    spar_seated *self = asked->self;
    const spar_stance *stance = asked->stance;
    spar_value *extra = self->slots + spar_rules_length(self->player.rules, SPAR_FEATURES);
    spar_script_fill_slots(self, self->view);
    extra[SPAR_SLOT_SINCE_THOUGHT].number = (double)self->view->ticks - stance->thought_at;
    extra[SPAR_SLOT_HELD].number = stance->is_holding && same_plan(plan, stance->held);
    extra[SPAR_SLOT_TARGET].number = plan.target;
    if (formula->reads_plan_features) {
        fill_plan_slots(self, plan, extra + SPAR_EXTRA_SLOTS);
    }
    return tamed(spar_expr_value(formula->expr, self->slots));
}

static bool applies(const question *asked, const spar_score_rule *rule, spar_plan plan) {
    return rule->plan.kind == plan.kind &&
           (rule->plan.target == SPAR_ANY_TARGET || rule->plan.target == plan.target) &&
           (!rule->condition.expr || value_for(asked, &rule->condition, plan) != 0);
}

/* Adds the plan, unless the rule does not apply to it or an earlier rule did. */
static int add_wish(const question *asked, int index, spar_plan plan, spar_wish *wishes,
                    int count) {
    const spar_score_rule *rule = &asked->whole->rules[index];
    for (int i = 0; i < count; i++) {
        if (same_plan(wishes[i].plan, plan)) {
            return count;
        }
    }
    if (!applies(asked, rule, plan)) {
        return count;
    }
    double score = rule->score.expr ? value_for(asked, &rule->score, plan) : rule->fixed_score;
    wishes[count] = (spar_wish){plan, index, tamed(score)};
    return count + 1;
}

int spar_personality_wishes(const spar_personality *personality, spar_player *player,
                            const spar_stance *stance, spar_wish *wishes) {
    question asked = {whole_of(personality), spar_player_inner(player), stance};
    spar_plan *offers = player->scratch_plans;
    int offer_count = spar_state_plans(player->rules, player->view, offers);
    int count = 0;
    for (int index = 0; index < asked.whole->rule_count; index++) {
        spar_plan own = asked.whole->rules[index].plan;
        bool offered = false;
        for (int i = 0; own.target == SPAR_ANY_TARGET && i < offer_count; i++) {
            if (offers[i].kind == own.kind) {
                offered = true;
                count = add_wish(&asked, index, offers[i], wishes, count);
            }
        }
        if (!offered) {
            count = add_wish(&asked, index, own, wishes, count);
        }
        /* A game may list only its best few targets, and the held one need not be among them. */
        if (stance->is_holding && stance->held.kind == own.kind) {
            count = add_wish(&asked, index, stance->held, wishes, count);
        }
    }
    return count;
}

bool spar_personality_keeps(const spar_personality *personality, spar_player *player,
                            const spar_stance *stance, spar_wish *wish) {
    question asked = {whole_of(personality), spar_player_inner(player), stance};
    for (int index = 0; stance->is_holding && index < asked.whole->rule_count; index++) {
        if (applies(&asked, &asked.whole->rules[index], stance->held)) {
            *wish = (spar_wish){stance->held, index};
            return true;
        }
    }
    return false;
}

/* A target that the game no longer lists is gone, and there is no use in waiting for it. */
static bool is_offered(spar_player *player, spar_plan plan) {
    int count = spar_state_plans(player->rules, player->view, player->scratch_plans);
    for (int i = 0; i < count; i++) {
        if (same_plan(player->scratch_plans[i], plan)) {
            return true;
        }
    }
    return false;
}

spar_action spar_personality_action(const spar_personality *personality, spar_player *player,
                                    const spar_wish *wish) {
    const spar_score_rule *rule = &whole_of(personality)->rules[wish->rule];
    spar_action action = spar_player_plan_action(player, player->view, wish->plan);
    bool is_from_list = wish->plan.target != rule->plan.target;
    bool waits = action == SPAR_NO_ACTION && rule->waits &&
                 !spar_player_bans_plan(player, player->view, wish->plan) &&
                 (!is_from_list || is_offered(player, wish->plan));
    return waits ? SPAR_WAITING : action;
}

bool spar_personality_fires(const spar_personality *personality, spar_player *player,
                            const spar_stance *stance, int trigger, double *last) {
    question asked = {whole_of(personality), spar_player_inner(player), stance};
    const spar_trigger *own = &asked.whole->triggers[trigger];
    double before = *last;
    *last = value_for(&asked, &own->watched, stance->held);
    return own->is_condition ? *last != 0 && before == 0 : *last != before;
}

const char *spar_personality_rule(const spar_personality *personality, int rule) {
    return whole_of(personality)->rules[rule].description;
}

const char *spar_personality_trigger(const spar_personality *personality, int trigger) {
    return whole_of(personality)->triggers[trigger].description;
}
