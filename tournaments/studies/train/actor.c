#include "tournaments/studies/train/actor.h"

#include <stdio.h>

#include "tournaments/analysis/scoring.h"
#include "tournaments/studies/train/gumbel.h"

/* Of one match. What comes later counts as part of the last decision. */
enum { MOST_DECISIONS = 10000 };
/* Without chance, only a random opening keeps self-play from wearing a groove. */
enum { LONGEST_OPENING = 12 };
#define GAE_LAMBDA 0.95F
#define SEARCH_LAMBDA 0.7F

struct spar_actor {
    const spar_lesson *lesson;
    spar_worker_slot *slot;
    spar_match match;
    spar_agent *agents; /* For each scenario. */
    spar_player *own[SPAR_MAX_SEATS];
    spar_player *known[SPAR_MAX_KNOWN][SPAR_MAX_SEATS];
    spar_network present;
    spar_network past;
    int64_t *metrics;
    spar_gumbel *search; /* Or NULL. */

    /* Of the match under way. */
    spar_episode *episode;
    spar_experience *experience;
    float shaping;
    int first_decision;
    int opening; /* The random actions that are still to come. */
};

static bool is_learning(const spar_actor *self, int seat) {
    return self->episode->rival == SPAR_ITSELF || seat == self->episode->seat;
}

static float metric_of(const spar_actor *self, int seat, int metric) {
    const spar_rules *rules = self->match.rules;
    memset(self->metrics, 0, (size_t)spar_rules_count(rules, SPAR_METRICS) * sizeof(int64_t));
    spar_state_metrics(rules, self->match.state, seat, self->metrics);
    double value = spar_value_number(rules, self->metrics[metric]);
    return isnan(value) ? 0 : (float)value;
}

static float lead_of(const spar_actor *self, int seat) {
    const spar_lesson *lesson = self->lesson;
    if (lesson->lead < 0) {
        return 0;
    }
    bool is_contest = spar_variant_is_contest(lesson->request.variant);
    float best_other = is_contest ? -INFINITY : 0;
    for (int other = 0; is_contest && other < self->match.rules->seats; other++) {
        if (other != seat) {
            best_other = fmaxf(best_other, metric_of(self, other, lesson->lead));
        }
    }
    return metric_of(self, seat, lesson->lead) - best_other;
}

/* From 0 to 1: the game's evaluation if it has one, and otherwise the lead, squashed. */
static float standing_of(const spar_actor *self, int seat) {
    const spar_learner *learner = self->lesson->learner;
    if (self->shaping == 0) {
        return 0;
    }
    if (learner->has_evaluation || !learner->is_calibrated) {
        int32_t values[SPAR_MAX_SEATS];
        spar_state_evaluate(self->match.rules, self->match.state, values);
        return (float)values[seat] / SPAR_ONE;
    }
    float lead = lead_of(self, seat) * learner->lead_scale;
    return 0.5F + 0.5F * lead / (fabsf(lead) + 2);
}

static void remember(spar_actor *self, const spar_pass *pass, int seat, int move) {
    spar_experience *kept = self->experience;
    int count = pass->outputs.count - SPAR_HEAD_VALUES;
    int chosen = 0;
    while (chosen + 1 < count && pass->outputs.places[chosen] != move) {
        chosen++;
    }
    arrput(kept->decisions, ((spar_decision){(int)arrlen(kept->places), pass->inputs.count,
                                             (int)arrlen(kept->moves), count, chosen, seat,
                                             pass->outputs.values[chosen], standing_of(self, seat),
                                             pass->outputs.values[count + SPAR_HEAD_RETURN]}));
    size_t inputs = (size_t)pass->inputs.count;
    if (inputs) {
        memcpy(arraddnptr(kept->places, inputs), pass->inputs.places, inputs * sizeof(int32_t));
        memcpy(arraddnptr(kept->values, inputs), pass->inputs.values, inputs * sizeof(float));
    }
    memcpy(arraddnptr(kept->moves, (size_t)count), pass->outputs.places,
           (size_t)count * sizeof(int32_t));
    self->episode->steps++;
}

