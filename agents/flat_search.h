/* Flat Monte Carlo search, which has no tree. It tries each move in turn, round after round, and
 * plays the one with the highest
 *
 *     value(move) = mean over the rounds of evaluate(rollout(move, the round's sample))
 *
 * All moves of a round meet the same sample (common random numbers). With a script for the
 * rollouts this is one step of policy improvement: Tesauro and Galperin, "On-line Policy
 * Improvement using Monte-Carlo Search", 1996.
 *
 * An agent that uses it has flat_settings, and calls flat_declare from its compile. */
#ifndef SPAR_AGENTS_FLAT_SEARCH_H
#define SPAR_AGENTS_FLAT_SEARCH_H

#include "commitment.h"
#include "ranking.h"
#include "simulation.h"

typedef struct flat_settings {
    search_options lookahead;
    int iterations;
    int rounds; /* It stops at whichever of these two limits comes first. */
} flat_settings;

typedef struct flat_progress {
    spar_rng samples;
    commitment last;
    int32_t count;
    int32_t iterations;
} flat_progress;

/* The arena holds one for each move. */
typedef struct flat_trial {
    double total;
    move choice;
    uint32_t visits;
} flat_trial;

static inline void flat_declare(const flat_settings *own, const spar_rules *rules,
                                spar_setup *setup) {
    spar_setup_memory(setup, sizeof(flat_progress), max_moves(rules) * sizeof(flat_trial));
    spar_setup_budget(setup, own->iterations, 0);
}

/* The order is random, so that neither a tie nor a short budget favours the game's first move. */
static inline void flat_begin(spar_player *player, const search_options *lookahead) {
    flat_progress *search = player->memory;
    flat_trial *trials = player->arena;
    move_list choices = list_moves(player, lookahead, player->view);
    for (int i = 0; i < choices.count; i++) {
        flat_trial added = {.choice = move_at(&choices, i)};
        int place = spar_rng_below(&player->rng, i + 1);
        if (place < i) {
            trials[i] = trials[place];
        }
        trials[place] = added;
    }
    player->arena_used = choices.count * sizeof *trials;
    search->samples = spar_rng_split(&player->rng);
    search->count = choices.count;
    search->iterations = 0;
}

static inline void flat_iterate(spar_player *player, const search_options *lookahead) {
    flat_progress *search = player->memory;
    flat_trial *trial = (flat_trial *)player->arena + search->iterations % search->count;
    simulation sim = simulation_new(player, lookahead);
    double values[SPAR_MAX_SEATS];
    simulation_sample(&sim, &search->samples, trial->visits);
    simulation_play(&sim, &trial->choice);
    simulation_roll_out(&sim);
    simulation_evaluate_leaf(&sim, values);
    trial->total += values[player->seat];
    trial->visits++;
    search->iterations++;
    player->iterations++;
}

static inline move flat_choose(spar_player *player) {
    const flat_progress *search = player->memory;
    const flat_trial *trials = player->arena;
    ranking best = {player};
    for (int i = 0; i < search->count && trials[i].visits; i++) {
        double mean = trials[i].total / trials[i].visits;
        ranking_offer(&best, (candidate){trials[i].choice, mean, mean, trials[i].visits});
    }
    player->arena_used = 0;
    return ranking_announce(&best);
}

static inline spar_action flat_act(spar_player *player) {
    const flat_settings *own = player->settings;
    flat_progress *search = player->memory;
    if (!player->resumed) {
        spar_action obvious = commitment_follow(&search->last, player, &own->lookahead);
        if (obvious != SPAR_NO_ACTION) {
            return obvious;
        }
        flat_begin(player, &own->lookahead);
    }
    /* Whole rounds where the budget allows, so that all moves meet the same samples. */
    int rounds = spar_min(own->iterations / search->count, own->rounds);
    int budget = rounds ? rounds * search->count : own->iterations;
    for (int end = slice_end(player, search->iterations, budget); search->iterations < end;) {
        flat_iterate(player, &own->lookahead);
    }
    return search->iterations < budget ? SPAR_THINKING
                                       : commitment_make(&search->last, flat_choose(player));
}

#endif
