/* Plays a script: the first rule whose condition holds, and that has an action to give, decides.
 *
 * The legal actions and the features are what cost time, so each is asked for only when a rule
 * needs it. Once the legal actions are known, the rules of all others are skipped unseen. */
#include "core/player/external_game.h"
#include "core/player/script.h"
#include "core/util/text.h"

void spar_script_fill_slots(spar_seated *self, const spar_state *state) {
    if (state == self->view && self->slots_hold_view) {
        return;
    }
    const spar_rules *rules = self->player.rules;
    int features = spar_rules_length(rules, SPAR_FEATURES);
    if (spar_rules_are_external(rules)) {
        spar_rules_inner(rules)->entry->external->read_features(rules->data, state, state->mover,
                                                                self->slots);
    } else {
        spar_state_features(rules, state, state->mover, &self->slots->whole);
    }
    self->slots[features + SPAR_SLOT_SEAT].number = state->mover;
    self->slots[features + SPAR_SLOT_TICKS].number = state->ticks;
    self->slots_hold_view = state == self->view;
}

typedef struct decision {
    const spar_script *script;
    spar_seated *self;
    const spar_state *state;
    bool has_slots;
    const spar_action *legal; /* NULL until they are listed. */
    int legal_count;
    uint64_t *open; /* From then on, a bit for each rule with a plan or a legal action. */
} decision;

static inline void list_legal(decision *now) {
    spar_seated *self = now->self;
    if (now->state == self->view && self->player.legal_count) {
        now->legal = self->legal;
        now->legal_count = self->player.legal_count;
    } else {
        now->legal = self->actions;
        now->legal_count = spar_player_legal(&self->player, now->state, self->actions);
    }
}

static inline void open_rules(decision *now) {
    const spar_script *script = now->script;
    list_legal(now);
    now->open[0] = script->plan_rules[0];
    for (int word = 1; word <= script->count / 64; word++) {
        now->open[word] = script->plan_rules[word];
    }
    uint32_t actions = (uint32_t)now->self->player.rules->max_actions;
    for (int i = 0; i < now->legal_count; i++) {
        /* A faulty game may list an action that it never declared. */
        int rule = (uint32_t)now->legal[i] < actions ? script->first_rule[now->legal[i]] : -1;
        for (; rule >= 0; rule = script->rules[rule].next_alike) {
            now->open[(unsigned)rule / 64] |= UINT64_C(1) << (unsigned)rule % 64;
        }
    }
}

/* The first rule from `from` on that may fire, or the number of rules. */
static inline int next_open(const decision *now, int from) {
    if (!now->legal) {
        return from;
    }
    int word = from / 64;
    uint64_t bits = now->open[word] & UINT64_MAX << from % 64;
    while (!bits) {
        if (++word > now->script->count / 64) {
            return now->script->count;
        }
        bits = now->open[word];
    }
    return 64 * word + __builtin_ctzll(bits);
}

static inline bool holds(decision *now, const spar_expr *condition) {
    if (!now->has_slots) {
        spar_script_fill_slots(now->self, now->state);
        now->has_slots = true;
    }
    return spar_expr_holds(condition, now->self->slots);
}

static inline spar_action rule_action(decision *now, int index) {
    const spar_rule *rule = &now->script->rules[index];
    if (rule->condition && !holds(now, rule->condition)) {
        return SPAR_NO_ACTION;
    }
    if (rule->action == SPAR_NO_ACTION) {
        return spar_player_plan_action(&now->self->player, now->state, rule->plan);
    }
    if (now->legal) {
        return rule->action;
    }
    open_rules(now);
    return next_open(now, index) == index ? rule->action : SPAR_NO_ACTION;
}

/* `held` keeps a plan's kind plus one, so that zero means none. */
static spar_action continue_chain(spar_player *player, const spar_state *state,
                                  const spar_plan *held) {
    if (!state->chain || !held->kind) {
        return SPAR_NO_ACTION;
    }
    return spar_player_plan_action(player, state, (spar_plan){held->kind - 1, held->target});
}

__attribute__((noinline, cold)) static void explain_rule(spar_player *player,
                                                         const spar_rule *rule) {
    spar_text name = {0};
    if (rule->action == SPAR_NO_ACTION) {
        spar_plan_describe(player->rules, player->view, rule->plan, &name);
    } else {
        spar_text_add(&name, "%s", spar_rules_name(player->rules, SPAR_ACTIONS, rule->action));
    }
    spar_player_note(player, "%s%s%s", rule->origin, spar_text_string(&name), rule->reason);
    spar_text_free(&name);
}

static void note_rule(spar_seated *self, const spar_state *state, const spar_rule *rule) {
    if (self->player.tracing && state == self->view) {
        explain_rule(&self->player, rule);
    }
    self->decided = rule;
}

static inline spar_action decide(decision *now, spar_plan *held) {
    const spar_script *script = now->script;
    spar_player *player = &now->self->player;
    spar_action action = continue_chain(player, now->state, held);
    if (action != SPAR_NO_ACTION) {
        if (player->tracing && now->state == player->view) {
            spar_player_note(player, "goes on with %s",
                             spar_rules_name(player->rules, SPAR_PLANS, held->kind - 1));
        }
        return action;
    }
    *held = (spar_plan){0};
    if (!script->has_plans && script->count) {
        open_rules(now);
    }
    for (int i = next_open(now, 0); i < script->count; i = next_open(now, i + 1)) {
        const spar_rule *rule = &script->rules[i];
        action = rule_action(now, i);
        if (action == SPAR_NO_ACTION) {
            continue;
        }
        if (rule->chance < SPAR_CERTAIN &&
            spar_rng_below(&player->rng, SPAR_CERTAIN) >= rule->chance) {
            i = rule->last_match;
            continue;
        }
        if (rule->action == SPAR_NO_ACTION) {
            *held = (spar_plan){rule->plan.kind + 1, rule->plan.target};
        }
        note_rule(now->self, now->state, rule);
        return action;
    }
    return SPAR_NO_ACTION;
}

static spar_action play(const spar_script *script, spar_player *player, const spar_state *state,
                        spar_plan *held, bool must_act) {
    uint64_t open[SPAR_MAX_EXPANDED_RULES / 64 + 1];
    decision now = {script, spar_player_inner(player), state, .open = open};
    spar_action action = decide(&now, held);
    if (action != SPAR_NO_ACTION || !must_act) {
        return action;
    }
    if (state == player->view) {
        spar_player_note(player, "no rule fired, so it takes the first legal action");
    }
    if (!now.legal) {
        list_legal(&now);
    }
    return now.legal[0];
}

spar_action spar_script_try(const spar_script *script, spar_player *player, const spar_state *state,
                            spar_plan *held) {
    return play(script, player, state, held, false);
}

spar_action spar_script_choose(const spar_script *script, spar_player *player,
                               const spar_state *state, spar_plan *held) {
    return play(script, player, state, held, true);
}