static spar_action act_by_search(spar_actor *self, spar_player *player) {
    if (self->opening > 0) {
        self->opening--;
        return player->legal[spar_rng_below(&player->rng, player->legal_count)];
    }
    spar_teaching teaching = spar_gumbel_search(self->search, &self->present, player);
    if (teaching.policy && self->episode->steps < MOST_DECISIONS) {
        size_t count = (size_t)spar_network_advise(&self->present, player, player->view, 1).count;
        remember(self, spar_player_inner(player)->pass, player->seat, teaching.action);
        memcpy(arraddnptr(self->experience->taught, count), teaching.policy, count * sizeof(float));
        arrlast(self->experience->decisions).expected = teaching.value;
    }
    return teaching.action;
}

static spar_action act(spar_player *player) {
    spar_actor *self = player->resource;
    bool learns = is_learning(self, player->seat);
    if (learns && self->search && self->experience) {
        return act_by_search(self, player);
    }
    const spar_network *network = learns ? &self->present : &self->past;
    spar_pass *pass = spar_pass_in(spar_player_inner(player)->pass, network);
    spar_plan *held = player->memory;
    pass->outputs.count = 0;
    spar_action action = spar_network_choose(network, player, player->view, 1, held);
    if (learns && self->experience && pass->outputs.count &&
        self->episode->steps < MOST_DECISIONS) {
        remember(self, pass, player->seat, network->encoding.has_plans ? held->kind - 1 : action);
    }
    return action;
}

spar_actor *spar_actor_new(const spar_lesson *lesson, spar_worker_slot *slot) {
    const spar_variant *variant = lesson->request.variant;
    spar_actor *self = spar_need(spar_alloc_apart(sizeof *self));
    self->lesson = lesson;
    self->slot = slot;
    self->agents = spar_new((size_t)variant->scenario_count, sizeof *self->agents);
    size_t state_size = 0;
    for (int i = 0; i < variant->scenario_count; i++) {
        const spar_rules *rules = variant->scenarios[i].rules;
        self->agents[i] = (spar_agent){.rules = rules,
                                       .name = SPAR_NETWORK_TYPE,
                                       .type.table.act = act,
                                       .memory_size = sizeof(spar_plan),
                                       .pass_size = spar_pass_size(&lesson->shape)};
        state_size = rules->state_size > state_size ? rules->state_size : state_size;
    }
    self->match.state = spar_need(spar_alloc_apart(state_size));
    self->search =
        lesson->searches ? spar_gumbel_new(lesson->shape.encoding.moves, state_size) : NULL;
    size_t metrics = (size_t)spar_rules_count(variant->rules, SPAR_METRICS);
    self->metrics = spar_need(spar_alloc_apart((metrics + 1) * sizeof(int64_t)));
    return self;
}

void spar_actor_free(spar_actor *actor) {
    for (int seat = 0; seat < SPAR_MAX_SEATS; seat++) {
        spar_player_free(actor->own[seat]);
        for (int i = 0; i < SPAR_MAX_KNOWN; i++) {
            spar_player_free(actor->known[i][seat]);
        }
    }
    spar_gumbel_free(actor->search);
    free(actor->match.state);
    free(actor->metrics);
    free(actor->agents);
    free(actor);
}

static spar_player *take_seat(spar_actor *self, int seat) {
    const spar_episode *episode = self->episode;
    bool is_known = !is_learning(self, seat) && episode->rival < SPAR_MAX_KNOWN;
    const spar_agent *agent =
        is_known ? spar_league_known(self->lesson, episode->rival)->agents[episode->scenario]
                 : &self->agents[episode->scenario];
    spar_player **player = is_known ? &self->known[episode->rival][seat] : &self->own[seat];
    if (!*player) {
        *player = spar_need(spar_player_new(agent, SPAR_IGNORED));
        (*player)->resource = is_known ? NULL : self;
    }
    if (!spar_player_bind(*player, agent, SPAR_IGNORED)) {
        spar_out_of_memory();
    }
    return *player;
}

