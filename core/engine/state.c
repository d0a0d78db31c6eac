/* What the core does with any game's state, and the defaults for what a game leaves out. */
#include "core/engine/rules.h"
#include "core/util/hash.h"
#include "spar/integers.h"

spar_state *spar_state_new(const spar_rules *rules) {
    return spar_alloc_apart(rules->state_size);
}

void spar_state_free(spar_state *state) {
    free(state);
}

void spar_state_start(const spar_rules *rules, spar_state *state, uint64_t seed,
                      spar_events *events) {
    memset(state, 0, rules->state_size);
    for (int i = 0; i < spar_rules_length(rules, SPAR_STREAMS); i++) {
        *spar_state_stream(rules, state, i) =
            spar_rng_derive(seed, spar_rules_item(rules, SPAR_STREAMS, i)->name);
    }
    if (rules->game->start) {
        rules->game->start(rules->data, state, events);
    }
}

void spar_state_view(const spar_rules *rules, spar_state *view, const spar_state *state, int seat) {
    spar_state_copy(rules, view, state);
    if (rules->game->hide) {
        rules->game->hide(rules->data, view, seat);
    }
    for (int i = 0; i < spar_rules_length(rules, SPAR_STREAMS); i++) {
        *spar_state_stream(rules, view, i) = (spar_rng){0};
    }
}

void spar_state_sample(const spar_rules *rules, spar_state *state, const spar_state *view, int seat,
                       spar_rng *rng) {
    spar_state_copy(rules, state, view);
    for (int i = 0; i < spar_rules_length(rules, SPAR_STREAMS); i++) {
        *spar_state_stream(rules, state, i) = spar_rng_split(rng);
    }
    if (rules->game->sample) {
        rules->game->sample(rules->data, state, seat, rng);
    }
}

void spar_state_playout(const spar_rules *rules, spar_state *state, spar_rng *rng,
                        spar_action *actions) {
    if (rules->game->playout && !spar_state_is_over(state)) {
        rules->game->playout(rules->data, state, rng);
    }
    for (int left = rules->max_decisions; !spar_state_is_over(state); left--) {
        int count = left > 0 ? spar_state_legal(rules, state, actions) : 0;
        if (count < 1) {
            spar_state_end(state, SPAR_GAME_FAULT);
            return;
        }
        spar_state_apply(rules, state, actions[spar_rng_below(rng, count)], NULL);
    }
}

static void ask_results(const spar_rules *rules, const spar_state *state, spar_result *results) {
    bool fault = state->ending == SPAR_GAME_FAULT;
    for (int seat = 0; seat < rules->seats; seat++) {
        results[seat] = (spar_result){.score = fault ? SPAR_ONE / 2 : 0};
    }
    if (!fault) {
        rules->game->result(rules->data, state, results);
    }
}

void spar_state_results(const spar_rules *rules, const spar_state *state, spar_result *results) {
    ask_results(rules, state, results);
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_result *own = &results[seat];
        if (!own->outcome) {
            own->outcome = SPAR_DRAW + spar_sign((int64_t)own->score - SPAR_ONE / 2);
        }
        if (!own->rank) {
            own->rank = 1;
            for (int other = 0; other < rules->seats; other++) {
                own->rank += results[other].score > own->score;
            }
        }
    }
}

void spar_state_scores(const spar_rules *rules, const spar_state *state, int32_t *scores) {
    spar_result results[SPAR_MAX_SEATS];
    ask_results(rules, state, results);
    for (int seat = 0; seat < rules->seats; seat++) {
        scores[seat] = results[seat].score;
    }
}

void spar_state_evaluate(const spar_rules *rules, const spar_state *state, int32_t *values) {
    bool over = spar_state_is_over(state);
    if (rules->game->evaluate && !(over && state->ending == SPAR_GAME_FAULT)) {
        rules->game->evaluate(rules->data, state, values);
    } else if (over) {
        spar_state_scores(rules, state, values);
    } else {
        for (int seat = 0; seat < rules->seats; seat++) {
            values[seat] = SPAR_ONE / 2;
        }
    }
}

void spar_state_features(const spar_rules *rules, const spar_state *view, int seat,
                         int64_t *values) {
    if (rules->game->features) {
        rules->game->features(rules->data, view, seat, values);
    }
}

void spar_state_metrics(const spar_rules *rules, const spar_state *state, int seat,
                        int64_t *values) {
    if (rules->game->metrics) {
        rules->game->metrics(rules->data, state, seat, values);
    }
}

int spar_state_plans(const spar_rules *rules, const spar_state *view, spar_plan *plans) {
    int count = spar_rules_length(rules, SPAR_PLANS);
    if (count && rules->game->plans) {
        return rules->game->plans(rules->data, view, plans);
    }
    for (int kind = 0; kind < count; kind++) {
        plans[kind] = (spar_plan){kind, SPAR_ANY_TARGET};
    }
    return count;
}

void spar_plan_features(const spar_rules *rules, const spar_state *view, spar_plan plan,
                        int64_t *values) {
    size_t count = (size_t)spar_rules_length(rules, SPAR_PLAN_FEATURES);
    if (count) {
        memset(values, 0, count * sizeof *values);
        rules->game->plan_features(rules->data, view, plan, values);
    }
}

void spar_plan_describe(const spar_rules *rules, const spar_state *view, spar_plan plan,
                        spar_text *text) {
    bool is_aimed = plan.target != SPAR_ANY_TARGET;
    spar_text_add(text, "%s%s", spar_rules_name(rules, SPAR_PLANS, plan.kind), is_aimed ? " " : "");
    if (is_aimed && rules->game->target_name) {
        rules->game->target_name(rules->data, view, plan, text);
    } else if (is_aimed) {
        spar_text_add(text, "%d", plan.target);
    }
}

bool spar_state_shows(const spar_rules *rules, const spar_state *state, spar_action action,
                      int observer) {
    return observer == state->mover || !rules->game->is_secret ||
           !rules->game->is_secret(rules->data, state, action, observer);
}

uint64_t spar_state_hash(const spar_rules *rules, const spar_state *state) {
    return spar_hash(state, rules->state_size, 0);
}

int spar_action_tags(const spar_rules *rules, const spar_state *view, spar_action action,
                     int tags[2 * SPAR_MAX_ACTION_TAGS]) {
    const spar_item *item = spar_rules_item(rules, SPAR_ACTIONS, action);
    int count = item->tag_count;
    memcpy(tags, item->tags, sizeof item->tags);
    if (rules->game->action_tags) {
        int more[SPAR_MAX_ACTION_TAGS];
        int more_count = rules->game->action_tags(rules->data, view, action, more);
        for (int i = 0; i < more_count; i++) {
            count = spar_tags_add(tags, count, more[i]);
        }
    }
    return count;
}
