/* Sequential halving on paired samples. race.h has the method and its sources. */
#include "race.h"

#include <assert.h>

#include "../ranking.h"

/* A horizon is there to save time, so the check of the leader's score has limits: its rounds, the
 * actions that it plays past the horizon, and a late start, when the leader seldom changes.
 * After two rounds it also stops once it has cost as much as the rest of the race. */
#define CHECK_FROM_SHARE 0.5
enum { CHECK_ROUNDS = 16, CHECK_STEPS = 4096 };

/* One round shows no spread, and so never leaves the script. With more moves than the budget can
 * try, those that are still waiting at this share of it stay out, to leave room for a second. */
#define FIRST_ROUND_SHARE 0.75

void spar_race_begin(race *field, spar_player *player, const search_options *lookahead) {
    *field = (race){0};
    /* On the view itself, the script would add its reasons to the trace. */
    spar_state_copy(player->rules, player->scratch, player->view);
    spar_action scripted =
        spar_script_choose(lookahead->script, player, player->scratch, &field->script_plan);

    entrant *others = field->entrants + 1;
    move_list choices = list_moves(player, lookahead, player->view);
    for (int i = 0; i < choices.count; i++) {
        /* The order is random, so that neither a tie nor a short budget favours the first move. */
        entrant added = {.choice = move_at(&choices, i)};
        int place = spar_rng_below(&player->rng, i + 1);
        if (place < i) {
            others[i] = others[place];
        }
        others[place] = added;
    }
    /* Only a faulty game has plans to offer and no legal action. */
    move first = {scripted, {NO_PLAN, SPAR_ANY_TARGET}};
    field->entrants[0] = (entrant){.choice = scripted == SPAR_NO_ACTION ? others->choice : first};
    /* A script may take an action that no plan has, so one plan alone can still be a choice. */
    bool is_forced = choices.count == 1 && others->choice.action == field->entrants->choice.action;
    field->entered = field->survivors = is_forced ? 1 : 1 + choices.count;
}

/* The next entrant turned out to be one action alone, so others with that action add nothing. */
static void drop_duplicates(race *field) {
    entrant *all = field->entrants;
    entrant *kept = &all[field->next];
    for (int i = field->survivors - 1; i > field->next; i--) {
        if (all[i].choice.action == kept->choice.action) {
            /* So a trace can say what the script's move is for. */
            if (kept->choice.plan.kind == NO_PLAN) {
                kept->choice = all[i].choice;
            }
            all[i] = all[--field->survivors];
        }
    }
    field->entered = field->survivors;
}

/* Returns whether the move was its first action alone. */
static bool play_next(const race *field, simulation *sim) {
    const move *choice = &field->entrants[field->next].choice;
    if (field->next > 0) {
        return simulation_play(sim, choice);
    }
    sim->script_plan = field->script_plan;
    if (sim->lookahead->commit) {
        simulation_pursue(sim, choice);
        return false;
    }
    simulation_step(sim, choice->action);
    bool is_single = !sim->state->chain;
    if (!is_single && simulation_is_live(sim)) {
        simulation_play_policy(sim);
    }
    return is_single;
}

static void play_past_horizon(race *field, simulation *sim) {
    int steps_to_keep = sim->steps_left - CHECK_STEPS;
    sim->last_tick = INT64_MAX;
    while (simulation_is_live(sim) && sim->steps_left > steps_to_keep) {
        simulation_play_policy(sim);
    }
    if (!spar_state_is_over(sim->state)) {
        field->is_end_too_far = true;
        field->checks_leader = false;
    }
}

trial spar_race_simulate(race *field, simulation *sim, const spar_rng *samples) {
    spar_player *player = sim->player;
    uint32_t round = (uint32_t)field->entrants[field->next].seen.values.count;
    /* The script's own dice are part of the luck that all entrants share. */
    player->rng = simulation_dice(samples, round);
    spar_player_sample(player, sim->state);
    int steps_at_start = sim->steps_left;
    if (play_next(field, sim) && round == 0) {
        drop_duplicates(field);
    }
    simulation_roll_out(sim);
    double values[SPAR_MAX_SEATS];
    simulation_evaluate_leaf(sim, values);
    trial outcome = {values[player->seat], NO_SCORE};

    int steps_at_horizon = sim->steps_left;
    field->spare_steps += steps_at_start - steps_at_horizon;
    if (field->checks_leader && field->next <= 1) {
        play_past_horizon(field, sim);
        field->spare_steps -= steps_at_horizon - sim->steps_left;
    }
    if (spar_state_is_over(sim->state)) {
        int32_t scores[SPAR_MAX_SEATS];
        spar_state_scores(player->rules, sim->state, scores);
        outcome.score = (double)scores[player->seat] / SPAR_ONE;
    }
    return outcome;
}