/* Generalized advantage estimation, with no discount. A decision's reward is what the seat's
 * standing gained by its next one, and for the last also what the match was played for. */
static void judge_decisions(spar_actor *self, int seat) {
    const spar_lesson *lesson = self->lesson;
    float score = (float)spar_record_score(self->match.record, seat);
    float standing = standing_of(self, seat);
    float ahead = lesson->reward < 0
                      ? score - 0.5F
                      : metric_of(self, seat, lesson->reward) * lesson->learner->reward_scale;
    float advantage = 0;
    for (ptrdiff_t i = arrlen(self->experience->decisions) - 1; i >= self->first_decision; i--) {
        spar_decision *own = &self->experience->decisions[i];
        if (own->seat == seat) {
            float surprise = self->shaping * (standing - own->standing) + ahead - own->expected;
            own->advantage = advantage = surprise + GAE_LAMBDA * advantage;
            own->score = score;
            standing = own->standing;
            ahead = own->expected;
        }
    }
}

/* The score to learn is the match's, blended with what the later searches foresaw. */
static void judge_searches(spar_actor *self, int seat) {
    float score = (float)spar_record_score(self->match.record, seat);
    for (ptrdiff_t i = arrlen(self->experience->decisions) - 1; i >= self->first_decision; i--) {
        spar_decision *own = &self->experience->decisions[i];
        if (own->seat == seat) {
            own->score = score = own->expected + SEARCH_LAMBDA * (score - own->expected);
        }
    }
}

static void conclude(spar_actor *self) {
    const spar_match *match = &self->match;
    spar_episode *episode = self->episode;
    episode->is_played = true;
    episode->has_ended = match->record->ending >= 0;
    if (!episode->has_ended) {
        int culprit = spar_record_culprit(match->record);
        bool is_rivals = culprit != SPAR_NOBODY && !is_learning(self, culprit);
        episode->culprit = is_rivals ? episode->rival : SPAR_ITSELF;
        episode->steps = 0;
        snprintf(episode->why, sizeof episode->why, "%s", match->why);
        if (self->experience) {
            arrsetlen(self->experience->decisions, (size_t)self->first_decision);
        }
        return;
    }
    episode->varies = match->record->used_random;
    episode->score = (float)spar_record_score(match->record, episode->seat);
    if (self->lesson->reward >= 0) {
        episode->reward = metric_of(self, episode->seat, self->lesson->reward);
    }
    episode->lead = self->lesson->learner->is_calibrated ? 0 : lead_of(self, episode->seat);
    for (int seat = 0; self->experience && seat < match->rules->seats; seat++) {
        if (self->search) {
            judge_searches(self, seat);
        } else if (is_learning(self, seat)) {
            judge_decisions(self, seat);
        }
    }
}

void spar_actor_play(spar_actor *actor, spar_episode *episode, spar_experience *experience,
                     float shaping) {
    const spar_lesson *lesson = actor->lesson;
    actor->episode = episode;
    actor->experience = experience;
    actor->shaping = shaping;
    if (experience) {
        actor->first_decision = (int)arrlen(experience->decisions);
        spar_rng rng = spar_rng_derive(episode->seed, "random opening");
        actor->opening = spar_rng_below(&rng, 1 + spar_rng_below(&rng, LONGEST_OPENING + 1));
        actor->present = spar_learner_network(lesson->learner, &lesson->shape);
    } else {
        actor->present = spar_learner_result(lesson->learner, &lesson->shape);
    }
    if (episode->rival >= SPAR_MAX_KNOWN) {
        actor->past = actor->present;
        actor->past.weights =
            lesson->past + (size_t)(episode->rival - SPAR_MAX_KNOWN) * lesson->shape.weight_count;
    }
    spar_match *match = &actor->match;
    match->rules = lesson->request.variant->scenarios[episode->scenario].rules;
    match->seed = episode->seed;
    for (int seat = 0; seat < match->rules->seats; seat++) {
        match->players[seat] = take_seat(actor, seat);
    }
    spar_worker_slot_seat(actor->slot, match, lesson->request.subject.move_timeout);
    spar_match_play(match);
    conclude(actor);
}
