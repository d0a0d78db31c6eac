/* `spar discover`: a search, and the handful of strategies that it ends with. */
#ifndef SPAR_DISCOVERY_H
#define SPAR_DISCOVERY_H

#include "tournaments/analysis/fields.h"
#include "tournaments/studies/discover/handful.h"
#include "tournaments/studies/search_request.h"

/* A row of strategies.csv. */
#define SPAR_DISCOVERED_FIELDS(X)                                                                  \
    X(count, rank)                                                                                 \
    X(text, name)                                                                                  \
    X(text, file)                                                                                  \
    X(number, weight)                                                                              \
    X(estimate, score)                                                                             \
    X(count, matches)                                                                              \
    X(count, rules)                                                                                \
    X(number, required_used)                                                                       \
    X(text, description)
SPAR_STRUCT(spar_discovered, SPAR_DISCOVERED_FIELDS);

/* A row of matchups.csv. One without an opponent is of a game that has none. */
#define SPAR_DISCOVERED_MATCHUP_FIELDS(X)                                                          \
    X(text, agent) X(scope, opponent) X(estimate, score) X(count, matches)
SPAR_STRUCT(spar_discovered_matchup, SPAR_DISCOVERED_MATCHUP_FIELDS);

typedef struct spar_discovery {
    /* What was asked. */
    spar_search_request request;
    int64_t matches; /* The budget, or 0. */
    spar_tag_list bans;
    spar_tag_list required;
    bool is_from_scratch;

    spar_searcher search;
    spar_budget budget;
    spar_objective task;
    spar_population explored;
    int rounds;

    /* The answer. The finalists are the known agents and then the strategies that are shown. */
    spar_population finalists;
    int shown[SPAR_MOST_SHOWN]; /* Among the finalists, the best first. */
    spar_discovered *rows;      /* Vectors. These are in the same order. */
    spar_discovered_matchup *matchups;
    spar_strategy *response; /* To their equilibrium, or NULL if it was stopped before that. */
    spar_estimate gain;      /* Of the response over the best. */
    double seconds;
    spar_arena arena;
} spar_discovery;

/* Reads the call into what was asked. */
bool spar_discovery_read(spar_discovery *discovery, spar_study *study);
void spar_discovery_run(spar_discovery *discovery, spar_study *study);
void spar_discovery_free(spar_study *study);

static inline const spar_member *spar_discovery_shown(const spar_discovery *discovery, int rank) {
    return &discovery->finalists.members[discovery->shown[rank]];
}

/* Gives each row its name, file and description. `usual` is what random play does. */
void spar_discovery_describe(spar_discovery *discovery, const spar_profile *usual);

json_t *spar_discovery_script(const spar_discovery *discovery, int rank);
void spar_discovery_write_files(const spar_discovery *discovery, spar_study *study);
json_t *spar_discovery_record(const spar_study *study);
void spar_discovery_print(const spar_study *study);
bool spar_discovery_page(const spar_study *study, json_t *data);

#endif
