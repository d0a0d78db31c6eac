/* What playing rows again has shown: which agents, or whether the game, break the promise that a
 * match depends on its seed alone. */
#ifndef SPAR_PURITY_H
#define SPAR_PURITY_H

#include "tournaments/schedule/tournament.h"
#include "tournaments/util/format.h"

typedef enum spar_staleness { SPAR_ROWS_STAND, SPAR_FAULTS_STALE, SPAR_ROWS_STALE } spar_staleness;

/* An agent, or the game. */
typedef struct spar_party {
    const spar_entrant *entrant; /* The first with its identity. NULL for the game, or if none. */
    bool is_isolated;            /* Each of its matches needs a process of its own. */
    bool is_unrepeatable;        /* Even then they differ, though it did not say so. */
    const char *reason;          /* For either, as a clause that follows its name. */
    spar_staleness staleness;    /* What has to be played again. */
} spar_party;

typedef struct spar_purity {
    spar_party *parties; /* The agents by identity, and then the game. */
    int game;            /* Its position. */
    bool any_unrepeatable;
    int64_t rows_checked;
    double thread_seconds; /* That the checks took, or kept the threads waiting. */
    spar_arena arena;
} spar_purity;

void spar_purity_init(spar_purity *purity, const spar_tournament *tournament);
void spar_purity_free(spar_purity *purity);

void spar_purity_isolate(spar_purity *purity, int party, const char *reason);
void spar_purity_mark_unrepeatable(spar_purity *purity, int party, const char *reason);

/* Whether a run's stored checks found that its game does not repeat a seed. */
bool spar_purity_doubts_game(const json_t *checks);

/* Whether the game or an agent of the match was found to be unrepeatable. */
bool spar_purity_is_unrepeatable(const spar_purity *purity, const spar_fixture *fixture);

/* Whether the match has to be played again. */
bool spar_purity_is_stale(const spar_purity *purity, const spar_fixture *fixture,
                          const spar_record *record);

/* "the agent 'x'" or "the game", and then the reason if there is one. */
spar_formatted spar_party_describe(const spar_party *party);

/* The "checks" of run.json. */
json_t *spar_purity_describe(const spar_purity *purity);

/* Adds what such an object says, and returns whether it calls any rows stale. */
bool spar_purity_add(spar_purity *purity, const json_t *checks);

#endif