static bool is_ahead(const entrant *one, const entrant *other) {
    bool is_other_hopeless = evidence_is_hopeless(&other->seen);
    if (evidence_is_hopeless(&one->seen) != is_other_hopeless) {
        return is_other_hopeless;
    }
    return one->seen.values.sum > other->seen.values.sum;
}

/* The last stage leaves one challenger alone with the script. */
static int places_left(int challengers, double spent) {
    int stages = 1;
    while (1 << (stages - 1) < challengers) {
        stages++;
    }
    int passed = spent < 1 ? (int)(spent * stages) : stages;
    return (challengers + (1 << passed) - 1) >> passed;
}

/* Whether the leader is on course to be played, with its effect on the score still in doubt. */
static bool needs_check(const race *field, double caution) {
    if (field->survivors == 1 || field->is_end_too_far) {
        return false;
    }
    const evidence *leader = &field->entrants[1].seen;
    if (leader->scores.count > 1 && field->spare_steps <= 0) {
        return false;
    }
    if (leader->scores.count >= CHECK_ROUNDS || evidence_is_score_settled(leader)) {
        return false;
    }
    if (leader->values.count == 1) {
        return leader->values.sum > 0;
    }
    return evidence_lead(leader, &field->entrants[0].seen, caution) > 0;
}

static void end_round(race *field, double spent, double caution) {
    entrant *all = field->entrants;
    for (int i = 2; i < field->survivors; i++) {
        entrant moved = all[i];
        int at = i;
        for (; at > 1 && is_ahead(&moved, &all[at - 1]); at--) {
            all[at] = all[at - 1];
        }
        all[at] = moved;
    }
    int most = 1 + places_left(field->entered - 1, spent);
    while (field->survivors > 1 &&
           (field->survivors > most || evidence_is_hopeless(&all[field->survivors - 1].seen))) {
        field->survivors--;
    }
    field->next = 0;
    field->checks_leader = spent >= CHECK_FROM_SHARE && needs_check(field, caution);
}

void spar_race_record(race *field, trial outcome, double spent, double caution) {
    assert(field->next < field->survivors && field->survivors <= field->entered);
    evidence *seen = &field->entrants[field->next].seen;
    trial baseline = field->baseline;
    if (field->next == 0) {
        field->baseline = outcome;
        baseline = (trial){0};
    }
    moments_add(&seen->values, outcome.value - baseline.value);
    if (outcome.score != NO_SCORE && baseline.score != NO_SCORE) {
        moments_add(&seen->scores, outcome.score - baseline.score);
    }
    field->next++;
    if (seen->values.count == 1 && field->next > 1 && spent >= FIRST_ROUND_SHARE) {
        field->entered = field->survivors = field->next;
    }
    if (field->next == field->survivors) {
        end_round(field, spent, caution);
    }
}

/* Above 0 for a move that beats the script's. Those that left come last, in reverse order. */
static double merit(const race *field, int index, double caution) {
    const evidence *seen = &field->entrants[index].seen;
    if (index == 0) {
        return 0;
    }
    if (index >= field->survivors) {
        return -2.0 - 1.0 / (double)seen->values.count;
    }
    double lead = evidence_lead(seen, &field->entrants[0].seen, caution);
    return lead > 0 && evidence_score_allows(seen, lead) ? lead : -1;
}

spar_action spar_race_choose(const race *field, spar_player *player, double caution,
                             commitment *last) {
    const entrant *script = field->entrants;
    ranking best = {player};
    for (int i = 0; i < field->entered && field->entrants[i].seen.values.count; i++) {
        const entrant *it = &field->entrants[i];
        double gain = i == 0 ? 0 : moments_mean(&it->seen.values);
        ranking_offer(&best, (candidate){it->choice, merit(field, i, caution),
                                         moments_mean(&script->seen.values) + gain,
                                         (uint32_t)it->seen.values.count});
    }
    move chosen = ranking_announce(&best);
    if (best.places[0].merit > 0) {
        spar_player_note(player, "leaves its script");
        return commitment_make(last, chosen);
    }
    bool is_forced = field->entered == 1 && !best.count;
    spar_player_note(player, is_forced ? "has only one choice" : "keeps to its script");
    commitment_make(last, script->choice);
    last->script_plan = field->script_plan;
    return script->choice.action;
}
