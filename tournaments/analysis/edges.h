/* The edges of seats and sides, where line-ups were not balanced. There a plain mean would credit a
 * side with the strength of the agents that favour it. docs/statistics.md has the model.
 *
 * Each pair of sides, and each seat on each map, has a term in a fit of its own. Each partner's
 * side is set against one rival's, and among more than 16 seats against about 16. In solo and
 * cooperative logs, a side allows for agents and maps. Strengths that rest on few matches inflate
 * every edge, so it is cut by the number of strengths fitted for each match, at most by half. */
#ifndef SPAR_EDGES_H
#define SPAR_EDGES_H

#include "tournaments/analysis/scoring.h"
#include "tournaments/stats/ratings.h"

/* One agent or team of a match. */
typedef struct spar_contender {
    int first; /* Its first seat. */
    int size;
    int32_t *members;
} spar_contender;

/* Each question has a fit of its own, beside the agents' strengths. One that cannot arise has no
 * terms. */
typedef enum spar_edge_question {
    SPAR_OF_SEATS_AND_SIDES,
    SPAR_OF_MATCHUPS, /* Seats, and each pair of sides. */
    SPAR_OF_MAPS,     /* Each seat on each map, and sides. */
    SPAR_EDGE_QUESTIONS
} spar_edge_question;

typedef struct spar_edges {
    const spar_variant *variant;
    spar_ratings fits[SPAR_EDGE_QUESTIONS];
} spar_edges;

/* NULL where the schedule itself balances the line-ups. */
spar_edges *spar_edges_new(const spar_variant *variant);
void spar_edges_free(spar_edges *edges);

void spar_edges_add(spar_edges *edges, const spar_fixture *fixture, const spar_record *record,
                    const spar_contender *contenders, int count);
void spar_edges_close_seed(spar_edges *edges);

/* A match of many counts as its pairs. Those repeat each other, so in a large one each weighs less:
 * the variance of one agent's place is (count + 1) / 3 times that of independent pairs. */
static inline double spar_pair_weight(int count) {
    return count > 5 ? 6.0 / (count + 1) : 1;
}

typedef enum spar_edge_kind {
    SPAR_SEAT_EDGE,
    SPAR_SIDE_EDGE,
    SPAR_MATCHUP_EDGE,
    SPAR_MAP_SEAT_EDGE
} spar_edge_kind;

/* Whether plain means would mislead. */
bool spar_edges_are_confounded(const spar_edges *edges, spar_edge_kind kind);

/* In Elo, what one of `count` seats or sides is worth against the others, which have these numbers
 * of matches. `pool` is for SPAR_MAP_SEAT_EDGE. */
spar_estimate spar_edges_against_rest(const spar_edges *edges, spar_edge_kind kind, int pool,
                                      int index, const double *matches, int count, double z);
spar_estimate spar_edges_against_side(const spar_edges *edges, int side, int other, double z);

#endif
