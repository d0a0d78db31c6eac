/* A race of the root's moves against the rollout script's, for games where luck outweighs a
 * move.
 *
 * UCB1 takes whichever move looks best, and where the moves are close that is mostly the
 * luckiest. Here every entrant meets the same sample in each round (common random numbers), and
 * its gain is its value less the script's on that sample. The weaker half leaves at even steps
 * of the budget, and so does any entrant whose mean gain is two standard errors below 0. The
 * script's move stands unless a survivor has
 *
 *     mean(gain) > caution * standard_error(gain)
 *
 * Sequential halving is from Karnin, Koren and Somekh, "Almost Optimal Exploration in
 * Multi-Armed Bandits", 2013, and racing from Maron and Moore, "Hoeffding Races", 1993. */
#ifndef SPAR_AGENTS_MCTS_RACE_H
#define SPAR_AGENTS_MCTS_RACE_H

#include "../moves.h"

typedef struct entrant {
    move choice;
    uint32_t rounds;
    double total;
    double gain;
    double gain_squares;
} entrant;

typedef struct race {
    int32_t entered;
    int32_t survivors; /* These come first, and the script's move first of all. */
    int32_t next;
    int32_t unused;
    double baseline; /* The value of the script's move in this round. */
    entrant entrants[];
} race;

static inline size_t race_size(const spar_rules *rules) {
    return sizeof(race) + (1 + (size_t)max_moves(rules)) * sizeof(entrant);
}

/* Enters the moves of the player's view. */
void spar_race_begin(race *field, spar_player *player, const search_options *lookahead);

/* The next entrant turned out to be one action alone, so others with that action add nothing. */
void spar_race_drop_duplicates(race *field);

/* Takes the next entrant's value. `spent` is the share of the budget that has gone, from 0 to 1. */
void spar_race_record(race *field, double value, double spent);

/* The script's move, unless another's gain is over `caution` standard errors. */
move spar_race_choose(const race *field, spar_player *player, double caution);

#endif
